// A region fills two matrices, cuBLAS multiplies them, cuFFT transforms the
// product's rows, and a region sums the result. All share one stream, and no
// matrix crosses.
//   accc -O2 -cudalib=cublas,cufft cuda-libraries.c -o cuda-libraries
#include <cublas_v2.h>
#include <cufft.h>
#include <math.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 256, Half = N / 2 + 1, Queue = 1 };
static double a[N][N], b[N][N], c[N][N], spectrum[N][Half][2];

int main(void) {
  cudaStream_t stream = acc_get_cuda_stream(Queue);
  if (!stream)
    return fputs("this example needs an NVIDIA card\n", stderr), 1;
  cublasHandle_t blas;
  cufftHandle fft;
  int failed = cublasCreate(&blas) || cublasSetStream(blas, stream) ||
               cufftPlan1d(&fft, N, CUFFT_D2Z, N) || cufftSetStream(fft, stream);
  double one = 1, zero = 0, sum = 0;
#pragma acc data create(a, b, c, spectrum)
  {
#pragma acc kernels async(Queue)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        a[i][j] = i, b[i][j] = j;

    // cuBLAS counts by columns, so this is c = a * b.
#pragma acc host_data use_device(a, b, c, spectrum)
    failed = failed ||
             cublasDgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &one, b[0], N, a[0], N, &zero, c[0], N) ||
             cufftExecD2Z(fft, c[0], (cufftDoubleComplex *)spectrum);

    // A row's first coefficient is its sum.
#pragma acc kernels async(Queue)
    for (int i = 0; i < N; i++)
      sum += spectrum[i][0][0];
#pragma acc wait(Queue)
  }
  double indices = N * (N - 1) / 2, expected = N * indices * indices;
  printf("sum %.0f, expected %.0f\n", sum, expected);
  return failed || fabs(sum - expected) > 1e-9 * expected;
}
