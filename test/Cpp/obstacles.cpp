// What cannot go to the device runs on the host, and the report says why.
// RUN: %compare --anywhere %s | FileCheck %s
#include "../Lower/Inputs/check.h"
#include <vector>

static void complain() { puts("negative"); }
static int checked(int v) {
  if (v < 0)
    complain();
  return v;
}
static int stamp() {
  static int calls;
  return ++calls;
}
static int firstOf(int v, ...) { return v; }
volatile int flag = 3;

static void run(int (*pointer)(int, ...)) {
  std::vector<int> grown;
#pragma acc region
  for (int i = 0; i < N; ++i) {
    // CHECK: [[@LINE+4]], Call to 'checked' prevents parallelization
    // CHECK-NEXT: 'checked' calls 'complain'
    // CHECK: 'puts' does input or output
    // CHECK-NEXT: outside the region
    out[i] += checked(i - 1);
    // CHECK: Variable 'calls'
    out[i] += stamp();
    // CHECK: 'firstOf' takes a varying number of arguments
    out[i] += pointer(i, i);
    // CHECK: Call to 'std::vector::push_back' prevents
    // CHECK: may free memory that the region did not allocate
    grown.push_back(i);
    // CHECK: Type 'long double' prevents
    out[i] += i * 0.25L;
    // CHECK: Volatile access to 'flag' prevents
    out[i] += flag;
    // CHECK: Assembly code prevents
    asm("");
  }
  printf("%zu\n", grown.size());
}

int main() {
  run(firstOf);
  show("all");
}
