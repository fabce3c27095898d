// One array that a region reaches by two names.
// RUN: %compare --all-regions %s | FileCheck %s
// RUN: %compare --anywhere -DMISLEADS %s
#include <cstdio>
#include <span>
#include <vector>

constexpr int N = 500;

static void show(const std::vector<int> &values, long more = 0) {
  for (int each : values)
    more = (more * 31 + each) % 1000003;
  std::printf("%ld\n", more);
}

#ifndef MISLEADS
static long fillAndAdd(std::span<int> view, const std::vector<int> &owner) {
  long sum = 0;
  // CHECK: Tested at launch: 'view' leads to 'owner'
#pragma acc region
  {
    for (int i = 0; i < N; i++)
      view[i] = i % 7;
    for (int each : owner)
      sum += each;
  }
  return sum;
}

int main() {
  std::vector<int> v(N), w(N);
  show(v, fillAndAdd(v, v));

  std::span<int> tail = std::span(v).subspan(1);
  const int *first = &v[0];
#pragma acc region
  {
    // CHECK: [[@LINE+1]], Loop carried dependence
    for (int i = 0; i < N - 1; i++)
      tail[i] = first[i] * first[i] % 101 + i;
    for (int i = 0; i < N; i++)
      w[i] = v[N - 1 - i];
  }
  show(w);

  int *p = w.data();
  auto square = [=](int i) { p[i] = i * i; };
#pragma acc region
  {
    for (int i = 0; i < N; i++)
      square(i);
    for (int i = 0; i < N; i++)
      v[i] += w[N - 1 - i];
  }
  show(v);
}
#else
static void trade(std::vector<int> &a, std::vector<int> &b) { a.swap(b); }

int main() {
  std::vector<int> v(N, 1), w(N, 2);
  int *p = v.data();
  trade(v, w);
#pragma acc region
  for (int i = 0; i < N; i++)
    p[i] += v[i] * i;
  show(v);
  show(w);

  int *same = v.data();
#pragma acc kernels copyin(same[0:N])
  for (int i = 0; i < N; i++)
    v[i] = same[i] + 1;
  show(v);
}
#endif
