// Molecular dynamics of a crystal, with structs of three coordinates and a list
// of neighbours for each atom. scale: 8
#include "parallel.h"
#include <vector>

struct Point {
  double x = 0, y = 0, z = 0;
  Point operator-(const Point &o) const { return {x - o.x, y - o.y, z - o.z}; }
  Point operator*(double s) const { return {x * s, y * s, z * s}; }
  Point &operator+=(const Point &o) {
    return x += o.x, y += o.y, z += o.z, *this;
  }
  double square() const { return x * x + y * y + z * z; }
};

class Crystal {
public:
  explicit Crystal(int side)
      : atoms(side * side * side), place(atoms), speed(atoms), force(atoms),
        count(atoms), near(size_t(atoms) * Most) {
    for (int i = 0; i < atoms; i++) {
      int x = i % side, y = i / side % side, z = i / side / side;
      place[i] = Point{x + scramble(i) % 64 / 4096.,
                       y + scramble(~i) % 64 / 4096., double(z)} *
                 1.07;
      for (int j = 0; j < 27; j++) {
        int u = x + j % 3 - 1, v = y + j / 3 % 3 - 1, w = z + j / 9 - 1;
        if (j != 13 && u >= 0 && v >= 0 && w >= 0 && u < side && v < side &&
            w < side)
          near[size_t(i) * Most + count[i]++] = (w * side + v) * side + u;
      }
    }
  }

  double step(double dt) {
    double energy = 0;
    PARALLEL(reduction(+ : energy)) for (int i = 0; i < atoms; i++) {
      Point pull;
      for (int k = 0; k < count[i]; k++) {
        Point apart = place[i] - place[near[size_t(i) * Most + k]];
        double inverse = 1 / apart.square(),
               sixth = inverse * inverse * inverse;
        pull += apart * (24 * inverse * sixth * (2 * sixth - 1));
        energy += 2 * sixth * (sixth - 1);
      }
      force[i] = pull;
    }
    PARALLEL(reduction(+ : energy)) for (int i = 0; i < atoms; i++) {
      speed[i] += force[i] * dt;
      place[i] += speed[i] * dt;
      energy += speed[i].square() / 2;
    }
    return energy / atoms;
  }

private:
  static constexpr int Most = 26;
  int atoms;
  std::vector<Point> place, speed, force;
  std::vector<int> count, near;
};

int main(int argc, char **argv) {
  Crystal crystal(20 + 3 * SCALE);
  for (int step = 1, steps = 40 * SCALE; step <= steps; step++)
    if (double energy = crystal.step(0.001); step % (steps / 2) == 0)
      printf("step %d energy %.4g\n", step, energy);
}
