// A file with no directive gives the object that Clang gives, with a recipe
// after it, and a program that does not need the runtime.
// RUN: accc -O2 -g -c %s -o %t.o && clang -O2 -g -c %s -o %t.clang.o
// RUN: cmp -n $(wc -c < %t.clang.o) %t.o %t.clang.o
// RUN: accc %t.o -o %t && llvm-readelf -d %t | FileCheck %s --implicit-check-not=libaccc
// CHECK: NEEDED

int main(void) {
#if 0
#pragma acc nonsense
#endif
  return 0;
}
