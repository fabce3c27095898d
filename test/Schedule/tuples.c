// Products of several variables that feed each other.
// RUN: accc -fsyntax-only --acc-verify-each --acc-dump=outline %s | FileCheck %s
// RUN: accc -fsyntax-only -Kieee --acc-dump=outline %s | not grep reduceTuple
// RUN: %simulated %compare %s
#include <stdio.h>

enum { N = 20011 };
typedef struct { double w, x, y, z; } Quaternion;
static Quaternion turns[N];

static Quaternion times(Quaternion a, Quaternion b) {
  return (Quaternion){a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                      -a.x * b.z + a.w * b.y + a.y * b.w + a.z * b.x,
                      a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

static void show(Quaternion q) { printf("%a %a %a %a\n", q.w, q.x, q.y, q.z); }

// CHECK-LABEL: outline in from_right
// CHECK: made by reduceTuple
// CHECK-NEXT: parallel stretch in [0, 16384) proved
// CHECK-NOT: seq
// CHECK: made by reduceTuple
// CHECK-NEXT: parallel stretch{{.*}} in [0, 128) proved
// CHECK-NOT: seq
static void from_right(int n, Quaternion q) {
#pragma acc region
  for (int i = 0; i < n; i++)
    q = times(q, turns[i]);
  show(q);
}

// CHECK-LABEL: outline in from_left
// CHECK: made by reduceTuple
static void from_left(int n, Quaternion q) {
#pragma acc region
  for (int i = 0; i < n; i++)
    if (i % 7)
      q = times(turns[i], q);
  show(q);
}

// A stretch would have two factors, one for each side.
// CHECK-LABEL: outline in from_both
// CHECK-NOT: reduceTuple
static void from_both(int n, Quaternion q) {
#pragma acc region
  for (int i = 0; i < n; i++)
    if (i % 7)
      q = times(turns[i], q);
    else
      q = times(q, turns[i]);
  show(q);
}

// With two signs swapped, the rule is not associative.
// CHECK-LABEL: outline in misspelt
// CHECK-NOT: reduceTuple
static void misspelt(int n, Quaternion a) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    Quaternion b = turns[i];
    a = (Quaternion){a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                     a.w * b.x + a.x * b.w - a.y * b.z + a.z * b.y,
                     a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
  }
  show(a);
}

// This rule is, but its partial products may cancel.
// CHECK-LABEL: outline in hyperbolic
// CHECK-NOT: reduceTuple
static void hyperbolic(int n, double u, double v) {
#pragma acc region
  for (int i = 0; i < n; i++) {
    double next = u * turns[i].w + v * turns[i].x;
    v = u * turns[i].x + v * turns[i].w;
    u = next;
  }
  printf("%a %a\n", u, v);
}

int main(void) {
  // These units multiply with no rounding, and do not commute.
  const Quaternion units[] = {{0, 1, 0, 0}, {.5, .5, .5, .5}, {0, 0, 1, 0},
                              {.5, -.5, .5, .5}, {.5, .5, -.5, -.5}};
  const Quaternion start = {1, 3, 9, 27};
  for (int i = 0; i < N; i++)
    turns[i] = units[i * i % 13 % 5];
  for (int n = N; n >= 0; n -= n > 700 ? 19311 : 700)
    from_right(n, start), from_left(n, start);
  from_both(N, start), misspelt(9, start), hyperbolic(9, 1, 3);

  // A stretch overflows, and the whole does not.
  turns[0] = turns[1] = (Quaternion){0, 0x1p600, 0, 0};
  from_right(N, (Quaternion){0x1p-900, 0x3p-900, 0x9p-900, 0x1bp-900});
}
