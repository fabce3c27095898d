// Constant and fixed subscripts of outer dimensions, under bounds that only the launch knows.
// RUN: accc++ -std=c++20 -fsyntax-only -Minfo=accel %s 2>&1 | FileCheck %s
// RUN: %simulated %compare --anywhere %s
#include <array>
#include <cstdio>
#include <vector>

enum { N = 300, K = 12 };
static int field[3][K][K + 1][N];
struct Cell { int count, x[N], y[N]; };

// CHECK-LABEL: components:
// CHECK-NOT: prevents
// CHECK: Tested at launch: the rows of 'field' do not run into each other
// CHECK-COUNT-3: Loop is parallelizable{{$}}
static void components(int k1, int j1, int n) {
#pragma acc region
  for (int k = 1; k < k1; k++)
    for (int j = 0; j < j1; j++)
      for (int i = 1; i < n; i++) {
        field[0][k][j][i] += field[1][k - 1][j][i - 1] + field[1][K - 1][j][i];
        field[2][K - 1 - k][j][i] = field[1][k][j + 1][i];
      }
}

// CHECK-LABEL: middle:
// CHECK-NOT: prevents
// CHECK-COUNT-2: Loop is parallelizable{{$}}
static void middle(int (*plane)[K + 1][N], int m, int n) {
#pragma acc region
  for (int k = 0; k < m; k++)
    for (int i = 0; i < n; i++) plane[k][1][i] = plane[k][0][i] - plane[k][2][n - 1 - i];
}

// CHECK-LABEL: levels:
// CHECK-NOT: prevents
// CHECK-COUNT-2: Loop is parallelizable{{$}}
static void levels(int to, int from, int m, int n) {
#pragma acc region
  for (int j = 1; j < m; j++)
    for (int i = 1; i < n; i++)
      field[0][to][j][i] = (field[0][from][j - 1][i] + field[0][from][j][i - 1]) % 97;
}

// CHECK-LABEL: members:
// CHECK-NOT: prevents
// CHECK-COUNT-3: Loop is parallelizable{{$}}
static void members(Cell *cells, std::vector<std::array<int, N>> &rows, int m, int n) {
#pragma acc region
  {
    for (int j = 0; j < m; j++)
      for (int i = 0; i < n; i++) cells[j].y[i] = cells[j].x[i] + j;
    for (int i = 0; i < n; i++) rows[1][i] = rows[0][i] + cells[1].y[i];
  }
}

// The last plane's neighbour is no other component: this dependence is real.
// CHECK-LABEL: lastPlane:
// CHECK: Loop carried dependence of 'field'
static void lastPlane(int m, int n) {
#pragma acc region
  for (int k = 0; k < m; k++)
    for (int i = 0; i < n; i++) field[1][k][0][i] = field[1][K - 2][0][i] + field[1][k / 2][0][i];
}

// A subscript that runs past its row fails the test, and the host runs the loop.
static void overrun(int (*rows)[N], int n) {
#pragma acc region
  for (int i = 0; i < n; i++) rows[1][i] = rows[0][i] + 1;
}

// CHECK-LABEL: anyTwoRows:
// CHECK: Generating copy(rows[:])
static void anyTwoRows(std::vector<std::array<int, N>> &rows, int to, int from, int n) {
#pragma acc region
  for (int i = 0; i < n; i++) rows[to][i] = rows[from][i + 1] + i;
}

int main() {
  int *all = &field[0][0][0][0], count = sizeof field / sizeof *all;
  for (int i = 0; i < count; i++) all[i] = i % 89;
  static Cell cells[4];
  std::vector<std::array<int, N>> rows(2);
  for (int i = 0; i < N; i++) cells[1].x[i] = i, rows[0][i] = 7;
  components(K, K, N);
  middle(field[1], K, N);
  levels(3, 2, K + 1, N);
  levels(4, 4, K + 1, N);
  members(cells, rows, 4, N);
  anyTwoRows(rows, 1, 0, N - 1);
  lastPlane(K, N);
  overrun(field[2][0], N);
  overrun(field[2][1], 3 * N);
  unsigned long sum = 0;
  for (int i = 0; i < count; i++) sum = sum * 31 + all[i];
  std::printf("%lu %d %d\n", sum, cells[3].y[5], rows[1][N - 1]);
}
