// A region may name a pointer that it never follows.
// RUN: %compare --all-regions %s
#include <stdio.h>
#include <sys/mman.h>

struct options { int scale, total; };
static int x[300];

static void run(int follows, struct options *in, struct options *out) {
#pragma acc region
  for (int i = 0; i < 300; i++) {
    x[i] += follows ? in->scale * i : 1;
    if (follows)
      out->total += x[i];
  }
  printf("%d\n", x[299]);
}

int main(void) {
  int flags = MAP_PRIVATE | MAP_ANONYMOUS;
  struct options *wild = mmap(0, 4096, PROT_NONE, flags, -1, 0),
                 *constant = mmap(0, 4096, PROT_READ, flags, -1, 0),
                 in = {3, 0}, out = {0, 5};
  run(0, wild, wild + 1), run(0, wild, constant), run(1, &in, &out);
  printf("%d\n", out.total);
}
