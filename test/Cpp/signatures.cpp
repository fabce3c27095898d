// The algorithms with a body of accc's own call the overloads, and make the
// conversions, that the standard asks for.
// RUN: %simulated %compare --all-regions %s | FileCheck %s
// RUN: %simulated %compare --anywhere -DUNSUITED %s | FileCheck %s --check-prefix=HOST
#include "../Lower/Inputs/check.h"
#include <algorithm>
#include <compare>
#include <functional>
#include <numeric>
#include <ranges>
#include <tuple>
#include <vector>

struct Key {
  int high, low;
  auto operator<=>(const Key &) const = default;
};
struct Boxed {
  Boxed(int value) : value(value + 1) {}
  int value;
};
struct Overloaded {
  bool operator()(long) const { return false; }
  bool operator()(int x, int limit = 90) const { return x > limit; }
};
struct Seat {
  int number, guest;
  Seat &operator=(const Seat &other) { return guest = other.guest, *this; }
};
static bool isLarge(double x) { return x > 95.5; }
static long larger(long a, long b) { return a < b ? b : a; }

int main() {
  std::vector<int> v(300);
  std::vector<Key> keys(300);
  for (int i = 0; i < 300; i++)
    v[i] = i * 37 % 101, keys[i] = {i % 7, v[i]};
  auto b = v.begin(), e = v.end();
#ifndef UNSUITED
  auto counting = std::views::iota(0, 300);
#pragma acc region
  {
    // CHECK-COUNT-7: Min reduction generated for 'position'
    out[0] = std::find(b, e, 74.0) - b;
    out[1] = std::find(keys.begin(), keys.end(), Key{3, v[10]}) - keys.begin();
    out[2] = std::find_if(b, e, Overloaded()) - b;
    out[3] = std::find_if(v.rbegin(), v.rend(), isLarge) - v.rbegin();
    out[4] = std::find_if_not(b, e, [](Boxed x) { return x.value % 50; }) - b;
    out[5] = std::all_of(b, e, [](const auto &x) { return x < 100; });
    out[6] = std::none_of(b, e, [](auto x) { return x > 100; });
    out[7] = std::any_of(b, b, isLarge);
    // CHECK: Max reduction generated
    out[8] = std::reduce(b, e, -1L, larger);
    // CHECK-COUNT-3: Sum reduction generated
    out[9] = std::transform_reduce(b, e, 0.5, std::plus<>(), [](int x) { return x * 0.25; }) * 4;
    out[10] = std::transform_reduce(v.data(), v.data() + 300, v.rbegin(), 0L);
    out[11] = std::transform_reduce(counting.begin(), counting.end(), 0L, std::plus<>(), [&](int i) { return v[i] * i; });
    out[12] = std::max_element(keys.begin(), keys.end()) - keys.begin();
    std::ranges::sort(keys);
    for (int i = 20; i < N; i++)
      out[i] = keys[i].low + (std::find(b + i, e, 5) - b);
  }
#else
  int calls = 0;
  auto counted = [&](int x, int y) { return ++calls, x < y; };
#pragma acc region
  out[0] = std::min_element(b + 1, e, counted) - b;
  out[1] = calls;
  // HOST: Sorting by a comparison that changes data
#pragma acc region
  std::sort(b, e, counted);
  out[2] = calls;
  Seat seats[] = {{1, 30}, {2, 10}, {3, 20}};
  // HOST: Sorting these elements
#pragma acc region
  std::sort(seats, seats + 3, [](const Seat &x, const Seat &y) { return x.guest < y.guest; });
  out[3] = seats[0].number;
  std::tuple<int &> links[] = {v[0], v[1], v[2]};
#pragma acc region
  std::reverse(links, links + 3);
  out[4] = v[0] - v[2];
#endif
  show("results");
}
