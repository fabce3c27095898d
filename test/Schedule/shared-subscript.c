// Stores to several arrays with one subscript share the search for their last
// writer, also beside a rare branch.
//
// RUN: %compare --acc-verify-each %s | FileCheck %s
#include <stdio.h>

enum { N = 900 };
static int at[N], kind[N], labels[N];
static double p[N], q[N];

// CHECK-LABEL: store:
// CHECK-COUNT-4: The last iteration to store to an element is found first
// CHECK-NOT: The last iteration
// CHECK: Call to 'fprintf' is taken to be rare
// CHECK-NOT: The last iteration
static void store(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    double size;
    switch (kind[i]) {
    case 0:
      size = i;
      break;
    case 1:
      size = -i;
      break;
    default:
      fprintf(stderr, "unknown kind at %d\n", i);
      size = 7;
    }
    p[at[i]] = size;
    double twice = 2 * size;
    q[at[i]] = twice;
    labels[at[i]] = i;
  }
}

// The second store has another subscript, and so another last writer.
// CHECK-LABEL: moved:
static void moved(int n) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    int place = at[i];
    p[place] = i;
    if (kind[i])
      place /= 2;
    q[place] = i;
  }
}

static void show(void) {
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += (p[i] + 3 * q[i] + labels[i]) * (i % 5);
  printf("%.0f\n", sum);
}

int main(void) {
  for (int i = 0; i < N; i++)
    at[i] = i * i % 301, kind[i] = i % 3 == 0;
  store(N), show();
  moved(N), show();
  kind[N - 5] = 2;
  store(N), show();
}
