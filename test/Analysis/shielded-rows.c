// The parts of a reduction read rows that the source skips once it has a result.
// RUN: %simulated %compare --all-regions %s
#include <stdio.h>

enum { N = 200, M = 30 };

int main(void) {
  static int all[N * M];
  int *table[N], **rows = table, found = 0;
  for (int i = 0; i < N * M; i++) all[i] = i % 5;
  for (int i = 0; i < N; i++) table[i] = all + (N - 1 - i) * M;
#pragma acc parallel loop reduction(|| : found)
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++) found = found || rows[i][j] > 2;
  printf("%d\n", found);

  // Without a clause, such a loop stays in order; the first one is the kernel.
  int best = 0, beside = 0, copy[N];
#pragma acc region
  {
    for (int i = 0; i < N; i++) copy[i] = all[i];
    for (int i = 0; i < N; i++)
      if (all[i] > best) best = all[i], beside = rows[i][1];
  }
  printf("%d %d %d\n", best, beside, copy[N - 1]);
}
