// What crosses: each case runs alone, and its bytes are added up.
// RUN: accc -O1 %s -o %t
// DEFINE: %{run} = %resident ACC_NOTIFY=2 %t
// DEFINE: %{check} = 2>&1 >/dev/null | %moved | FileCheck %s --check-prefix
// RUN: %{run} repeat %{check} REPEAT
// RUN: %{run} probe %{check} PROBE
// RUN: %{run} overwrite %{check} OVERWRITE
// RUN: %{run} gather %{check} GATHER
// RUN: %{run} conditional %{check} CONDITIONAL
// RUN: %{run} small %{check} SMALL
// RUN: ACCC_RESIDENCY=off %{run} repeat %{check} OFF
// RUN: not env ACCC_RESIDENCY=maybe %t repeat 2>&1 | FileCheck %s --check-prefix BAD
// OFF: moved 18432 KiB
// BAD: ACCC_RESIDENCY is 'maybe'; it must be one of: auto, off
#include "churn.h"

#include <assert.h>

// Once in and once out, and the ends with each region.
// REPEAT: moved 20{{[4-9][0-9]}} KiB
static void repeat(unsigned *x) {
  churn(x), churn(x), churn(x);
  assert(churns_of(x) == 3);
}

// One stretch comes back, and what is freed does not.
// PROBE: moved 10{{[5-9][0-9]}} KiB
static void probe(unsigned *x) {
  churn(x);
  assert(x[N / 2] == N / 2 * 31u);
}

// OVERWRITE: moved {{[0-9]?[0-9]}} KiB
static void overwrite(unsigned *x) {
#pragma acc region
  for (int i = 0; i < N; i++)
    x[i] = i;
  assert(x[N / 2] == N / 2);
}

// No inspector pulls the subscripts back.
// GATHER: moved 1{{[01][0-9][0-9]}} KiB
static void gather(unsigned *x) {
  unsigned *at = malloc(N * sizeof *at), sum = 0;
  for (int round = 0; round < 5; round++) {
#pragma acc region
    for (int i = 0; i < N; i++)
      at[i] = (i + round) % N;
#pragma acc region
    for (int i = 0; i < N; i++)
      sum += x[at[i]] + 1;
  }
  assert(sum == 5 * N);
  free(at);
}

// A static array stays too, though its range is only an upper bound. It comes
// home at exit.
// CONDITIONAL: moved 3{{[01][0-9][0-9]}} KiB
static void conditional(unsigned *x) {
  static unsigned table[N];
  unsigned *volatile hidden = table, *y = hidden;
  for (int round = 0; round < 5; round++) {
#pragma acc region
    for (int i = 0; i < N; i++)
      if (x[i] == 0)
        y[i]++;
  }
  assert(table[77] == 5);
}

// A small input goes again only when it has changed.
// SMALL: moved 6{{[2-4]}} KiB
static void small(unsigned *x) {
  unsigned weights[8000] = {0}, sum = 0;
  for (int round = 0; round < 10; round++) {
    weights[5] = round / 5;
#pragma acc region
    for (int i = 0; i < 8000; i++)
      sum += weights[i];
  }
  assert(sum == 5);
}

int main(int argc, char **argv) {
  unsigned *x = calloc(N, sizeof *x);
#define CASE(name) \
  if (!strcmp(argv[1], #name)) name(x)
  CASE(repeat);
  CASE(probe);
  CASE(overwrite);
  CASE(gather);
  CASE(conditional);
  CASE(small);
  free(x);
}
