// Calls through pointers that are data.
// RUN: %compare --all-regions --all-on-threads %s | FileCheck %s
// RUN: %compare --all-regions --acc-host-compiler=gcc %s
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 256 };
static long out[N];

static void show(void) {
  long sum = 0;
  for (int i = 0; i < N; ++i)
    sum += out[i] * (i % 7 + 1);
  printf("%ld\n", sum);
}

static double half(double x) { return x / 2; }
double negated(double x) { return -x; }
static void tabulate(double (*f)(double)) {
#pragma acc region
  for (int i = 0; i < N; ++i)
    // CHECK: [[@LINE+1]], A call that reaches another function than 'half', 'negated', 'sqrt' or 'floor' sends
    out[i] = (*f)(i * i);
  show();
}

struct pair {
  int a, b;
};
typedef struct pair (*step)(struct pair);
static struct pair swapped(struct pair p) { return (struct pair){p.b, p.a}; }
static struct pair summed(struct pair p) { return (struct pair){p.a + p.b, 1}; }
static step pick(int i) { return i % 3 ? swapped : &summed; }

static int apply(int op, int v) {
  static int (*const table[])(int) = {abs, NULL};
  return table[op] ? table[op](v) : v;
}

struct cell {
  step next;
  struct pair state;
};
static struct cell cells[N];

int main(void) {
  tabulate(half);
  tabulate(negated);
  tabulate(sqrt);
  tabulate(floor);

#pragma acc region
  for (int i = 0; i < N; ++i)
    cells[i] = (struct cell){pick(i), {i, 2}};
  // The host can call what the kernel has stored.
  printf("%d\n", cells[3].next(cells[3].state).a);
#pragma acc region
  for (int i = 0; i < N; ++i)
    out[i] = cells[i].next(cells[i].state).a + (cells[i].next == summed) +
             apply(i % 2, 9 - i);
  show();
}
