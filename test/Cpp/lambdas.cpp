// Lambdas and templates around a region and inside it.
// RUN: %compare --all-regions %s
#include "../Lower/Inputs/check.h"
#include <vector>

template <class Body> void forall(int n, Body body) {
#pragma acc region
  for (int i = 0; i < n; ++i)
    body(i);
}

template <class T> T tuned(T v) {
  if constexpr (sizeof(T) == 1)
    return v + 1;
  else
    return v * 3;
}

template <class... Terms> auto sum(Terms... terms) { return (terms + ...); }

struct Grid {
  static constexpr int Bias = 4;
  static inline int shift = 2;
  std::vector<int> cells = std::vector<int>(N, 3);
  int scale = 5;

  void fill() {
    forall(N, [this](int i) { cells[i] += i * scale + Bias + shift; });
    auto inner = [&](int extra) {
#pragma acc region
      for (int i = 0; i < N; ++i)
        out[i] = cells[i] * scale + extra;
    };
    inner(7);
  }
};

int main() {
  std::vector<long long> v(N);
  int step = 3;
  long long *first = v.data();
  forall(N, [=](int i) { first[i] = i * step; });
  forall(N, [&, twice = 2 * step](auto i) { out[i] = v[i] + twice + step; });
  show("forall");

  Grid().fill();
  show("members");

#pragma acc region
  for (int i = 0; i < N; ++i) {
    int seen = 0, pair[2] = {i, step};
    auto add = [&seen, pair](int k) { seen += pair[k % 2]; };
    auto counter = [n = i]() mutable { return n++; };
    add(0), add(1), add(counter());
    auto nested = [&] { return [=](auto x) { return x + seen; }; };
    out[i] = nested()(counter()) + sum(tuned(char(i % 9)), tuned(i), 2L);
  }
  show("inside");
}
