// Under accc a loop gets `acc region` and nothing else. OpenMP gets the clauses
// that a practised user would write. An argument scales a program's work; its
// line "scale:" has the one that is timed.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#ifdef _OPENMP
#define PARALLEL(...) PRAGMA(omp parallel for __VA_ARGS__)
#define SIMD(...) PRAGMA(omp simd __VA_ARGS__)
#else
#define PARALLEL(...) PRAGMA(acc region)
#define SIMD(...)
#endif
#define SCALE (argc > 1 ? atoi(argv[1]) : 1)

static inline unsigned scramble(unsigned x) {
  x *= 2654435761u;
  x ^= x >> 15;
  x *= 2246822519u;
  return x ^ x >> 13;
}
