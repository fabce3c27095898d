// Null stays null through a chain of casts, a temporary outlives its arm of a
// choice, and what a type allows to be misaligned stays on the host.
// RUN: %simulated %compare %s | FileCheck %s --implicit-check-not=warning:
#include <array>
#include <cstdio>

constexpr int N = 64;
static long y[N];

struct Tag {
  int tag;
};
struct Mass {
  int mass;
};
struct Body : Tag, Mass {};
struct Name {
  long name;
};
struct Planet : Name, Body {};
static Planet planets[N];

static void show() {
  for (long value : y)
    std::printf("%ld ", value);
}

static int ends(const int *three) { return three[0] + three[2]; }

// CHECK-LABEL: choices:
// CHECK: Accelerator kernel generated
static void choices() {
#pragma acc region
  for (int i = 0; i < N; i++) {
    Planet *planet = i % 3 ? &planets[i] : nullptr;
    int usual[3] = {7, 8, 9};
    y[i] = ((Mass *)(Body *)planet == nullptr) +
           2 * ends(i > 5 ? std::array{i, 2, 3}.data() : usual);
  }
  show();
}

typedef unsigned Loose __attribute__((aligned(1), may_alias));
typedef long Pair __attribute__((vector_size(16)));
struct __attribute__((packed, may_alias)) LoosePair {
  Pair lanes;
};

// CHECK-LABEL: misaligned:
// CHECK: Misaligned access to
// CHECK: Misaligned member 'lanes'
static void misaligned(const char *bytes) {
#pragma acc region
  for (int i = 0; i < N; i++)
    y[i] = *(const Loose *)(bytes + i);
  show();
#pragma acc region
  for (int i = 0; i < N; i++)
    y[i] = ((const LoosePair *)(bytes + i))->lanes[1];
  show();
}

int main() {
  char bytes[2 * N];
  for (int i = 0; i < 2 * N; i++)
    bytes[i] = i;
  choices();
  misaligned(bytes);
}
