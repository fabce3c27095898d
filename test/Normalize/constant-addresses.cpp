// Kernels read copies of constants, but see the addresses of the originals.
// RUN: %simulated %compare --all-regions %s
// RUN: %simulated %compare -DUNNAMED %s | FileCheck %s
#include <cstdio>

struct Shape { int sides; double area; };
static const Shape Triangle = {3, 0.5}, Square = {4, 1};
constexpr int Limits[] = {2, 3, 5, 7, 11}, None = -1;
struct Units { static constexpr double Metre = 1; };

constexpr int N = 200;
static const Shape *shape[N], *picked[N];
static const int *limit[N];
static const double *unit[N];
static const char *word[N];
static long out[N];

static bool isSquare(const Shape &s) { return &s == &Square; }
static const char *parity(int i) { return i % 2 ? "odd" : "even"; }
static const Shape &fallback() {
  static const Shape point = {1, 0};
  return point;
}
static bool isSelf(const Shape &s) {
  const Shape own = {4, 1};
  return &own == &s;
}

static void show() {
  long sum = 0;
  for (int i = 0; i < N; i++)
    sum += out[i] * (i + 1);
  std::printf("%ld\n", sum);
}

int main() {
  const Shape local = {6, 2.5};
  const Shape *all[] = {&Triangle, &Square, &local, &fallback()};
  for (int i = 0; i < N; i++) {
    shape[i] = all[i % 4];
    limit[i] = i % 6 == 5 ? &None : Limits + i % 6;
    unit[i] = i % 3 ? &Units::Metre : nullptr;
    word[i] = parity(i / 3);
  }
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = (shape[i] == &Triangle) + 2 * isSquare(*shape[i]) +
             4 * (shape[i] == &local) + 8 * isSelf(*shape[i]) +
             16 * (unit[i] == &Units::Metre) + 32 * (word[i] == parity(i)) +
             64 * (limit[i] == &None ? 9 : limit[i] - Limits) + fallback().sides;
  show();

#pragma acc region
  for (int i = 0; i < N; i++) {
    picked[i] = i % 3 ? &Square : &local;
    word[i] = parity(i);
  }
  for (int i = 0; i < N; i++)
    out[i] = picked[i]->sides + (picked[i] == &Square) + word[i][0];
  show();

#ifdef UNNAMED
#pragma acc region
  for (int i = 0; i < N; i++)
    // CHECK: [[@LINE+1]], Address of 'point' prevents parallelization
    out[i] = shape[i] == &fallback();
  show();
#endif
}
