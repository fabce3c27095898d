// Directives that come from macros, or stand in their arguments.
// RUN: %compare --all-regions %s -Wall -Werror
// RUN: %compare --all-regions %s --acc-host-compiler=gcc
#include <stdio.h>

// clang-format off
#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#define EACH(i, n) PRAGMA(acc kernels loop independent) for (int i = 0; i < (n); ++i)
#define TWICE(statement) { statement } { statement }
#define EQUAL(x, y) ((x) == (y))
#define DEFINE_SUM(name, T)                                                    \
  static T name(const T *v, int n) {                                           \
    T sum = 0;                                                                 \
    PRAGMA(GCC diagnostic push)                                                \
    PRAGMA(acc parallel loop reduction(+:sum) copyin(v[0:n]))                  \
    for (int i = 0; i < n; i++) sum += v[i];                                   \
    PRAGMA(GCC diagnostic pop)                                                 \
    return sum;                                                                \
  }
DEFINE_SUM(sumInts, int) DEFINE_SUM(sumLongs,
                                    long)

static int stride = 1;
static int step(void) { return stride; }

int main(void) {
  static int a[400];
  static long b[400];
  EACH(i, 400) a[i] = i;
  TWICE(EACH(i,
             400) if (EQUAL(i % 3, 0)) b[i] += a[i] + step();)
  printf("%d %ld %d\n", sumInts(a, 400), sumLongs(b, 400), __LINE__);
}
#define stride "too late for the variable"
