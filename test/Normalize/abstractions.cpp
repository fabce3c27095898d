// C++ spellings of a loop come out as the loop over pointers does.
// RUN: accc++ -std=c++20 --acc-dump=normalize -fsyntax-only %s | FileCheck %s
#include <algorithm>
#include <array>
#include <span>
#include <vector>

// CHECK-LABEL: region in indexed at
// CHECK: array x at x of x.size() * 4 bytes
// CHECK: for i in [0, x.size()) {
// CHECK-NEXT: y[i] = y[i] + 2.0f * x[i]
void indexed(std::vector<float> &y, const std::vector<float> &x) {
#pragma acc region
  for (std::size_t i = 0; i < x.size(); ++i)
    y[i] += 2 * x[i];
}

// CHECK-LABEL: region in ranged at
// CHECK: for trip in [0, y.size()) {
// CHECK-NEXT: y[trip] = 0.0f
// CHECK-NEXT: }
// CHECK-NEXT: for trip.2 in
// CHECK-NEXT: z[trip.2] = 1.0f
void ranged(std::vector<float> &y, std::span<float> z) {
#pragma acc region
  {
    for (float &value : y)
      value = 0;
    for (float &value : z)
      value = 1;
  }
}

// CHECK-LABEL: region in backward at
// CHECK: for trip in [0, y.size()) {
// CHECK-NEXT: y[y.size() - trip - 1] = 0.0f
void backward(std::vector<float> &y) {
#pragma acc region
  for (auto it = y.rbegin(); it != y.rend(); ++it)
    *it = 0;
}

// CHECK-LABEL: region in forall<
// CHECK: for i in [0, n) {
// CHECK-NEXT: y[i64(i)] = scale{{.*}} * x[i64(i)]
template <typename Work> void forall(int n, Work work) {
#pragma acc region
  for (int i = 0; i < n; ++i)
    work(i);
}

void closure(float *y, const std::vector<float> &x, float scale, int n) {
  forall(n, [&](int i) { y[i] = scale * x[i]; });
}

struct Matrix {
  int cols;
  std::vector<double> cells;
  double &operator()(int r, int c) { return cells[r * cols + c]; }
};

// CHECK-LABEL: region in matrix at
// CHECK: for c in [0, m.cols) {
// CHECK-NEXT: m.cells[i64(r * m.cols + c)] = 0.0
void matrix(Matrix &m, int rows) {
#pragma acc region
  for (int r = 0; r < rows; ++r)
    for (int c = 0; c < m.cols; ++c)
      m(r, c) = 0;
}

// CHECK-LABEL: region in extremes at
// CHECK: for i in
// CHECK-NEXT: most = max(most, x[i64(i)])
// CHECK-NEXT: y[i64(i)] = min(max(y[i64(i)], 0), n)
float extremes(const std::vector<float> &x, int *y, int n) {
  float most = 0;
#pragma acc region
  for (int i = 0; i < n; ++i) {
    most = std::max(most, x[i]);
    y[i] = std::clamp(y[i], 0, n);
  }
  return most;
}

// CHECK-LABEL: region in ragged at
// CHECK: for trip in [0, rows.size()) {
// CHECK-NEXT: for trip.2 in
// CHECK-NEXT: rows<ptr>@(trip * 24)[trip.2] = 0
void ragged(std::vector<std::vector<int>> &rows) {
#pragma acc region
  for (auto &row : rows)
    for (int &value : row)
      value = 0;
}

// CHECK-LABEL: region in chained at
// CHECK: for i in
// CHECK-NEXT: y[i64(i)] = max(max(max(x[i64(i)], x[i64(i + 1)]), x[i64(i + 2)] * 2.0f), 0.0f)
void chained(float *y, const float *x, int n) {
#pragma acc region
  for (int i = 0; i < n; ++i)
    y[i] = std::max(std::max(std::max(x[i], x[i + 1]), x[i + 2] * 2), 0.0f);
}
