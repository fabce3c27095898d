//===- Nvidia.cu - cuBLAS, CUB and cuSPARSE as peers ----------------------===//

#include "Peers.h"

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cusparse.h>

#include <memory>
#include <stdexcept>

static void check(int Status) {
  if (Status != 0)
    throw std::runtime_error("an NVIDIA library returned " +
                             std::to_string(Status));
}

template <typename T> static std::shared_ptr<T> allocate(size_t Count) {
  T *Memory = nullptr;
  check(cudaMalloc(&Memory, Count * sizeof(T)));
  return {Memory, cudaFree};
}

template <typename T>
static std::shared_ptr<T> upload(const std::vector<T> &Host) {
  std::shared_ptr<T> Copy = allocate<T>(Host.size());
  check(cudaMemcpy(Copy.get(), Host.data(), Host.size() * sizeof(T),
                   cudaMemcpyHostToDevice));
  return Copy;
}

template <typename T, typename Routine>
static Peer product(Routine Gemm, const std::vector<T> &Left,
                    const std::vector<T> &Right, int N) {
  cublasHandle_t Handle;
  check(cublasCreate(&Handle));
  return {"cuBLAS", [=, A = allocate<T>(Left.size()), B = upload(Left),
                     C = upload(Right)] {
            T One = 1, Zero = 0;
            check(Gemm(Handle, CUBLAS_OP_N, CUBLAS_OP_N, N, N, N, &One, C.get(),
                       N, B.get(), N, &Zero, A.get(), N));
            check(cudaDeviceSynchronize());
          }};
}

/// \p Routine takes working memory and its size, as CUB's do.
template <typename F> static Peer withWorkspace(const char *Name, F Routine) {
  size_t Bytes = 0;
  check(Routine(nullptr, Bytes));
  return {Name, [=, Space = allocate<char>(Bytes + 1)]() mutable {
            check(Routine(Space.get(), Bytes));
            check(cudaDeviceSynchronize());
          }};
}

static Peer sparseProduct(Data &D, int N) {
  auto Start = upload(D.IntB), Column = upload(D.IntC);
  auto Values = upload(D.B), X = upload(D.C), Y = upload(D.A);
  cusparseHandle_t Handle;
  cusparseSpMatDescr_t Matrix;
  cusparseDnVecDescr_t In, Out;
  check(cusparseCreate(&Handle));
  check(cusparseCreateCsr(&Matrix, N, N, D.IntB[N], Start.get(), Column.get(),
                          Values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F));
  check(cusparseCreateDnVec(&In, N, X.get(), CUDA_R_32F));
  check(cusparseCreateDnVec(&Out, N, Y.get(), CUDA_R_32F));
  return withWorkspace("cuSPARSE", [=, Kept = std::tuple(Start, Column, Values,
                                                         X, Y)](void *Space,
                                                                size_t &Bytes) {
    float One = 1, Zero = 0;
    auto Call = [&](auto Routine, auto Last) {
      return Routine(Handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &One, Matrix, In,
                     &Zero, Out, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, Last);
    };
    return Space ? Call(cusparseSpMV, Space)
                 : Call(cusparseSpMV_bufferSize, &Bytes);
  });
}

struct HasBit {
  __device__ bool operator()(int Value) const { return Value & 16; }
};

extern "C" void findNvidiaPeers(const Case &C, Data &D, int N,
                                std::vector<Peer> &Found) {
  if (C.Name == "product-ikj" || C.Name == "product-odd")
    Found.push_back(product(cublasSgemm, D.B, D.C, N));
  if (C.Name == "product-double")
    Found.push_back(product(cublasDgemm, D.WideB, D.WideC, N));
  if (C.Name == "sparse")
    Found.push_back(sparseProduct(D, N));
  if (C.Type != Element::Int)
    return;
  auto In = upload(D.IntB), Out = allocate<int>(N), Count = allocate<int>(1);
  Found.push_back(
      withWorkspace("CUB", [=, Name = C.Name](void *Space, size_t &Bytes) {
        if (Name == "prefix-sum")
          return cub::DeviceScan::InclusiveSum(Space, Bytes, In.get(),
                                               Out.get(), N);
        if (Name == "filter")
          return cub::DeviceSelect::If(Space, Bytes, In.get(), Out.get(),
                                       Count.get(), N, HasBit());
        return cub::DeviceHistogram::HistogramEven(Space, Bytes, In.get(),
                                                   Out.get(), 257, 0, 256, N);
      }));
}
