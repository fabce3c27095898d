// Branches, jumps and calls.
// RUN: %compare --all-regions %s
#include "Inputs/check.h"

#define SWAP(a, b)                                                             \
  do {                                                                         \
    int held = a;                                                              \
    a = b, b = held;                                                           \
  } while (0)

static int offset = 11;

static int classify(int v) {
  switch (v % 9) {
    int shared;
  case 0:
    return 5;
  case 1:
  case 2:
    v += 3;
  default:
    shared = v * 2;
    v += shared;
    break;
  case 4 ... 6: {
    if (v > 100)
      break;
    v = -v;
  }
  case 7:
    shared = 1;
    v -= shared;
  }
  return v + offset;
}

static int bump(int *counter) { return (*counter)++; }
static int twice(int v) { return 2 * v; }
static int apply(int (*f)(int), int v) { return f(v) + (*f)(1); }

int main(void) {
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = classify(i) + apply(twice, i);
  show("switch");

#pragma acc region
  for (int i = 0; i < N; i++) {
    int steps = 0, v = i + 1, other = 3;
    do {
      if (v % 2 == 0) {
        v /= 2;
        continue;
      }
      v = 3 * v + 1;
    } while (++steps < 20 && v != 1);
    while (bump(&other) < i % 7)
      switch (other) {
      case 5:
        continue;
      default:
        steps += 100;
      }
    SWAP(steps, other);
    int before = bump(&other);
    out[i] = v + 1000 * steps + 100000LL * other + before;
  }
  show("loops");

#pragma acc region
  for (int i = 0; i < N; i++) {
    int a, b = 0;
    for (a = 2; a < 12; a++)
      for (b = a; b < 20; b++) {
        if (a * b == i)
          goto found;
        if (i % 50 == 49)
          goto next;
      }
    a = -1;
  found:
    out[i] = a * 100 + b;
  next:;
  }
  show("goto");
}
