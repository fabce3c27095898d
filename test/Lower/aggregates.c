// Structs, unions, bit-fields, arrays and constant tables.
// RUN: %compare --all-regions %s
#include "Inputs/check.h"
#include <ctype.h>
#include <string.h>

struct Point {
  char tag;
  double x;
  short pair[2];
};
struct Flags {
  char first;
  unsigned low : 3;
  int mid : 7;
  _Bool on : 1;
  unsigned long long wide : 40;
};
struct __attribute__((packed)) Wire {
  char kind;
  int length;
  float scale;
};
union Bits {
  float number;
  unsigned word;
};

static const struct Point corners[3] = {{1, 2.5, {3, 4}}, [2] = {.x = 7}};
static struct Point points[N];
static struct Flags flags[N];
static struct Wire wires[N];

static struct Point moved(struct Point p, int by) {
  p.x += by;
  p.pair[by % 2]++;
  return p;
}

static int prime(int i) {
  static const int primes[] = {2, 3, 5, 7, 11};
  return primes[i % 5];
}

static void sums(int rows, int cols, int cells[rows][cols]) {
  int declared = cols;
  cols = 0;
#pragma acc region
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < declared; c++)
      out[r] += cells[r][c] * (c + 1) + sizeof cells[r];
}

int main(void) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    struct Point p = corners[i % 3], q = {.pair = {i}};
    p = moved(p, i);
    points[i] = i % 2 ? p : (struct Point){9, q.pair[0], {q.pair[1], 1}};
    int local[40] = {1, i, [30] = prime(i)};
    out[i] = local[i % 40] + moved(q, 1).pair[1];
  }
  for (int i = 0; i < N; i++)
    out[i] += points[i].tag + 10 * points[i].x + 1000 * points[i].pair[1];
  show("structs");

#pragma acc region
  for (int i = 0; i < N; i++) {
    struct Flags f = {.first = 5, .low = i, .wide = -i};
    int stored = f.mid = i;
    f.on = i & 4;
    f.low++;
    flags[i] = f;
    flags[i].mid -= 9;
    wires[i].length = -i * 70001;
    wires[i].scale = i / 4.0f;
    out[i] = stored + f.low + wires[i].length;
  }
  for (int i = 0; i < N; i++)
    out[i] += flags[i].first + flags[i].mid * 8 + flags[i].on +
              (long)flags[i].wide +
              (long)(4 * wires[i].scale);
  show("bits");

#pragma acc region
  for (int i = 0; i < N; i++) {
    union Bits bits = {i * 0.5f};
    double d = i + 0.25;
    long long image;
    int row[4], copy[4];
    memcpy(&image, &d, sizeof d);
    memset(row, i, sizeof row);
    row[1] = 5;
    memcpy(copy, row, 4 * sizeof(int));
    out[i] = bits.word + (image >> 30) + copy[i % 4];
  }
  show("punning");

  static char words[N][8];
  for (int i = 0; i < N; i++)
    snprintf(words[i], sizeof words[i], "w%d", i * i % 120);
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = strlen(words[i]) + 10 * (strcmp(words[i], "w49") < 0) +
             20 * !strncmp(words[i], "w1", 2) + 40 * !!memchr(words[i], '6', 3);
  show("strings");

#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = toupper(i) + 300 * !!isalpha(i) + 600 * !!(ispunct)(i);
  show("characters");

#pragma acc region
  for (int i = 0; i < N; i++) {
    typedef int Lanes __attribute__((vector_size(16)));
    Lanes v = {i, 2, 3}, w = -v * 3 + (v > 2);
    w ^= __builtin_shufflevector(v, w, 5, 0, 1, 7);
    out[i] = w[i % 4];
  }
  show("vectors");

  int cols = 7;
  int cells[N][cols];
  for (int i = 0; i < N * cols; i++)
    cells[i / cols][i % cols] = i % 31;
  sums(N, cols, cells);
#pragma acc region
  for (int r = 0; r < N; r++) {
    int reversed[cols];
    for (int c = 0; c < cols; c++)
      reversed[cols - 1 - c] = cells[r][c];
    out[r] += reversed[r % cols];
  }
  show("variable length");
}
