// The special functions of <cmath>, against the host's.
// RUN: %compare --all-regions %s
#include <cmath>
#include <cstdio>

constexpr int N = 128;

template <class Function> static void hold(const char *name, Function f) {
  static double got[N];
#pragma acc region
  for (int i = 0; i < N; i++)
    got[i] = f(i % 7, (i + 0.5) / N);
  int wrong = 0;
  for (int i = 0; i < N; i++) {
    double right = f(i % 7, (i + 0.5) / N);
    wrong += !(std::abs(got[i] - right) <= 1e-11 * (1 + std::abs(right)));
  }
  std::printf("%s: %d wrong\n", name, wrong);
}

#define HOLD(call) hold(#call, [](unsigned n, double x) { return call; })

int main() {
  HOLD(std::cyl_bessel_j(n / 2.0, 40 * x));
  HOLD(std::cyl_neumann(n, 40 * x));
  HOLD(std::cyl_bessel_i(n, 20 * x) + std::cyl_bessel_k(n, 20 * x));
  HOLD(std::sph_bessel(n, 30 * x) + std::sph_neumann(n, 30 * x));
  HOLD(std::legendre(n, x) + std::assoc_legendre(n, n / 2, x) +
       std::sph_legendre(n, n / 2, x));
  HOLD(std::hermite(n, x) + std::laguerre(n, x) + std::assoc_laguerre(n, 2, x));
  HOLD(std::beta(n + 1.0, x));
  HOLD(std::expint(100 * x - 50));
  HOLD(std::riemann_zeta(40 * x - 10));
  HOLD(std::comp_ellint_1(x) + std::ellint_2(x, n) + std::ellint_3(x, 0.3, n));
}
