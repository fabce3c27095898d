// Each instantiation gets its own plan, however its arguments are named.
// RUN: %compare --all-regions %s
// RUN: %compare --all-regions %s --acc-host-compiler=g++ -DNO_CAPTURES
#include <cstdio>
#include <vector>

int Out[200];

void show() {
  std::printf("%d %d\n", Out[1], Out[199]);
}

template <class Body> void forall(Body &&Run) {
#pragma acc region
  for (int I = 0; I < 200; ++I)
    Out[I] = Run(I);
  show();
}

template <class Inner> struct Negated {
  Inner Run;
  int operator()(int I) const { return -Run(I); }
};

template <class T> void withLambdas() {
  forall([](int I) { return I + int(sizeof(T)); });
  const auto Named = [](auto I) { return I * int(sizeof(T)); };
  forall(Named);
  forall(Negated<decltype(Named)>{Named});
  struct Local {
    int operator()(int I) const { return I - int(sizeof(T)); }
  };
  forall(Local());
#ifndef NO_CAPTURES
  T Scale = 3;
  forall([=](int I) { return I * Scale; });
#endif
}

namespace {
enum class Way { Up = 1, Down = -1 };
template <class T, int N> struct Grid {
  template <Way W, class... Ts> void fill();
};
} // namespace

template <class U, int M>
template <Way V, class... Us>
void Grid<U, M>::fill() {
#pragma acc parallel loop
  for (int I = 0; I < 200; ++I)
    Out[I] = I * M * int(V) + sizeof(U) + 100 * sizeof...(Us);
  show();
}

// The clause's item is an array, a pointer or a container.
template <class Items> void bump(Items &Each) {
#pragma acc parallel loop copy(Each[0 : 200])
  for (int I = 0; I < 200; ++I)
    Each[I] += I;
  std::printf("%d\n", int(Each[199]));
}

template <class T> void neverUsed(T *A) {
#pragma acc parallel loop
  for (int I = 0; I < 200; ++I)
    A[I] = 0;
}

template <int Step> class Hidden {
  struct Functor {
    int operator()(int I) const { return I * Step; }
  };

public:
  static void run() { forall(Functor()); }
};

constexpr int triangle(int N) {
  int Sum = 0;
#pragma acc parallel loop reduction(+ : Sum)
  for (int I = 0; I < N; ++I)
    Sum += I;
  return Sum;
}
static_assert(triangle(4) == 6);

// Runs before main, like the records of where lambdas were made.
int Early = (forall([](int I) { return 7 * I; }), 0);

int main() {
  withLambdas<char>();
  withLambdas<long>();
  Hidden<2>::run(), Hidden<3>::run();
  std::printf("%d\n", triangle(Out[100]));
  Grid<char, 2>().fill<Way::Up>();
  Grid<char, 2>().fill<Way::Down>();
  Grid<char, 3>().fill<Way::Up, int>();
  Grid<std::vector<int>, 3>().fill<Way::Up, int>();

  auto Generic = [](auto Step) {
#pragma acc region
    for (int I = 0; I < 200; ++I)
      Out[I] = I * sizeof(Step);
    show();
  };
  Generic('c'), Generic(1.0);

  std::vector<float> Vector(200);
  float *Pointer = Vector.data();
  bump(Out), bump(Pointer), bump(Vector);
}
