// One rank's callback ends them all. Its threads meet the same error, and only
// one of them calls it.
// RUN: env OMPI_CC=accc mpicc -fopenmp %s -o %t
// RUN: export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
// RUN: %simulated HOME=%t.home SIMULATED_GPU=1 timeout 60 mpirun --oversubscribe --bind-to none \
// RUN:   --mca btl self,vader --mca plm isolated -n 2 %t > %t.log 2>&1 || echo "status $?" >> %t.log
// RUN: FileCheck %s --implicit-check-not aborting < %t.log
// CHECK: aborting: 'x' {{.*}} is not present
// CHECK: status 42
#include <acc_callback.h>
#include <mpi.h>
#include <stdio.h>

static void abort_all(acc_callback_info *at, acc_event_info *event, acc_api_info *api) {
  fprintf(stderr, "aborting: %s\n", event->error_event.error_message);
  MPI_Abort(MPI_COMM_WORLD, 42);
}

int main(int argc, char **argv) {
  int rank, level, x[10];
  MPI_Init_thread(&argc, &argv, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  acc_callback_register(acc_ev_error, abort_all, acc_reg);
#pragma omp parallel num_threads(3)
  if (rank == 1) {
#pragma acc update self(x)
  }
  MPI_Barrier(MPI_COMM_WORLD);
  MPI_Finalize();
}
