// CLBlast multiplies two matrices that a region has just filled, and another
// region sums the product. All three share one queue, and no matrix crosses.
//   accc -O2 clblast.c -o clblast -lclblast
#define CL_TARGET_OPENCL_VERSION 120
#include <clblast_c.h>
#include <openacc.h>
#include <stdio.h>

enum { N = 96, Queue = 1 };
static float a[N][N], b[N][N], c[N][N];

// Returns the buffer of resident data. CLBlast counts offsets in elements.
static cl_mem buffer_of(const void *data, size_t *first) {
  cl_mem buffer = acc_get_opencl_buffer(data, first);
  *first /= sizeof(float);
  return buffer;
}

int main(void) {
  cl_command_queue queue = acc_get_opencl_queue(Queue);
  if (!queue)
    return fputs("this example needs an OpenCL device\n", stderr), 1;
  double sum = 0;
#pragma acc data create(a, b, c)
  {
#pragma acc kernels async(Queue)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        a[i][j] = i, b[i][j] = j, c[i][j] = 0;

    size_t at_a, at_b, at_c;
    cl_mem in_a = buffer_of(a, &at_a), in_b = buffer_of(b, &at_b), in_c = buffer_of(c, &at_c);
    CLBlastStatusCode status = CLBlastSgemm(
        CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, N, N, N,
        1, in_a, at_a, N, in_b, at_b, N, 0, in_c, at_c, N, &queue, NULL);
    if (status != CLBlastSuccess)
      return fprintf(stderr, "CLBlast failed with %d\n", status), 1;

#pragma acc kernels async(Queue)
    for (int i = 0; i < N; i++)
      for (int j = 0; j < N; j++)
        sum += c[i][j];
#pragma acc wait(Queue)
  }
  double indices = N * (N - 1) / 2;
  printf("sum %.0f, expected %.0f\n", sum, N * indices * indices);
  return sum != N * indices * indices;
}
