// Values that wrap, or that are not what their first use suggests.
// RUN: %simulated %compare %s
#include <cstddef>
#include <cstdio>
#include <vector>

constexpr int N = 256;
static long out[N];
static int table[N];

static void show(long last = 0) {
  unsigned long sum = last;
  for (long &each : out)
    sum = sum * 31 + each, each = 0;
  std::printf("%lx\n", sum);
}

static void inductions(const int *in, unsigned step) {
  int k = 5;
#pragma acc region
  for (int i = 0; i < N; i++) {
    if (k >= 0 && k < N)
      out[i] = in[k] + 1;
    k += 0x40000000u;
  }
  show(k);
#pragma acc region
  for (int i = 0; i < N; i++) {
    int next = (unsigned)k + step;
    out[i] = in[(unsigned char)k] + 3L * k + (next < 0) + (next & 3);
    k = next;
  }
  show(k);
  unsigned long hash = 0;
#pragma acc region
  for (int i = 0; i < N; i++) {
    out[i] = (hash >> 63) + hash % 1000;
    hash += i * 0x1E3779B97F4A7C15ul;
  }
  show(hash);
}

// The launch test of this product overflows too.
static void threshold(unsigned n, unsigned a, unsigned b) {
#pragma acc region
  for (unsigned i = 0; i < n; i++)
    if (i * a * b < 2000000000u)
      out[i] = 1;
  show();
}

static void sizeOfBytes() {
  std::vector<char> bytes(4 * N + 3, 1);
#pragma acc region
  for (int i = 0; i < N; i++) {
    out[i] = ((int *)bytes.data())[i] + bytes.size();
  }
  show();
}

struct Node { int weight, keys[4], height; };

static void enclosingStruct() {
#pragma acc region
  for (int i = 0; i < N; i++) {
    Node node = {i, {}, 2 * i};
    int *key = node.keys, filled = table[i] % 4;
    for (int j = 0; j < filled; j++)
      *key++ = j;
    Node *found = (Node *)((char *)(key - filled) - offsetof(Node, keys));
    out[i] = found->weight + found->height + node.keys[1];
  }
  show();
}

int main() {
  for (int i = 0; i < N; i++)
    table[i] = i * 7 % 23;
  inductions(table, 3000000019u);
  threshold(N, 3000000019u, 2654435761u);
  threshold(N, 3000000019u, 864197523u);
  threshold(5, 1u << 31, (1u << 31) + 1);
  sizeOfBytes();
  enclosingStruct();
}
