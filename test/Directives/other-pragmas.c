// A loop may carry other pragmas beside its directive.
// RUN: %compare --all-regions %s
// RUN: %compare --all-regions %s -mp -Wall -Werror
#include <stdio.h>

static void count(int *p) {
#pragma omp atomic
#pragma acc atomic
  ++*p;
}

int main(void) {
  static int a[500];
#pragma omp parallel for
#pragma acc parallel loop
  for (int i = 0; i < 500; i++)
    a[i] = i;
#pragma acc parallel loop
#pragma omp parallel for
  for (int i = 0; i < 500; i++)
#pragma unroll
#pragma acc loop seq
    for (int j = 0; j < 4; j++)
      a[i] += j;
#pragma GCC unroll 2
#pragma acc region
  for (int i = 0; i < 500; i++)
    a[i] *= 3;
#pragma omp parallel default(none) shared(a) num_threads(1)
#pragma acc parallel loop
  for (int i = 0; i < 500; i++)
    count(&a[i]);
  printf("%d %d\n", a[1], a[499]);
}
