// Loops of many shapes become For, with a step of 1.
// RUN: accc --acc-dump=normalize -fsyntax-only %s 2>&1 | FileCheck %s
#include <stddef.h>

void inclusive(float *a, int n) {
#pragma acc region
  for (int i = 1; i <= n; i++)
    a[i] = 0;
}

void downward(float *a, int n) {
#pragma acc region
  for (int i = n - 1; i >= 0; i--)
    a[i] = 0;
}

void strided(float *a, int n, int step) {
#pragma acc region
  for (int i = 0; i < n; i += step)
    a[i] = 0;
}

void triangle(float *a, size_t n) {
#pragma acc region
  for (size_t i = 0; i < n; i++)
    for (size_t j = i + 1; j < n; j++)
      a[i * n + j] = 0;
}

void maybe_empty(float *a, size_t n) {
#pragma acc region
  for (size_t i = 0; i < n; i++)
    for (size_t j = i - 1; j < n; j++)
      a[i * n + j] = 0;
}

void unsigned_nest(float *a, unsigned n, unsigned m) {
#pragma acc region
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < m; j++)
      if (i > 0)
        a[i * m + j] = a[(i - 1) * m + j];
}

void narrow(float *a, int n) {
#pragma acc region
  for (unsigned char i = 0; i < n; i++)
    a[i] = 0;
}

void countdown(float *to, const float *from, size_t n) {
#pragma acc region
  while (n--)
    *to++ = *from++;
}

void two_bounds(float *a, int n, int block) {
#pragma acc region
  for (int start = 0; start < n; start += 64)
    for (int i = start; i < n && i < start + 64; i++)
      a[i] = 0;
}

void reverse(float *low, int n) {
  float *high = low + n - 1;
#pragma acc region
  for (float *p = low, *q = low + n - 1; p < q; p++, q--) {
    float t = *p;
    *p = *q;
    *q = t;
  }
}

void tested_last(float *a, int n) {
#pragma acc region
  {
    int i = 0;
    do
      a[i] = 0;
    while (++i < n);
  }
}

void running_index(float *a, int n, int m) {
  int k = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[k++] = 0;
}

int last_values(float *a, int n) {
  int i = -1, j = -1, k = -1;
#pragma acc region
  for (i = 0; i < n; i++)
    for (j = i + 1; j < n; j++)
      for (k = 0; k < j; k++)
        a[(i * n + j) * n + k] = 0;
  return i + j + k;
}

void rows(float *y, const float *x, const int *start, const int *col, int n) {
#pragma acc region
  for (int r = 0; r < n; r++) {
    float sum = 0;
    for (int k = start[r]; k < start[r + 1]; k++) {
      int c = col[k];
      sum += x[c];
    }
    y[r] = sum;
  }
}

int search(const int *a, int n) {
  int i;
#pragma acc region
  for (i = 0; i < n; i++)
    if (a[i] == 7)
      break;
  return i;
}

void wraps(float *a, unsigned n) {
#pragma acc region
  for (unsigned i = n; i >= 0; i--)
    a[i] = 0;
}
