// Virtual calls on objects whose class only the run tells.
// RUN: %compare --all-regions --all-on-threads %s | FileCheck %s
// RUN: %compare -DSHARES --acc-host-compiler=g++ -fno-rtti %s
#include "Inputs/show.h"

struct Tagged {
  long tag = 5;
  virtual long label() const { return tag; }
};
struct Shape {
  int scale = 2;
  virtual ~Shape() {}
  virtual long area(int x) const = 0;
  virtual long twice(int x) const { return 2 * area(x); }
  virtual const Shape *self() const { return this; }
  virtual void grow(int by) { scale += by; }
};
namespace {
struct Square : Shape {
  long area(int x) const override { return scale * x * x; }
};
struct Tile : Square {};
} // namespace
// Its Shape is not at its start.
struct Ring : Tagged, Shape {
  short hole = 3;
  long area(int x) const override { return x - hole + label(); }
  long label() const override { return tag + scale; }
  const Ring *self() const override { return this; }
  void grow(int by) override { hole += by; }
};
template <int K> struct Ray : Shape {
  long area(int x) const override { return K * x; }
};

struct Root {
  long seed = 11;
  virtual long get(int x) const { return seed; }
};
struct Left : virtual Root {
  long get(int x) const override { return seed + x; }
};
struct Both : Tagged, Left {
  long more = 4;
};

// While it is made and destroyed, an object is of the class of that code.
struct Noted {
  long *log;
  static long ask(const Noted *of) { return of->kind(); }
  Noted(long *log) : log(log) { *log += ask(this); }
  ~Noted() { *log += 100 * ask(this); }
  virtual long kind() const { return 1; }
};
struct Special : Noted {
  Special(long *log) : Noted(log) { *log += 10 * ask(this); }
  long kind() const override { return 2; }
};

static void throughReference(const Shape &shape) {
#pragma acc region
  for (int i = 0; i < N; ++i)
    out[i] = shape.twice(i);
  show();
}

int main() {
  struct Local : Shape {
    long area(int x) const override { return x % 5; }
  };
  static Shape *shapes[N];
  for (int i = 0; i < N; ++i)
    switch (i % 6) {
    case 0: shapes[i] = new Square; break;
    case 1: shapes[i] = new Tile; break;
    case 2: shapes[i] = new Ring; break;
    case 3: shapes[i] = new Ray<3>; break;
    case 4: shapes[i] = new Ray<4>; break;
    default: shapes[i] = new Local;
    }
#pragma acc region
  for (int i = 0; i < N; ++i)
    shapes[i]->grow(i % 3);
#pragma acc region
  for (int i = 0; i < N; ++i)
    // CHECK: [[@LINE+1]], A call that reaches another function than 'Square::area', 'Ring::area', {{.*}}'Ray<4>::area'{{.*}} sends the region to the host
    out[i] = shapes[i]->area(i) + shapes[N - 1 - i]->self()->scale;
  show();
  // Two iterations meet at an object, which the launch must find.
  shapes[9] = shapes[200];
#ifdef SHARES
#pragma acc region
#endif
  for (int i = 0; i < N; ++i)
    shapes[i]->grow(shapes[i]->scale % 5 + i);
  throughReference(*shapes[200]);
  throughReference(*shapes[1]);
  throughReference(*shapes[2]);

  Root *roots[] = {new Root, new Left, new Both};
#pragma acc region
  for (int i = 0; i < N; ++i)
    out[i] = roots[i % 3]->get(i);
  show();

#pragma acc region
  for (int i = 0; i < N; ++i) {
    Square square;
    Ring ring;
    const Shape *picked = i % 2 ? static_cast<Shape *>(&square) : &ring;
    long log = 0;
    { Special special(&log); }
    out[i] = picked->area(i) + log;
  }
  show();
}
