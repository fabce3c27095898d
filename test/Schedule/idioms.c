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

// CHECK-LABEL: searches:
// CHECK-COUNT-3: The first iteration that leaves is searched for in parallel
static void searches(int n, int key) {
  int where = -1, i, gap = 0;
  size_t at = 2;
#pragma acc region
  {
    for (int k = 0; k < n; k++)
      if (x[k] + k / 1000 == key) {
        where = k;
        break;
      }
    for (i = 1; i < n; i++) {
      gap = x[i] - x[i - 1];
      if (gap + i / 700 > key) break;
      if (shade[i] == key && i > 900) break;
    }
    while (at < (size_t)n && shade[at] + at / 64 != 8 * (size_t)key) at++;
  }
  printf("%d %d %d %zu\n", where, i, gap, at);
}

// CHECK-LABEL: scatter:
// CHECK: The last iteration to store to an element is found first
static void scatter(int *to, const unsigned char *index, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    if (x[i] != 7) to[index[i] * 3 - 20] = i;
}

int main(void) {
  for (int i = 0; i < N; i++) x[i] = i * 17 % 41 - 20, shade[i] = (unsigned)i * i % 199;
  int *count = calloc(199, sizeof *count);
  float *weight = calloc(41, sizeof *weight);
  int sizes[] = {N, 2049, 1, 0};
  for (int s = 0; s < 4; s++) {
    running(sizes[s]), inPlace(sizes[s]), partition(sizes[s]);
    searches(sizes[s], 45), searches(sizes[s], -20), searches(sizes[s], 9999);
    scatter(out + 20, shade, sizes[s]), show(out, N);
    counts(count, weight, sizes[s]), show(count, 199);
    printf("%g %g\n", weight[0], weight[40]);
  }
}
