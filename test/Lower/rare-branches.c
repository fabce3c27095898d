// An obstacle under a condition is left to the host, which runs the region again if it is reached.
// RUN: %compare %s | FileCheck %s
// RUN: accc -O1 %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 >/dev/null | grep -v ^launch | FileCheck %s --check-prefix=RUN1
#include "Inputs/check.h"
#include <errno.h>
#include <stdlib.h>

static int in[N], noted[N], count;
static double grid[N][N];

static int checked(int v) {
  if (v >= 0)
    return v;
  printf("negative: %d\n", v);
  return 0;
}

// RUN1: threads run {{.*}}function=warns
// CHECK-LABEL: warns:
static void warns(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    // CHECK: [[@LINE+1]], Call to 'printf' in 'checked' is taken to be rare
    out[i] += checked(in[i]) + 1;
    if (in[i] < 1000)
      continue;
    noted[count++] = i;
    // CHECK: [[@LINE+1]], Call to 'strtol' is taken to be rare
    out[i] = strtol("99999999999999999999", NULL, 10) % 7;
  }
  printf("%d %d %d\n", count, noted[0], errno == ERANGE);
  show("warns");
}

// CHECK-LABEL: returns:
static int returns(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    // CHECK: [[@LINE+2]], {{.*}}return{{.*}} is taken to be rare
    if (in[i] < 0)
      return i;
    out[i] = in[i];
  }
  return -1;
}

// CHECK-LABEL: traces:
// CHECK: Tested at launch: verbose == 0
// CHECK-NOT: rare
static void traces(int verbose) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    for (int j = 0; j < N; j++)
      grid[i][j] += i * j;
    // CHECK: [[@LINE+2]], Call to 'printf' leaves the region to the host, if the launch finds it enabled
    if (verbose && i % 128 == 0)
      printf("%g\n", grid[i][3]);
  }
}

// A normal run takes these, or they are outside all parallel loops.
// CHECK-LABEL: splits:
static void splits(int steps) {
  // CHECK: [[@LINE+1]], Region runs on the host as written, with 1 loop
#pragma acc region
  for (int i = 0; i < steps; i++) {
    for (int j = 0; j < N; j++)
      grid[i][j] += j;
    if ((i + 1) % 2 == 0)
      printf("%g\n", grid[i][3]);
  }
  // CHECK: [[@LINE+1]], Region runs on the host as written, with 1 loop
#pragma acc region
  for (int step = 0; step < steps; step++) {
    double most = 0;
    // CHECK: Call to 'puts' is taken to be rare
    for (int j = 0; j < N; j++) {
      if (in[j] < 0)
        puts("negative");
      grid[0][j] += in[j];
      most = grid[0][j] > most ? grid[0][j] : most;
    }
    if (most > 1e9)
      printf("diverges at %d\n", step);
  }
}

// No count of the loop reaches the default.
// CHECK-LABEL: never:
static void never(void) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    switch (i % 2) {
    case 0: out[i] = 1; break;
    case 1: out[i] = in[i]; break;
    // CHECK: [[@LINE+1]], Call to 'fputs' is taken to be rare
    default: fputs("impossible\n", stderr);
    }
  show("never");
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    in[i] = i % 17;
  warns();
  // RUN1-NEXT: threads run {{.*}}function=returns
  // RUN1-NEXT: threads run {{.*}}function=traces
  printf("%d\n", returns());
  traces(0);
  // The host's run still has its inner loop as a region.
  // RUN1-NEXT: host run {{.*}}function=traces {{.*}}a launch test failed
  // RUN1-NEXT: threads run {{.*}}function=traces
  traces(argc);
  never();
  splits(2 + argc);
  in[200] = -2, in[40] = -1, in[90] = 5000;
  // RUN1: host run {{.*}}function=warns {{.*}}an error branch is taken
  warns();
  printf("%d\n", returns());
  show("returns");
  splits(2 + argc);
}
