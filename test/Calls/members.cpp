// Pointers to member functions: as data, as arguments and inside the library.
// RUN: %compare --all-regions %s | FileCheck %s
// CHECK: A call that reaches another function than 'Machine::add', 'Tank::drain' or 'Gauge::level' sends
#include <cstdio>
#include <functional>

struct Gauge {
  virtual long level(long x) const { return x; }
};
struct Tank {
  long depth = 7;
  long drain(long x) const { return x - depth; }
};
struct Machine : Gauge, Tank {
  long gain = 3;
  long add(long x) const { return x + gain; }
  long level(long x) const override { return x * gain; }
};
using Step = long (Machine::*)(long) const;

int main() {
  Machine machine;
  Step steps[] = {&Machine::add, &Tank::drain, &Gauge::level, nullptr};
  std::function<long(long)> bound =
      std::bind(&Machine::add, &machine, std::placeholders::_1);
  long sum = 0;
#pragma acc region
  for (int i = 0; i < 300; ++i) {
    Step step = steps[i % 4], none{};
    if (i % 5 == 0)
      std::swap(step, none);
    if (step)
      sum += (machine.*step)(i) + (step == &Machine::add) + (step != none);
    sum += std::invoke(&Tank::drain, &machine, i) + bound(i);
  }
  printf("%ld\n", sum);
}
