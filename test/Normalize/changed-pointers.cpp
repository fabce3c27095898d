// A pointer variable may change under another name.
// RUN: %simulated %compare %s
#include <cstdio>

constexpr int N = 100;
static int a[N], b[N], moved[N];
static int *current;
static bool flag;

static void redirect(int **slot) {
#pragma acc region
  for (int step = 0; step < 2; step++) {
    for (int i = 0; i < N; i++)
      current[i] += i + step;
    *slot = b;
  }
  std::printf("%d %d\n", a[9], b[9]);
}

// The pointer and the flag drop out of the code if they are taken to stay.
static void notice(int *&slot, bool &other) {
#pragma acc region
  {
    int *before = current;
    bool was = flag;
    slot = a + 1;
    other = true;
    for (int i = 0; i < N; i++)
      moved[i] = (current != before) + 2 * (was != flag);
  }
  std::printf("%d\n", moved[9]);
}

static void clear(int **slots) {
#pragma acc region
  {
    for (int i = 0; i < moved[N - 1] / 9 + 1; i++)
      slots[i] = b;
    for (int i = 0; i < N; i++)
      current[i] *= 2;
  }
  std::printf("%d %d\n", a[9], b[9]);
}

int main() {
  int *elsewhere = nullptr;
  bool spare = false;
  current = a, redirect(&elsewhere);
  current = a, redirect(&current);
  current = a, notice(current, spare);
  current = a, notice(elsewhere, flag);
  current = a, clear(&current);

  int *cursor = a;
  auto advance = [&](int by) { cursor += by; };
#pragma acc region
  for (int part = 0; part < 2; part++) {
    for (int i = 0; i < N / 2; i++)
      cursor[i] = part + 1;
    advance(N / 2);
  }
  std::printf("%d %d\n", a[9], a[N - 1]);
}
