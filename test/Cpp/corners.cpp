// Corners of the language that lowering must get right, on the device.
// RUN: %simulated %compare --all-regions -w %s
#include "../Lower/Inputs/check.h"
#include <csetjmp>
#include <cstring>
#include <source_location>
#include <type_traits>

static int lineOf(int line = __builtin_LINE()) { return line; }
constexpr int twice(int x) { return 2 * x; }
static int nested(int line = twice(lineOf()) + twice(__builtin_LINE())) { return line + lineOf(); }
static int callerOf(const char *name = __builtin_FUNCTION()) { return std::strlen(name); }
static int placeOf(std::source_location where = std::source_location::current()) {
  return where.line() + 1000 * std::strlen(where.file_name());
}
struct Stamped {
  int line = __builtin_LINE();
};

static void places() {
#pragma acc region
  for (int i = 0; i < N; i++) {
    out[i] = lineOf() + 100 * nested() + 100000 * callerOf();
    out[i] += Stamped{}.line * i;
    out[i] ^= placeOf();
  }
  show("places");
}

struct Shape {
  int own = 1;
  virtual int area() const { return own; }
};
struct Square : Shape {
  int side = 5;
  int area() const override { return side * side; }
};
struct Dot : Shape {};
struct Both : Square, Dot {};
struct Mirrored : Dot, Square {};
struct Whole : Both {
  int area() const override { return side + 70; }
};
struct Left : virtual Shape {};
struct Right : virtual Shape {
  int width = 9;
  int area() const override { return width; }
};
struct Diamond : Left, Right {};
template <class Base> int areaAs(const Base &base) { return base.area(); }

static void overriders() {
  Both both;
  Mirrored mirrored;
  Whole whole;
  Diamond diamond;
  both.Dot::own = 2, mirrored.Dot::own = 3;
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = i == 0   ? areaAs<Dot>(both)
             : i == 1 ? areaAs<Square>(both)
             : i == 2 ? areaAs<Dot>(mirrored)
             : i == 3 ? areaAs<Square>(mirrored)
             : i == 4 ? areaAs<Dot>(whole)
                      : areaAs<Left>(diamond);
  show("overriders");
}

static int bump(int &k) { return ++k; }
struct [[gnu::packed]] Straddling {
  unsigned char a : 7, b : 7;
};

static void hints() {
  static Straddling from[N], to[N];
  for (int i = 0; i < N; i++)
    from[i] = {1, static_cast<unsigned char>(i / 2)};
#pragma acc region
  for (int i = 0; i < N; i++) {
    int k = i;
    // GCC and Clang skip the hint of a constant.
    const long sure = __builtin_expect(1, k++);
    out[i] = __builtin_expect(i, bump(k)) + twice(__builtin_expect(3, k += 5)) + sure;
    out[i] += 100 * k;
    to[i] = from[i];
  }
  printf("%d\n", to[N - 1].b);
  show("hints");
}

#define TRY(fails, value) ({ if (fails) return -1; value; })
static int tried(int x) {
  x = TRY(sizeof x > 1, x);
  return x;
}
struct Pair {
  int first, second;
};
consteval Pair madeEarly() { return {std::is_constant_evaluated() ? 1 : 2, 3}; }

static void meanings() {
#pragma acc region
  for (int i = 0; i < N; i++)
    if ((i << 28) < 0)
      out[i] = tried(i) + 10 * madeEarly().first;
  show("meanings");
}

template <class Body> void each(Body body) {
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = body(i);
}
struct Pinned {
  int gain = 3;
  Pinned() = default;
  Pinned(Pinned &&) = delete;
};
struct Counted {
  int copies = 0;
  Counted() = default;
  Counted(const Counted &other) : copies(other.copies + 1) {}
};

static void closures() {
  each([pinned = Pinned()](int i) { return i * pinned.gain; });
  show("pinned");
  each([counted = Counted()](int i) { return i + counted.copies; });
  show("counted");
}

static void jumps() {
  static std::jmp_buf back;
  volatile int last = -1;
  if (setjmp(back))
    return void(printf("%d\n", last));
#pragma acc region
  for (int i = 0; i < N; i++)
    last = out[i] = i;
  std::longjmp(back, 1);
}

int main() { places(), overriders(), hints(), meanings(), closures(), jumps(); }
