// The C library's generators, with a state for each iteration.
// RUN: %compare --all-regions %s -I%S/Inputs
// RUN: accc -Minfo=accel -DSHARED -I%S/Inputs -c %s -o %t.o 2>&1 | FileCheck %s
#include "check.h"
#include <stdlib.h>

static unsigned short states[N][3];

static double centred(unsigned short *state) { return erand48(state) - 0.5; }

static void draw(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    unsigned short own[3] = {0, 65535, i * i * i};
    unsigned seed = -i;
    out[i] = (long long)(centred(own) * 0x1p48) + nrand48(own);
    for (int k = 0; k < i % 5; k++)
      out[i] += jrand48(states[i]) + rand_r(&seed);
    out[i] += seed + own[0] + own[1] + own[2];
  }
  show("states");
}

int main(void) {
  draw();
  lcong48((unsigned short[]){1, 2, 3, 40001, 50002, 60003, 65535});
  draw();
  srand48(1);
  draw();

#pragma acc region
  for (int i = 0; i < N; i++) {
    struct drand48_data buffer = {0};
    double unit;
    long positive, any;
    if (i % 2)
      srand48_r(-77777777777 * i, &buffer);
    drand48_r(&buffer, &unit);
    lrand48_r(&buffer, &positive);
    jrand48_r(states[i], &buffer, &any);
    out[i] = (long long)(unit * 0x1p48) + positive + any;
  }
  show("buffers");

#ifdef SHARED
  // CHECK: 'drand48' has one state for the whole program
  // CHECK-NEXT: Give each iteration a state of its own
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = 100 * drand48();
#endif
}
