// Thrust sorts what a region has made, and a kernel of our own squares it. A
// second region compares that with memory from cudaMalloc. No array crosses.
//   nvcc -O2 -c cuda-kernels.cu
//   accc -O2 -cuda cuda-caller.c cuda-kernels.o -o cuda-caller
#include <cuda_runtime.h>
#include <stdio.h>

void sort_all(long *values, int count);
void square_all(long *values, int count);

enum { N = 1 << 16 };
static long x[N];

int main(void) {
  long *squares;
  if (cudaMalloc((void **)&squares, sizeof x) != cudaSuccess)
    return fputs("this example needs an NVIDIA card\n", stderr), 1;
  int wrong = 0;
#pragma acc data create(x) deviceptr(squares)
  {
#pragma acc parallel loop
    for (long i = 0; i < N; i++)
      x[i] = i * 12345 % N, squares[i] = i * i;

    // These use CUDA's default stream, which keeps its order with accc's.
#pragma acc host_data use_device(x)
    {
      sort_all(x, N);
      square_all(x, N);
    }

#pragma acc parallel loop reduction(+ : wrong)
    for (int i = 0; i < N; i++)
      wrong += x[i] != squares[i];
  }
  cudaFree(squares);
  printf("%d of %d squares are wrong\n", wrong, N);
  return wrong != 0;
}
