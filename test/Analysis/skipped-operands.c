// A partial result evaluates operands that the source skips, and here they would fault.
// RUN: %simulated %compare --anywhere %s | FileCheck %s
#include <stdio.h>

#define N 3000
static int x[N], at[N], by[N], table[N];

// CHECK-LABEL: faulty:
// CHECK-DAG: dependence of 'all' prevents
// CHECK-DAG: dependence of 'any' prevents
// CHECK-DAG: dependence of 'best' prevents
// CHECK-DAG: dependence of 'least' prevents
// CHECK-DAG: of 'flags' prevents
static void faulty(int n) {
  int all = 1, any = 0, best = -1, name = -1, least = 5000, flags[2] = {1, 1};
#pragma acc region
  {
    for (int i = 0; i < n; i++) all = all && table[at[i]] != 5;
    for (int i = 0; i < n; i++) any = any || 10 / by[i] == 2;
    for (int i = 0; i < n; i++)
      if (x[i] > best) best = x[i], name = table[at[i]];
    for (int i = 0; i < n; i++)
      if (-x[i] < least && 10 / by[i]) least = -x[i];
    for (int i = 0; i < n; i++) flags[i % 2] = flags[i % 2] && 10 / by[i] > 2;
  }
  printf("%d %d %d %d %d %d\n", all, any, best, name, least, flags[0] + flags[1]);
}

// CHECK-LABEL: harmless:
// CHECK-DAG: Logical and reduction generated for 'prime'
// CHECK-DAG: Logical and reduction generated for 'vouched'
// CHECK-DAG: 'row' follows the first extreme of 'best'
static void harmless(int n, int width) {
  int prime = 1, vouched = 1, best = -1, row = -1;
#pragma acc region
  {
    for (int i = 2; i < n; i++) prime = prime && n % i;
    for (int i = 0; i < n; i++)
      if (table[x[i]] > best) best = table[x[i]], row = i / width;
#pragma acc loop reduction(&& : vouched)
    for (int i = 0; i < n; i++) vouched = vouched && table[x[i]] < 7;
  }
  printf("%d %d %d %d\n", prime, best, row, vouched);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = i < 9 ? 100 + i : i % 50, table[i] = i;
    at[i] = i < 9 ? i : 1 << 29, by[i] = i < 9 ? i + 1 : 0;
  }
  faulty(N);
  harmless(2999, 3);
}
