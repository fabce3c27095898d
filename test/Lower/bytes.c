// Objects seen as bytes, and sizes that are written only in types.
// RUN: %simulated %compare --all-regions %s
#include "Inputs/check.h"
#include <stdint.h>
#include <string.h>

struct Padded {
  char tag;
  struct {
    double weight;
    short count;
  } inner[2];
  unsigned flags : 3;
};
static struct Padded cleared[N], copied[N];

static void padding(void) {
  memset(cleared, 0x55, sizeof cleared);
#pragma acc region
  for (int i = 0; i < N; i++) {
    memset(&cleared[i], i, sizeof cleared[i]);
    memcpy(&copied[i], &cleared[i], sizeof copied[i]);
  }
  for (unsigned byte = 0; byte < sizeof copied; byte++)
    out[byte % N] += ((char *)copied)[byte] + 3 * ((char *)cleared)[byte];
  show("padding");
}

static void no_limit(size_t count) {
  static char words[2][8] = {"apple", "apply"};
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = (strncmp(words[0], words[i % 2], SIZE_MAX) < 0) +
             2 * (strncmp(words[i % 2], words[0], count) > 0) +
             4 * ((char *)memchr(words[0], 'l', count) - words[0]);
  show("no limit");
}

static void bool_member(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    union {
      _Bool flag;
      unsigned char level;
    } u;
    if (i % 2) u.flag = i % 3;
    else u.level = i;
    out[i] = i % 2 ? u.flag : u.level;
  }
  show("bool member");
}

static void read_by_a_type(void) {
  int last = 1, width = 1, columns = 1;
#pragma acc region
  for (int i = 0; i < N; i++) {
    out[i] = i;
    last = width = columns = i / 16;
  }
  long long(*rows)[width] = (void *)out;
  out[0] = rows[2][1] + sizeof(*(char(*)[last])out);
  out[1] = sizeof(*(char(*)[2][columns])out);
  show("read by a type");
}

static void hints(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    int k = i;
    out[i] = __builtin_expect(i, k++);
    // GCC and Clang drop the hint of a constant, with its side effect.
    out[i] += __builtin_expect(1, k++);
    const long once = __builtin_expect(2, k++), twice = (k++, 3);
    out[i] += once + twice + __builtin_labs(__builtin_expect(-4, k++));
    out[i] += 1000 * k;
  }
  show("hints");
}

int main(void) {
  padding();
  no_limit(SIZE_MAX);
  bool_member();
  read_by_a_type();
  hints();
}
