//===- Data.h - What the measured loops work on -----------------*- C++ -*-===//

#ifndef ACCC_BENCH_DATA_H
#define ACCC_BENCH_DATA_H

#include <string>
#include <vector>

/// Leaves new elements unset, so that many threads can be the first to touch
/// them.
template <typename T> struct UnsetAllocator : std::allocator<T> {
  template <typename U> void construct(U *) {}
};
template <typename T> using Array = std::vector<T, UnsetAllocator<T>>;

/// A loop's results are the A of each type, and Total.
struct Data {
  Array<float> A, B, C;
  Array<double> WideA, WideB, WideC;
  Array<int> IntA, IntB, IntC;
  double Total = 0;

  template <typename F> void forEachResult(F Action) {
    forEachOf(Action, A, WideA, IntA);
  }
  template <typename F> void forEachArray(F Action) {
    forEachOf(Action, A, B, C, WideA, WideB, WideC, IntA, IntB, IntC);
  }

private:
  template <typename F, typename... Arrays>
  static void forEachOf(F Action, Arrays &...Each) {
    ((Each.empty() ? void() : void(Action(Each))), ...);
  }
};

template <typename T> size_t bytesOf(const Array<T> &Elements) {
  return Elements.size() * sizeof(T);
}

constexpr int JacobiSteps = 40;
constexpr int TinyRepeats = 200;
constexpr float Softening = 0.01F;

struct Loop {
  /// Of its case.
  std::string Name;
  void (*Run)(Data &, int N);
  /// Empty for the plain form.
  std::string Spelling = {};
};

/// One source, as accc and as the host's compiler have built it.
extern "C" void loopsByAccc(std::vector<Loop> &Found);
extern "C" void loopsByHost(std::vector<Loop> &Found);

#endif // ACCC_BENCH_DATA_H
