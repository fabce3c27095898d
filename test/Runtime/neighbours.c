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

static void fill(double *values, int count, double with) {
#pragma acc region
  for (int i = 0; i < count; i++)
    values[i] = with + i;
}

// The last row of an inclusive range might have been another object.
static void lastRow(void) {
  enum { Side = 20 };
  double(*grid)[Side] = (void *)filled(Side * Side), *sums = filled(Side);
  double *last = grid[Side - 1];
  for (int byRegion = 0; byRegion < 2; byRegion++) {
#pragma acc data region copy(grid[0:Side - 1][0:Side - 1])
    {
      if (byRegion) {
        fill(last, Side, 100);
      } else {
        last[3] = last[Side - 1] = -50;
#pragma acc update device(last[0:Side - 1])
      }
#pragma acc region
      for (int j = 0; j < Side; j++)
        for (int i = 0; i < Side; i++)
          sums[j] += grid[i][j]++;
    }
    show(__func__, sums, Side);
    show(__func__, grid[0], Side * Side);
  }
}

// The overlap keeps it on the host, which must see more than the neighbour.
static void fromOneOnHost(void) {
  double *pool = filled(2 * N), *before = pool, *x = pool + N, *y = filled(N + 1);
  const double *shifted = x - 1, *behind = y;
  int *order = reversed(1);
#pragma acc data copyin(before[0:N], x[0:N])
  {
    fill(x, N, 70);
#pragma acc region
    for (int i = 0; i < N; i++)
      y[i + 1] = behind[i] + shifted[order[i]];
  }
  show(__func__, y, N);
}

static void residentHalo(void) {
  double *u = filled(N + Edge), *halo = u + N, *mask = filled(N + Edge), sum = 0;
#pragma acc data copy(halo[0:Edge])
  {
    fill(halo, Edge, 1000);
#pragma acc region
    for (int i = 0; i < N + Edge; i++)
      if (mask[i] > 2)
        sum += u[i];
  }
  printf("%s %.1f\n", __func__, sum);
}

static void oneMemberAttached(void) {
  enum { Count = 3 };
  struct block { double *to, *from; } blocks[Count];
  for (int k = 0; k < Count; k++)
    blocks[k] = (struct block){filled(N), filled(N)};
#pragma acc enter data copyin(blocks)
  for (int k = 0; k < Count; k++) {
    double *from = blocks[k].from;
#pragma acc enter data copyin(blocks[k].to[0:N], from[0:N])
    fill(from, N, k);
  }
#pragma acc region
  for (int k = 0; k < Count; k++)
    for (int i = 0; i < N; i++)
      blocks[k].to[i] += blocks[k].from[i];
  for (int k = 0; k < Count; k++) {
    double *from = blocks[k].from;
#pragma acc exit data copyout(blocks[k].to[0:N]) delete(from[0:N])
  }
#pragma acc exit data delete(blocks)
  show(__func__, blocks[2].to, N);
}

// The element that it keeps in a variable is also in one of the rows.
static void elementOfRow(void) {
  double *x = filled(N), *rows[] = {x, x, x};
#pragma acc data copy(x[0:N]) copyin(rows) attach(rows[0], rows[1], rows[2])
#pragma acc region
  for (int i = 0; i < 3; i++)
    x[0] = 2 * rows[i][0] + 1;
  show(__func__, x, N);
}

static double *now, *next;
#pragma acc declare create(now, next)

// Kernels and host fallbacks agree on whether the pointers are swapped.
static void declaredPointers(void) {
  double *first = now = filled(N), *second = next = filled(N);
#pragma acc enter data copyin(now[0:N], next[0:N])
  for (int step = 0; step < 3; step++) {
#pragma acc kernels
    for (int i = 1; i < N; i++)
      next[i] = now[i - 1] + atof("1");
#pragma acc serial
    {
      double *old = now;
      now = next, next = old;
    }
  }
#pragma acc exit data copyout(first[0:N], second[0:N])
  show(__func__, now, N);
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
  lastRow();
  fromOneOnHost();
  residentHalo();
  oneMemberAttached();
  elementOfRow();
  declaredPointers();
  staleInErrorBranch(line, line + 1);
}
