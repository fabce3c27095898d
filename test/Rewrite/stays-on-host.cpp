// What the host source cannot hand to a device stays on the host, and says so.
// RUN: %compare --anywhere %s --acc-host-compiler=g++ | FileCheck %s
#include <cstdio>

int Out[200];

// CHECK-DAG: A lambda's captures can be read only when Clang is the host compiler
template <class Body> void forall(Body Run) {
#pragma acc region
  for (int I = 0; I < 200; ++I)
    Out[I] = Run(I);
}

// CHECK-DAG: This instantiation cannot be told from another
template <template <class> class Box> void fill() {
#pragma acc region
  for (int I = 0; I < 200; ++I)
    Out[I] += sizeof(Box<int>);
}
template <class T> struct One {
  T A;
};
template <class T> struct Two {
  T A, B;
};

int main(int Count, char **) {
  forall([=](int I) { return I + Count; });
  fill<One>(), fill<Two>();
  std::printf("%d\n", Out[199]);
}
