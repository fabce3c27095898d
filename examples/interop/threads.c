// OpenMP threads each take a share of the rows. A thread has its own queue, and
// its own device where there are several.
//   accc -O2 -fopenmp threads.c -o threads
#include <omp.h>
#include <openacc.h>
#include <stdio.h>

enum { Rows = 16, Columns = 50000 };
static int table[Rows][Columns];

static void fill(int *row, int seed, int queue) {
#pragma acc parallel loop copyout(row[0:Columns]) async(queue)
  for (int j = 0; j < Columns; j++)
    row[j] = (seed + j) % 101;
}

int main(void) {
  acc_device_t type = acc_get_device_type();
  int devices = acc_get_num_devices(type);
#pragma omp parallel num_threads(4)
  {
    int thread = omp_get_thread_num();
    acc_set_device_num(thread % devices, type);
#pragma omp for
    for (int i = 0; i < Rows; i++)
      fill(table[i], i, thread);
#pragma acc wait(thread)
  }

  int wrong = 0;
  for (int i = 0; i < Rows; i++)
    for (int j = 0; j < Columns; j++)
      wrong += table[i][j] != (i + j) % 101;
  printf("%d elements are wrong\n", wrong);
  return wrong != 0;
}
