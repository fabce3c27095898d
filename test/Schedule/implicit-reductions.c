// A `loop` that lacks its reduction clause gives the sequential result, on a
// device and in the host fallback.
// RUN: %compare --all-regions %s | FileCheck %s --implicit-check-not=warning:
// RUN: gcc -w %s -lm -o %t.plain && %t.plain > %t.expected
// RUN: accc %s -lm -o %t && %simulated ACCC_OFFLOAD=always %t | diff - %t.expected
// RUN: env ACC_DEVICE_TYPE=host %t | diff - %t.expected
#include <math.h>
#include <stdio.h>

enum { N = 3000, R = 40, C = 70 };
static int x[N], m[R][C];
static long total;

static void operators(int n) {
  long sum = 5;
  unsigned product = 3, all = ~0u, any = 0, odd = 1;
  int low = 99, high = -99, every = 1, some = 0;
  double far = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    sum = sum - x[i], product *= 2 * x[i] + 1;
    all &= x[i] | 64, any |= x[i], odd ^= x[i];
    if (x[i] < low)
      low = x[i];
    high = x[i] > high ? x[i] : high;
    every = every && x[i] < 100, some = some || x[i] == 50;
    far = fmax(far, x[i] - 3.5);
  }
  // CHECK-DAG: Generating implicit reduction(+:sum)
  // CHECK-DAG: Generating implicit reduction(*:product)
  // CHECK-DAG: Generating implicit reduction(&:all)
  // CHECK-DAG: Generating implicit reduction(|:any)
  // CHECK-DAG: Generating implicit reduction(^:odd)
  // CHECK-DAG: Generating implicit reduction(min:low)
  // CHECK-DAG: Generating implicit reduction(max:high)
  // CHECK-DAG: Generating implicit reduction(&&:every)
  // CHECK-DAG: Generating implicit reduction(||:some)
  // CHECK-DAG: Generating implicit reduction(max:far)
  printf("%ld %u %u %u %u %d %d %d %d %g\n", sum, product, all, any, odd, low,
         high, every, some, far);
}

static void add(long *to, int value) { *to += value; }

static void forms(int n) {
  int found = 0, clean = 1, best = -1, where = -1, count = 0, square;
  long lent = 0, staged = 0, next;
#pragma acc parallel loop async
  for (int i = 0; i < n; i++) {
    square = x[i] * x[i];
    total += square;
    if (x[i] == 77)
      found = 1;
    if (x[i] > best)
      best = x[i], where = i;
    add(&lent, x[i]);
    next = staged + x[i];
    staged = next;
    if (x[i] % 5)
      continue;
    clean = 0, count++;
  }
#pragma acc wait
  // CHECK-DAG: Generating implicit reduction(+:total)
  // CHECK-DAG: Generating implicit reduction(||:found)
  // CHECK-DAG: Generating implicit reduction(&&:clean)
  // CHECK-DAG: Generating implicit reduction(+:*to)
  printf("%ld %d %d %d %d %d %ld %ld\n", total, found, clean, best, where,
         count, lent, staged);

  static int kept[N];
  count = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    if (x[i] > 90)
      kept[count++] = i;
  printf("%d %d\n", count, kept[count - 1]);
}

// An inner loop may not run at all, or may end before it sets a flag.
static void flags(int n) {
  int halved = 0, reached = 0, looped = 0;
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    int rest = x[i];
    while (rest > 90)
      rest /= 2, halved = 1;
    for (int j = 0; j < 3; j++) {
      if (x[i] + j < 96)
        break;
      reached = 1;
    }
    while (rest > 200)
      rest--, looped = 1;
  }
  printf("%d %d %d\n", halved, reached, looped);
}

static void nests(int rows, int columns) {
  static int by_row[R], by_column[C], peak[R], scaled[R];
  int all = 0, part;
#pragma acc parallel
  {
#pragma acc loop gang
    for (int i = 0; i < rows; i++) {
      part = 0;
#pragma acc loop vector
      for (int j = 0; j < columns; j++) {
        all += m[i][j], part += m[i][j];
        by_row[i] += m[i][j];
        if (m[i][j] > peak[i])
          peak[i] = m[i][j];
      }
      scaled[i] = part;
    }
#pragma acc loop
    for (int i = 0; i < rows; i++)
      scaled[i] = all / scaled[i];
  }
  // CHECK-DAG: Generating implicit reduction(+:all)
  // CHECK-DAG: Generating implicit reduction(+:part)
  // CHECK-DAG: Generating implicit reduction(+:by_row[i])
  // CHECK-DAG: Generating implicit reduction(max:peak[i])
#pragma acc parallel loop collapse(2)
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      if (i != j)
        by_column[j] += m[i][j];
  // CHECK-DAG: Generating implicit reduction(+:by_column[j])
  printf("%d %d %d %d %d\n", all, by_row[7], peak[8], scaled[9], by_column[11]);
}

struct tally {
  long sum;
  int bins[8];
};

static void elements(int n, int k, long *out, struct tally *t, int *counts) {
  static int wide[N + 4], pairs[N + 1], blocks[N], scratch[4], y[N];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    *out += x[i], out[k] ^= x[i];
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    t->sum += x[i], t->bins[x[i] & 7] += i;
#pragma acc kernels loop independent
  for (int i = 0; i < n; i++) {
    counts[x[i]]++, blocks[i / 100] += x[i];
    pairs[i] += x[i], pairs[i + 1] += 2 * x[i];
    for (int j = 0; j < 4; j++)
      wide[i + j] += x[i];
  }
#pragma acc parallel loop
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < k + 2; j++)
      scratch[j] = x[i] + j;
    for (int j = 0; j < k + 2; j++)
      y[i] += scratch[k + 1 - j] * j;
  }
  long check = 0;
  for (int i = 0; i < n; i++)
    check += (i % 7 + 1) * (wide[i] + pairs[i] + blocks[i] + y[i]);
  printf("%ld %ld %ld %d %d %ld\n", out[0], out[k], t->sum, t->bins[3],
         counts[20], check);
}

// A subscript that looks like a bin's does not cost a product its kernel.
static void products(int n) {
  static float places[N], weights[N];
  for (int i = 0; i < n; i++)
    places[i] = n - 1 - i, weights[i] = x[i];
  // CHECK-LABEL: products:
  // CHECK: Atomic updates generated for 'weights'
#pragma acc parallel loop
  for (int i = 0; i < n; i++)
    weights[(int)places[i]] *= i % 3;
  printf("%g %g\n", weights[0], weights[N / 2]);
}

int main(int argc, char **argv) {
  static long out[3];
  static struct tally t;
  static int counts[97];
  for (int i = 0; i < N; i++)
    x[i] = (i * 37 + 11) % 97;
  for (int i = 0; i < R * C; i++)
    m[i / C][i % C] = 1 + x[i] % (i / C + 5);
  operators(N);
  forms(N);
  flags(N);
  nests(R, C);
  elements(N, argc + 1, out, &t, counts);
  products(N);
}
