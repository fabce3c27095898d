/* Makes the calls of a random program, from the case that argv[1] names on.
   Each prints a line: its sizes and a hash of each result. The line ends in
   "void" if the call rounded or overflowed, so that any answer is right. */
#include "harness.h"

#include <fenv.h>
#include <setjmp.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/time.h>

enum { PAGE = 4096, GUARD = 32, MOST_BLOCKS = 256, SECONDS_PER_CALL = 100 };

static struct block {
  const char *name;
  enum kind kind;
  int size;
  long count;
  char *values, *pages;
  long bytes;
} blocks[MOST_BLOCKS];
static int block_count, is_void;
static uint64_t state;
static sigjmp_buf overflow;

static uint32_t draw(void) {
  state = state * 6364136223846793005u + 1442695040888963407u;
  return state >> 32;
}

/* The memory touches a page that cannot be read: at its start, or its end. */
static struct block *fenced(long bytes, int at_start) {
  struct block *made = &blocks[block_count++];
  long usable = (bytes + PAGE - 1) / PAGE * PAGE;
  made->name = NULL;
  made->bytes = usable + 2 * PAGE;
  made->pages = (char *)mmap(NULL, made->bytes, PROT_NONE,
                             MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(made->pages + PAGE, usable, PROT_READ | PROT_WRITE);
  made->values = made->pages + PAGE + (at_start ? 0 : usable - bytes);
  return made;
}

void *workspace(long bytes) { return fenced(bytes, 0)->values; }

void *input(const char *name, enum kind kind, int size, long count, int low,
            int high) {
  /* An array begins at a fence, ends at one, or has numbers on either side and
     an address that may suit no vector. */
  int place = draw() % 4;
  long before = place == 0 ? 0 : GUARD + (place == 2 ? draw() % 4 : 0);
  long total = before + count + (place == 1 ? 0 : GUARD);
  struct block *made = fenced(total * size, place != 1);
  char *values = made->values;
  made->name = name, made->kind = kind, made->size = size, made->count = total;
  for (long i = 0; i < total; i++) {
    int64_t value = low + (int64_t)((uint64_t)draw() * (high - low + 1) >> 32);
    if (kind == FLOATING && size == sizeof(float))
      ((float *)values)[i] = value;
    else if (kind == FLOATING)
      ((double *)values)[i] = value;
    else
      for (int byte = 0; byte < size; byte++)
        values[i * size + byte] = value >> 8 * byte;
  }
  return values + before * size;
}

int *permutation(const char *name, long count) {
  int *values = (int *)input(name, INTEGER, sizeof(int), count, 0, 0);
  for (long i = 0; i < count; i++) {
    long other = draw() % (i + 1);
    values[i] = values[other];
    values[other] = i;
  }
  return values;
}

void show(const char *name, enum kind kind, int size, long count,
          const void *values) {
  uint64_t hash = 0;
  for (long i = 0; i < count; i++) {
    uint64_t bits = 0;
    if (kind == FLOATING) {
      /* The sign of a zero depends on the order of a sum. */
      double value = 0.0 + (size == sizeof(float) ? ((const float *)values)[i]
                                                  : ((const double *)values)[i]);
      /* Above this, another order of a sum might round. */
      is_void |= !(fabs(value) < (size == sizeof(float) ? 0x1p21 : 0x1p48));
      memcpy(&bits, &value, sizeof value);
    } else {
      for (int byte = 0; byte < size; byte++)
        bits = bits << 8 | ((const unsigned char *)values)[i * size + byte];
    }
    hash = (hash ^ bits ^ hash >> 29) * 0x9e3779b97f4a7c15u + 1;
  }
  printf(" %s=%08x", name, (unsigned)(hash >> 32));
}

static void leave_call(int number) { siglongjmp(overflow, number); }

static void make_call(const struct call *call) {
  struct itimerval limit = {{0, 0}, {SECONDS_PER_CALL, 0}};
  setitimer(ITIMER_PROF, &limit, NULL);
  state = call->n * 7919 + call->m * 31 + call->k;
  block_count = 0;
  fprintf(stderr, "case %d\n", call->number);
  printf("%d n=%d m=%d k=%d:", call->number, call->n, call->m, call->k);
  feclearexcept(FE_ALL_EXCEPT);
  is_void = 0;
  if (sigsetjmp(overflow, 1))
    is_void = 1;
  else
    call->function(call->n, call->m, call->k, call->side);
  is_void |= fetestexcept(FE_INEXACT | FE_INVALID);
  for (struct block *b = blocks; b < blocks + block_count; b++) {
    if (b->name)
      show(b->name, b->kind, b->size, b->count, b->values);
    munmap(b->pages, b->bytes);
  }
  puts(is_void ? " void" : "");
  fflush(stdout);
}

int main(int argc, char **argv) {
  /* The plain build, which gets no argument, traps on a signed overflow. */
  if (argc == 1)
    signal(SIGILL, leave_call);
  for (const struct call *call = calls; call->function; call++)
    if (argc == 1 || call->number >= atoi(argv[1]))
      make_call(call);
  return 0;
}
