// After an error branch, memory is as the source leaves it: what the threads
// wrote past that point is undone, in whole arrays, between gaps and in rows.
// RUN: %compare %s
// RUN: accc++ -O2 %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always ACC_NUM_CORES=4 ACC_NOTIFY=1 %t 2>&1 | FileCheck %s
#include <cstdio>
#include <cstdlib>
#include <sys/mman.h>
#include <vector>

constexpr int N = 40000;

template <class Loop> static void attempt(Loop loop) {
  try {
    loop();
  } catch (int at) {
    std::printf("thrown at %d\n", at);
  }
}

static void show(const int *values, int count) {
  unsigned digest = 0;
  for (int i = 0; i < count; i++)
    digest = digest * 31 + values[i];
  std::printf("%u\n", digest);
}

static void run(int bad) {
  std::vector<int> in(N, 1), whole(N, 5), gaps(2 * N, 6);
  std::vector<std::vector<int>> rows(N / 100, std::vector<int>(100, 7));
  if (bad >= 0)
    in[bad] = -1;
  // CHECK: threads run {{.*}} line=[[#@LINE+2]]
  attempt([&] {
#pragma acc region
    for (int i = 0; i < N; i++) {
      whole[i] += in[i];
      if (in[i] < 0)
        throw i;
      gaps[2 * i] += i;
    }
  });
  // CHECK: threads run {{.*}} line=[[#@LINE+2]]
  attempt([&] {
#pragma acc region
    for (int i = 0; i < N / 100; i++)
      for (int j = 0; j < 100; j++) {
        if (in[i * 100 + j] < 0)
          throw i;
        rows[i][j] += j;
      }
  });
  show(whole.data(), N), show(gaps.data(), 2 * N), show(rows[3].data(), 100), show(rows[N / 100 - 1].data(), 100);
}

// The loop would reach a page that it cannot touch, but for its error branch.
static void guarded() {
  constexpr int Page = 4096, Valid = 8 * Page / sizeof(int);
  int *out = static_cast<int *>(std::aligned_alloc(Page, N * sizeof(int) / Page * Page + Page));
  mprotect(out + Valid, Page, PROT_NONE);
  std::vector<int> in(N, 1);
  in[Valid] = -1;
  attempt([&] {
#pragma acc region
    for (int i = 0; i < N; i++) {
      if (in[i] < 0)
        throw i;
      out[i] = i;
    }
  });
  show(out, Valid);
}

int main() {
  run(-1);
  // CHECK: host run {{.*}} cause=an error branch is taken
  run(N / 3);
  guarded();
}
