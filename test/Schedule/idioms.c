// RUN: %compare --all-regions %s | FileCheck %s
// RUN: accc -Kieee -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck --check-prefix=IEEE %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 50021 };
static int x[N], out[N], small[N];
static unsigned char shade[N];

static void show(const int *p, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++) sum += p[i] * (long)(i % 7 + 1);
  printf("%ld\n", sum);
}

// CHECK-LABEL: running:
// CHECK-DAG: Sum scan generated for 'sum'
// CHECK-DAG: Max scan generated for 'most'
static void running(int n) {
  int sum = 4, most = -100;
#pragma acc region
  for (int i = 0; i < n; i++) {
    sum += x[i];
    most = x[i] + i / 100 > most ? x[i] + i / 100 : most;
    out[i] = sum - most;
  }
  printf("%d %d\n", sum, most), show(out, N);
}

// CHECK-LABEL: inPlace:
// CHECK: Sum scan generated for 'offset'
static void inPlace(int n) {
  int offset = 0;
#pragma acc region
  for (int i = 0; i < n; i++) {
    int length = out[i] & 7;
    out[i] = offset;
    offset += length;
  }
  printf("%d\n", offset), show(out, N);
}

// CHECK-LABEL: partition:
// CHECK-DAG: Sum scan generated for 'high'
// CHECK-DAG: Sum scan generated for 'low'
static void partition(int n) {
  int high = 0, low = 0;
#pragma acc region
  for (int i = 0; i < n; i++)
    if (x[i] > 3) out[high++] = i;
    else small[low++] = x[i];
  printf("%d %d\n", high, low), show(out, N), show(small, N);
}

// CHECK-LABEL: counts:
// CHECK-DAG: Atomic updates generated for 'count'
// CHECK-DAG: Atomic updates generated for 'weight'; their rounding may differ
// IEEE-LABEL: counts:
// IEEE: Loop carried dependence of 'weight' prevents parallelization
static void counts(int *count, float *weight, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    count[shade[i]] += 2;
    weight[x[i] + 20] += 0.25f;
  }
}

int main(void) {
  for (int i = 0; i < N; i++) x[i] = i * 17 % 41 - 20, shade[i] = (unsigned)i * i % 199;
  int *count = calloc(199, sizeof *count);
  float *weight = calloc(41, sizeof *weight);
  int sizes[] = {N, 2049, 1, 0};
  for (int s = 0; s < 4; s++) {
    running(sizes[s]), inPlace(sizes[s]), partition(sizes[s]);
    counts(count, weight, sizes[s]), show(count, 199);
    printf("%g %g\n", weight[0], weight[40]);
  }
}
