// C++ spellings of a loop come out as the loop over pointers does.
// RUN: accc++ -std=c++20 --acc-dump=normalize -fsyntax-only %s 2>&1 | FileCheck %s
#include <algorithm>
#include <array>
#include <span>
#include <vector>

void indexed(std::vector<float> &y, const std::vector<float> &x) {
#pragma acc region
  for (std::size_t i = 0; i < x.size(); ++i)
    y[i] += 2 * x[i];
}

void ranged(std::vector<float> &y, std::span<float> z) {
#pragma acc region
  {
    for (float &value : y)
      value = 0;
    for (float &value : z)
      value = 1;
  }
}

void backward(std::vector<float> &y) {
#pragma acc region
  for (auto it = y.rbegin(); it != y.rend(); ++it)
    *it = 0;
}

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

void matrix(Matrix &m, int rows) {
#pragma acc region
  for (int r = 0; r < rows; ++r)
    for (int c = 0; c < m.cols; ++c)
      m(r, c) = 0;
}

float extremes(const std::vector<float> &x, int *y, int n) {
  float most = 0;
#pragma acc region
  for (int i = 0; i < n; ++i) {
    most = std::max(most, x[i]);
    y[i] = std::clamp(y[i], 0, n);
  }
  return most;
}

void ragged(std::vector<std::vector<int>> &rows) {
#pragma acc region
  for (auto &row : rows)
    for (int &value : row)
      value = 0;
}

void chained(float *y, const float *x, int n) {
#pragma acc region
  for (int i = 0; i < n; ++i)
    y[i] = std::max(std::max(std::max(x[i], x[i + 1]), x[i + 2] * 2), 0.0f);
}
