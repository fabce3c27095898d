// __int128, and the constants of long double.
// RUN: %compare --all-regions %s -I%S/Inputs
// RUN: %compare --anywhere -DON_HOST %s -I%S/Inputs | FileCheck %s
#include "check.h"
#include <math.h>

typedef unsigned long long u64;
typedef unsigned __int128 u128;
static u128 a[N], b[N];

static u64 mix(u128 x) { return (u64)(x >> 64) * 3 + (u64)x; }

struct generator {
  u128 state, step;
};

static u64 draw(struct generator *g) {
  g->state =
      g->state * ((u128)2549297995355413924 << 64 | 4865540595714422341) +
      g->step;
  return mix(g->state++);
}

int main(void) {
  struct generator start = {1, 7};
  for (int i = 0; i < N; i++) {
    draw(&start), a[i] = i % 16 ? start.state >> i % 5 * 30 : ~(u128)0;
    draw(&start), b[i] = start.state >> i % 128 | 1;
  }
#ifndef ON_HOST
#pragma acc region
  for (int i = 0; i < N; i++) {
    struct generator own = {i, b[i]};
    u128 x = a[i], y = b[i];
    __int128 s = x, t = i % 2 ? y : -y;
    u64 narrow = draw(&own);
    narrow %= y;
    out[i] = narrow + mix(x + y) + 3 * mix(x - y) + 5 * mix(x * y) +
             7 * mix(x / y) + 9 * mix(x % y) + 11 * mix(s / t) + mix(s % t) +
             mix(x << i % 128) + mix(x >> i % 128) + mix(t >> i % 128) +
             mix(~x ^ (x & y)) + mix(i - 100) + (x < y) + 2 * (s >= t) +
             4 * (x == y) + 8 * !(x >> 100) +
             (u128)narrow * narrow % 1000000007;
    b[i] <<= 3;
    --b[i];
  }
  show("operators");
#pragma acc region
  for (int i = 0; i < N; i++) {
    double real = (__int128)b[i];
    out[i] =
        mix((__int128)(real / 4)) + mix((float)(a[i] / 4)) + (a[i] ? 1 : 2);
  }
  show("conversions");
#pragma acc region
  for (int i = 0; i < N; i++) {
    const long double range = 4294967295.0L + 1;
    const int bits = logl(range) / logl(2);
    double x = i, y = x * 0.75L;
    x /= range;
    out[i] = bits + x * 0x1p40 + y;
  }
  show("constants");
#else
  u128 sum = 0, other = 0;
  // CHECK: Type 'u128' prevents
#pragma acc parallel loop reduction(+ : sum)
  for (int i = 0; i < N; i++)
    sum += a[i];
#pragma acc region
  for (int i = 0; i < N; i++)
    other += b[i];
  printf("%llx %llx\n", mix(sum), mix(other));
  // CHECK: Type 'long double' prevents
#pragma acc region
  for (int i = 0; i < N; i++) {
    double x = 0.1 * (i == 3);
    x -= 0.1L;
    out[i] = x * 1e19;
  }
  show("cancelled");
#endif
}
