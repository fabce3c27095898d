// Right programs that come close to each fault raise no alarm.
// RUN: accc++ -O1 -Wall -Wextra -Werror %s -o %t
// RUN: env ACCC_VERIFY=1 ACC_NOTIFY=1 %t > %t.verified 2> %t.notices
// RUN: grep -c 'launch kernel' %t.notices && not grep accc: %t.notices
// RUN: g++ -w %s -o %t.plain && %t.plain | diff - %t.verified
// RUN: accc++ --acc-host-compiler=g++ -Wall -Wextra -Werror -fsyntax-only %s
#include <cstdio>
#include <cstring>
#include <vector>

constexpr int N = 64;

// The host changes a halo between the rows that the region reads.
static float halo() {
  static float u[N][N], v[N][N];
#pragma acc data copyin(u) copy(v)
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < N; i++)
      u[i][0] = step + 1;
#pragma acc parallel loop collapse(2)
    for (int i = 0; i < N; i++)
      for (int j = 1; j < N; j++)
        v[i][j] += u[i][j] + 1;
  }
  return v[5][5];
}

static int shared() {
  int bins[8] = {}, sums[4] = {}, found[1] = {}, out[N], row[4], t, unread;
#pragma acc parallel loop reduction(+ : sums) private(row)
  for (int i = 0; i < N; i++) {
#pragma acc atomic
    bins[i % 8]++;
    sums[i % 4] += i;
    if (i % 3 == 0)
      found[i / N] = 1;
    t = 0, unread = i;
#pragma acc loop seq
    for (int k = 0; k < 4; k++)
      row[k] = i + k, t += row[k];
    out[i] = t + unread;
  }
  return bins[1] + sums[2] + found[0] + out[9];
}

// The host writes its stale copy anew, with the old values and with others.
static double rewritten() {
  std::vector<double> x(N);
  double *p = x.data(), error = 0, seen = 0;
#pragma acc data copy(p[0 : N], error)
  for (int step = 0; step < 2; step++) {
#pragma acc parallel loop reduction(+ : error)
    for (int i = 0; i < N; i++)
      p[i] += i + 1, error += i;
    error = 0;
    p[3] = 0;
    std::memset(p + 8, 64, 8 * sizeof *p);
    seen += error + p[3] + p[9];
#pragma acc update device(error, p[3 : 1], p[8 : 8])
#pragma acc update host(p[20 : 4])
    for (int i = 20; i < 24;)
      seen += p[20], seen += p[i++];
  }
  return seen + x[40];
}

int main() { std::printf("%g %d %g\n", halo(), shared(), rewritten()); }
