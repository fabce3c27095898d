// Loops of many shapes become For, with a step of 1.
// RUN: accc --acc-dump=normalize -fsyntax-only %s | FileCheck %s
#include <stddef.h>

// CHECK-LABEL: region in inclusive at
// CHECK: for i in [1, n + 1) {
// CHECK-NEXT: a[i64(i)] = 0.0f
void inclusive(float *a, int n) {
#pragma acc region
  for (int i = 1; i <= n; i++)
    a[i] = 0;
}

// CHECK-LABEL: region in downward at
// CHECK: for trip in [0, n) {
// CHECK-NEXT: a[i64(n - 1 - trip)] = 0.0f
void downward(float *a, int n) {
#pragma acc region
  for (int i = n - 1; i >= 0; i--)
    a[i] = 0;
}

// CHECK-LABEL: region in strided at
// CHECK: assume 1 <= i64(step)
// CHECK: for trip in [0, (n + (step - 1)) / step) {
// CHECK-NEXT: a[i64(trip * step)] = 0.0f
void strided(float *a, int n, int step) {
#pragma acc region
  for (int i = 0; i < n; i += step)
    a[i] = 0;
}

// CHECK-LABEL: region in triangle at
// CHECK-NOT: assume
// CHECK: for i in [0, i64(n)) {
// CHECK-NEXT: for j in [i + 1, i64(n)) {
// CHECK-NEXT: a[i * i64(n) + j] = 0.0f
void triangle(float *a, size_t n) {
#pragma acc region
  for (size_t i = 0; i < n; i++)
    for (size_t j = i + 1; j < n; j++)
      a[i * n + j] = 0;
}

// CHECK-LABEL: region in maybe_empty at
// CHECK: if (u64(i) - 1 < n) {
// CHECK-NEXT: for j in [i - 1, i64(n)) {
void maybe_empty(float *a, size_t n) {
#pragma acc region
  for (size_t i = 0; i < n; i++)
    for (size_t j = i - 1; j < n; j++)
      a[i * n + j] = 0;
}

// CHECK-LABEL: region in unsigned_nest at
// CHECK: assume {{.*}} <= 4294967295
// CHECK: if (0 < i) {
// CHECK-NEXT: a[i * i64(m) + j] = a[(i - 1) * i64(m) + j]
void unsigned_nest(float *a, unsigned n, unsigned m) {
#pragma acc region
  for (unsigned i = 0; i < n; i++)
    for (unsigned j = 0; j < m; j++)
      if (i > 0)
        a[i * m + j] = a[(i - 1) * m + j];
}

// CHECK-LABEL: region in narrow at
// CHECK: assume i64(n) <= 255
// CHECK: for i in [0, n) {
void narrow(float *a, int n) {
#pragma acc region
  for (unsigned char i = 0; i < n; i++)
    a[i] = 0;
}

// CHECK-LABEL: region in countdown at
// CHECK: for trip in [0, i64(n)) {
// CHECK-NEXT: to[trip] = from[trip]
void countdown(float *to, const float *from, size_t n) {
#pragma acc region
  while (n--)
    *to++ = *from++;
}

// CHECK-LABEL: region in two_bounds at
// CHECK: for trip in [0, (n + 63) / 64) {
// CHECK-NEXT: for i in [trip * 64, min(n, trip * 64 + 64)) {
void two_bounds(float *a, int n) {
#pragma acc region
  for (int start = 0; start < n; start += 64)
    for (int i = start; i < n && i < start + 64; i++)
      a[i] = 0;
}

// CHECK-LABEL: region in reverse at
// CHECK: for trip in [0, i64(n) / 2) {
void reverse(float *low, int n) {
#pragma acc region
  for (float *p = low, *q = low + n - 1; p < q; p++, q--) {
    float t = *p;
    *p = *q;
    *q = t;
  }
}

// CHECK-LABEL: region in tested_last at
// CHECK: for i in [0, max(n, 1)) {
void tested_last(float *a, int n) {
#pragma acc region
  {
    int i = 0;
    do
      a[i] = 0;
    while (++i < n);
  }
}

// CHECK-LABEL: region in running_index at
// CHECK: for j in [0, m) {
// CHECK-NEXT: a[i64(k + i * m + j)] = 0.0f
// CHECK-NEXT: }
// CHECK-NEXT: }
void running_index(float *a, int n, int m) {
  int k = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      a[k++] = 0;
}

// CHECK-LABEL: region in last_values at
// CHECK: = 0.0f
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: }
// CHECK-NEXT: k = 0 < n && 0 < n - 1 ? max(0, n - 1) : k.2
// CHECK-NEXT: j = 0 < n ? n : j.2
// CHECK-NEXT: i = max(0, n)
int last_values(float *a, int n) {
  int i = -1, j = -1, k = -1;
#pragma acc region
  for (i = 0; i < n; i++)
    for (j = i + 1; j < n; j++)
      for (k = 0; k < j; k++)
        a[(i * n + j) * n + k] = 0;
  return i + j + k;
}

// CHECK-LABEL: region in rows at
// CHECK: for k in [start[i64(r)], start[i64(r + 1)]) {
// CHECK-NEXT: sum = sum + x[i64(col[i64(k)])]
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

// CHECK-LABEL: region in lagging at
// CHECK: a[i64(i)] = b[i64(i == 0 ? n - 1 : i - 1)]
void lagging(float *a, const float *b, int n) {
#pragma acc region
  for (int i = 0, previous = n - 1; i < n; previous = i++)
    a[i] = b[previous];
}

// CHECK-LABEL: region in past_zero at
// CHECK: if (n - 1 < n) {
// CHECK-NEXT: for trip in [0, i64(n)) {
void past_zero(float *a, size_t n) {
#pragma acc region
  for (size_t i = n - 1; i < n; i--)
    a[i] = 0;
}

// CHECK-LABEL: region in search at
// CHECK: while (i < n) /* A break or return can leave it early */
int search(const int *a, int n) {
  int i;
#pragma acc region
  for (i = 0; i < n; i++)
    if (a[i] == 7)
      break;
  return i;
}

// CHECK-LABEL: region in wraps at
// CHECK: while (0 <= i) /* 'i' may wrap around */
void wraps(float *a, unsigned n) {
#pragma acc region
  for (unsigned i = n; i >= 0; i--)
    a[i] = 0;
}
