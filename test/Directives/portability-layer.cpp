// The habits of a portability layer: `if constexpr` on where code runs, lambdas
// inside templates with constant arguments, a wrapper of printf, and a faulty
// template that nothing uses.
// RUN: accc++ -std=c++17 -Werror=return-type -Wno-openacc-and-cxx --acc-require-offload -isystem %S/Inputs %s -o %t
// RUN: env ACC_DEVICE_TYPE=multicore %t | FileCheck %s
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %simulated %t 2>%t.err | FileCheck %s
// A long loop around tiny ones is one kernel.
// RUN: grep -c 'launch kernel.*runningSums' %t.err | FileCheck %s --check-prefix=ONCE
// RUN: accc++ -std=c++17 -I%S/Inputs -fsyntax-only --acc-dump=normalize %s 2>&1 | FileCheck %s --check-prefix=UNUSED
// RUN: accc++ -std=c++17 -I%S/Inputs -noacc -c %s -o %t.o
// RUN: not accc++ -std=c++17 -I%S/Inputs -fsyntax-only -DUSE %s 2>&1 | FileCheck %s --check-prefix=USED
// CHECK: plain 100%
// CHECK-NEXT: number 7
// CHECK-NEXT: 4 14 5150 on side 1
// ONCE: {{^1$}}
// UNUSED: layer.h:[[#]]:5: warning: redefinition of 'twice'; this template cannot be used
// A number that is treated as an array of one is still a variable.
// UNUSED: region in layer::runningSums
// UNUSED-NOT: private sum
// USED: layer.h:[[#]]:5: error: redefinition of 'twice'
// USED: note: previous definition is here
#include <layer.h>

using namespace layer;

int main() {
  const int count = 100;
  View v = {static_cast<long *>(acc_malloc(count * sizeof(long)))};
  forAll(count, [=](int i) { v(i) = side(); });
  forAll(count, [=](int i) { v(i) += i; });
  runningSums(v, count);
  auto twice = [=](int i) { v(i) *= 2; };
  auto more = [=](int i) { v(i) += 5; };
  run(1, Adapter<decltype(twice), Level::Vector>{twice});
  run(1, Boxed<decltype(more), Pair>{more});
  forAll(1, [](int i) {
    print("plain 100%\n");
    print("number %d\n", i + 7);
  });
  long got[count];
  acc_memcpy_from_device(got, v.data, sizeof got);
  std::printf("%ld %ld %ld on side %d\n", got[0], got[2], got[99], side() + partOf(3));
#ifdef USE
  return neverUsed(1);
#endif
}
