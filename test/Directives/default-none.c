// RUN: %compare --all-regions %s
// RUN: not accc -DWRONG -c %s -o %t.o 2>&1 | FileCheck %s --implicit-check-not=error:
#include <stdio.h>

enum { N = 200 };
static const int Scale = 3;
static int table[N];
#pragma acc declare create(table)
struct Box { int *items; };

int main(void) {
  int a[N], b[N], n = N, i, j, t, sum = 0, unused[4];
  struct Box box = {b};
#pragma acc data copy(a) copyout(box.items[0:N]) default(none)
  {
#pragma acc parallel loop firstprivate(n) private(t) reduction(+:sum)
    for (i = 0; i < n; i++) {
      int own = Scale + sizeof unused;
      for (j = 0, t = 0; j < 3; j++)
        t += own;
      a[i] = table[i] = box.items[i] = t + i;
      sum += t;
    }
#ifdef WRONG
#pragma acc kernels
    // CHECK: [[@LINE+1]]:21: error: 'n' is in no data clause, which 'default(none)' requires
    for (i = 0; i < n; i++)
      a[i] = n;
#pragma acc kernels default(present)
    for (i = 0; i < n; i++)
      a[i] = n;
#endif
  }
#ifdef WRONG
#pragma acc parallel default(none) copyin(a)
  {
#pragma acc loop private(t)
    for (i = 0; i < N; i++)
      // CHECK: [[@LINE+1]]:17: error: 'b' is in no data clause
      t = a[i], b[i] = t;
    // CHECK: [[@LINE+1]]:5: error: 't' is in no data clause
    t = 0;
  }
#endif
  printf("%d %d %d\n", a[7], b[9], sum);
}
