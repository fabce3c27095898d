#include <math.h>

int roots(double *values, int count) {
#pragma acc region
  for (int i = 0; i < count; i++)
    values[i] = sqrt(values[i]);
  return count;
}

void inverses(double *values, int count) {
#pragma acc parallel loop
  for (int i = 0; i < count; i++)
    values[i] = 1 / values[i];
}
