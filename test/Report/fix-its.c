// With the report's fixes applied, every region runs in parallel, and is right.
// RUN: python3 -B %S/Inputs/reports.py %s > %t.c
// RUN: %compare %t.c --all-regions | FileCheck %s --implicit-check-not=prevents
// CHECK-COUNT-5: Accelerator kernel generated
// RUN: FileCheck %s --check-prefix=TEXT --match-full-lines < %t.c
#include <stdio.h>

enum { N = 300, M = 8 };

void permute(int *y, const int *index, int n) {
  // REMEDY: If no two iterations meet
#pragma acc region
  // TEXT: #pragma acc loop independent
  for (int i = 0; i < n; i++)
    y[index[i]] = y[index[i]] * y[index[i]] + 1;
}

void permuteAgain(int *y, const int *index, int n) {
  // REMEDY: If no two iterations meet
  // TEXT: #pragma acc kernels loop independent // The clause goes before this.
#pragma acc kernels loop auto // The clause goes before this.
  for (int i = 0; i < n; i++)
    y[index[i]] = y[index[i]] / 2 - i;
}

void smooth(int *out, const int *in, int *t, int n, int m) {
  // REMEDY: add 'private(t[0:m])'
  // TEXT: gang private(t[0:m])
#pragma acc kernels loop \
gang
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++)
      if (in[i * m + j] >= 0)
        t[j] = in[i * m + j];
    for (int j = 0; j < m; j++)
      out[i * m + j] = t[j] - t[m - 1 - j];
  }
}

void clamp(int *out, const int *in, int n) {
  int level = 0;
  // REMEDY: add 'private(level)'
#pragma acc region
  for (int i = 0; i < n; i++) {
    if (in[i] > 50)
      level = 50;
    if (in[i] * in[i] <= 2500)
      level = in[i];
    out[i] += level;
  }
}

void both(int *y, const int *index, const int *in, int n) {
  int level = 0;
  // REMEDY: add 'private(level)'
  // TEXT: #pragma acc loop independent private(level)
#pragma acc region
  for (int i = 0; i < n; i++) {
    if (in[i] >= 0)
      level = in[i];
    y[index[i]] = y[index[i]] / 3 + level;
  }
}

int main(void) {
  static int y[N], index[N], in[N * M], out[N * M], t[M + 1];
  for (int i = 0; i < N; i++)
    y[i] = i, index[i] = i * 7 % N;
  for (int i = 0; i < N * M; i++)
    in[i] = i * 13 % 101;
  permute(y, index, N);
  permuteAgain(y, index, N);
  smooth(out, in, t, N, M);
  clamp(out, in, N);
  both(y, index, in, N);
  for (int i = 0; i < N; i++)
    printf("%d %d %d\n", y[i], out[i], out[i * M + 1]);
}
