// Small arrays of subscripts, and scratch rows that a recurrence fills.
// RUN: %simulated %compare %s | FileCheck %s
// RUN: accc++ -O1 %s -o %t
// RUN: %simulated env ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1 | FileCheck %s --check-prefix=RUNS
#include <array>
#include <cstdio>
#include <vector>

// CHECK-LABEL: assemble:
// CHECK: Generating copy(load[:])
// CHECK-NEXT: Its extent is found by a pass over the subscripts at launch
// RUNS: launch kernel {{.*}} function=assemble
static void assemble(int *load, const int *mesh, int n) {
#pragma acc region
  for (int e = 0; e < n; e++) {
    int node[3];
    for (int c = 0; c < 3; c++) node[c] = mesh[3 * e + c];
    node[e % 3] += 2;
    for (int at : node) load[at] += e;
  }
}

// With no columns, `row[n - 1]` is what an earlier iteration left.
// CHECK-LABEL: sweep:
// CHECK: Tested at launch: 1 <= n
// CHECK: Privatized array 'row'
// RUNS: launch kernel {{.*}} function=sweep
// RUNS: host run {{.*}} function=sweep {{.*}} cause=a launch test failed: 1 <= n
static void sweep(int *grid, int *row, int m, int n) {
#pragma acc region
  for (int i = 0; i < m; i++) {
    row[0] = grid[8 * i];
    for (int j = 1; j < n; j++) row[j] = grid[8 * i + 1] - row[j - 1];
    grid[8 * i + 7] = row[n - 1]++;
  }
}

struct Point { std::array<int, 3> x; };

// CHECK-LABEL: tally:
// CHECK-DAG: Generating copyin(points[0:points.size()])
// CHECK-DAG: Generating copyin(kind[0:points.size()])
// CHECK-DAG: Generating copy(sums[0:4])
static void tally(const std::vector<Point> &points, const signed char *kind) {
  int sums[4] = {};
#pragma acc region
  for (size_t i = 0; i < points.size(); i++)
    for (int axis = 0; axis < 3; axis++) sums[kind[i]] += points[i].x[axis];
  printf("%d %d %d %d\n", sums[0], sums[1], sums[2], sums[3]);
}

int main() {
  std::vector<int> mesh(900), load(60), row(9);
  for (int i = 0; i < 900; i++) mesh[i] = i * i % 53;
  assemble(load.data(), mesh.data(), 300);
  for (int n : {8, 1, 0}) sweep(mesh.data(), row.data() + 1, 100, n);
  for (auto *numbers : {&mesh, &load, &row})
    for (int number : *numbers) printf("%d\n", number);

  std::vector<Point> points;
  std::vector<signed char> kind;
  for (int i = 0; i < 500; i++) points.push_back({{i, 2 * i, 5}}), kind.push_back(i % 4);
  tally(points, kind.data());
}
