// A test of arithmetic that has lost its top bits holds in more iterations than
// exact arithmetic would have it.
// RUN: g++ -std=c++20 %s -o %t.plain && %t.plain > %t.expected
// RUN: accc++ -std=c++20 %s -o %t
// RUN: %simulated ACCC_OFFLOAD=always ACCC_MEMORY=separate %t | diff - %t.expected
#include <cstdint>
#include <cstdio>

constexpr int N = 500;
static int y[N + 1];
static std::uint64_t hash[N];

int main(int argc, char **) {
  for (int i = 0; i < N; i++)
    hash[i] = 0x9E3779B97F4A7C15u * (i + 1);
#pragma acc kernels
  for (int i = 0; i < N; i++)
    if (i << 30 == 0)
      y[argc] = y[argc] * 3 % 1001 + i;
  std::printf("%d\n", y[1]);
#pragma acc kernels
  for (long i = 0; i < N; i++)
    if (i << 30 << 30 << 2 == 0)
      y[argc] = y[argc] * 3 % 1001 + i;
  std::printf("%d\n", y[1]);
#pragma acc kernels
  for (int i = 0; i < N; i++)
    y[i << 29 < 0 ? 0 : i + 1] += i;
  std::printf("%d\n", y[0]);
#pragma acc kernels
  for (int i = 0; i < N; i++)
    if (hash[i] + hash[i] < hash[i] && std::int64_t(hash[i] + hash[i]) >= 0)
      y[argc] = y[argc] * 3 % 1001 + i;
  std::printf("%d\n", y[1]);
#pragma acc kernels
  for (int i = 0; i < N; i++)
    if (std::int64_t(hash[i]) > 0 && std::int64_t(hash[i] * 2) < 0)
      y[argc] = y[argc] * 3 % 1001 + i;
  std::printf("%d\n", y[1]);
}
