// Sizes that a valid program may go beyond, and iterations past an error branch.
// RUN: %simulated %compare %s
#include <cstdio>
#include <span>
#include <stdexcept>
#include <vector>

constexpr int N = 600;

static std::vector<int> filled(int step, int most) {
  std::vector<int> v(N);
  for (int i = 0; i < N; i++) v[i] = i * step % most;
  return v;
}

static void print(const std::vector<int> &v) {
  long sum = 0;
  for (int i = 0; i < N; i++) sum += v[i] * (i % 7 + 1L);
  std::printf("%ld\n", sum);
}

static void scatter(int &first, const std::vector<int> &at) {
#pragma acc region
  for (int i = 0; i < N; i++) (&first)[at[i]] = i;
}

static void beyondView(std::vector<int> &y, std::span<const int> middle,
                       const std::vector<int> &at) {
#pragma acc region
  for (int i = 0; i < N; i++) y[i] += middle[i % 5] + middle.data()[at[i] - 100];
#pragma acc region
  for (int i = 0; i < 400; i++)
    if (at[i] % 2) y[i] += middle[0] * middle.data()[i];
}

// Behind the marker lie a wild subscript, a zero divisor, a cycle and a bound
// that is far too large.
static void pastTheEnd(int kind) {
  static const int weights[4] = {5, 6, 7, 8};
  std::vector<int> code(N, 1 << 30), next(N, 0), price = filled(3, 9), cost(N, 1);
  std::vector<long> count(N, 1L << 60);
  for (int i = 0; i < 300; i++) code[i] = i % 4, next[i] = i - 1, count[i] = i;
  code[300] = -1;
  for (int i = 300; i < N; i++) next[i] = i;
  try {
    if (kind == 0) {
#pragma acc region
      for (int i = 0; i < N; i++) {
        if (code[i] < 0) throw std::runtime_error("end");
        cost[i] += price[code[i]] + weights[code[i]] + 900 / (400 - i);
      }
    } else if (kind == 1) {
#pragma acc region
      for (int i = 0; i < 302; i++) {
        if (code[i] < 0) throw std::runtime_error("end");
        for (int k = i; k >= 0; k = next[k]) cost[i] ^= k;
      }
    } else {
#pragma acc region
      for (int i = 0; i < 302; i++) {
        if (code[i] < 0) throw std::runtime_error("end");
        unsigned hash = 1;
        for (long k = 0; k < count[i]; k++) hash = hash * 31 + 7;
        cost[i] = hash % 1000;
      }
    }
  } catch (const std::exception &error) {
    std::puts(error.what());
  }
  print(cost);
}

// Only a guard keeps these counters from subscripts above 2^63.
static void hugeCounters(std::vector<int> &y, unsigned long first, unsigned long last) {
  int *out = y.data(), passes = 0;
#pragma acc region
  for (unsigned long i = first; i != last; i++) {
    if (i < N) out[i] = 7;
    passes++;
  }
#pragma acc region
  for (unsigned long i = first; i < last; i++) {
    if (i < N) out[i] = 9;
    passes++;
  }
  std::printf("%d\n", passes);
}

int main() {
  std::vector<int> x = filled(5, 13), y = filled(3, 11), at = filled(37, N);
  scatter(y[0], at);
  print(y);
  for (int round = 0; round < 2; round++)
    beyondView(y, std::span(x).subspan(100, 5), at);
  print(y);
  for (int kind = 0; kind < 3; kind++) pastTheEnd(kind);
  hugeCounters(y, (1UL << 63) - 200, (1UL << 63) + 200);
  hugeCounters(y, 10, 500);
  print(y);
}
