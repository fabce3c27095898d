// The host's firstprivate copies, where a name is hard to hide.
// RUN: accc++ -std=c++17 %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACCC_MEMORY=separate %t | FileCheck %s
// RUN: accc++ -std=c++17 --acc-host-compiler=g++ -fsyntax-only %s
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>

static int out[8], global = 1;
namespace settings {
int scale = 1;
}
using namespace settings;

static int peek(const int &value) { return value + (std::rand() < 0); }

template <class... Ts> static void pack(Ts... values) {
#pragma acc parallel loop
  for (int i = 0; i < 8; i++)
    out[i] = (peek(values) + ...);
}

template <class T> static T shared;
template <class T> static void scalarOrNot(T value) {
  (void)&value;
#pragma acc parallel loop
  for (int i = 0; i < 8; i++)
    out[i] = (value ? peek(i) : 0) + shared<int>;
}

static void bump(int &value) { value += peek(1); }
static void bump(std::unique_ptr<int> &value) { bump(*value); }
template <class T> static T bumped(T value) {
#pragma acc serial
  bump(value);
  return std::forward<T>(value);
}

static void view(const int &seen, int &original) {
#pragma acc enter data copyin(original, scale)
  original = 20, scale = 300;
#pragma acc parallel loop firstprivate(seen)
  for (int i = 0; i < 8; i++)
    out[i] = peek(seen) + scale;
#pragma acc exit data delete(original, scale)
}

int main() {
  pack(1, 2, 3);
  std::printf("pack %d\n", out[7]); // CHECK: pack 6

  scalarOrNot(1), scalarOrNot(std::make_unique<int>(1));
  std::printf("mixed %d\n", out[7]); // CHECK: mixed 7

  int local = 3;
  bumped<int &>(local), bumped<int &&>(std::move(local));
  std::printf("bumped %d %d %d\n", bumped(1), *bumped(std::make_unique<int>(1)), local);
  // CHECK: bumped 1 2 5

  [=] {
#pragma acc parallel loop
    for (int i = 0; i < 8; i++)
      out[i] = peek(local) + peek(global) + [] { return global; }();
  }();
  std::printf("lambdas %d\n", out[7]); // CHECK: lambdas 7

  view(local, local);
  std::printf("view %d\n", out[7]); // CHECK: view 320

  std::string words[2] = {std::string(40, 'a'), std::string(50, 'b')};
#pragma acc serial firstprivate(words)
  out[7] = (words[1] += "c").size();
  std::printf("objects %d %zu\n", out[7], words[1].size());
  // CHECK: objects 51 50
}
