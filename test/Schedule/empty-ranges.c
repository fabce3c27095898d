// Each kind of kernel, over a range that is empty by more than its type holds.
// RUN: %simulated %compare --all-regions %s -DT=int -DTOP=INT_MAX
// With long, a launch test sends some of them to the host.
// RUN: %simulated %compare %s -DT=long -DTOP=LONG_MAX
#include <limits.h>
#include <stdio.h>

enum { N = 70 };
static float a[N][N], b[N][N], c[N][N];
static int scratch[N], out[N * N], starts[N + 1];
static T lows[N], highs[N];

#define ALL(i) for (int i = 1; i < N - 1; i++)
#define SOME(i) for (T i = low; i < high; i++)

// The first loop gives each region work.
#define REGION(body)                                                           \
  _Pragma("acc region") {                                                      \
    ALL(i) out[i]++;                                                           \
    body                                                                       \
  }                                                                            \
  show(__LINE__)

static void show(int line) {
  unsigned long sum = 0;
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) sum = sum * 31 + (long)a[i][j] + out[i * N + j] + scratch[i];
  printf("%d: %lu\n", line, sum);
}

static void given(T low, T high) {
  int total = 0, last = -1, count = 0;
  REGION(ALL(i) ALL(j) { float s = 1; SOME(k) s += b[i][k] * c[k][j]; a[i][j] = s; });
  REGION(SOME(i) { ALL(j) scratch[j] = b[i][j]; ALL(j) a[i][j] = scratch[N - 1 - j]; });
  REGION(SOME(i) for (int j = starts[i]; j < starts[i + 1]; j++) out[j] += i;);
  REGION(ALL(i) { float s = 1; SOME(k) s += b[i][k]; a[i][0] = s; });
  REGION(ALL(i) { float s = 1; SOME(k) s += b[k][i]; a[0][i] = s; });
  REGION(SOME(i) SOME(j) a[i][j] = b[i - 1][j] + b[i + 1][j] + b[i][j - 1];);
  REGION(SOME(i) ALL(j) a[j][i] = b[i][j];);
  REGION(ALL(i) for (T j = i; j < high; j++) a[i][j] += 1;);
  REGION(ALL(i) SOME(j) a[i][j] = (int)(a[i - 1][j] + a[i][j - 1]) % 7;);
  REGION(SOME(i) out[i] = total += starts[i];);
  REGION(SOME(i) if (starts[i] & 1) out[count++] = i;);
  REGION(SOME(i) if (starts[i] > 9) { last = i; break; });
  printf("%d %d %d\n", total, last, count);
}

// Bounds that a kernel computes cannot be tested at launch.
#define FIND                                                                   \
  T low = TOP; T high = -TOP - 1;                                              \
  ALL(i) { if (lows[i] < low) low = lows[i]; if (highs[i] > high) high = highs[i]; }

static void found(void) {
  REGION(FIND SOME(i) SOME(j) a[i][j] = b[i - 1][j] + b[i + 1][j] + b[i][j - 1];);
  REGION(FIND SOME(i) ALL(j) a[j][i] = b[i][j];);
  REGION(FIND ALL(i) { float s = 1; SOME(k) s += b[i][k]; a[i][0] = s; });
  REGION(FIND ALL(i) for (T j = i; j < high; j++) a[i][j] += 1;);
  REGION(FIND ALL(i) SOME(j) a[i][j] = (int)(a[i - 1][j] + a[i][j - 1]) % 7;);
  REGION(ALL(i) { float s = 1; for (T k = lows[i]; k < highs[i]; k++) s += b[i][k]; a[i][0] = s; });
}

int main(void) {
  for (int i = 0; i < N; i++) {
    starts[i + 1] = starts[i] + i % 5;
    for (int j = 0; j < N; j++) b[i][j] = (i + j) % 5, c[i][j] = i * j % 3;
  }
  T ranges[][2] = {{1, N - 1}, {1, -TOP - 1}, {TOP, -5}, {TOP, -TOP - 1}, {-TOP - 1, -TOP - 1}};
  for (int r = 0; r < 5; r++) {
    for (int i = 0; i < N; i++) lows[i] = ranges[r][0], highs[i] = ranges[r][1];
    given(ranges[r][0], ranges[r][1]);
    found();
  }
}
