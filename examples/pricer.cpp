// The price of an Asian option by Monte Carlo, with <random>. Each path has an
// engine of its own, so its numbers do not depend on where it runs.
// usage: pricer [PATHS]
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <random>

// Its state is one word, which a GPU keeps in registers.
using Engine =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005u,
                                    1442695040888963407u, 0>;

// Neighbouring seeds would give such an engine related numbers.
static std::uint64_t seedOf(std::uint64_t path) {
  for (int round = 0; round < 2; ++round)
    path = (path ^ path >> 31) * 0x9e3779b97f4a7c15u + 1;
  return path ^ path >> 32;
}

struct Option {
  double spot = 100, strike = 100, rate = 0.05, volatility = 0.2, years = 1;
  int dates = 64;

  double payoff(Engine &engine) const {
    double dt = years / dates;
    std::normal_distribution<double> growth(
        (rate - volatility * volatility / 2) * dt, volatility * std::sqrt(dt));
    double price = spot, sum = 0;
    for (int date = 0; date < dates; ++date) {
      price *= std::exp(growth(engine));
      sum += price;
    }
    return std::exp(-rate * years) * std::max(sum / dates - strike, 0.0);
  }
};

int main(int argc, char **argv) {
  int paths = argc > 1 ? std::atoi(argv[1]) : 50000;
  Option option;
  double sum = 0, squares = 0;
#pragma acc region
  for (int path = 0; path < paths; ++path) {
    Engine engine(seedOf(path));
    double value = option.payoff(engine);
    sum += value;
    squares += value * value;
  }
  double mean = sum / paths;
  std::printf("price %.4f +- %.4f\n", mean,
              std::sqrt((squares / paths - mean * mean) / paths));
}
