// Clauses and mappings bound their own arrays, and not what lies between or
// beside them.
// RUN: %simulated %compare %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 600, Edge = 4 };

static double *filled(int count) {
  double *values = malloc(count * sizeof *values);
  for (int i = 0; i < count; i++)
    values[i] = i % 23 + 1;
  return values;
}

static int *reversed(int first) {
  int *order = malloc(N * sizeof *order);
  for (int i = 0; i < N; i++)
    order[i] = first + N - 1 - i;
  return order;
}

static void show(const char *name, const double *values, int count) {
  double sum = 0;
  for (int i = 0; i < count; i++)
    sum += values[i] * (i % 7 + 1);
  printf("%s %.1f\n", name, sum);
}

static void bothEnds(void) {
  double *line = filled(N);
#pragma acc parallel loop copyout(line[0:Edge], line[N - Edge:Edge])
  for (int i = 0; i < Edge; i++)
    line[i] = line[N - 1 - i] = -i;
  show(__func__, line, N);
}

// `mine` takes global subscripts, so its element 0 lies in `other`.
static void globalSubscripts(void) {
  double *pool = filled(3 * N), *other = pool;
  int first = 2 * N - 9, *order = reversed(first);
  double *mine = pool + 2 * N - first;
#pragma acc parallel loop copyout(other[0:N], mine[first:N])
  for (int i = 0; i < N; i++) {
    other[i] = i;
    mine[order[i]] = 2 * i;
  }
  show(__func__, pool, 3 * N);
}

static void fromOne(void) {
  double *pool = filled(2 * N), *before = pool, *x = pool + N, *y = filled(N);
  const double *shifted = x - 1;
  int *order = reversed(1);
#pragma acc data copyin(before[0:N], x[0:N], order[0:N]) copy(y[0:N])
  for (int round = 0; round < 3; round++) {
#pragma acc parallel loop async(1)
    for (int i = 0; i < N; i++)
      y[i] += shifted[order[i]];
#pragma acc wait
  }
  show(__func__, y, N);
}

static void inTwoHalves(void) {
  double *x = filled(2 * N), *y = filled(N);
  int *order = reversed(0);
#pragma acc data copyin(x[0:N], x[N:N], order[0:N]) copy(y[0:N])
  for (int round = 0; round < 2; round++) {
#pragma acc parallel loop present(x[0:N], x[N:N])
    for (int i = 0; i < N; i++)
      y[i] += x[order[i]];
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      order[i] += N;
  }
  show(__func__, y, N);
}

// The value that it stores is the one that the host had.
static void sameScalar(void) {
  double *rows[] = {filled(N), filled(N)}, *x = filled(N), sum = 0;
  int status = 7;
#pragma acc serial copy(rows[0:2][0:N]) copyout(status)
  {
    status = 7;
    for (int i = 0; i < N; i++)
      rows[i % 2][i]++;
  }
#ifdef _OPENACC
  sum = 100;
#endif
#pragma acc parallel loop copyout(zero: sum) reduction(+:sum)
  for (int i = 0; i < N; i++)
    sum += x[i];
  printf("%d %.1f\n", status, sum);
}

static void reducedArray(void) {
  double *x = filled(N), bins[8] = {1};
#pragma acc data copyin(x[0:N])
#pragma acc parallel loop default(present) reduction(+:bins)
  for (int i = 0; i < N; i++)
    for (int k = 0; k < 8; k++)
      bins[k] += x[i] * k;
  show(__func__, bins, 8);
}

// Only the error branch touches `notes`, and the overlap keeps it on the host.
static void staleInErrorBranch(double *from, double *to) {
  double *notes = filled(N);
#pragma acc data copyin(notes[0:N])
  {
#pragma acc parallel loop
    for (int i = 0; i < N; i++)
      notes[i] = -i;
#pragma acc kernels
    for (int i = 0; i < N - 1; i++) {
      if (i == 17) {
        printf("stopped at %.1f\n", notes[i]);
        exit(0);
      }
      to[i] += from[i];
    }
  }
}

int main(void) {
  double *line = filled(N);
  bothEnds();
  globalSubscripts();
  fromOne();
  inTwoHalves();
  sameScalar();
  reducedArray();
  staleInErrorBranch(line, line + 1);
}
