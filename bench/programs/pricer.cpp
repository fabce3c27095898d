// Prices of Asian options with a barrier, by Monte Carlo. Each path has its own
// engine of <random>, and a normal_distribution. scale: 8
#include "parallel.h"
#include <algorithm>
#include <cstdint>
#include <random>

using Engine =
    std::linear_congruential_engine<std::uint64_t, 6364136223846793005u,
                                    1442695040888963407u, 0>;

struct Option {
  double volatility, spot = 100, strike = 100, barrier = 75, rate = 0.05;
  int dates = 252;

  double payoff(Engine &engine) const {
    double dt = 1.0 / dates;
    std::normal_distribution<double> growth(
        (rate - volatility * volatility / 2) * dt, volatility * sqrt(dt));
    double price = spot, least = spot, sum = 0;
    for (int date = 0; date < dates; date++) {
      price *= exp(growth(engine));
      least = std::min(least, price);
      sum += price;
    }
    return least < barrier ? 0
                           : exp(-rate) * std::max(sum / dates - strike, 0.0);
  }
};

int main(int argc, char **argv) {
  int paths = 16384 * SCALE * SCALE;
  for (int quote = 0; quote < 8; quote++) {
    Option option = {0.1 + 0.05 * quote};
    double sum = 0, squares = 0;
    PARALLEL(reduction(+ : sum, squares))
    for (int path = 0; path < paths; path++) {
      Engine engine(std::uint64_t(scramble(path)) << 32 |
                    scramble(~path - quote));
      double value = option.payoff(engine);
      sum += value;
      squares += value * value;
    }
    double mean = sum / paths;
    printf("volatility %.2f price %.4f +- %.4f\n", option.volatility, mean,
           sqrt((squares / paths - mean * mean) / paths));
  }
}
