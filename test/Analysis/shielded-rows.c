// The parts of a reduction read what the source skips once it has a result, so that must be on
// the device. A loop that stays in order must not be followed further than the source goes.
// RUN: %simulated %compare --all-regions %s
#include <stdio.h>
#include <stdlib.h>

enum { N = 2000, M = 30 };

static void vouched(int **rows, const int *x, const int *at, const int *far) {
  int found = 0, best = 0, beside = 0;
#pragma acc parallel loop reduction(|| : found)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++) found = found || rows[i][j] > 2;
#pragma acc kernels loop independent
  for (int i = 0; i < N; i++)
    if (x[i] > best) best = x[i], beside = rows[i][1];
  printf("%d %d %d\n", found, best, beside);

  // The tests that do not rest on the running value still keep from bad subscripts.
  int all = 1, any = 0;
#pragma acc parallel loop reduction(&& : all) reduction(|| : any)
  for (int i = 0; i < N; i++) {
    all = all && i % 2 && x[at[far[i]]];
    any = any || i % 2 == 0 || x[at[far[i]]] > 1;
  }
  printf("%d %d\n", all, any);
}

static void unasked(const int *x, const int *squares) {
  int best = 0, beside = 0;
#pragma acc region
  for (long i = 0; i < N; i++)
    if (x[i] > best) best = x[i], beside = squares[(i ^ 1) * i];
  printf("%d %d\n", best, beside);
}

// The first loop is the kernel.
static void inOrder(int **rows, const int *x, const int *at, const int *far) {
  int best = 0, beside = 0, all = 1, copy[N];
#pragma acc region
  {
    for (int i = 0; i < N; i++) copy[i] = x[i];
    for (int i = 0; i < N; i++)
      if (x[i] > best) best = x[i], beside = rows[i][1];
    for (int i = 1; i < N; i++) all = all && x[at[far[i]]] > 1;
  }
  printf("%d %d %d %d\n", best, beside, all, copy[N - 1]);
}

int main(void) {
  static int all[N * M], at[N], far[N];
  int *rows[N], *squares = calloc(N * N, sizeof(int));
  for (int i = 0; i < N * M; i++) all[i] = i % 5;
  for (int i = 0; i < N; i++)
    rows[i] = all + (N - 1 - i) * M, at[i] = i, far[i] = i % 2 ? i : 1 << 30;
  squares[20] = 7;
  vouched(rows, all, at, far);
  unasked(all, squares);
  inOrder(rows, all, at, far);
}
