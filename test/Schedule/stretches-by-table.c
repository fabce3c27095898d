// Chunks of a mesh's sides reach their zones through a table, and two sides store one value for their edge.
// RUN: %compare %s | FileCheck %s
// RUN: accc -O1 %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --check-prefix=RUNS
#include <stdio.h>

enum { CHUNKS = 64, ZONES = CHUNKS * 8, SIDES = ZONES * 4 };
static int first[CHUNKS + 1], zone[SIDES], edge[SIDES], from[SIDES], to[SIDES];
static unsigned point[SIDES], middle[SIDES], total[ZONES], history[ZONES];

static void sweep(const char *name) {
#pragma acc region
  // CHECK: [[@LINE+1]], Loop is parallelizable after a transformation
  for (int c = 0; c < CHUNKS; c++) {
    // CHECK: Stores to 'middle' come first, with a test that those which meet have one value
    // CHECK: after a test that their stretches of memory are apart
    for (int z = first[c] / 4; z < first[c + 1] / 4; z++)
      total[z] = 1;
    for (int s = first[c]; s < first[c + 1]; s++) {
      middle[edge[s]] = point[from[s]] + point[to[s]];
      total[zone[s]] = total[zone[s]] * 3 + point[from[s]];
      history[zone[s]] = history[zone[s]] * 5 + s;
    }
  }
  unsigned digest = 0;
  for (int s = 0; s < SIDES; s++)
    digest = digest * 31 + middle[s] + total[s / 4] * 7 + history[s / 4];
  printf("%s %u\n", name, digest), fflush(stdout);
}

int main(void) {
  for (int c = 0; c <= CHUNKS; c++)
    first[c] = c * (SIDES / CHUNKS);
  for (int s = 0; s < SIDES; s++) {
    int other = SIDES - 1 - s;
    zone[s] = s / 4, edge[s] = s < other ? s : other;
    from[s] = s, to[s] = other, point[s] = s * s % 1009;
  }
  // RUNS-NOT: host run
  // RUNS: apart
  sweep("apart");
  // RUNS: a launch test failed
  // RUNS: two values
  to[5] = 9;
  sweep("two values");
  // RUNS: a launch test failed
  // RUNS: shared zone
  to[5] = SIDES - 6, zone[40] = 300;
  sweep("shared zone");
}
