//===- Checks.cpp - Whether a result is right -----------------------------===//

#include "Cases.h"
#include "Threads.h"

#include <array>
#include <cmath>
#include <cstring>

void clearResults(Data &D) {
  D.Total = 0;
  D.forEachResult([](auto &Result) {
    parallelFor(Result.size(), [At = Result.data()](size_t I) { At[I] = 0; });
  });
}

/// Depends on each element and its place, but not on the sign of a zero.
template <typename T> static uint64_t digest(const Array<T> &Elements) {
  return parallelSum(Elements.size(), [At = Elements.data()](size_t I) {
    T Value = At[I] + T(0);
    uint64_t Bits = 0;
    std::memcpy(&Bits, &Value, sizeof Value);
    return Bits * (scramble(I) | 1);
  });
}

Check checkAgainstHost(const Problem &P) {
  auto Results = [&D = P.D] {
    return std::tuple(digest(D.A), digest(D.WideA), digest(D.IntA), D.Total);
  };
  clearResults(P.D);
  runWithOpenMP(P);
  return [=, Expected = Results()] { return Results() == Expected; };
}

/// A square of whole numbers times \p X, modulo 2^64.
template <typename T>
static std::vector<uint64_t> times(const Array<T> &Square, bool Transposed,
                                   const std::vector<uint64_t> &X) {
  constexpr size_t Strip = 16;
  size_t N = X.size();
  std::vector<uint64_t> Y(N);
  parallelFor((N + Strip - 1) / Strip, [&](size_t S) {
    for (size_t K = 0; K < N; ++K)
      for (size_t I = S * Strip; I < std::min(N, (S + 1) * Strip); ++I)
        Y[I] += X[K] * static_cast<int64_t>(
                           1024 * Square[Transposed ? K * N + I : I * N + K]);
  });
  return Y;
}

/// Freivalds' test: A is B C if A x is B (C x) for a random x.
template <typename T>
static Check checkProductOf(const Problem &P, const Array<T> &A,
                            const Array<T> &B, const Array<T> &C) {
  std::vector<uint64_t> X(P.N);
  for (size_t I = 0; I < X.size(); ++I)
    X[I] = scramble(I);
  std::vector<uint64_t> Expected =
      times(B, P.transposesLeft(), times(C, P.transposesRight(), X));
  // Each product scales by 1024, so that a wrong fraction shows too.
  for (uint64_t &Element : X)
    Element *= 1024;
  return [=, &A] { return times(A, false, X) == Expected; };
}

Check checkProduct(const Problem &P) {
  const Data &D = P.D;
  return D.A.empty() ? checkProductOf(P, D.WideA, D.WideB, D.WideC)
                     : checkProductOf(P, D.A, D.B, D.C);
}

static bool isForceRight(const Data &D, size_t N, size_t Body) {
  std::array<double, 3> Force{};
  double Scale = 0;
  for (size_t J = 0; J < N; ++J) {
    std::array<double, 3> Apart;
    double Square = Softening;
    for (size_t Axis = 0; Axis < 3; ++Axis) {
      Apart[Axis] = D.B[Axis * N + J] - D.B[Axis * N + Body];
      Square += Apart[Axis] * Apart[Axis];
    }
    double Pull = D.B[3 * N + J] / Square;
    for (size_t Axis = 0; Axis < 3; ++Axis)
      Force[Axis] += Apart[Axis] * Pull / std::sqrt(Square);
    Scale += Pull;
  }
  for (size_t Axis = 0; Axis < 3; ++Axis)
    if (!(std::abs(D.A[Axis * N + Body] - Force[Axis]) <= 1e-4 * Scale))
      return false;
  return true;
}

/// Of a sample of the bodies, with the first and the last.
Check checkForces(const Problem &P) {
  constexpr size_t Samples = 251;
  return [&D = P.D, N = static_cast<size_t>(P.N)] {
    return 0 == parallelSum(Samples, [&](size_t I) {
             return !isForceRight(D, N, I * (N - 1) / (Samples - 1));
           });
  };
}

Check checkSorted(const Problem &P) {
  auto Contents = [](const Array<int> &Keys) {
    return parallelSum(Keys.size(),
                       [&](size_t I) { return scramble(Keys[I]); });
  };
  return [=, &Keys = P.D.IntA, Expected = Contents(P.D.IntB)] {
    return Contents(Keys) == Expected &&
           0 == parallelSum(Keys.size() - 1,
                            [&](size_t I) { return Keys[I] > Keys[I + 1]; });
  };
}
