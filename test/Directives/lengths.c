// `x[n]` is a length where it cannot be the element, and the element elsewhere.
// RUN: %simulated %compare --all-regions %s
#include <stdio.h>
#include <stdlib.h>

static void ramp(int n, int *x, int from) {
#pragma acc parallel loop present(x[0 : n])
  for (int i = 0; i < n; i++) x[i] = from + i;
}

// Nothing tells the size of x, but the construct never touches x[n].
static void twice(int n, int *x) {
#pragma acc data copy(x[n])
  {
#pragma acc parallel loop present(x[0 : n])
    for (int i = 0; i < n; i++) x[i] *= 2;
#pragma acc update self(x[n])
    printf("%d\n", x[n - 1]);
  }
}

int main(void) {
  static int fixed[300], table[20][15];
  // The allocator has room to spare behind most of these.
  for (int n = 97; n < 103; n++) {
    int *x = malloc(n * sizeof *x);
#pragma acc enter data create(x[n])
    ramp(n, x, n);
#pragma acc exit data copyout(x[n])
    printf("%d %d\n", x[0], x[n - 1]);
    free(x);
  }

#pragma acc enter data create(fixed[300], table[20][15])
  ramp(300, fixed, 1);
  ramp(300, table[0], 2);
#pragma acc exit data copyout(fixed[300], table[20][15])
  printf("%d %d\n", fixed[299], table[19][14]);
  twice(200, fixed);

  // One element: the rest of the array moves by its footprint.
  int k = 7;
#pragma acc enter data copyin(fixed[k])
#pragma acc parallel loop present(fixed[k : 1])
  for (int i = 0; i < 15; i++) table[0][i] = fixed[k] + i;
  fixed[0] = -1;
#pragma acc exit data copyout(fixed[k])
  printf("%d %d\n", fixed[0], table[0][14]);

  int *cells = fixed, last = 3;
#pragma acc data copy(cells[3])
  {
    cells[0] = 7;
#pragma acc parallel loop
    for (int i = 0; i < 1; i++) cells[last + i] = 42;
  }
  printf("%d %d\n", fixed[0], fixed[3]);
}
