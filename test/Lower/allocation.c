// Memory that an iteration allocates is its own.
// RUN: %compare --all-regions --all-on-threads --acc-require-offload %s | FileCheck %s
#include "Inputs/check.h"
#include <alloca.h>
#include <stdlib.h>
#include <string.h>

struct node {
  int value;
  struct node *next;
};

static int length[N];

// The launch finds the largest size, so nothing can run out.
// CHECK-NOT: heap is full
static void bounded(int width) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    // CHECK: Each iteration has its own memory for 'calloc'
    int *seen = calloc(width + i % 5, sizeof *seen);
    if (!seen)
      abort();
    for (int k = 0; k < 40; k++)
      out[i] += seen[(i + k * k) % width]++;
    free(seen);
  }
  show("bounded");
}

// The data says how much, and some iterations need more than the first guess.
// CHECK: heap is full
static void by_data(void) {
  double *work;
#pragma acc region
  for (int i = 0; i < N; i++) {
    // CHECK: own memory for 'malloc'
    work = malloc(length[i] * sizeof(double));
    for (int k = 0; k < length[i]; k++)
      work[k] = k ^ i;
    for (int k = 0; k < length[i]; k++)
      out[i] += k * work[length[i] - 1 - k];
    free(work);
  }
  show("by data");
}

static void grown(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    long *path = NULL;
    int count = 0, room = 0;
    for (long v = i + 1; v != 1; v = v % 2 ? 3 * v + 1 : v / 2) {
      if (count == room)
        path = realloc(path, (room = 2 * room + 1) * sizeof *path);
      path[count++] = v;
    }
    for (int k = 0; k < count; k++)
      out[i] += k * path[k];
    free(path);
  }
  show("grown");
}

static void list(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    struct node *head = NULL;
    for (int k = 0; k < i % 50; k++) {
      struct node *first = malloc(sizeof *first);
      first->value = k * i, first->next = head;
      head = first;
    }
    while (head) {
      struct node *next = head->next;
      out[i] = out[i] % 1000003 * 3 + head->value;
      free(head);
      head = next;
    }
  }
  show("list");
}

static void rows(int n) {
#pragma acc parallel loop
  for (int i = 0; i < N; i++) {
    float **m = calloc(n, sizeof *m);
    for (int r = 0; r < n; r += 2) {
      m[r] = aligned_alloc(64, 64 * n);
      memset(m[r], 0, n * sizeof **m);
      m[r][r] = r + i;
    }
    char *marks = alloca(n);
    for (int r = 0; r < n; r++)
      marks[r] = m[r] ? (unsigned long)m[r] % 64 == 0 : 7;
    for (int r = 0; r < n; r++)
      out[i] += marks[r] + (m[r] ? m[r][r] + m[r][0] : 0);
    for (int r = 0; r < n; r++)
      free(m[r]);
    free(m);
  }
  show("rows");
}

// Both blocks come from one call, and must stay apart.
static void swapped(int n) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    int *old = NULL;
    for (int step = 0; step < 6; step++) {
      int *now = malloc(n * sizeof *now);
      for (int k = 0; k < n; k++)
        now[k] = old ? old[n - 1 - k] + 2 * old[k] : i + k;
      free(old);
      old = now;
    }
    out[i] = old[1];
    free(old);
  }
  show("swapped");
}

int main(int argc, char **argv) {
  for (int i = 0; i < N; i++)
    length[i] = i == 77 ? 3000 : i % 13;
  bounded(20 + argc), by_data(), grown(), list(), rows(4 + argc), swapped(6 + argc);
}
