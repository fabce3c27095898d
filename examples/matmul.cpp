// A matrix product: one directive over three plain loops.
// usage: matmul [N]
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

void multiply(float *a, const float *b, const float *c, int n) {
#pragma acc region
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j)
      a[i * n + j] = 0;
    for (int k = 0; k < n; ++k)
      for (int j = 0; j < n; ++j)
        a[i * n + j] += b[i * n + k] * c[k * n + j];
  }
}

void multiplyOnHost(float *a, const float *b, const float *c, int n) {
  for (int i = 0; i < n; ++i) {
    for (int j = 0; j < n; ++j)
      a[i * n + j] = 0;
    for (int k = 0; k < n; ++k)
      for (int j = 0; j < n; ++j)
        a[i * n + j] += b[i * n + k] * c[k * n + j];
  }
}

template <class Work> double secondsOf(Work work) {
  auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char **argv) {
  int n = argc > 1 ? std::atoi(argv[1]) : 2000;
  std::vector<float> a(n * n), b(n * n), c(n * n), expected(n * n);
  for (int i = 0; i < n * n; ++i)
    b[i] = i % 7 * 0.25f, c[i] = i % 5 - 2.0f;

  auto region = [&] { multiply(a.data(), b.data(), c.data(), n); };
  double first = secondsOf(region), second = secondsOf(region);
  double host = secondsOf([&] { multiplyOnHost(expected.data(), b.data(), c.data(), n); });

  float worst = 0;
  for (int i = 0; i < n * n; ++i)
    worst = std::max(worst, std::fabs(a[i] - expected[i]));
  std::printf("n = %d: the results %s\n", n, worst < 1e-3f ? "agree" : "DIFFER");
  std::printf("host    %.3f s\n", host);
  std::printf("region  %.3f s (%.3f s the first time)\n", second, first);
  return worst < 1e-3f ? 0 : 1;
}
