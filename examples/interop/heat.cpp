// Heat spreads over a plate that is cut into one strip for each MPI rank. The
// strips stay on the devices; only their edge rows cross. The runtime gives
// each rank the device with the number of its rank on the machine.
//   OMPI_CXX=accc++ mpicxx -O2 heat.cpp -o heat
//   mpirun -n 2 ./heat
#include <cstdio>
#include <mpi.h>
#include <openacc.h>
#include <utility>
#include <vector>

constexpr int Size = 128, Steps = 100;

// Rows 0 and rows + 1 are copies of the neighbours' edges.
static void exchange(double *u, int rows, int above, int below) {
  double *first = u + Size, *last = u + rows * Size;
#pragma acc update host(u[Size : Size], u[rows * Size : Size])
  MPI_Sendrecv(first, Size, MPI_DOUBLE, above, 0, last + Size, Size, MPI_DOUBLE, below, 0,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Sendrecv(last, Size, MPI_DOUBLE, below, 1, u, Size, MPI_DOUBLE, above, 1,
               MPI_COMM_WORLD, MPI_STATUS_IGNORE);
#pragma acc update device(u[0 : Size], u[(rows + 1) * Size : Size])
}

static void diffuse(const double *u, double *next, int rows) {
#pragma acc kernels
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j < Size - 1; j++) {
      int at = i * Size + j;
      next[at] = u[at] + 0.2 * (u[at - Size] + u[at + Size] + u[at - 1] + u[at + 1] - 4 * u[at]);
    }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int rank, ranks;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  int top = Size * rank / ranks, rows = Size * (rank + 1) / ranks - top;
  int above = rank > 0 ? rank - 1 : MPI_PROC_NULL, below = rank < ranks - 1 ? rank + 1 : MPI_PROC_NULL;
  std::printf("rank %d uses device %d\n", rank, acc_get_device_num(acc_get_device_type()));

  int cells = (rows + 2) * Size;
  std::vector<double> one(cells), other(cells);
  double *u = one.data(), *next = other.data(), squares = 0;
  // A hot square lies just above the middle.
  for (int i = 1; i <= rows; i++)
    for (int j = Size / 4; j < Size / 2; j++)
      u[i * Size + j] = top + i > Size / 4 && top + i <= Size / 2 ? 100 : 0;

#pragma acc data copyin(one, other)
  {
    for (int step = 0; step < Steps; step++) {
      exchange(u, rows, above, below);
      diffuse(u, next, rows);
      std::swap(u, next);
    }
#pragma acc kernels
    for (int at = Size; at < cells - Size; at++)
      squares += u[at] * u[at];
  }

  double total;
  MPI_Reduce(&squares, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0)
    std::printf("sum of squares %.2f\n", total);
  MPI_Finalize();
}
