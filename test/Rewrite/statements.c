// A construct stays one statement, wherever it stands and however it ends.
// RUN: %compare --all-regions %s -Wall -Wno-dangling-else -Werror
// RUN: %compare --all-regions %s --acc-host-compiler=gcc
#include <stdio.h>

// clang-format off
#define END ;
#define BUMP(i) do { a[i] += 2; } while (0)
struct { int count; } sizes = {300};
#define count sizes.count
int a[300];

static int leaveEarly(int how) {
  for (int round = 0; round < 2; round++) {
#pragma acc data copy(a[0:count])
    {
#pragma acc parallel loop
      for (int i = 0; i < 300; i++) a[i]++;
      if (how == 0) return round;
      if (how == 1) continue;
      if (how == 2) break;
    }
  }
  return 9;
}

static void later(int i);

int main(int argc, char **argv) {
  register int n = 300;
  if (argc > 5)
#pragma acc region
    for (int i = 0; i < n; i++) a[i] = 1;
  else
#pragma acc region
    for (int i = 0; i < n; i++) if (i % 2) a[i] = i; else a[i] = -i END
  switch (argc) {
  case 1:
#pragma acc wait
#pragma acc data copy(a)
#pragma acc region /* a comment that
                      goes on */ copy(a) // and another
    for (int i = 0; i < n; i++) BUMP(i);
    break;
  }
  do
    _Pragma("acc kernels") for (int i = 0; i < n; i++) later(i);
  while (0);
  for (int how = 0; how < 3; how++)
    printf("%d\n", leaveEarly(how));
  printf("%d %d %d %s\n", a[2], a[299], __LINE__, __FILE__);
}

static int declaredLater = 5;
static void later(int i) { a[i] += declaredLater; }
