// Normalize's steps can be listed, dumped and verified, and they settle.
// RUN: accc --acc-dump=list | FileCheck %s --check-prefix=LIST
// RUN: not accc -fsyntax-only --acc-dump=no-such-step %s
// RUN: accc -fsyntax-only --acc-dump=count-loops %s | FileCheck %s --check-prefix=COUNT
// RUN: accc -fsyntax-only --acc-dump=close-inductions %s | FileCheck %s --check-prefix=CLOSE
// RUN: %simulated %compare --acc-verify-each %s | FileCheck %s --implicit-check-not=warning \
// RUN:   --implicit-check-not="in part"
#include <stdio.h>

// LIST: lower
// LIST: count-loops
// LIST-NEXT: close-inductions
// LIST: normalize

static int a[200], b[100];

// COUNT: after count-loops:
// COUNT-NEXT: region in spread
// COUNT: for i{{.*}} in [0, n)
// COUNT: = k{{.*}} + 2
// Only this region has an induction, and one run closes it.
// CLOSE: after close-inductions:
// CLOSE-NEXT: region in spread
// CLOSE: a<i32>@({{.*}} * 2
// CLOSE-NOT: after
static void spread(int n) {
  int k = 0;
#pragma acc region
  for (int i = 0; i < n; i++) {
    a[k] = i;
    k += 2;
  }
}

// Each update reads a stale copy of the other's variable.
static void cross(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int x = a[2 * i], y = b[i], oldX, oldY;
    for (int j = 0; j < 3; j++) {
      oldX = x;
      oldY = y;
      if (x & 1)
        x *= 3, y += x;
      x = x + oldY;
      y = y + oldX;
    }
    b[i] = x ^ y;
  }
}

struct Link {
  struct Link *next;
  int *values;
};
#define TEN next->next->next->next->next->next->next->next->next->next

// CHECK-LABEL: follow:
// CHECK: Simplified only in part, as the step 'promote-memory' reached its limit
static void follow(struct Link *link, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    link->TEN->TEN->TEN->TEN->values[i] += i;
}

int main(void) {
  struct Link ring = {&ring, b};
  spread(100);
  cross(100);
  follow(&ring, 100);
  printf("%d %d %d\n", a[198], b[7], b[99]);
}
