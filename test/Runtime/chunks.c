// Regions with three times the device's memory and more run in chunks.
// RUN: env ACCC_DEVICE_MEMORY=400K %compare --all-regions %s
// RUN: accc -O1 %s -o %t
// RUN: env ACCC_OFFLOAD=never %t > %t.expected
// DEFINE: %{run} = env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACC_NOTIFY=1
// RUN: %{run} ACCC_DEVICE_MEMORY=400K %t 2>%t.log | diff - %t.expected
// RUN: grep -v ^launch %t.log | FileCheck %s --implicit-check-not=warning \
// RUN:   --implicit-check-not="host run"
//
// They run over several devices when asked to, whether they fit or not.
// DEFINE: %{two} = POCL_DEVICES="pthread pthread" ACCC_DEVICES=all
// RUN: %{run} %{two} ACCC_DEVICE_MEMORY=400K %t 2>%t.log | diff - %t.expected
// RUN: %if pocl %{ grep "^launch.*function=reduce.*device=1" %t.log %}
// RUN: %if pocl %{ grep "^launch.*function=relax.*device=1" %t.log %}
// RUN: %{run} %{two} ACCC_MEMORY=auto %t 2>%t.log | diff - %t.expected
// RUN: %if pocl %{ grep "^launch.*function=product.*device=1" %t.log %}
//
// A sum that rounds has the same bits in each run, and on any number of them.
// RUN: %{run} ACCC_DEVICE_MEMORY=400K %t rounding > %t.expected
// RUN: %{run} %{two} ACCC_DEVICE_MEMORY=400K %t rounding | diff - %t.expected
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 2401, COLUMNS = 67, N = ROWS * COLUMNS };

static double *filled(int n, int seed) {
  double *v = malloc(n * sizeof *v);
  for (int i = 0; i < n; i++)
    v[i] = (i * 31L + seed) % 1009;
  return v;
}

static void print(const double *v, int n) {
  unsigned long hash = 0;
  for (int i = 0; i < n; i++)
    hash = hash * 31 + (long)(v[i] * 64);
  printf("%lx\n", hash);
}

// CHECK: cut nest {{.*}}function=map {{.*}}chunks=
static void map(double *to, const double *a, const double *b, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    to[i] = a[i] + b[n - 1 - i] - i;
}

// CHECK: function=in_place
static void in_place(double *to, const double *from, int n) {
#pragma acc region
  for (int i = 3; i < n; i++)
    to[i] = from[i] + 1;
}

// CHECK: function=with_gaps
static void with_gaps(double *to, double *some, const double *from, int n) {
#pragma acc region
  for (int i = 0; i < n / 2; i++) {
    to[2 * i] = from[i > 0 ? i - 1 : 0];
    if (from[i] > 500)
      some[i] = i;
  }
}

// CHECK: function=reduce
static double reduce(const double *v, int n, double scale, int *where) {
  double sum = 0.5, most = -1;
  int at = -1;
#pragma acc region
  for (int i = 0; i < n; i++) {
    sum += v[i] * scale;
    if (v[i] > most)
      most = v[i], at = i;
  }
  *where = at;
  return sum;
}

// CHECK: function=scan
static void scan(double *to, const double *from, int n) {
  double total = 7;
#pragma acc region
  for (int i = 0; i < n; i++) {
    total += from[i];
    to[i] = total;
  }
}

// CHECK: function=count
static void count(const double *v, int n) {
  int bins[64] = {0};
#pragma acc region
  for (int i = 0; i < n; i++)
    bins[(long)v[i] & 63]++;
  printf("%d %d\n", bins[0], bins[63]);
}

// CHECK: function=product
static void product(double *c, const double *a, const double *b, int n, int m) {
#pragma acc region
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = 0;
      for (int k = 0; k < m; k++)
        sum += a[i * m + k] * b[k * m + j];
      c[i * m + j] = sum;
    }
}

// CHECK-COUNT-4: function=relax
static void relax(double *a, double *b, int n, int m) {
  double change = 0;
#pragma acc region
  for (int t = 0; t < 2; t++) {
    for (int i = 1; i < n - 1; i++)
      for (int j = 1; j < m - 1; j++)
        b[i * m + j] = (a[(i - 1) * m + j] + a[(i + 1) * m + j] +
                        a[i * m + j - 1] + a[i * m + j + 1]) / 4;
    b[m + 1] = b[2 * m + 1] + t;
    if (b[m + 1] >= 0)
      for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < m - 1; j++) {
          change += fabs(b[i * m + j] - a[i * m + j]);
          a[i * m + j] = b[i * m + j];
        }
  }
  printf("%.4f\n", change);
}

// CHECK: function=beside_resident_data
static void beside_resident_data(double *to, double *weights, int n, int m) {
#pragma acc data copyin(weights[0:m])
  {
#pragma acc parallel loop async(1)
    for (int j = 0; j < m; j++)
      weights[j] = j;
#pragma acc parallel loop async(1) copy(to[0:n * m])
    for (int i = 0; i < n; i++)
      for (int j = 0; j < m; j++)
        to[i * m + j] += weights[j];
#pragma acc wait
  }
}

int main(int argc, char **argv) {
  double *a = filled(N, 1), *b = filled(N, 2), *c = filled(N, 3);
  int where;
  if (argc > 1)
    return printf("%a\n", reduce(a, N, 1.0 / 3, &where)) < 0;
  map(c, a, b, N), print(c, N);
  in_place(c, c, N), print(c, N);
  with_gaps(c, b, a, N), print(c, N), print(b, N);
  printf("%.1f ", reduce(b, N, 1, &where)), printf("%d\n", where);
  scan(c, a, N), print(c, N);
  count(a, N);
  product(c, a, filled(COLUMNS * COLUMNS, 4), ROWS, COLUMNS), print(c, N);
  relax(a, b, ROWS, COLUMNS), print(a, N), print(b, N);
  beside_resident_data(c, filled(COLUMNS, 5), ROWS, COLUMNS), print(c, N);
}
