// std::function, lambdas behind pointers, std::visit and dynamic_cast.
// RUN: %compare --all-regions --all-on-threads %s | FileCheck %s
#include "Inputs/show.h"
#include <functional>
#include <variant>

static int cube(int x) { return x * x * x; }
struct Offset {
  int by;
  int operator()(int x) const { return x + by; }
};
template <int K> std::function<int(int)> multiplier() {
  return [](int x) { return K * x; };
}
static void tabulate(const std::function<int(int)> &f) {
#pragma acc region
  for (int i = 0; i < N; ++i)
    // CHECK: A call that reaches another function than 'int (*)(int)', 'Offset', 'lambda at
    out[i] = f(i);
  show();
}
static long twice(std::function<long(long)> f, long x) { return f(f(x)); }

struct Disc {
  int r;
};
struct Box {
  long w, h;
};
using Figure = std::variant<Disc, Box, int>;
struct Area {
  long operator()(Disc d) const { return 3 * d.r * d.r; }
  long operator()(const Box &b) const { return b.w * b.h; }
  long operator()(int) const { return 0; }
};

struct Animal {
  virtual ~Animal() {}
};
struct Flier {
  int wings = 2;
  virtual ~Flier() {}
};
struct Dog : Animal {
  int legs = 4;
};
struct Pug : Dog {};
struct Bat : Flier, Animal {};

int main() {
  int shift = 7;
  tabulate(cube);
  tabulate(Offset{5});
  tabulate([shift](int x) { return x - shift; });
  tabulate(multiplier<2>());
  tabulate(multiplier<3>());

  short (*steps[])(short) = {[](short x) -> short { return x + 1; },
                             [](short x) -> short { return x / 2; }};
#pragma acc region
  for (int i = 0; i < N; ++i)
    out[i] = steps[i % 2](i) + twice([i](long x) { return x + i; }, 3);
  show();

  static Figure figures[N];
  for (int i = 0; i < N; ++i)
    figures[i] = i % 3 == 0 ? Figure(Disc{i}) : i % 3 == 1 ? Figure(Box{i, 2}) : i;
#pragma acc region
  for (int i = 0; i < N; ++i)
    out[i] = std::visit(Area(), figures[i]) +
             std::visit([](auto &a, auto &b) { return Area()(a) - 2 * Area()(b); },
                        figures[i], figures[i / 2]);
  show();

  Animal *animals[] = {new Dog, new Bat, nullptr, new Pug, new Animal};
#pragma acc region
  for (int i = 0; i < N; ++i) {
    Animal *each = animals[i % 5];
    // CHECK: [[@LINE+1]], A dynamic_cast of another class than 'Animal', 'Dog', 'Pug' or 'Bat' sends
    auto *dog = dynamic_cast<Dog *>(each);
    auto *flier = dynamic_cast<Flier *>(each);
    out[i] = (dog ? dog->legs : 0) + (flier ? 10 * flier->wings : 0) +
             dynamic_cast<Dog &>(*animals[i % 2 * 3]).legs;
  }
  show();
}
