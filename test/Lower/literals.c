// A compound literal in one arm of a choice lives to the end of its block, a
// count of bytes may be cut short, and C11's CMPLX is there.
// RUN: %simulated %compare --all-regions %s
#include <complex.h>
#include <stdio.h>
#include <string.h>

enum { N = 64 };
static int y[N];

static void show(void) {
  for (int i = 0; i < N; i++)
    printf("%d ", y[i]);
}

int main(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    const int *weights = i % 5 ? (int[]){1, i, 3} : (int[]){4, 5, -i};
    const int *extra = &(int){7};
    (void)(i > 9 && (extra = &(int){i}));
    y[i] = weights[i % 3] + *extra + (int)cimag(CMPLX(1, i));
  }
  show();
#pragma acc region
  for (int i = 0; i < N; i++) {
    int to[64] = {0}, from[64];
    for (int j = 0; j < 64; j++)
      from[j] = i + j;
    memcpy(to, from, (unsigned char)(i * 8));
    y[i] = to[3] + to[40];
  }
  show();
}
