// The engines and distributions of <random> give the host's very numbers.
// RUN: %compare --all-regions %s | FileCheck %s --check-prefix=POOL
// RUN: %compare --anywhere -DSHARED %s | FileCheck %s
#include <bit>
#include <cstdio>
#include <random>
#include <vector>

constexpr int N = 128;
static unsigned long out[N];

static void show(const char *name) {
  unsigned long sum = 0;
  for (unsigned long &each : out)
    sum = sum * 1000003 + each, each = 0;
  std::printf("%s %lx\n", name, sum);
}

#ifndef SHARED
template <class Engine> static void uniform(const char *name, long most) {
#pragma acc region
  for (int i = 0; i < N; i++) {
    Engine engine(i * 7919u);
    std::uniform_real_distribution<double> real(-0.3, 1.7 + i);
    std::uniform_int_distribution<long> whole(-3, most >> i % 62);
    for (int k = 0; k < 200; k++) {
      out[i] += std::bit_cast<unsigned long>(real(engine));
      out[i] ^= whole(engine);
    }
  }
  show(name);
}

// These use the device's logarithms, whose last bit may differ.
static void shaped() {
#pragma acc region
  for (int i = 0; i < N; i++) {
    std::minstd_rand engine(i + 1);
    std::normal_distribution<float> normal(1, 2);
    std::gamma_distribution<> gamma(0.25 + i % 4, 2);
    std::poisson_distribution<> poisson(0.5 + i);
    std::binomial_distribution<> binomial(i, 0.3);
    double sum = 0;
    for (int k = 0; k < 20; k++) {
      out[i] += normal(engine) > 1;
      sum += gamma(engine);
      out[i] += poisson(engine);
      out[i] += binomial(engine);
    }
    out[i] += engine() + long(sum * 1000);
  }
  show("shaped");
}

int main() {
  uniform<std::mt19937>("mt19937", 1L << 61);
  uniform<std::mt19937_64>("mt19937_64", 3L << 61);
  uniform<std::knuth_b>("knuth_b", 3L << 61);
  uniform<std::ranlux24>("ranlux24", 1L << 61);
  shaped();

  std::vector<std::mt19937> engines;
  for (int i = 0; i < N; i++)
    engines.emplace_back(i);
  std::discrete_distribution<> pick{1, 2, 3, 4};
  // POOL: [[@LINE+2]], Loop is parallelizable
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = pick(engines[i]);
  show("pool");
}
#else
static unsigned draw(unsigned *state) { return rand_r(state); }

int main() {
  std::mt19937 engine(5);
  // CHECK: Loop carried dependence of 'engine'
  // CHECK: declare 'engine' in the loop, and seed it from the counter
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = engine();
  show("region");
  std::minstd_rand small(engine());
  // CHECK: declare 'small' in the loop
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    out[i] = std::uniform_int_distribution<>(1, 6)(small);
  show("parallel");
#pragma acc parallel loop
  for (int i = 0; i < N; i++)
    out[i] = engine();
  show("large");
  unsigned seed = small();
  // CHECK: declare 'state' in the loop
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = draw(&seed);
  show("rand_r");
}
#endif
