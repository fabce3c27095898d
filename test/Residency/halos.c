// Open MPI copies halos straight from the arrays, which still stay on the device.
// REQUIRES: pocl
// RUN: export HOME=%t.home OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
// RUN: export POCL_DEVICES="pthread pthread" ACC_DEVICE_TYPE=cpu ACCC_MEMORY=separate
// DEFINE: %{mpirun} = mpirun --oversubscribe --bind-to none --mca btl self,vader --mca plm isolated
// RUN: env OMPI_CC=accc mpicc -O1 %s -o %t
// RUN: %resident ACC_NOTIFY=3 %{mpirun} -n 2 %t 2> %t.log | FileCheck %s
// RUN: not grep -i -e 'residency off' -e 'errno' %t.log
// RUN: %moved < %t.log | FileCheck %s --check-prefix MOVED
// CHECK: wrong 0
// Moved by each region, it would be 720 MiB.
// MOVED: moved {{[2-6][0-9][0-9][0-9][0-9]}} KiB
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 128, WIDTH = 8192, STEPS = 30 };

static void shift(int *to, const int *from, int first, int end) {
#pragma acc region
  for (int i = first * WIDTH; i < end * WIDTH; i++)
    to[i] = from[i - WIDTH] + 1;
}

int main(int argc, char **argv) {
  int rank, wrong = 0, *now = malloc((ROWS + 1) * WIDTH * 4), *next = malloc((ROWS + 1) * WIDTH * 4);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  for (int i = 0; i < ROWS * WIDTH; i++)
    now[WIDTH + i] = rank * ROWS * WIDTH + i;
  for (int step = 0; step < STEPS; step++) {
    if (step % 2) {
      MPI_Sendrecv(now + ROWS * WIDTH, WIDTH, MPI_INT, !rank, 0, now, WIDTH, MPI_INT, !rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      shift(next, now, 1, ROWS + 1);
    } else {
      MPI_Request requests[2];
      MPI_Irecv(now, WIDTH, MPI_INT, !rank, 0, MPI_COMM_WORLD, &requests[0]);
      MPI_Isend(now + ROWS * WIDTH, WIDTH, MPI_INT, !rank, 0, MPI_COMM_WORLD, &requests[1]);
      // Its range takes in both buffers, though it leaves them alone.
#pragma acc region
      for (int i = 0; i < (ROWS + 1) * WIDTH; i++)
        if (next[i] == -123456789)
          now[i] = 0;
      shift(next, now, 2, ROWS + 1);
      MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
      shift(next, now, 1, 2);
    }
    int *old = now;
    now = next, next = old;
  }
  int *all = malloc(2 * ROWS * WIDTH * 4);
  MPI_Gather(now + WIDTH, ROWS * WIDTH, MPI_INT, all, ROWS * WIDTH, MPI_INT, 0, MPI_COMM_WORLD);
  for (int i = 0; rank == 0 && i < 2 * ROWS * WIDTH; i++)
    wrong += all[i] != (i + (2 * ROWS - STEPS) * WIDTH) % (2 * ROWS * WIDTH) + STEPS;
  if (rank == 0)
    printf("wrong %d\n", wrong);
  MPI_Finalize();
}
