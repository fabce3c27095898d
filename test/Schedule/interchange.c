// Each statement may move any one of its loops outermost.
// RUN: accc -fsyntax-only --acc-verify-each --acc-dump=outline %s | FileCheck %s
// RUN: %simulated %compare --all-regions %s
#include <stdio.h>

enum { N = 1500, Used = 37 };
static unsigned a[N][N];

// The update takes its middle loop.
// CHECK-LABEL: outline in by_rows
// CHECK: for step in
// CHECK: made by interchange
// CHECK-NEXT: parallel i{{.*}} in [max(1, step + 1), n)
// CHECK: made by interchange
// CHECK-NEXT: parallel i{{.*}} in [max(1, step + 1), n)
// CHECK-NEXT: parallel j{{.*}} in [step + 1, n)
static void by_rows(int n) {
#pragma acc region
  for (int i = 1; i < n; i++)
    for (int k = 0; k < i; k++) {
      a[i][k] ^= a[k][k] + 1;
      for (int j = k + 1; j < n; j++)
        a[i][j] -= a[i][k] * a[k][j];
    }
}

// The division keeps the outermost, and now comes first.
// CHECK-LABEL: outline in by_columns
// CHECK: for step in
// CHECK: made by interchange
// CHECK: ^
// CHECK: made by interchange
// CHECK-NEXT: parallel j{{.*}} in [max(0, step + 1), n)
// CHECK-NEXT: parallel i{{.*}} in [step + 1, n)
static void by_columns(int n) {
#pragma acc region
  for (int j = 0; j < n; j++) {
    for (int k = 0; k < j; k++)
      for (int i = k + 1; i < n; i++)
        a[i][j] -= a[i][k] * a[k][j];
    for (int i = j + 1; i < n; i++)
      a[i][j] ^= a[j][j] + 1;
  }
}

// Here each row needs the finished row above.
// CHECK-LABEL: outline in row_after_row
// CHECK-NOT: interchange
static void row_after_row(int n) {
#pragma acc region
  for (int i = 1; i < n; i++)
    for (int k = 0; k < i; k++) {
      a[i][k] ^= a[i - 1][n - 1] + 1;
      for (int j = k + 1; j < n; j++)
        a[i][j] -= a[i][k] * a[k][j];
    }
}

int main(void) {
  void (*const forms[])(int) = {by_rows, by_columns, row_after_row};
  for (int form = 0; form < 3; form++) {
    for (int i = 0; i < Used * Used; i++)
      a[i / Used][i % Used] = i * 2654435761u >> 7;
    forms[form](Used);
    unsigned hash = 0;
    for (int i = 0; i < Used * Used; i++)
      hash = hash * 31 + a[i / Used][i % Used];
    printf("%u\n", hash);
  }
}
