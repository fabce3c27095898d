// C's _Atomic, and printf's fields for constant strings.
// RUN: %compare --all-regions %s
#include <stdatomic.h>
#include <stdio.h>

enum { N = 2000 };
static atomic_int count, bins[8];
static atomic_long sum;
static struct {
  _Atomic unsigned mask;
  atomic_short small;
} state;

int main(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    count += i % 3;
    bins[i * i % 8]++;
    atomic_fetch_or(&state.mask, 1u << i % 29);
  }
  printf("%d %d %x\n", count, bins[1], state.mask);

  static const char name[] = "100% sure";
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    sum += i;
    state.small -= 3;
    if (++count == 2500)
      atomic_store(&bins[2], 77);
    int old = atomic_load(&bins[3]);
    while (!atomic_compare_exchange_weak(&bins[3], &old, old + i))
      continue;
    if (i == 7)
      printf("[%-6s][%6s][%.2s][%*s][%-*.*s][%12s][%*d][%2s]\n", "a", "b",
             "cde", -3, "f", 4, 1, "gh", name, 5, i, __func__);
  }
  printf("%ld %d %d %d %d\n", sum, state.small, count, bins[2], bins[3]);
}
