// Regions share memory and streams with CUDA's runtime library.
#include <cuda_runtime.h>
#include <openacc.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 22 };
static int failures;
#define EXPECT(holds) ((holds) || (++failures, printf("line %d fails\n", __LINE__)))

static int element(const int *device, int index) {
  int value = -1;
  cudaMemcpy(&value, device + index, sizeof value, cudaMemcpyDeviceToHost);
  return value;
}

// A block that is freed leaves no trace, whatever comes in its place.
static void foreignMemory(void) {
  for (int count = 1000; count <= N; count *= 8) {
    int *x, last = 0;
    cudaMalloc((void **)&x, count * sizeof *x);
#pragma acc parallel loop deviceptr(x)
    for (int i = 0; i < count; i++) x[i] = i;
    EXPECT(element(x, count - 1) == count - 1);
    cudaMemset(x, 0, sizeof *x);
    int *rest = x + 1;
#pragma acc kernels deviceptr(rest)
    for (int i = 0; i < count - 1; i++) rest[i] += rest[-1] + 1;
    acc_memcpy_from_device(&last, x + count - 1, sizeof last);
    EXPECT(last == count);
    cudaFree(x);
  }
}

static void mappedData(int *host) {
  int *device;
  cudaMalloc((void **)&device, N * sizeof *device);
  acc_map_data(host, device, N * sizeof *device);
  cudaMemset(device, 1, N * sizeof *device);
#pragma acc parallel loop present(host[0:N])
  for (int i = 0; i < N; i++) host[i] += i;
#pragma acc update host(host[5:1])
  EXPECT(host[5] == 0x01010101 + 5 && acc_deviceptr(host) == device);
  acc_unmap_data(host);
  cudaFree(device);
}

// What CUDA writes is what the next region's bounds, and a copyout, get.
static void writesOfOthers(int *x) {
  int count[1] = {3};
#pragma acc data copy(x[0:N], count)
  for (int round = 0; round < 2; round++) {
#pragma acc kernels
    for (int i = 0; i < count[0]; i++) x[i] = round + 1;
    int more = 10;
#pragma acc host_data use_device(count, x)
    {
      cudaMemcpy(count, &more, sizeof more, cudaMemcpyHostToDevice);
      cudaMemcpy(x + N - 1, &more, sizeof more, cudaMemcpyHostToDevice);
    }
  }
  EXPECT(x[9] == 2 && x[N - 1] == 10 && count[0] == 10);
}

static void dataWithNoDirective(int *x) {
  int few[4] = {1, 2, 3, 4};
#pragma acc parallel loop
  for (int i = 0; i < N; i++) x[i] = 2 * i;
#pragma acc host_data use_device(x, few)
  cudaMemcpy(few, x + 100, 4 * sizeof(int), cudaMemcpyDeviceToDevice), cudaMemset(x, 0, 8);
  EXPECT(few[3] == 206 && x[1] == 0 && x[2] == 4);
}

// Large async transfers keep their place among the program's own commands.
static void streams(int *x) {
  cudaStream_t own;
  cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking);
  EXPECT(acc_set_cuda_stream(3, own) && acc_get_cuda_stream(3) == own);
  for (int i = 0; i < N; i++) x[i] = 7;
#pragma acc enter data copyin(x[0:N]) async(3)
#pragma acc host_data use_device(x)
  cudaMemsetAsync(x + N / 2, 0, N / 2 * sizeof *x, own);
#pragma acc parallel loop present(x[0:N]) async(3)
  for (int i = 0; i < N; i++) x[i] += 1;
#pragma acc exit data copyout(x[0:N]) async(3)
  cudaStreamSynchronize(own);
  EXPECT(x[0] == 8 && x[N - 1] == 1);
#pragma acc wait
}

// Enough launches in a row to become graphs, with arguments that change.
static void chain(int *x) {
  enum { Steps = 500, Size = 1 << 17 };
  unsigned *y = (unsigned *)x + Size, expected = 1;
  for (int i = 0; i < 2 * Size; i++) x[i] = 1;
#pragma acc data copy(x[0:2 * Size])
  for (int round = 0; round < 2; round++) {
#pragma acc kernels
    for (int step = 0; step < Steps; step++) {
      for (int i = 0; i < Size; i++) y[i] = 3u * x[i * 7 % Size] + step;
      for (int i = 0; i < Size; i++) x[i] = y[i * 5 % Size] ^ round;
    }
    for (int step = 0; step < Steps; step++) expected = (3 * expected + step) ^ round;
  }
  EXPECT((unsigned)x[0] == expected && (unsigned)x[Size - 1] == expected);
}

int main(void) {
  int *x = malloc(N * sizeof *x);
  foreignMemory();
  mappedData(x);
  writesOfOthers(x);
  dataWithNoDirective(x);
  streams(x);
  chain(x);
  EXPECT(acc_get_current_cuda_context() && !acc_get_opencl_queue(1));
  printf("%d checks have failed\n", failures);
  return failures;
}
