// Jumps become branches, and temporaries go where the analysis needs them gone.
// RUN: accc --acc-dump=normalize -fsyntax-only %s 2>&1 | FileCheck %s

void skips(float *a, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    if (a[i] < 0)
      continue;
    a[i] = 1;
  }
}

static int clamp(int x, int n) {
  if (x < 0)
    return 0;
  if (x >= n)
    return n - 1;
  return x;
}

void clamps(float *a, const float *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int left = i - 2;
    if (left < 0)
      left = 0;
    a[i] = b[left] + b[clamp(i + 2, n)];
  }
}

void switches(int *a, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    switch (i % 5) {
    case 0:
    case 1:
      a[i] = 1;
      break;
    case 2:
      a[i] = 2;
    default:
      a[i] += 3;
    }
}

void lives(float *a, float *b, int n) {
  float t;
#pragma acc region
  {
    for (int i = 0; i < n; i++) {
      t = a[i] + 1;
      a[i] = t * t;
    }
    for (int i = 0; i < n; i++) {
      t = b[i] - 1;
      b[i] = t * t;
    }
  }
}

int appends(int *out, const int *x, int n) {
  int kept = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    if (x[i] > 0)
      out[kept++] = x[i];
  return kept;
}

void updates(float *bins, const int *x, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int bin = x[i] % 16;
    float old = bins[bin];
    bins[bin] = old + 1;
  }
}
