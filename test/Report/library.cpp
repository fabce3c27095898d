// Refusals name what the user wrote, and not the insides of the library.
// RUN: accc++ -fsyntax-only -Minfo %s 2>&1 | FileCheck %s \
// RUN:   --implicit-check-not=__ --implicit-check-not=tag --implicit-check-not="'init'"
#include <numeric>
#include <random>
#include <vector>

// CHECK: 'std::vector::push_back' may free memory that the region did not allocate
void keep(std::vector<int> &out, int n) {
#pragma acc region
  for (int i = 0; i < n; i++)
    out.push_back(i);
}

// CHECK: Call to 'std::uniform_real_distribution::operator()' prevents
// CHECK: Call it outside the region
// CHECK-NOT: uniform_real_distribution
void draw(std::vector<double> &v, std::random_device &engine) {
  std::uniform_real_distribution<double> random;
#pragma acc region
  for (double &x : v)
    x = random(engine) + random(engine);
}

// CHECK: Loop carried dependence of a running value prevents
double fold(const std::vector<double> &v) {
  double result;
#pragma acc region
  result = std::accumulate(v.begin(), v.end(), 0.0,
                           [](double a, double b) { return a * a + b; });
  return result;
}

// CHECK: Generating copy(y[:])
// CHECK: Generating copyin(at[0:at.size()])
void scatter(std::vector<float> &y, const std::vector<int> &at) {
#pragma acc region
  for (size_t i = 0; i < at.size(); i++)
    y[at[i]] = y[at[i]] / 2 + 1;
}
