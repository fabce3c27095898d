// What private, firstprivate and the number of gangs mean.
// RUN: accc %s -o %t
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>%t.log | FileCheck %s
// RUN: FileCheck %s --check-prefix=LOG --implicit-check-not="host run" <%t.log
// LOG: launch kernel
#include <stdio.h>
#include <stdlib.h>

enum { N = 200 };
static int out[N];

int main(int argc, char **argv) {
  int scalar = 5, i = -1, width = argc + 3, row[3] = {1, 2, 3};
#pragma acc parallel loop
  for (i = 0; i < N; i++) {
    scalar = i * 2;
    out[i] = scalar;
  }
  printf("implicit %d %d %d\n", scalar, i, out[N - 1]);
  // CHECK: implicit 5 -1 398

#pragma acc kernels loop
  for (i = 0; i < N; i++) {
    scalar = i * 3;
    out[i] = scalar;
  }
  printf("last values %d %d\n", scalar, i);
  // CHECK: last values 597 200

#pragma acc serial copy(scalar) firstprivate(row)
  {
    row[1] += 10;
    scalar = row[0] + row[1];
    width = 0;
  }
  printf("serial %d %d %d\n", scalar, row[1], width);
  // CHECK: serial 13 2 4

  int *work = calloc(width, sizeof *work);
#pragma acc parallel private(work[0 : width])
  {
#pragma acc loop gang
    for (int r = 0; r < N; r++) {
      for (int k = 0; k < width; k++)
        work[k] = r + k;
      out[r] = work[r % width];
    }
  }
  printf("gang scratch %d %d\n", out[N - 1], work[1]);
  // CHECK: gang scratch 202 0

  work[2] = 7;
#pragma acc parallel loop firstprivate(work[2 : 2])
  for (int r = 0; r < N; r++) {
    work[3] = r;
    out[r] = work[2] + work[3];
  }
  printf("range %d %d\n", out[N - 1], work[3]);
  // CHECK: range 206 0

  int gangs = 1, own = 2;
#pragma acc parallel num_gangs(width + 6) reduction(+ : gangs)
  {
    own += 1;
    gangs += own;
  }
  printf("gangs %d %d\n", gangs, own);
  // CHECK: gangs 31 2
  free(work);
}
