// Plain numbers in a natural order get a radix sort; all else, a merge sort.
// RUN: %compare %s --all-regions -w | FileCheck %s
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <functional>
#include <limits>
#include <vector>

template <class T> std::vector<T> keys(int n) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> v(n);
  uint64_t bits = n;
  for (T &key : v) {
    bits = bits * 6364136223846793005u + 1442695040888963407u;
    const T special[] = {Limits::lowest(), Limits::max(), Limits::infinity(), T(-Limits::infinity()),
                         Limits::denorm_min(), T(0), T(-T(0)), T(1)};
    key = bits >> 61 ? T(int64_t(bits ^ bits >> 31)) : special[bits >> 40 & 7];
  }
  return v;
}

// Bit for bit, so that the order of equal zeros shows.
template <class T> void show(const std::vector<T> &v) {
  uint64_t hash = 0;
  for (const T &key : v) {
    uint64_t bits = 0;
    std::memcpy(&bits, &key, sizeof key);
    hash = (hash ^ bits ^ bits >> 32) * 1099511628211u;
  }
  std::printf("%zu %llx\n", v.size(), (unsigned long long)hash);
}

int main() {
  for (int n : {2, 35, 6146, 100003}) {
    auto ints = keys<int>(n);
    auto bytes = keys<signed char>(n);
    auto longs = keys<uint64_t>(n);
    auto floats = keys<float>(n);
    auto doubles = keys<double>(n);
    int *inner = ints.data() + 1;
#pragma acc region
    {
      // CHECK: [[@LINE+1]], #pragma acc for parallel
      std::sort(inner, inner + n - 2);
      // CHECK-NEXT: Radix sort generated
      std::sort(bytes.begin(), bytes.end(), std::greater<signed char>());
      std::sort(longs.rbegin(), longs.rend(), std::less<>());
      std::stable_sort(floats.begin(), floats.end(), std::greater<>());
      std::stable_sort(doubles.begin(), doubles.end());
      // CHECK-COUNT-4: Radix sort generated
      // CHECK-NOT: Radix
    }
    show(ints), show(bytes), show(longs), show(floats), show(doubles);
  }

  auto v = keys<int>(600);
#pragma acc region
  {
    std::stable_sort(v.begin(), v.end(), std::less<unsigned char>());
    for (int row = 0; row < 60; ++row)
      v[row] ^= row;
  }
  show(v);
}
