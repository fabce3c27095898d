// Several classes pass a virtual call on. Its choice is then one recursive function.
// RUN: %compare --all-regions %s | FileCheck %s
// CHECK: It stands for the calls of 'Shape::hit', which is recursive
#include <cstdio>

struct Hit {
  long at, count;
};
struct Shape {
  virtual bool hit(long x, Hit &found) const = 0;
};
struct Wall : Shape {
  bool hit(long x, Hit &found) const override {
    found = {x, found.count + 1};
    return x % 3 == 0;
  }
};
struct Both : Shape {
  const Shape *left, *right;
  Both(Shape *left, Shape *right) : left(left), right(right) {}
  bool hit(long x, Hit &found) const override {
    return left->hit(x, found) || right->hit(x, found);
  }
};
template <int By> struct Moved : Shape {
  const Shape *inner;
  Moved(Shape *inner) : inner(inner) {}
  bool hit(long x, Hit &found) const override {
    bool does = inner->hit(x - By, found);
    found.at *= By;
    return does;
  }
};

int main() {
  Shape *wall = new Wall;
  Shape *world = new Both(new Moved<2>(new Moved<3>(wall)),
                          new Moved<4>(new Both(wall, new Moved<5>(wall))));
  long sum = 0;
#pragma acc region
  for (int i = 0; i < 300; ++i) {
    Hit found = {};
    if (world->hit(i, found))
      sum += found.at + found.count;
  }
  printf("%ld\n", sum);
}
