float total(const float *x, int n) {
  float sum = 0;
  // REMEDY: Add 'reduction(+:sum)'
#pragma acc region
  for (int i = 0; i < n; i++)
    sum += x[i];
  return sum;
}

void deposit(float *cells, const unsigned char *at, const float *mass, int n) {
  // REMEDY: Drop -Kieee
#pragma acc region
  for (int i = 0; i < n; i++)
    cells[at[i]] += mass[i];
}
