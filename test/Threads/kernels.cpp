// The CPU program's kinds of kernel, as C: with each instruction set that the
// machine has, with none but the plain one, and under GCC.
// RUN: %compare --all-on-threads %s -O2
// RUN: g++ -std=c++20 %s -o %t.plain && %t.plain > %t.expected
// RUN: export ACC_DEVICE_TYPE=multicore ACCC_OFFLOAD=always ACC_NUM_CORES=5
// RUN: accc++ -O0 %s -o %t && %t | diff - %t.expected
// RUN: accc++ -O2 -Wall -Wextra -Werror --acc-host-compiler=g++ %s -o %t && %t | diff - %t.expected
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

template <class T> static std::vector<T> filled(int count, int most) {
  std::vector<T> values(count);
  for (int i = 0; i < count; i++)
    values[i] = (i * 2654435761u >> 7) % most;
  return values;
}

template <class T> static void show(const char *name, const std::vector<T> &values) {
  unsigned digest = 0;
  for (T value : values)
    digest = digest * 31 + unsigned(long(value));
  std::printf("%s %u\n", name, digest);
}

// Narrow, low and odd tiles; and choices and functions in vectors.
static void tiles(int rows, int columns, int depth) {
  auto a = filled<float>(rows * depth, 5), b = filled<float>(depth * columns, 7);
  std::vector<float> c(rows * columns);
#pragma acc region
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) {
      float sum = 0, least = 100;
      for (int k = 0; k < depth; k++) {
        sum += std::fabs(a[i * depth + k] - b[k * columns + j]);
        if (a[i * depth + k] + b[k * columns + j] < least)
          least = a[i * depth + k] + b[k * columns + j];
      }
      c[i * columns + j] = sum + 1000 * least;
    }
  show("tiles", c);
}

static void edges(int rows, int columns) {
  auto a = filled<int>(rows * columns, 100), b = a;
#pragma acc region
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < columns; x++) {
      int sum = a[y * columns + (x + 1) % columns];
      for (int d = -2; d <= 2; d++)
        sum += d * a[std::clamp(y + d, 0, rows - 1) * columns + std::clamp(x - d, 0, columns - 1)];
      b[y * columns + x] = sum;
    }
  show("edges", b);
}

// Some updates lie before the blocks' own bins, and some past them.
static void bins(int count, int size) {
  auto key = filled<int>(count, size);
  std::vector<double> weight(size);
  std::vector<int> hits(size);
  int *middle = hits.data() + size / 4;
#pragma acc region
  for (int i = 0; i < count; i++) {
    weight[key[i]] += i % 3;
    middle[key[i] - size / 4]++;
  }
  show("weights", weight), show("hits", hits);
}

static void order(int count) {
  auto keys = filled<int>(count, 1 << 20);
  std::vector<long> running(count);
  long total = 0;
#pragma acc region
  {
    std::sort(keys.begin(), keys.end());
    for (int i = 0; i < count; i++)
      running[i] = total += keys[i];
  }
  show("order", running);
}

int main() {
  tiles(300, 150, 40), tiles(7, 17, 500), tiles(100, 33, 3);
  edges(40, 300), edges(1, 1), edges(3, 4), edges(200, 5);
  bins(100000, 100), bins(3000, 20000), bins(100, 400000);
  order(70001);
}
