// Smith-Waterman local alignment. Both loops carry a dependence, so accc runs
// the table by diagonals.
#include <stdio.h>
#include <stdlib.h>

static int max(int a, int b) { return a > b ? a : b; }

static int bestScore(int n, int m, const char *a, const char *b, int score[n + 1][m + 1]) {
  int best = 0;
#pragma acc region
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int match = score[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 2 : -1);
      int gap = max(score[i - 1][j], score[i][j - 1]) - 2;
      score[i][j] = max(0, max(match, gap));
      best = max(best, score[i][j]);
    }
  return best;
}

int main(void) {
  enum { N = 700, M = 500 };
  static char a[N], b[M];
  int (*score)[M + 1] = calloc(N + 1, sizeof *score);
  for (int i = 0; i < N; i++)
    a[i] = "ACGT"[i * i % 13 % 4];
  for (int j = 0; j < M; j++)
    b[j] = j % 37 ? a[j + 100] : 'A';
  printf("best score %d\n", bestScore(N, M, a, b, score));
  free(score);
}
