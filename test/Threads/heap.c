// The heap's blocks are found from any address in them, until they are freed.
// RUN: accc -O1 %s -o %t -pthread && %t | FileCheck %s
// A program with no region, and a library, do without the tracking.
// RUN: accc -DPLAIN -c %s -o %t.o && accc %t.o -o %t.plain -pthread && ldd %t.plain | not grep accc-heap
// RUN: accc -shared -fPIC %s -o %t.so && ldd %t.so | not grep accc-heap
// RUN: accc -c %s -o %t.o && accc %t.o -o %t.linked -pthread && %t.linked | FileCheck %s
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct span {
  long begin, end;
};
__attribute__((weak)) void accc_heap_block(long address, struct span *block);

static void expect(long address, long begin, long bytes) {
  struct span block = {0, 0};
  accc_heap_block(address, &block);
  if (bytes ? block.begin != begin || block.end != begin + bytes : block.begin < block.end)
    abort();
}

static void *churn(void *unused) {
  for (long bytes = 1; bytes < 3L << 30; bytes += bytes / 2 + 1) {
    char *block = bytes % 2 ? malloc(bytes) : aligned_alloc(64, bytes);
    if (!block)
      continue;
    long at = (long)block;
    expect(at, at, bytes), expect(at + bytes / 2, at, bytes), expect(at + bytes - 1, at, bytes);
    expect(at - 1, 0, 0);
    block = realloc(block, bytes / 3 + 1);
    expect((long)block + bytes / 3, (long)block, bytes / 3 + 1);
    free(block);
  }
  return unused;
}

int main(void) {
  static int a[100];
#ifndef PLAIN
#pragma acc region
#endif
  for (int i = 0; i < 100; i++)
    a[i] = i;
  expect((long)a, 0, 0);
  for (long bytes = 8; bytes < 1 << 28; bytes *= 4) {
    volatile long at = (long)calloc(bytes, 1);
    free((void *)at);
    expect(at, 0, 0), expect(at + bytes - 1, 0, 0);
  }
  pthread_t other;
  pthread_create(&other, NULL, churn, NULL);
  churn(NULL);
  pthread_join(other, NULL);
  // CHECK: found 99
  printf("found %d\n", a[99]);
}
