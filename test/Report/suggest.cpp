// RUN: accc++ --acc-suggest -fsyntax-only %s 2>&1 | FileCheck %s --implicit-check-not=note:
// RUN: python3 -B %S/Inputs/reports.py %s --acc-suggest > %t.cpp
// RUN: %compare %t.cpp --all-regions > /dev/null
#include <algorithm>
#include <cstdio>
#include <vector>

struct Field {
  std::vector<int> now, next, log;

  // CHECK-DAG: suggest.cpp:[[@LINE+2]]: note: in Field::advance, this loop
  void advance() {
    for (size_t i = 1; i < now.size(); i++)
      next[i] = (now[i - 1] + 3 * now[i] + 1) % 1009;
    // CHECK-DAG: suggest.cpp:[[@LINE+1]]: note: in Field::advance, this loop
    std::copy(next.begin(), next.end(), now.begin());
  }
  void save() { log.push_back(now[9]); }

  // The host reaches every member through `this`.
  void runAndSave() {
    for (int step = 0; step < 3; step++) {
      advance();
      save();
    }
  }
};

// One line for both instantiations.
template <typename T> void scale(std::vector<T> &v) {
  // CHECK-DAG: suggest.cpp:[[@LINE+1]]: note: in scale<{{.*}}>, this loop
  for (T &x : v)
    x *= 2;
}

int main() {
  Field f = {std::vector<int>(500), std::vector<int>(500)};
  std::vector<long> weights(500, 1);
  f.runAndSave();
  scale(f.now);
  for (int step = 0; step < 4; step++) {
    scale(weights);
    std::printf("step %d\n", step);
  }
  std::printf("%d %d %ld\n", f.now[77], f.log.back(), weights[3]);
}
// CHECK: note: in Field::advance, a data region would keep 'next' and 'now'
// CHECK: note: in main, a data region would keep 'weights'
// CHECK-NEXT: +++ | #pragma acc data copy(weights){{$}}
