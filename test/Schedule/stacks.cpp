// The kernels of recursions. The simulator finds missing barriers.
// RUN: accc++ -O1 -I%S/../Lower/Inputs --acc-verify-each %s -o %t
// RUN: g++ -w -I%S/../Lower/Inputs %s -o %t.plain && %t.plain > %t.expected
// RUN: %simulated ACCC_OFFLOAD=always ACCC_SCHEDULE=gpu ACC_NOTIFY=1 \
// RUN:   ACCC_WAYS=lockstep,small-room %t 2> %t.err | diff - %t.expected
// RUN: FileCheck %s --implicit-check-not='host run' < %t.err
// RUN: env ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always %t | diff - %t.expected
#include "check.h"

constexpr int Walls = 40;
static unsigned walls[Walls];

static unsigned mix(unsigned x) {
  x = (x ^ x >> 16) * 2654435761U;
  x = (x ^ x >> 15) * 2246822519U;
  x = (x ^ x >> 14) * 3266489917U;
  x = (x ^ x >> 11) * 668265263U;
  return x ^ x >> 13;
}

// Many walls are equally near, and the first of them counts.
static unsigned bounce(unsigned from, int left) {
  unsigned nearest = ~0U;
  int wall = 0;
  for (int k = 0; k < Walls; k++)
    if (unsigned far = mix(walls[k] + from) % 16; far < nearest)
      nearest = far, wall = k;
  return left ? bounce(from * 7 + wall, left - 1) * 3 + wall : nearest;
}

// `last` has no value ahead of the loop, and outlasts its iterations.
static unsigned spread(unsigned node, int depth) {
  unsigned sum = node, last;
  for (unsigned bits = depth ? mix(node) % 15 + 1 : 0, k = 0; bits; bits /= 2, k++) {
    if (k > 0)
      sum += last;
    last = sum ^ k;
    if (bits & 1 && (k == 0 || depth < 3))
      sum = sum * 5 + spread(node * 4 + k, depth - 1);
  }
  return sum;
}

static unsigned descend(unsigned node, int depth) {
  return depth ? descend(node * 3 + 1, depth - 1) * 3 + descend(node, 0) : spread(node, 2);
}

int main() {
  for (int k = 0; k < Walls; k++)
    walls[k] = k * k;
  // One stack is too small at first.
  // CHECK-COUNT-2: asked {{.*}} way=lockstep
#pragma acc region
  for (int i = 0; i < 3; i++)
    for (int turn = 0; turn < 2; turn++)
      out[i] += bounce(i + out[i], i == 1 ? 20 : 2);
  show("lockstep");

  // CHECK: asked {{.*}} way=small-room
  // CHECK-NEXT: launch kernel
  // CHECK-NEXT: launch kernel
#pragma acc region
  for (int i = 0; i < 20; i++)
    out[i] = descend(i, i) + spread(i, 4);
  show("small room");
}
