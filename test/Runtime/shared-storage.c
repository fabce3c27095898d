// One storage may be seen as two types, or through two attached pointers.
// RUN: %compare %s
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 64 };
static long bits[N];

static void widen(double *to, const long *from) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    long before, after;
    memcpy(&before, from + i, sizeof before);
    to[i] = before;
    memcpy(&after, from + i, sizeof after);
    bits[i] = after - before;
  }
  printf("%lx\n", bits[9]);
}

static void flip(float *value, unsigned *word) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    value[i] = i;
    word[i] ^= 1u << 31;
    bits[i] = value[i];
  }
  printf("%ld\n", bits[9]);
}

static int line[N], *rows[N];

int main(void) {
  long *storage = malloc(N * sizeof *storage);
  for (int i = 0; i < N; i++)
    storage[i] = i, line[i] = 1, rows[i] = line;
  widen((double *)storage, storage);
  flip((float *)storage, (unsigned *)storage);

#pragma acc enter data copyin(line, rows)
  for (int r = 0; r < N; r++) {
#pragma acc enter data attach(rows[r])
  }
#pragma acc kernels
  for (int r = 0; r < N; r++)
    rows[r][0] = rows[r][0] % 1000 * 3 + r;
#pragma acc kernels
  for (int i = 1; i < N; i++)
    line[i] = rows[i][i - 1] + 1;
#pragma acc update self(line)
  printf("%d %d\n", line[0], line[N - 1]);
}
