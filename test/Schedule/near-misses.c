// Loops that look like an idiom, and whose answer the idiom would change.
// RUN: %simulated %compare --anywhere %s
#include <stdio.h>

#define N 3000
static int x[2 * N], y[N], z[N];

// The element at the starting index is overwritten.
static void start_of_extreme(int n) {
  int best = 1;
  for (int i = 0; i < 2 * n; i++) x[i] = i % 1000;
#pragma acc region
  for (int i = 0; i < n; i++) {
    x[2 * i + 1] = 5000;
    if (x[2 * i] > x[best]) best = 2 * i;
  }
  printf("%d\n", best);
}

// The factors of a stretch overflow, though the running product stays 0.
static void growth_from_zero(int n, float factor) {
  static float size[N];
#pragma acc region
  for (int i = 1; i < n; i++) size[i] = size[i - 1] * factor;
  printf("%g %g\n", size[n / 2], size[n - 1]);
}

// Only one iteration reaches on[j], so no other may keep it in a register.
static void lazy_operand(int n, int m, int j) {
  static _Bool on[1];
  for (int k = 0; k < m; k++) x[k] = k != 40;
  for (int round = 0; round < 8; round++) {
    on[0] = 1;
#pragma acc region
    for (int i = 0; i < n; i++)
      for (int k = 0; k < m; k++) {
        if (i == 0 && on[j]) on[j] = x[k];
        y[i] = y[i] * 3 % 1000 + k;
      }
    printf("%d\n", on[0]);
  }
}

// What `w` holds at the jump must not reach memory.
static void jump_past_store(int n) {
  static unsigned a[60][60];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) a[i][j] = i * 31 + j * 17 + i * j;
#define STEP(bit) if (w & bit) w = w * 3 + bit;
#pragma acc region
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++)
        if (a[k][j] % 3) {
          unsigned w = a[i][j];
          for (unsigned b = a[i][k] & 7; b; b >>= 1) w++;
          if (a[i][k] & 1) {
            w -= a[i][k] * a[k][j];
            if (w & 4) continue;
          }
          STEP(1) STEP(2) STEP(4) STEP(8) STEP(16) STEP(32) STEP(64) STEP(128)
          a[i][j] = w;
        }
      a[i][j] ^= a[j][j];
    }
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++) a[i][j] -= a[i][k] * a[k][j];
  }
  unsigned hash = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) hash = hash * 31 + a[i][j];
  printf("%u\n", hash);
}

// Several iterations append at one place.
static void clamped_append(int n, int cap) {
  int count = 0;
  for (int i = 0; i < n; i++) x[i] = i;
#pragma acc region
  for (int i = 0; i < n; i++)
    if (x[i] % 3 == 0) {
      int at = count++;
      if (at > cap) at = cap, z[i] = 1;
      y[at] = x[i];
    }
  printf("%d %d\n", count, y[cap]);
}

// The count depends on what the inner loop has stored.
static void scan_over_stores(int n) {
  int count = 0;
  for (int i = 0; i < n; i++) x[i] = i * 7 % 23;
#pragma acc region
  for (int i = 0; i < n; i++) {
    for (int k = 0; k < 5; k++) {
      if (x[i] < 4) break;
      count++;
      x[i] -= 4;
    }
    y[i] = count;
  }
  printf("%d %d\n", count, y[n / 2]);
}

static void search_past_end(size_t start, size_t n) {
  long found = -1;
  for (size_t i = 0; i < n; i++) x[i] = i;
#pragma acc region
  for (size_t i = start; i < n; i++)
    if (x[i] == 500) {
      found = i;
      break;
    }
  printf("%ld\n", found);
}

// The place stands still, as the count and the counter rise together.
static void append_in_place(int n) {
  int count = 0;
  for (int i = 0; i < n; i++) x[i] = i;
#pragma acc region
  for (int i = 0; i < n; i++)
    if (x[i] >= 0) {
      int at = count - i;
      count++;
      z[at] = x[i];
    }
  printf("%d %d\n", count, z[0]);
}

// The two tests see different values, also of a register or of a private copy.
static void changed_between_tests(int n) {
  static int a[2][N], t[1];
#pragma acc region
  for (int i = 0; i < 2; i++) {
    y[i] = 0;
    for (int k = 0; k < n; k++) y[i] += k % 3;
    if (y[i] > 0) {
      y[i] = -y[i];
      if (y[i] < 0)
        for (int j = 1; j < n; j++) a[i][j] = a[i][j - 1] * 3 % 1000 + j;
    }
  }
  printf("%d\n", a[1][n - 1]);
#pragma acc region
  for (int i = 0; i < 2; i++) {
    t[0] = a[i][1];
    if (t[0] > 0) {
      t[0] = -t[0];
      if (t[0] < 0)
        for (int j = 1; j < n; j++) a[i][j] = a[i][j - 1] * 5 % 1000 + j;
    }
  }
  printf("%d\n", a[1][n - 1]);
}

int main(void) {
  append_in_place(N);
  changed_between_tests(N);
  start_of_extreme(N);
  lazy_operand(600, 100, 0);
  jump_past_store(60);
  clamped_append(N, 10);
  growth_from_zero(N, 4097);
  scan_over_stores(N);
  search_past_end(-1, N);
}
