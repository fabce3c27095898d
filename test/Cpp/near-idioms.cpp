// Spellings that lie just beside an idiom, and must not be taken for it.
// RUN: %simulated %compare %s > %t
// RUN: FileCheck %s < %t
// RUN: FileCheck --check-prefix=LOST %s < %t
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <vector>

constexpr int N = 300;
static int order[N];

#ifdef _OPENACC
#define BY_OPENACC(statement)
#else
#define BY_OPENACC(statement) statement
#endif

static void firstRow(const double (&first)[3], double *out) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    out[i] = (&first)[order[i]][2];
}

static void flattened(const std::array<double, 3> &first, double *out) {
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] += first.data()[3 * order[i] + 1];
}

// CHECK-LABEL: braced:
// CHECK: Max reduction generated for 'top'
// CHECK: Min reduction generated for 'least'
static void braced(const double *values) {
  double top = -1, least = 1e9;
#pragma acc region
  for (int i = 0; i < N - 1; i++) {
    top = std::max({top, values[i], 2 * values[i + 1]});
    least = std::min({values[i], least, 50.0});
  }
  std::printf("%g %g\n", top, least);
}

// Each copy starts at 0, and is added to 7 in the end.
static void noSums() {
  int twice = 7, from = 7, self = 7;
  double most = 7;
#pragma acc serial reduction(+:twice, from, self, most)
  {
    twice = 2 * twice + 1;
    from = 10 - from;
    self += self + 1;
    most = std::max(most, 3.0);
  }
  BY_OPENACC((twice = 8, from = 17, self = 8, most = 10));
  std::printf("%d %d %d %g\n", twice, from, self, most);
}

namespace settings {
int gain = 2;
}

static void qualifiedCopy(double *out) {
#pragma acc data copyin(settings::gain)
  {
    settings::gain = 7;
#pragma acc parallel loop firstprivate(settings::gain)
    for (int i = 0; i < N; i++)
      out[i] = static_cast<long double>(settings::gain) * i;
  }
}

// LOST: warning: {{.*}}'sum'
double noLoopDirective(const double *values) {
  double sum = 0;
#pragma acc serial
  for (int i = 0; i < N; i++)
    sum += values[i];
  return sum;
}

int main() {
  std::vector<std::array<double, 3>> rows(N);
  std::vector<double> out(N);
  for (int i = 0; i < N; i++) {
    order[i] = i * 37 % N;
    rows[i] = {1.0 * i, 2.0 * i, 3.0 * i};
  }
  firstRow(*reinterpret_cast<double (*)[3]>(rows.data()), out.data());
  flattened(rows[0], out.data());
  std::printf("%g %g\n", out[5], out[N - 1]);
  braced(out.data());
  noSums();
  qualifiedCopy(out.data());
  std::printf("%g\n", out[3]);
}
