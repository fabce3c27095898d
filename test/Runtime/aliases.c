// Memory that has two names, or that the host changes between regions.
// RUN: %simulated %compare %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 600 };

static int *filled(int n, int first) {
  int *v = malloc(n * sizeof *v);
  for (int i = 0; i < n; i++)
    v[i] = first + i % 11;
  return v;
}

static void print(const int *v) {
  long sum = 0;
  for (int i = 0; i < N; i++)
    sum += v[i] * (i % 7 + 1L);
  printf("%ld\n", sum);
}

static void swapped_members(void) {
  struct { int *old, *new; } grid = {filled(N, 1), filled(N, 2)};
#pragma acc enter data copyin(grid, grid.old[0:N], grid.new[0:N])
  for (int step = 0; step < 6; step++) {
    if (step % 3 == 0) {
#pragma acc parallel loop present(grid.old[0:N], grid.new[0:N])
      for (int i = 0; i < N; i++)
        grid.new[i] = 2 * grid.old[i] + 1;
    } else {
#pragma acc parallel loop present(grid.old[0:N], grid.new[0:N])
      for (int i = 0; i < N; i++)
        grid.new[i] = 3 * grid.old[i] + (rand() < 0);
    }
    int *newest = grid.new;
    grid.new = grid.old;
    grid.old = newest;
  }
#pragma acc exit data copyout(grid.old[0:N], grid.new[0:N]) delete(grid)
  print(grid.old);
}

static void short_beside_resident(int *edge, int *x, int *kind, int *y) {
#pragma acc data copyin(x[0:N])
#pragma acc kernels
  for (int i = 0; i < N; i++) {
    y[i] = x[i];
    if (kind[i] < 0)
      y[i] += edge[i];
  }
  print(y);
}

static void in_place(int *in, int *out) {
#pragma acc kernels copyin(in[0:N])
  for (int i = 0; i < N; i++)
    out[i] = in[i] + 1;
  print(out);
}

static void scatter_to_last_element(int *y, int *place) {
#pragma acc data region copy(y[0:N - 1])
  for (int round = 0; round < 2; round++) {
#pragma acc region for independent
    for (int i = 0; i < N; i++)
      y[place[i]] = i + 300;
#pragma acc update host(y[0:N - 1])
    print(y);
    y[N - 1] = -1;
  }
}

int main(void) {
  int *pool = filled(10 + N, 5), *kind = filled(N, 0), *place = filled(N, 0);
  for (int i = 0; i < N; i++)
    place[i] = i;
  kind[0] = kind[9] = -1;
  swapped_members();
  short_beside_resident(pool, pool + 10, kind, filled(N, 0));
  in_place(pool, pool);
  scatter_to_last_element(pool, place);
}
