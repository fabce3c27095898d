// errno after a failed call to another file is about that call, unless the
// program cleared it before the region.
// RUN: accc -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s
#include <errno.h>
#include <math.h>
#include <stdio.h>

int save(const double *values);
double roots[1000];

// CHECK-LABEL: saved:
// CHECK: Accelerator kernel generated
void saved(void) {
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    roots[i] = sqrt(roots[i]);
  if (save(roots))
    perror("save");
}

// CHECK-LABEL: watched:
// CHECK: A later test of 'errno' prevents parallelization
int watched(void) {
  errno = 0;
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    roots[i] = sqrt(roots[i]);
  return save(roots) || errno;
}
