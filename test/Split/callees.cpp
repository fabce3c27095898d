// The loops of all kinds of callee become regions.
// RUN: %compare %s
// RUN: accc++ -O2 -std=c++17 -Wall -Wextra -Werror %s -o %t
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
// RUN: env ACCC_OFFLOAD=always ACCC_VERIFY=1 %t 2>&1 | not grep accc:
// RUN: accc++ --acc-host-compiler=g++ -O2 -std=c++17 -Wall -Wextra -Werror %s -o %t.gcc
// RUN: %t > %t.out && env ACCC_OFFLOAD=always %t.gcc | diff - %t.out
#include "Inputs/field.h"

#include <algorithm>
#include <chrono>
#include <functional>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <string>

constexpr int N = 3000;

// CHECK-DAG: launch kernel{{.*}}field.h function=shift
// CHECK-DAG: launch kernel{{.*}}field.h function=Field
// CHECK-DAG: launch kernel{{.*}}field.h function=sum

// CHECK-DAG: launch kernel{{.*}}function=forall line=[[@LINE+2]]
template <class Body> void forall(int n, Body body) {
  for (int i = 0; i < n; i++)
    body(i);
}

// CHECK-DAG: launch kernel{{.*}}function=fold line=[[@LINE+3]]
template <class T> constexpr T fold(const T *values, int n, T step) {
  T all = T();
  for (int i = 0; i < n; i++)
    all += values[i] + step;
  return all;
}
constexpr int Few[] = {1, 2, 3};
static_assert(fold(Few, 3, 1) == 9);

struct Stage {
  virtual ~Stage() = default;
  virtual void apply(std::vector<long> &values) = 0;
};
struct Halve : Stage {
  // CHECK-DAG: launch kernel{{.*}}function=apply line=[[@LINE+2]]
  void apply(std::vector<long> &values) override {
    for (size_t i = 0; i < values.size(); i++)
      values[i] = values[i] / 2 + long(i);
  }
};

// CHECK-DAG: launch kernel{{.*}}function=negate line=[[@LINE+2]]
void negate(long *values, int n) {
  for (int i = 0; i < n; i++)
    values[i] = 100 - values[i];
}
void (*Hook)(long *, int) = negate;

// CHECK-DAG: launch kernel{{.*}}function=descend line=[[@LINE+5]]
long descend(const std::vector<long> &fine) {
  if (fine.size() < 4)
    return fine[0];
  std::vector<long> coarse(fine.size() / 2);
  for (size_t i = 0; i < coarse.size(); i++)
    coarse[i] = fine[2 * i] + fine[2 * i + 1];
  return descend(coarse);
}

int main() {
  Field<long> heat(N);
  std::vector<long> &v = heat.values, w(N);
  std::unique_ptr<Stage> stage = std::make_unique<Halve>();
  std::vector<std::string> log;
  long a = 2, b = 3;
  // CHECK-DAG: launch kernel{{.*}}line=[[@LINE+2]]
  auto mix = [&](int step) {
    for (int i = 0; i < N; i++)
      w[i] = v[i] * a + b + step;
  };
  // CHECK-DAG: launch kernel{{.*}}line=[[@LINE+2]]
  std::function<void(long)> add = [&v, &w](long scale) {
    for (int i = 0; i < N; i++)
      v[i] += w[i] % scale;
  };
  // CHECK-DAG: launch kernel{{.*}}line=[[@LINE+2]]
  auto bump = [](auto &values) {
    for (auto &value : values)
      value += 1;
  };
  int step = 0;
  try {
#pragma acc region
    while (true) {
      auto start = std::chrono::steady_clock::now();
      Field<int> flux(N);
      shift(v, flux.sum() % 5);
      mix(step);
      add(7);
      bump(v);
      bump(flux.values);
      forall(N, [&](int i) { v[i] += flux.values[i]; });
      forall(2, [&](int i) { log.push_back(std::to_string(v[i])); });
      stage->apply(v);
      Hook(v.data(), N);
      // CHECK-DAG: launch kernel{{.*}}function=main line=[[@LINE+1]]
      std::transform(v.begin(), v.end(), w.begin(), [](long x) { return x % 9; });
      std::cout << heat.sum() << ' ' << descend(w) << ' '
                << fold(w.data(), N, 1L) << std::endl;
      if (++step == 4 || std::chrono::steady_clock::now() < start)
        throw std::runtime_error("done");
    }
  } catch (const std::exception &error) {
    std::cout << error.what() << ' ' << log.back() << '\n';
  }
  // Other instantiations share the loops' text.
  std::string words[] = {"a", "b"};
  std::cout << fold(words, 2, std::string("-")) << Field<double>(9).sum() << '\n';
  forall(N, [&](int i) { v[i] = -w[i]; });
  // This region reads the lambda's captures, which must keep their order.
#pragma acc region
  for (int round = 0; round < 2; round++)
    mix(round);
  std::cout << w[77] << '\n';
}
