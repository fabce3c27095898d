/* What each random case calls, to get its input and to show its results. */
#pragma once

#include <fenv.h>
#include <math.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum kind { INTEGER, FLOATING };

/* Whole numbers from low to high. They are shown when the call is over. */
void *input(const char *name, enum kind kind, int size, long count, int low,
            int high);
/* The numbers below count, shuffled. */
int *permutation(const char *name, long count);
/* Memory that lasts until the call is over. */
void *workspace(long bytes);
void show(const char *name, enum kind kind, int size, long count,
          const void *values);

struct call {
  int number;
  void (*function)(int n, int m, int k, int side);
  int n, m, k, side;
};
extern const struct call calls[];

#ifdef __cplusplus
}
#endif
