// The overflow builtins, for every mix of types, at the ends of their ranges.
// RUN: %simulated %compare --all-regions %s
#include "Inputs/check.h"
#include <limits>

template <class T> T edge(int k) {
  T top = std::numeric_limits<T>::max(), root = T(1) << 4 * sizeof(T);
  return k < 2 ? top - k : k < 4 ? ~top + (k - 2) : k < 12 ? k - 8 : k < 14 ? root - (k - 12) : k == 14 ? -root / 2 : top / 2 + 1;
}

template <class A, class B, class R> long long flags(int i) {
  A a = edge<A>(i / 16);
  B b = edge<B>(i % 16);
  R sum, difference, product;
  int over = __builtin_add_overflow(a, b, &sum) + 2 * __builtin_sub_overflow(a, b, &difference) +
             4 * __builtin_mul_overflow(a, b, &product);
  return (0ul + sum + 3ul * difference + 5ul * product) % 1009 * 8 + over;
}

int main() {
  using size = unsigned long;
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = flags<int, int, int>(i) ^ flags<unsigned, int, short>(i) << 13 ^ flags<long, long, long>(i) << 26 ^
             flags<size, size, size>(i) << 39;
  show("alike");
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = flags<size, int, size>(i) ^ flags<long, size, long>(i) << 13 ^ flags<long, long, unsigned>(i) << 26 ^
             flags<int, int, size>(i) << 39;
  show("mixed");

  // The flag is no fact about the loop's bounds, and may guard a store.
  static long near[N];
  for (int i = 0; i < N; i++)
    near[i] = std::numeric_limits<long>::max() - 1000 * i;
#pragma acc region
  for (int i = 0; i < N; i++)
    if (long sum; __builtin_saddl_overflow(near[i], 100000, &sum))
      out[i] = sum;
  show("guard");
}
