// Kernels may read what the source reads once, or not at all. That changes no
// result, and touches no memory that is not there.
// RUN: %simulated %compare %s
#include <stdio.h>
#include <sys/mman.h>

enum { Rows = 3, Columns = 500, Page = 4096 };

static void divideByFirst(double *to, const double *from) {
#pragma acc parallel loop gang
  for (int i = 0; i < Rows; i++) {
    double first = from[i * Columns];
#pragma acc loop vector
    for (int j = 0; j < Columns; j++)
      to[i * Columns + j] = from[i * Columns + j] / first;
  }
}

static int allSet(const int *values, int most) {
  int all = 1;
#pragma acc region
  for (int i = 0; i < most; i++)
    all = all && values[i] != 0;
  return all;
}

static int table[100] = {[70] = 5};

static int hasKey(int key, int most) {
  int found = 0;
#pragma acc region
  for (int i = 0; i < most; i++)
    found = found || table[i] == key;
  return found;
}

static double leastAsFloat(const double *values, int count) {
  double least = 0.1;
#pragma acc region
  for (int i = 0; i < count; i++) {
    float rounded = __builtin_fmin(least, values[i]);
    least = rounded;
  }
  return least;
}

int main(void) {
  static double matrix[Rows * Columns], other[Rows * Columns];
  for (int i = 0; i < Rows * Columns; i++)
    matrix[i] = 2 << i % 3;
  printf("%.17g\n", leastAsFloat(matrix, 100));
  divideByFirst(other, matrix);
  divideByFirst(matrix, matrix);
  double sum = 0;
  for (int i = 0; i < Rows * Columns; i++)
    sum += matrix[i] + 3 * other[i];
  printf("%.3f\n", sum);

  int *values = mmap(0, 64 * Page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int count = Page / sizeof *values;
  mprotect(values + count, 63 * Page, PROT_NONE);
  for (int i = 0; i < count - 1; i++)
    values[i] = 1;
  printf("%d %d\n", allSet(values, count - 1), allSet(values, 64 * count));
  printf("%d %d\n", hasKey(5, 50), hasKey(5, 1 << 22));
}
