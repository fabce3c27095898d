//===- Threads.h - Making and checking data on all cores --------*- C++ -*-===//

#ifndef ACCC_BENCH_THREADS_H
#define ACCC_BENCH_THREADS_H

#include <algorithm>
#include <cstdint>
#include <future>
#include <vector>

/// The sum of \p Term over [0, Count), modulo 2^64.
template <typename F> uint64_t parallelSum(size_t Count, F Term) {
  size_t Threads = std::clamp(std::thread::hardware_concurrency(), 1U, 16U);
  std::vector<std::future<uint64_t>> Parts(Threads);
  for (size_t T = 0; T < Threads; ++T)
    Parts[T] = std::async(std::launch::async, [=] {
      uint64_t Sum = 0;
      for (size_t I = Count * T / Threads, End = Count * (T + 1) / Threads;
           I < End; ++I)
        Sum += Term(I);
      return Sum;
    });
  uint64_t Sum = 0;
  for (std::future<uint64_t> &Part : Parts)
    Sum += Part.get();
  return Sum;
}

template <typename F> void parallelFor(size_t Count, F Body) {
  parallelSum(Count, [=](size_t I) {
    Body(I);
    return 0;
  });
}

/// Bits that look random, and depend on \p Key alone.
inline uint32_t scramble(uint64_t Key) {
  Key = (Key + 1) * 0x9E3779B97F4A7C15;
  return (Key ^ Key >> 29) * 0xD6E8FEB86659FD93 >> 32;
}

#endif // ACCC_BENCH_THREADS_H
