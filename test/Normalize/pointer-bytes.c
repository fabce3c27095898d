// The bytes of a pointer may be copied, compared and kept as other types.
// RUN: %simulated %compare --all-regions %s
// RUN: %simulated %compare -DUNTRACED %s | FileCheck %s
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 96 };
static int x[N + 1], out[N];
static int *table[N], *copies[N];
static uintptr_t where[N];

static void move(void *to, const void *from, size_t bytes) { memcpy(to, from, bytes); }

static void show(void) {
  long sum = 0;
  for (int i = 0; i < N; i++)
    sum += (out[i] + 3L * x[i]) * (i + 1);
  printf("%ld\n", sum);
}

int main(void) {
  for (int i = 0; i < N; i++) {
    x[i] = i * i;
    table[i] = x + (i % 3 ? i : i * 5 % N);
    where[i] = i % 4 ? (uintptr_t)(x + i * 7 % N) : 0;
  }

#pragma acc region
  for (int i = 0; i < N; i++) {
    int *mine = x + i, *theirs, *pair[2] = {mine, mine + 1};
    move(&theirs, &table[i], sizeof theirs);
    move(&copies[i], &pair[i % 2], sizeof mine);
    out[i] = !memcmp(&mine, &table[i], sizeof mine) + 2 * (theirs - x);
  }
  show();
  printf("%d\n", (int)(copies[7] - x));

  // Members beside a pointer leave it alone, however they are reached.
#pragma acc region
  for (int i = 0; i < N; i++) {
    struct { int before[20], *at; struct { int *at, count; } parts[3]; } one = {{i}, x + i}, two;
    for (int k = 0; k < 3; k++)
      one.parts[k].at = x + k, one.parts[k].count = i + k;
    two = one;
    out[i] = *two.at + two.before[i % 20] + *two.parts[i % 3].at * two.parts[i % 2].count;
  }
  show();

  uintptr_t start = (uintptr_t)out;
#pragma acc region
  for (int i = 0; i < N; i++) {
    uintptr_t address = where[i];
    ((int *)start)[i] = i;
    if (address)
      *(int *)address -= 5;
  }
  show();

  // Pointers that were copied as bytes lead to linked data.
#pragma acc region
  for (int i = 0; i < N; i++) {
    int *pair[2] = {x, x + 1};
    move(&pair[i % 2], &table[i], sizeof *pair);
    out[i] = *pair[0];
  }
  show();

#pragma acc region
  {
    for (int i = 0; i < N / 2; i++)
      move(&table[i], &table[N - 1 - i], sizeof *table);
    for (int i = 0; i < N; i++)
      out[i] = *table[i];
  }
  show();

#ifdef UNTRACED
  // The variable must not leave memory while an integer holds its address.
#pragma acc region
  for (int i = 0; i < N; i++) {
    int own = i;
    struct { uintptr_t bits; } handle = {(uintptr_t)&own};
    // CHECK: [[@LINE+1]], Pointer chasing
    *(int *)handle.bits += 2;
    out[i] = own;
  }
  show();
#endif
}
