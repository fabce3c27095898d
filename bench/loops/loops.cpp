// Plain loops under `acc region`. Built three times: by accc++, by g++, and by
// g++ with an OpenMP directive in the same place. CASES names the table.
#include "../Cases.h"

#include <algorithm>
#include <cmath>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
#if defined(_OPENMP)
#define REGION(...) PRAGMA(omp parallel for __VA_ARGS__)
#else
#define REGION(...) PRAGMA(acc region)
#endif
#ifdef _OPENMP
#define SEQUENTIAL_REGION
#else
#define SEQUENTIAL_REGION PRAGMA(acc region)
#endif

namespace {

class Matrix {
public:
  Matrix(std::vector<float> &cells, int n) : cells_(cells), n_(n) {}
  float &operator()(int r, int c) const { return cells_[r * n_ + c]; }
  int size() const { return n_; }

private:
  std::vector<float> &cells_;
  int n_;
};

template <class Body> void forall(int n, Body body) {
  REGION() for (int i = 0; i < n; ++i) body(i);
}

template <class Body> void forall(int from, int to, Body body) {
  REGION() for (int i = from; i < to; ++i)
    for (int j = from; j < to; ++j) body(i, j);
}

template <class T> void ikj(T *a, const T *b, const T *c, int n) {
  REGION() for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j) a[i * n + j] = 0;
    for (int k = 0; k < n; ++k)
      for (int j = 0; j < n; ++j) a[i * n + j] += b[i * n + k] * c[k * n + j];
  }
}

#define POINTERS float *a = d.A.data(); const float *b = d.B.data(), *c = d.C.data(); (void)a, (void)c
#define MATRICES Matrix a(d.A, n), b(d.B, n), c(d.C, n)
#define PRODUCT(result, left, right)                                           \
  REGION() for (int i = 0; i < n; ++i)                                         \
    for (int j = 0; j < n; ++j) {                                              \
      float sum = 0;                                                           \
      for (int k = 0; k < n; ++k) sum += left * right;                         \
      result = sum;                                                            \
    }

void productIkj(Data &d, int n) { ikj(d.A.data(), d.B.data(), d.C.data(), n); }
void productDouble(Data &d, int n) { ikj(d.WideA.data(), d.WideB.data(), d.WideC.data(), n); }
void productIjk(Data &d, int n) { POINTERS; PRODUCT(a[i * n + j], b[i * n + k], c[k * n + j]) }
// The inputs are symmetric, so the transposed forms have the same result.
void productTn(Data &d, int n) { POINTERS; PRODUCT(a[i * n + j], b[k * n + i], c[k * n + j]) }
void productNt(Data &d, int n) { POINTERS; PRODUCT(a[i * n + j], b[i * n + k], c[j * n + k]) }
void productVector(Data &d, int n) { PRODUCT(d.A[i * n + j], d.B[i * n + k], d.C[k * n + j]) }
void productClass(Data &d, int n) { MATRICES; PRODUCT(a(i, j), b(i, k), c(k, j)) }
void productLambda(Data &d, int n) {
  POINTERS;
  forall(0, n, [=](int i, int j) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += b[i * n + k] * c[k * n + j];
    a[i * n + j] = sum;
  });
}

void triad(Data &d, int n) {
  POINTERS;
  REGION() for (int i = 0; i < n; ++i) a[i] = b[i] + 3 * c[i];
}
void triadVector(Data &d, int) {
  REGION() for (std::size_t i = 0; i < d.A.size(); ++i) d.A[i] = d.B[i] + 3 * d.C[i];
}
void triadClass(Data &d, int n) {
  MATRICES;
  REGION() for (int i = 0; i < a.size(); ++i) a(0, i) = b(0, i) + 3 * c(0, i);
}
void triadLambda(Data &d, int n) {
  POINTERS;
  forall(n, [=](int i) { a[i] = b[i] + 3 * c[i]; });
}

#define STENCIL(result, sum)                                                   \
  REGION() for (int i = 1; i < n - 1; ++i)                                     \
    for (int j = 1; j < n - 1; ++j) result = 0.25f * (sum);
#define AROUND(b) b[(i - 1) * n + j] + b[(i + 1) * n + j] + b[i * n + j - 1] + b[i * n + j + 1]

void stencil(Data &d, int n) { POINTERS; STENCIL(a[i * n + j], AROUND(b)) }
void stencilVector(Data &d, int n) { STENCIL(d.A[i * n + j], AROUND(d.B)) }
void stencilClass(Data &d, int n) {
  MATRICES;
  STENCIL(a(i, j), b(i - 1, j) + b(i + 1, j) + b(i, j - 1) + b(i, j + 1))
}
void stencilLambda(Data &d, int n) {
  POINTERS;
  forall(1, n - 1, [=](int i, int j) { a[i * n + j] = 0.25f * (AROUND(b)); });
}

void stencil3d(Data &d, int n) {
  POINTERS;
  REGION() for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j)
      for (int k = 1; k < n - 1; ++k) {
        int at = (i * n + j) * n + k;
        a[at] = b[at - n * n] + b[at + n * n] + b[at - n] + b[at + n] + b[at - 1] + b[at + 1] - 6 * b[at];
      }
}

void dot(Data &d, int n) {
  const double *x = d.WideB.data(), *y = d.WideC.data();
  double sum = 0;
  REGION(reduction(+ : sum)) for (int i = 0; i < n; ++i) sum += x[i] * y[i];
  d.Total = sum;
}

void transpose(Data &d, int n) {
  POINTERS;
  REGION() for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j) a[j * n + i] = b[i * n + j] + i;
}

void rowSums(Data &d, int n) {
  POINTERS;
  REGION() for (int i = 0; i < n; ++i) {
    float sum = 0;
    for (int j = 0; j < n; ++j) sum += b[i * n + j] * c[j];
    a[i] = sum;
  }
}

void columnSums(Data &d, int n) {
  POINTERS;
  REGION() for (int j = 0; j < n; ++j) {
    float sum = 0;
    for (int i = 0; i < n; ++i) sum += b[i * n + j] * c[i];
    a[j] = sum;
  }
}

void prefixSum(Data &d, int n) {
  int *out = d.IntA.data(), sum = 0;
  const int *in = d.IntB.data();
  SEQUENTIAL_REGION for (int i = 0; i < n; ++i) out[i] = sum += in[i] & 3;
}

void filter(Data &d, int n) {
  int *out = d.IntA.data(), count = 0;
  const int *in = d.IntB.data();
  SEQUENTIAL_REGION for (int i = 0; i < n; ++i)
    if (in[i] & 16) out[count++] = in[i];
  d.Total = count;
}

void histogram(Data &d, int n) {
  int *bins = d.IntA.data();
  const int *in = d.IntB.data();
  SEQUENTIAL_REGION {
    for (int i = 0; i < 256; ++i) bins[i] = 0;
    for (int i = 0; i < n; ++i) ++bins[in[i] & 255];
  }
}

void sparse(Data &d, int n) {
  POINTERS;
  const int *start = d.IntB.data(), *column = d.IntC.data();
  REGION() for (int r = 0; r < n; ++r) {
    float sum = 0;
    for (int k = start[r]; k < start[r + 1]; ++k) sum += b[k] * c[column[k]];
    a[r] = sum;
  }
}

} // namespace

std::vector<Case> CASES() {
  using enum Shape;
  using enum Element;
  constexpr int Long = 1 << 27, Short = 1 << 24;
  const char *Flops = "GFLOP/s", *Bytes = "GB/s", *Ikj = "product-ikj";
  return {
      {Ikj, productIkj, Square, Float, {4096, 1024}, Flops, 2, true},
      {"product-ijk", productIjk, Square, Float, {4096, 1024}, Flops, 2, true, Ikj},
      {"product-odd", productIkj, Square, Float, {4001, 1001}, Flops, 2, true},
      {"product-tn", productTn, Square, Float, {4096, 1024}, Flops, 2, true, Ikj},
      {"product-nt", productNt, Square, Float, {4096, 1024}, Flops, 2, true, Ikj},
      {"product-vector", productVector, Square, Float, {4096, 1024}, Flops, 2, true, Ikj},
      {"product-class", productClass, Square, Float, {4096, 1024}, Flops, 2, true, Ikj},
      {"product-lambda", productLambda, Square, Float, {4096, 1024}, Flops, 2, true, Ikj},
      {"product-double", productDouble, Square, Double, {4096, 1024}, Flops, 2, true},
      {"triad", triad, Line, Float, {Long, Short}, Bytes, 12},
      {"triad-vector", triadVector, Line, Float, {Long, Short}, Bytes, 12},
      {"triad-class", triadClass, Line, Float, {Long, Short}, Bytes, 12},
      {"triad-lambda", triadLambda, Line, Float, {Long, Short}, Bytes, 12},
      {"stencil", stencil, Square, Float, {10000, 4000}, Bytes, 8},
      {"stencil-vector", stencilVector, Square, Float, {10000, 4000}, Bytes, 8},
      {"stencil-class", stencilClass, Square, Float, {10000, 4000}, Bytes, 8},
      {"stencil-lambda", stencilLambda, Square, Float, {10000, 4000}, Bytes, 8},
      {"stencil-3d", stencil3d, Cube, Float, {480, 250}, Bytes, 8},
      {"dot", dot, Line, Double, {Long / 2, Short}, Bytes, 16},
      {"transpose", transpose, Square, Float, {10000, 4000}, Bytes, 8},
      {"matvec-rows", rowSums, Square, Float, {10000, 4000}, Bytes, 4},
      {"matvec-columns", columnSums, Square, Float, {10000, 4000}, Bytes, 4},
      {"prefix-sum", prefixSum, Line, Int, {Long, Short}, Bytes, 8},
      {"filter", filter, Line, Int, {Long, Short}, Bytes, 6},
      {"histogram", histogram, Line, Int, {Long, Short}, Bytes, 4},
      {"sparse", sparse, Sparse, Float, {Long / 32, Short / 32}, Bytes, 8},
  };
}
