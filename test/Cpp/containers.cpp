// Containers and views are reached through their own code.
// RUN: %compare --all-regions %s
#include "../Lower/Inputs/check.h"
#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <valarray>
#include <vector>

int main() {
  std::vector<int> v(N);
  for (int i = 0; i < N; ++i)
    v[i] = i * 37 % 101;
  std::array<int, 4> weight{2, 3, 5, 7};
  std::valarray<double> halves(0.5, N);
  auto owned = std::make_unique<int[]>(N);
  std::shared_ptr<int[]> shared(new int[N]());
  std::string text(N, 'x');
  std::string_view view = "a short view";
  std::span<const int> tail(v.data() + 6, N - 6);

#pragma acc region
  for (std::size_t i = 0; i < v.size(); ++i) {
    owned[i] = v.at(i) * weight[i % weight.size()] + v.front() + v.back();
    shared[i] = view[i % view.size()] + tail[i % tail.size()];
    halves[i] += std::clamp(v[i], 10, 90);
    text[i] = 'a' + i % 26;
  }
  for (int i = 0; i < N; ++i)
    out[i] = owned[i] + 7 * shared[i] + 2 * halves[i] + text[i];
  show("elements");

#pragma acc region
  for (int &each : v)
    each = -each;
#pragma acc region
  for (auto it = v.begin(); it != v.end(); ++it)
    out[it - v.begin()] = *it;
  show("iterators");

  std::vector<std::vector<int>> rows(N);
  for (int i = 0; i < N; ++i)
    rows[i].assign(i % 5, i);
#pragma acc region
  for (int i = 0; i < N; ++i)
    for (int cell : rows[i])
      out[i] += cell;
  show("rows");

  std::vector<bool> odd(N);
#pragma acc parallel loop
  for (int i = 0; i < N; ++i)
    odd[i] = v[i] % 2;
#pragma acc region
  for (int i = 0; i < N; ++i)
    out[i] = odd[i] ? i : -1;
  show("bits");
}
