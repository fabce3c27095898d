// A pass over subscripts reads what a kernel would, wherever that is by then,
// and a range that is not known spoils no other queue's results.
// Only a real driver runs a queue behind the host's back.
// RUN: %compare %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000, Parts = 4 };
static double source[N];

static void show(const char *name, const double *values) {
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += values[i] * (i % 7 + 1);
  printf("%s %.1f\n", name, sum);
}

static void stillInTheQueue(const double *x, double *y) {
  int *start = calloc(N + 1, sizeof *start);
#pragma acc parallel loop async(1) copyout(start[0:N + 1])
  for (int i = 0; i <= N; i++) {
    unsigned delay = i;
    for (int step = 0; step < 20000; step++)
      delay = delay * 5 + 1;
    start[i] = i + (delay == 1u << 31);
  }
#pragma acc parallel loop async(1) copyout(y[0:N])
  for (int i = 0; i < N; i++) {
    double sum = 0;
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += x[k];
    y[i] = sum;
  }
#pragma acc wait
  show(__func__, y);
}

static void underAnotherName(const double *x, double *y) {
  int *order = calloc(N, sizeof *order), *upper = order + N / 2;
#pragma acc data create(upper[0:N / 2])
  {
#pragma acc parallel loop
    for (int i = 0; i < N / 2; i++)
      upper[i] = N - 1 - i;
#pragma acc kernels
    for (int i = 0; i < N; i++)
      y[i] = x[order[i]];
  }
  show(__func__, y);
}

static void inResidentRows(const double *x, double *y) {
  int *lists[Parts];
  for (int part = 0; part < Parts; part++) {
    int *list = lists[part] = calloc(N / Parts, sizeof *list);
#pragma acc enter data create(list[0:N / Parts])
#pragma acc parallel loop
    for (int i = 0; i < N / Parts; i++)
      list[i] = (3 * i + part) % N;
  }
#pragma acc kernels
  for (int part = 0; part < Parts; part++)
    for (int i = 0; i < N / Parts; i++)
      y[part * (N / Parts) + i] = x[lists[part][i]];
  show(__func__, y);
}

static void writtenAsAnother(int *next, const int *order, const double *x, double *y) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    next[i] = N - 1 - i;
    y[i] = x[order[i]];
  }
  show(__func__, y);
}

// Each queue scatters into its own half, of which the footprint knows nothing.
static void twoQueues(void) {
  double *y = calloc(N, sizeof *y);
  int *order = malloc(N * sizeof *order);
  for (int i = 0; i < N; i++)
    order[i] = i;
#pragma acc data copy(y[0:N / 2], y[N / 2:N / 2]) copyin(order[0:N])
  {
    for (int half = 0; half < 2; half++) {
#pragma acc parallel loop async(half)
      for (int i = half * N / 2; i < (half + 1) * N / 2; i++) {
        unsigned delay = i;
        for (int step = 0; step < 20000; step++)
          delay = delay * 5 + 1;
        y[order[i]] = delay % 9;
      }
    }
#pragma acc wait
  }
  show(__func__, y);
}

int main(void) {
  double *y = calloc(N, sizeof *y);
  int *order = calloc(N, sizeof *order);
  for (int i = 0; i < N; i++)
    source[i] = i % 31 + 1;
  for (int round = 0; round < 2; round++)
    stillInTheQueue(source, y);
  twoQueues();
  underAnotherName(source, y);
  writtenAsAnother(order, order, source, y);
  inResidentRows(source, y);
}
