// Time loops that print, allocate, write files and read a clock. Their loops,
// and those of their callees, are regions of their own.
// RUN: %compare %s | FileCheck %s
// RUN: accc -O2 -std=gnu89 -Wall -Wextra -Werror --acc-require-offload %s -lm -o %t
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --check-prefix=RAN --implicit-check-not=function=three
// RUN: env ACCC_OFFLOAD=always ACCC_VERIFY=1 %t 2>&1 | not grep accc:
// RUN: accc --acc-host-compiler=gcc -O2 -Wall -Wextra -Werror %s -lm -o %t.gcc
// RUN: %t > %t.out && env ACCC_OFFLOAD=always %t.gcc | diff - %t.out
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define EACH(i, from, n) for (i = from; i < (n); i++)

struct grid {
  int n;
  long *now, *next;
};

static void smooth(struct grid *g) {
  register int i;
  long *old = g->now;
  for (i = 1; i < g->n - 1; i++)
    g->next[i] = (g->now[i - 1] + 2 * g->now[i] + g->now[i + 1]) / 4;
  g->now = g->next;
  g->next = old;
}

static long total(const long *a, int from, int n) {
  long sum = 0;
  int i;
  EACH(i, from, n) sum += a[i];
  return sum + i;
}

// A loop whose size only the run tells to be small.
static long three(const long *a, int n) {
  long sum = 0;
  int i;
  for (i = 0; i < n; i++)
    sum += a[i];
  return sum;
}

static void checkpoint(const struct grid *g, FILE *to) {
  long *copy = malloc(g->n * sizeof *copy);
  int i;
#pragma GCC unroll 2
  for (i = 0; i < g->n; i++)
    copy[i] = g->now[i] - 7;
  fwrite(copy, sizeof *copy, g->n, to);
  free(copy);
}

static void report(struct grid *g, int step, FILE *to) {
  if (step % 4 == 0)
    checkpoint(g, to);
  printf("%d %ld %ld\n", step, total(g->now, step, g->n), three(g->now + 9, step % 4));
}

static void fill(struct grid *g, int n) {
  int i;
  g->n = n;
  g->now = calloc(n, sizeof(long));
  g->next = calloc(n, sizeof(long));
  for (i = 1; i < n - 1; i++)
    g->now[i] = i % 37 * 1000;
}

// CHECK-LABEL: deep:
// CHECK-NEXT: Loop in 'smooth' is a region of its own
// CHECK: Loop in 'checkpoint' is a region of its own
// CHECK-NEXT: [[@LINE+10]], Region runs on the host as written, with 5 loops in it as kernels
// CHECK-NEXT: [[@LINE+11]], Call to 'clock_gettime' keeps its statement on the host, in order
// CHECK: Call to 'report' keeps its statement on the host, in order
// CHECK-NEXT: 'report' calls 'checkpoint'
// CHECK: Region implied by the one at line [[@LINE+6]]
static void deep(struct grid *g) {
  FILE *log = tmpfile();
  struct timespec now;
  long last;
  int step, i;
#pragma acc region
  for (step = 0; step < 9; step++) {
    clock_gettime(CLOCK_MONOTONIC, &now);
    smooth(g);
    if (step == 5)
      continue;
    for (i = 0; i < g->n; i++)
      g->now[i] += step;
    report(g, step, log);
  }
  fseek(log, -800, SEEK_END);
  if (fread(&last, sizeof last, 1, log) == 1)
    printf("%ld %d\n", last, i);
}
// RAN-DAG: launch kernel{{.*}}function=smooth
// RAN-DAG: launch kernel{{.*}}function=total
// RAN-DAG: launch kernel{{.*}}function=checkpoint
// RAN-DAG: launch kernel{{.*}}function=deep

// CHECK-LABEL: leaves:
// CHECK-NEXT: Region runs on the host as written, with 4 loops in it as kernels
// CHECK: Loop carried dependence of 'a' prevents parallelization
// CHECK: Loop stays on the host: it has too little work
static int leaves(long *a, long *b, int n, int how) {
  int step = 0, i;
#pragma acc kernels
  do {
    long most = 0;
    memcpy(b, a, n * sizeof *a);
    for (i = 0; i < n; i++)
      a[i] = b[n - 1 - i] / 2 + step;
    for (i = 1; i < n; i++)
      a[i] = a[i] ^ (a[i - 1] * a[i - 1] & 3);
    for (i = 0; i < 16; i++)
      a[i] += i;
    for (i = 0; i < n; i++)
      if (a[i] == -1)
        return -1;
    switch (how) {
    case 0:
      for (i = 0; i < n; i++)
        most = a[i] > most ? a[i] : most;
      break;
    default:
      for (i = 0; i < n; i += 2)
        if (a[i] > most)
          most = a[i];
    }
    printf("%ld\n", most);
    if (step == 3 && how == 0)
      break;
    if (step == 2 && how == 1)
      return 1;
    if (step == 1 && how == 2)
      goto out;
  } while (++step < 10);
  return 0;
out:
  return 2;
}
// RAN-DAG: launch kernel{{.*}}function=leaves

static jmp_buf done;

static void jumps(struct grid *g) {
  if (setjmp(done))
    return;
#pragma acc region
  for (;;) {
    smooth(g);
    puts("step");
    if (g->now[5] % 3 != 7)
      longjmp(done, 1);
  }
}

int main(void) {
  struct grid g;
  int how;
  fill(&g, 5000);
  deep(&g);
  for (how = 0; how < 3; how++)
    printf("%d\n", leaves(g.now, g.next, g.n, how));
  jumps(&g);
  printf("%ld\n", total(g.now, 0, g.n));
  return 0;
}
