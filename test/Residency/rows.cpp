// Rows stay on the device, and their table is scanned again only if it changes.
// RUN: %compare --all-regions %s
// RUN: accc++ -O1 %s -o %t
// RUN: %resident ACC_NOTIFY=2 %t 2>&1 >/dev/null | %moved | FileCheck %s
// Moved by each region, it would be over 600 MiB.
// CHECK: moved {{[12]?[0-9][0-9][0-9][0-9]}} KiB
#include <cstdio>
#include <vector>

using Grid = std::vector<std::vector<int>>;

static void relax(Grid &to, const Grid &from, int rows, int columns) {
#pragma acc region
  for (int i = 1; i < rows - 1; i++)
    for (int j = 0; j < columns; j++)
      to[i][j] = (from[i - 1][j] + from[i + 1][j] + j) % 1001;
}

static void multiply(int rows, int **values, int **columns, const int *lengths, const int *x, int *y) {
#pragma acc region
  for (int i = 0; i < rows; i++) {
    int sum = 0;
    for (int k = 0; k < lengths[i]; k++)
      sum += values[i][k] * x[columns[i][k]];
    y[i] = sum % 1001;
  }
}

static void mix(int **to, int **from, int rows, int columns) {
#pragma acc region
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      to[i][j] = (to[i][j] + from[rows - 1 - i][j]) % 1001;
}

// The rows of both tables are allocated in turn.
static long in_turn(int rows, int columns) {
  std::vector<int *> a(rows), b(rows);
  for (int i = 0; i < rows; i++)
    a[i] = new int[columns](), b[i] = new int[columns](), a[i][i] = i;
  for (int step = 0; step < 40; step++)
    mix(a.data(), b.data(), rows, columns), mix(b.data(), a.data(), rows, columns);
  long sum = 0;
  for (int i = 0; i < rows; i++)
    sum += a[i][i] + b[i][i], delete[] a[i], delete[] b[i];
  return sum;
}

int main() {
  const int rows = 300, columns = 700;
  Grid a(rows, std::vector<int>(columns, 1)), b(rows, std::vector<int>(columns, 2));
  std::printf("%ld\n", in_turn(100, 4000));
  for (int step = 0; step < 40; step++) {
    relax(a, b, rows, columns), relax(b, a, rows, columns);
    if (step == 20)
      a[7].swap(a[99]), b[150][3] = 5;
  }
  b[5] = std::vector<int>(columns, 3);
  relax(a, b, rows, columns);
  long sum = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++)
      sum += a[i][j] * (i % 7);

  const int n = 30000;
  std::vector<int> pool(4 * n, 3), indices(4 * n), lengths(n), x(n, 1), y(n);
  std::vector<int *> values(n), at(n);
  for (int i = 0; i < n; i++) {
    values[i] = &pool[4 * i], at[i] = &indices[4 * i], lengths[i] = i % 5;
    for (int k = 0; k < 4; k++)
      at[i][k] = (i * 7 + k) % n;
  }
  for (int step = 0; step < 40; step++) {
    multiply(n, values.data(), at.data(), lengths.data(), x.data(), y.data());
    x.swap(y);
    if (step == 20)
      at[n / 2 + 4] = at[9];
  }
  for (int value : x)
    sum += value;
  std::printf("%ld\n", sum);
}
