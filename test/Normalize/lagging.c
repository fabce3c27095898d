// A variable that trails an induction variable keeps its last value.
// RUN: %compare --all-regions %s
#include <stdio.h>

static unsigned x[400];

static void trail(int n) {
  int i, at = 5, before = -1, behind = -2;
#pragma acc region
  for (i = 0; 2 * i < n; i += 3) {
    x[i] = before + 7 * behind;
    before = i;
    behind = at;
    at += 2;
  }
  printf("%d %d %d %d %u %u\n", i, at, before, behind, x[0], x[9]);
}

int main(void) { trail(0), trail(1), trail(700); }
