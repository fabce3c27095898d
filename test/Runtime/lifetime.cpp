// Regions run in static constructors and destructors, and on the data that a
// plugin declares, even after a dlclose.
// RUN: accc++ -DPLUGIN -shared -fPIC %s -o %t.so
// RUN: accc++ %s -o %t
// RUN: env ACCC_MEMORY=separate ACC_NOTIFY=1 %t %t.so 2>&1 | FileCheck %s
#include <cstdio>
#include <dlfcn.h>

#ifdef PLUGIN
int Table[100000] = {1};
#pragma acc declare copyin(Table)
#else
static int Values[1000];

static void addIndices(const char *When) {
#pragma acc parallel loop
  for (int I = 0; I < 1000; ++I)
    Values[I] += I;
  std::fprintf(stderr, "%s %d\n", When, Values[999]);
}

static struct Steps {
  Steps() {
    addIndices("constructor");
#pragma acc enter data copyin(Values)
  }
  ~Steps() {
    addIndices("destructor");
#pragma acc exit data copyout(Values)
    std::fprintf(stderr, "end %d\n", Values[999]);
  }
} AtBothEnds;

int main(int, char **Arguments) {
  dlclose(dlopen(Arguments[1], RTLD_NOW));
  addIndices("main");
}
#endif

// CHECK:      launch kernel
// CHECK-NEXT: constructor 999
// CHECK-NEXT: launch kernel
// CHECK-NEXT: main 999
// CHECK:      destructor 999
// CHECK-NEXT: end 2997
