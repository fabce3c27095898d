// OpenMP's loops become regions. One that cannot stays as it is.
// RUN: gcc -w -fopenmp %s -o %t.plain && env OMP_NUM_THREADS=3 %t.plain > %t.expected
// RUN: accc -fopenmp --acc-from-openmp -Minfo=accel %s -o %t 2>&1 | FileCheck %s
// RUN: env OMP_NUM_THREADS=3 ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_SCHEDULE=gpu ACCC_MEMORY=separate %simulated %t 2> %t.said | diff - %t.expected
// RUN: FileCheck %s --check-prefix=SAID --implicit-check-not='host run' < %t.said
// RUN: env OMP_NUM_THREADS=3 ACCC_OFFLOAD=always ACC_DEVICE_TYPE=multicore %t | diff - %t.expected
// RUN: env OMP_NUM_THREADS=3 %t | diff - %t.expected
#include <omp.h>
#include <stdio.h>

enum { N = 600 };
static long x[N], y[N], bins[16];
static int order[N];

static void show(long more) {
  for (int i = 0; i < N; i++) more = (more * 31 + x[i] + 3 * y[i] + bins[i % 16]) % 1000003;
  printf("%ld\n", more);
}

static void count(long value) {
#pragma omp atomic
  bins[value % 16] += value;
}

// SAID: launch kernel {{.*}}function=clauses
static void clauses(void) {
  int i, k = -1;
  long total = 0, scratch[3], shift = 5;
#pragma omp parallel for schedule(dynamic, 10) firstprivate(shift)
  // CHECK: [[@LINE+1]], Loop is parallelizable
  for (i = 0; i < N; i++) order[i] = i * 7 % N, x[i] = i + shift, shift = 5;
  // Only the pragma tells that no two iterations meet.
#pragma omp parallel for private(k, scratch) \
    reduction(+ : total)
  // CHECK: [[@LINE+1]], Loop is parallelizable
  for (i = 0; i < N; i++) {
    for (k = 0; k < 3; k++) scratch[k] = x[order[i]] * k;
    x[order[i]] = scratch[i % 3] % 1001 + x[order[i]] / 2;
    total += scratch[1];
  }
  show(total + k);
}

// SAID: launch kernel {{.*}}function=together
static void together(void) {
  long most = -1, total = 0;
  // CHECK: Atomic updates generated for 'bins'
#pragma omp parallel for
  for (int i = 0; i < N; i++) count(x[i]);
  // CHECK: Max reduction generated for 'most'
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
#pragma omp critical
    if (x[i] > most) most = x[i];
  }
  // CHECK: Sum reduction generated for 'own'
#pragma omp parallel
  {
    long own = 0;
#pragma omp for
    for (int i = 1; i < N; i++) y[i] = x[i] - x[i - 1];
#pragma omp for nowait
    for (int i = 1; i < N; i++) own += y[i] * y[i - 1];
#pragma omp critical
    total += own;
  }
  show(most + total);
}

// SAID: host run {{.*}}function=numbered
static void numbered(void) {
  // CHECK: [[@LINE+2]], Region stays with OpenMP
  // CHECK: Call to 'omp_get_thread_num'
#pragma omp parallel for schedule(static, 1)
  for (int i = 0; i < N; i++) y[i] = omp_get_thread_num();
  show(0);
}

// SAID: launch kernel {{.*}}function=afterwards
// SAID: host run {{.*}}function=afterwards
static void afterwards(void) {
  int i = -3;
  long last = 5, own = 7, pair[2], count = 5;
#pragma omp parallel for firstprivate(last) lastprivate(last)
  for (i = 0; i < N; i++) y[i] = last = x[i] + 1;
#pragma omp parallel for /* scratch */ private(pair)
  for (int k = 0; k < N; k++) pair[k % 2] = x[k], y[k] += pair[k % 2];
#pragma omp parallel
  {
    const long factor = 3;
#pragma omp for private(own)
    for (int k = 0; k < N; k++) own = x[k] * factor, y[k] += own;
  }
  // CHECK: A region cannot have the meaning of 'reduction(+:count)' here
#pragma omp parallel for reduction(+ : count)
  for (int k = 0; k < N; k++)
    if (k == 77) count = 1;
  printf("%d %ld %ld %ld\n", i, last, own, count);
  show(0);
}

// A region is a team of one, so threads that count themselves stay threads.
// SAID: host run {{.*}}function=counted
// SAID: host run {{.*}}function=counted
// SAID: host run {{.*}}function=counted
// SAID: host run {{.*}}function=counted
// SAID: host run {{.*}}function=counted
static int visitors;
static void signIn(void) {
#pragma omp atomic
  visitors++;
}

static void counted(void) {
  int first = 0, second = 0, third = 0, fourth = 0, step = N / 7;
  // CHECK: A region cannot have the meaning of 'atomic' here
#pragma omp parallel
  {
#pragma omp atomic
    first++;
#pragma omp for
    for (int i = 0; i < N; i++) y[i] += x[i];
  }
  // CHECK: A region cannot have the meaning of 'critical' here
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < N; i++) y[i] += x[i];
#pragma omp critical
    { second = second + 1; }
  }
  // CHECK: A region cannot have the meaning of 'reduction(third)' here
#pragma omp parallel reduction(+ : third)
  {
    third += 1;
#pragma omp for
    for (int i = 0; i < N; i++) y[i] += x[i];
  }
  // CHECK: A region cannot have the meaning of 'atomic' here
#pragma omp parallel
  {
    signIn();
#pragma omp for
    for (int i = 0; i < N; i++) y[i] += x[i];
  }
  // CHECK: A region cannot have the meaning of 'atomic' here
#pragma omp parallel
  {
#pragma omp for
    for (int i = 0; i < N; i++) y[i] += step * x[i];
#pragma omp atomic
    fourth += step;
  }
  printf("%d %d %d %d %d\n", first, second, third, fourth, visitors);
  show(0);
}

int main(void) {
  clauses();
  together();
  numbered();
  afterwards();
  counted();
}
