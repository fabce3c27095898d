// Inlining alone reaches the elements of these libraries.
// RUN: %compare --all-regions %s -I/usr/include/eigen3
#include <Eigen/Core>
#include <cstdio>
#include <glm/glm.hpp>
#include <vector>

int main() {
  Eigen::MatrixXd m = Eigen::MatrixXd::Constant(80, 90, 2);
  Eigen::VectorXd x(90), y(80);
#pragma acc region
  {
    for (Eigen::Index j = 0; j < x.size(); ++j) x(j) = j % 7;
    for (Eigen::Index i = 0; i < m.rows(); ++i) {
      y(i) = i;
      for (Eigen::Index j = 0; j < m.cols(); ++j) y(i) += m(i, j) * x(j);
    }
  }
  std::printf("%g %g\n", y(0), y(79));

  std::vector<glm::vec3> points(999, glm::vec3(1, 2, 2));
  std::vector<float> lengths(999);
#pragma acc region
  for (int i = 0; i < 999; ++i) {
    points[i] = glm::cross(points[i], glm::vec3(i, 0, 1)) + points[i] * 2.0f;
    lengths[i] = glm::dot(points[i], points[i]);
  }
  std::printf("%.0f %.0f %g\n", lengths[1], lengths[998], points[5].z);
}
