// Regions run while a plugin is loaded and unloaded, and again after that.
// RUN: accc++ -DPLUGIN -shared -fPIC %s -o %t.so
// RUN: accc++ %s -o %t
// RUN: env ACCC_MEMORY=separate ACC_NOTIFY=1 %t %t.so 2>%t.log | FileCheck %s
// RUN: grep "^launch kernel" %t.log
#include <cstdio>
#include <dlfcn.h>

#ifdef PLUGIN
static int Values[1000];

extern "C" void addIndices() {
#pragma acc data copy(Values)
#pragma acc parallel loop
  for (int I = 0; I < 1000; ++I)
    Values[I] += I;
  std::printf("%d\n", Values[999]);
}

static struct Steps {
  Steps() { addIndices(); }
  ~Steps() { addIndices(); }
} AtBothEnds;
#else
int main(int, char **Arguments) {
  for (int Round = 0; Round < 2; ++Round) {
    void *Plugin = dlopen(Arguments[1], RTLD_NOW);
    reinterpret_cast<void (*)()>(dlsym(Plugin, "addIndices"))();
    dlclose(Plugin);
  }
}
#endif

// CHECK:      999
// CHECK-NEXT: 1998
// CHECK-NEXT: 2997
// CHECK-NEXT: 999
// CHECK-NEXT: 1998
// CHECK-NEXT: 2997
