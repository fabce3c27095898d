// Data rules that need both the compiler and the runtime.
// RUN: %compare %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 600, ROWS = 40 };
static int first[N], second[N], order[N];

static void print(const int *v, int n) {
  long sum = 0;
  for (int i = 0; i < n; i++)
    sum += v[i] * (i % 7 + 1L);
  printf("%ld\n", sum);
}

static void one_too_many(int *x, int *y, int n) {
#pragma acc data region copy(x[0:n]) copyout(y[0:n])
  {
#pragma acc region
    for (int i = 0; i < n; i++)
      y[i] = ++x[i];
  }
}

static void host_between_kernels(int *x) {
#pragma acc data copy(x[0:N])
  for (int round = 0; round < 2; round++) {
#pragma acc kernels async
    for (int i = 0; i < N; i++)
      x[i] += i % 5;
#pragma acc kernels async
    for (int i = 0; i < N; i += 299)
      printf("%d\n", x[i]++);
  }
}

static void part_of_a_static_array(void) {
#pragma acc data copy(first[0:100])
#pragma acc parallel loop
  for (int i = 0; i < 100; i++)
    first[order[i]] += i;
}

static void rows(void) {
  int **grid = malloc(ROWS * sizeof *grid);
  for (int r = 0; r < ROWS; r++)
    grid[r] = calloc(N, sizeof **grid);
#pragma acc data copy(grid[0:ROWS][0:N])
  {
#pragma acc parallel loop async(1)
    for (int r = 0; r < ROWS; r++)
      for (int c = 0; c < N; c++)
        grid[r][c] += r ^ c;
  }
  print(grid[ROWS - 1], N);
}

int main(void) {
  int *heap = calloc(2 * N, sizeof *heap);
  for (int i = 0; i < N; i++)
    order[i] = (i * 37) % 100;
  one_too_many(first, second, N);
  one_too_many(heap, heap + N, N);
  host_between_kernels(heap);
  part_of_a_static_array();
  rows();
  print(first, N);
  print(second, N);
  print(heap, 2 * N);
}
