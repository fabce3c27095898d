// Eigen's decompositions and inverses of small matrices.
// RUN: %compare --all-regions %s -I/usr/include/eigen3 -DNDEBUG
#include <Eigen/Cholesky>
#include <Eigen/LU>
#include <cstdio>

constexpr int N = 128;

int main() {
  static double out[N];
#pragma acc region
  for (int i = 0; i < N; i++) {
    Eigen::Matrix4d a;
    for (int r = 0; r < 4; r++)
      for (int c = 0; c < 4; c++)
        a(r, c) = r == c ? 9 + (i + r) % 7 : (r + c + i) % 4;
    Eigen::Matrix4d inverse = a.inverse(), solved = a.llt().solve(inverse);
    a.row(0).swap(a.row(2));
    Eigen::Vector4d x = a.partialPivLu().solve(solved.col(i % 4));
    out[i] = x(0) + 2 * x(3) + inverse(1, 2);
  }
  double sum = 0;
  for (int i = 0; i < N; i++)
    sum += i * out[i];
  std::printf("%.9g\n", sum);
}
