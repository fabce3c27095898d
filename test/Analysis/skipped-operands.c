// A partial result evaluates operands that the source skips, and here they would fault.
// RUN: %simulated %compare --anywhere %s | FileCheck %s
#include <stdio.h>

#define N 3000
static int x[N], at[N], by[N], table[N];

// CHECK-LABEL: faulty:
// CHECK-DAG: dependence of 'all' prevents
// CHECK-DAG: dependence of 'best' prevents
static void faulty(int n) {
  int all = 1, best = -1, name = -1;
#pragma acc region
  {
    for (int i = 0; i < n; i++) all = all && table[at[i]] != 5;
    for (int i = 0; i < n; i++)
      if (x[i] > best) best = x[i], name = table[at[i]];
  }
  printf("%d %d %d\n", all, best, name);
}

// CHECK-LABEL: dividing:
// CHECK-DAG: Logical or reduction generated for 'any'
// CHECK-DAG: Min reduction generated for 'least'
// CHECK-DAG: Logical and reduction generated for 'never'
// CHECK-DAG: The first iteration that leaves is searched for in parallel
static void dividing(int n, int zero) {
  int any = 0, least = 5000, never = 1, first = 0, flags[2] = {1, 1};
#pragma acc region
  {
    for (int i = 0; i < n; i++) any = any || 10 / by[i] == 2;
    for (int i = 0; i < n; i++)
      if (-x[i] < least && 10 / by[i]) least = -x[i];
    for (int i = 0; i < n; i++) flags[i % 2] = flags[i % 2] && 10 / by[i] > 2;
    for (int i = 0; i < n; i++) never = never && i && x[i] / zero;
    for (first = 0; first < n; first++)
      if (60 % by[first]) break;
  }
  printf("%d %d %d %d %d\n", any, least, flags[0] + flags[1], never, first);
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
  dividing(N, by[N - 1]);
  harmless(2999, 3);
}
