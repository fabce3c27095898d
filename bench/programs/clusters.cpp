// k-means over points in a vector: a search for the nearest centre, and then
// sums by cluster. scale: 8
#include "parallel.h"
#include <vector>

constexpr int Axes = 12;

int main(int argc, char **argv) {
  int n = 40000 * SCALE, k = 48, rounds = 10 * SCALE;
  std::vector<double> points(size_t(n) * Axes), centres(k * Axes),
      sums(k * Axes);
  std::vector<int> cluster(n, -1), members(k);
  for (size_t i = 0; i < points.size(); i++)
    points[i] = scramble(i / Axes % 61 * Axes + i % Axes) % 64 +
                scramble(i) % 1024 / 32.0;
  centres.assign(points.begin(), points.begin() + k * Axes);
  for (int round = 1; round <= rounds; round++) {
    double spread = 0;
    PARALLEL(reduction(+ : spread)) for (int p = 0; p < n; p++) {
      double least = INFINITY;
      int nearest = 0;
      for (int c = 0; c < k; c++) {
        double square = 0;
        for (int a = 0; a < Axes; a++)
          square += (points[p * Axes + a] - centres[c * Axes + a]) *
                    (points[p * Axes + a] - centres[c * Axes + a]);
        if (square < least)
          least = square, nearest = c;
      }
      cluster[p] = nearest, spread += least;
    }
    sums.assign(sums.size(), 0), members.assign(k, 0);
    double *sum = sums.data();
    int *count = members.data();
    PARALLEL(reduction(+ : sum[:k * Axes], count[:k]))
    for (int p = 0; p < n; p++) {
      count[cluster[p]]++;
      for (int a = 0; a < Axes; a++)
        sum[cluster[p] * Axes + a] += points[p * Axes + a];
    }
    for (int i = 0; i < k * Axes; i++)
      centres[i] = members[i / Axes] ? sums[i] / members[i / Axes] : centres[i];
    if (round == 1 || round == rounds)
      printf("round %d spread %.4g\n", round, spread / n);
  }
}
