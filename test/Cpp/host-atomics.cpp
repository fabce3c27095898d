// std::atomic gives the sequential result in a region, and is atomic in a loop
// that is marked independent.
// RUN: %compare --all-regions %s | FileCheck %s
// RUN: %compare --anywhere -DON_HOST %s | FileCheck %s --check-prefix=HOST
#include <atomic>
#include <cstdio>
#include <thread>

constexpr int N = 3000;
static int key[N], list[N], bins[16];
static std::atomic<long> total;

static void show() {
  long sum = 0;
  for (int each : bins)
    sum = sum * 3 + each;
  std::printf("%ld %ld\n", total.load(), sum);
}

static void count() {
  // CHECK: Tested at launch: no other thread or process could use its atomics
  // CHECK: [[@LINE+2]], Loop is parallelizable
#pragma acc region
  for (int i = 0; i < N; i++) {
    total += key[i];
    std::atomic_ref(bins[key[i] % 16]).fetch_add(1, std::memory_order_relaxed);
  }
}

int main() {
  for (int i = 0; i < N; i++)
    key[i] = i * i % 1013;
#ifndef ON_HOST
  count();
  show();

  std::atomic<int> used = 0;
  // CHECK: [[@LINE+2]], Loop is parallelizable
#pragma acc region
  for (int i = 0; i < N; i++)
    if (key[i] % 3 == 0)
      list[used++] = i;
  std::printf("%d %d %d\n", used.load(), list[5], list[used - 1]);

  std::atomic<double> sum = 0;
  std::atomic<float> most = 0;
  std::atomic<bool> found = false;
  std::atomic<unsigned char> bits = 0;
  used = 0;
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    sum.fetch_add(key[i]);
    float seen = most.load();
    while (seen < key[i] && !most.compare_exchange_weak(seen, key[i]))
      continue;
    if (key[i] == 4 && !found.exchange(true))
      total--;
    bits |= key[i] % 50;
    list[used++] = key[i];
    __sync_fetch_and_sub(&bins[i % 3], 2);
    __atomic_xor_fetch(&bins[5], key[i], __ATOMIC_SEQ_CST);
  }
  for (int each : list)
    total += each;
  std::printf("%g %g %d %d\n", sum.load(), most.load(), bits.load(),
              used.load());
  show();
#else
  std::thread other([] {
    for (int k = 0; k < 3000000; k++)
      total++;
  });
  for (int k = 0; k < 20; k++)
    count();
  other.join();
  show();

  std::atomic<int> lock = 0;
  // HOST: A loop may wait on it for another thread
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    while (lock.exchange(1))
      continue;
    bins[key[i] % 16] += i;
    lock = 0;
  }
  show();
#endif
}
