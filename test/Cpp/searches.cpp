// A search does nothing past its match that the program could notice, and
// reverse keeps the user's swap.
// RUN: %simulated %compare --all-regions %s | FileCheck %s
#include <algorithm>
#include <cstdio>
#include <vector>

struct Seat {
  int number, guest;
  friend void swap(Seat &a, Seat &b) { std::swap(a.guest, b.guest); }
};

int main() {
  std::vector<int> v(500, 0);
  for (int i = 0; i < 100; ++i) v[i] = i + 1;
  int weights[101] = {}, calls = 0, last = 0, modulus = v[40];
  weights[70] = 1;
  long at[5];

  v[400] = 1 << 30;
#pragma acc region
  {
    auto position = [&](auto test) { return std::find_if(v.begin(), v.end(), test) - v.begin(); };
    // CHECK: Min reduction generated for 'position'
    // CHECK-NOT: reduction
    at[0] = position([&](int x) { return x % modulus == 0; });
    at[1] = position([&](int x) { return ++calls, last = 7, x == 50; });
    at[2] = position([](int x) { return 1000 / x < 20; });
    at[3] = position([](int x) {
      while (x % 2 == 0) x /= 2;
      return x == 45;
    });
    at[4] = position([&](int x) { return weights[x]; });
  }
  printf("%ld %ld %ld %ld %ld %d %d\n", at[0], at[1], at[2], at[3], at[4], calls, last);

  std::vector<Seat> seats = {{1, 10}, {2, 20}, {3, 30}};
#pragma acc region
  std::reverse(seats.begin(), seats.end());
  printf("%d %d\n", seats[0].number, seats[0].guest);
}
