// Containers and objects that an iteration makes and destroys.
// RUN: %compare --all-regions --all-on-threads --acc-require-offload -std=c++17 %s
#include "../Lower/Inputs/check.h"
#include <algorithm>
#include <memory>
#include <numeric>
#include <string>
#include <vector>

static std::vector<int> divisorsOf(int n) {
  std::vector<int> found;
  for (int d = 1; d <= n; d++)
    if (n % d == 0)
      found.push_back(d);
  return found;
}

struct Tree {
  int key;
  Tree *left = nullptr, *right = nullptr;
  explicit Tree(int key) : key(key) {}
};

struct Shape {
  virtual ~Shape() = default;
  virtual int area() const = 0;
};
struct Square : Shape {
  int side;
  explicit Square(int side) : side(side) {}
  int area() const override { return side * side; }
};
struct Bars : Shape {
  int height = 3;
  int area() const override { return height; }
};

int main(int argc, char **) {
  int width = 5 + argc;
  std::vector<int> data(N + width);
  for (size_t i = 0; i < data.size(); i++)
    data[i] = i * i % 37;

#pragma acc region
  for (int i = 0; i < N; i++) {
    std::vector<int> window(data.begin() + i, data.begin() + i + width);
    window.resize(2 + data[i] % 4);
    std::sort(window.begin(), window.end());
    out[i] = window[1] + std::accumulate(window.begin(), window.end(), 0);
  }
  show("copied");

#pragma acc region
  for (int i = 0; i < N; i++)
    for (int d : divisorsOf(i * 60))
      out[i] = out[i] % 1000003 * 3 + d;
  show("returned");

#pragma acc region
  for (int i = 0; i < N; i++) {
    std::vector<std::vector<int>> table(width, std::vector<int>(width, 1));
    for (int r = 1; r < width; r++)
      for (int c = 1; c < width; c++)
        table[r][c] = table[r - 1][c] + table[r][c - 1] * data[i + c] % 7;
    out[i] = table.back().back();
  }
  show("nested");

#pragma acc region
  for (int i = 0; i < N; i++) {
    std::string word = "n";
    for (int k = 0; k < i % 40; k++)
      word += char('a' + data[i] * k % 26);
    for (char c : word)
      out[i] = out[i] % 1000003 * 31 + c;
  }
  show("string");

#pragma acc region
  for (int i = 0; i < N; i++) {
    auto sums = std::make_unique<long[]>(width);
    auto root = std::make_unique<Tree>(i);
    double *weights = new double[width]{2, 3};
    root->left = new Tree(data[i]);
    for (int k = 0; k < 20; k++)
      sums[(i + k * k) % width] += k + weights[k % width];
    out[i] = sums[0] * root->key + root->left->key + !root->right;
    delete root->left;
    delete[] weights;
  }
  show("new");

#pragma acc region
  for (int i = 0; i < N; i++) {
    std::unique_ptr<Shape> shape;
    if (data[i] % 2)
      shape = std::make_unique<Square>(i);
    else
      shape = std::make_unique<Bars>();
    out[i] = shape->area();
  }
  show("virtual");

#pragma acc region
  for (int i = 0; i < N; i++) {
    std::string word(i % 40, 'a'), longer = word + "x";
    word.swap(longer);
    out[i] = word.size() + word[0] + longer.size();
  }
  show("swap");
}
