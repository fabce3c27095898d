// Each array ends at a page that cannot be touched, and starts after another.
// RUN: %compare --all-regions %s | FileCheck %s
#define _DEFAULT_SOURCE
#include <stdio.h>
#include <sys/mman.h>

enum { PAGE = 4096, N = PAGE / sizeof(int) };

static int *fenced(void) {
  char *start = mmap(0, 3 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(start + PAGE, PAGE, PROT_READ | PROT_WRITE);
  int *p = (int *)(start + PAGE);
  for (int i = 0; i < N; i++) p[i] = i * 7 % 31;
  return p;
}

static void show(const int *p) {
  long sum = 0;
  for (int i = 0; i < N; i++) sum += p[i] * (long)(i % 5 + 1);
  printf("%ld\n", sum);
}

// CHECK-LABEL: guarded:
// CHECK: Generating copyout(out[0:n])
// CHECK: Generating copyin(in[0:n])
static void guarded(int *out, const int *in, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) out[i] = (i > 0 ? in[i - 1] : 0) + (i + 1 < n ? in[i + 1] : 0);
}

// CHECK-LABEL: periodic:
// CHECK: Generating copyin(in[0:n])
static void periodic(int *out, const int *in, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) out[i] = in[(i + 5) % n] + in[i + 9 < n - 1 ? i + 9 : n - 1];
}

// CHECK-LABEL: everyOther:
// CHECK: Generating copy(out[
static void everyOther(int *out, int n) {
#pragma acc region
  for (int i = 0; i < n / 2; i++) out[2 * i + 1] = i;
}

// CHECK-LABEL: writtenThenRead:
// CHECK: Generating copyout(t[0:n])
static void writtenThenRead(int *out, int *t, int n) {
#pragma acc region
  {
    for (int i = 0; i < n; i++) t[i] = i % 11;
    for (int i = 0; i < n; i++) out[i] += t[n - 1 - i];
  }
}

// CHECK-LABEL: readThenWritten:
// CHECK: Generating copy(t[0:n])
static void readThenWritten(int *out, int *t, int n) {
#pragma acc region
  {
    for (int i = 0; i < n; i++) out[i] += t[n - 1 - i];
    for (int i = 0; i < n; i++) t[i] = i % 13;
  }
}

static void guardedByData(int *out, const int *in, const int *mask, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    if (mask[i] > 0 && mask[i] < 30 - 30 * (i / (n - 1))) out[i + 1] = in[i - 1];
}

// CHECK-LABEL: gathered:
// CHECK: Generating copyin(in[:])
// CHECK-NEXT: found by a pass over the subscripts
static void gathered(int *out, const int *in, const int *index, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) out[i] = in[index[i] * 33];
}

// The mask allows more than the array holds.
static void masked(int *bins, const int *in, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) bins[in[i] & 4095] += i;
}

static void clearedThenMasked(int *bins, const int *in, int n) {
#pragma acc region
  {
    for (int i = 0; i < 512; i++) bins[i] = 0;
    for (int i = 0; i < n; i++) bins[in[i] * 9 & 511] += i;
  }
}

// What is sure to be touched covers the guarded accesses only if `shift` is 0.
static void partlySure(int *out, const int *mask, int shift, int n) {
#pragma acc region
  {
    for (int i = 0; i < n - shift; i++) out[i] += mask[i];
    for (int i = 0; i < n; i++)
      if (mask[i] > 3 && mask[i] < 30 - 30 * (i / (n - 1))) out[i + shift] = i;
  }
}

int main(void) {
  int *a = fenced(), *b = fenced(), *c = fenced(), *mask = fenced();
  guarded(a, b, N), show(a);
  periodic(b, a, N), show(b);
  everyOther(a, N), show(a);
  writtenThenRead(a, c, N), show(a), show(c);
  readThenWritten(b, c, N), show(b), show(c);
  guardedByData(a, b, mask, N), show(a);
  gathered(c, a, mask, N), show(c);
  masked(a, mask, N), show(a);
  clearedThenMasked(b, mask, N), show(b);
  for (int shift = 0; shift < 2; shift++) partlySure(c, mask, shift, N), show(c);
}
