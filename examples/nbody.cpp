// Gravity among n bodies, with ordinary classes and no data clause.
// usage: nbody [N]
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Vec {
  double x = 0, y = 0, z = 0;
  Vec operator-(const Vec &o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vec operator*(double s) const { return {x * s, y * s, z * s}; }
  Vec &operator+=(const Vec &o) { return x += o.x, y += o.y, z += o.z, *this; }
  double norm2() const { return x * x + y * y + z * z; }
};

struct Body {
  Vec position;
  double mass;
};

class System {
public:
  explicit System(int n) : bodies_(n), velocities_(n) {
    for (int i = 0; i < n; ++i)
      bodies_[i] = {{i % 11 * 1.0, i % 17 * 1.0, i % 23 * 1.0}, 1.0 + i % 3};
  }

  void advance(int steps, double dt) {
#pragma acc region
    for (int step = 0; step < steps; ++step) {
      for (std::size_t i = 0; i < bodies_.size(); ++i)
        velocities_[i] += pullOn(bodies_[i].position) * dt;
      for (std::size_t i = 0; i < bodies_.size(); ++i)
        bodies_[i].position += velocities_[i] * dt;
    }
  }

  double kineticEnergy() const {
    double energy = 0;
    for (std::size_t i = 0; i < bodies_.size(); ++i)
      energy += 0.5 * bodies_[i].mass * velocities_[i].norm2();
    return energy;
  }

private:
  Vec pullOn(const Vec &place) const {
    Vec pull;
    for (const Body &other : bodies_) {
      Vec apart = other.position - place;
      double squared = apart.norm2() + softening_;
      pull += apart * (other.mass / (squared * std::sqrt(squared)));
    }
    return pull;
  }

  std::vector<Body> bodies_;
  std::vector<Vec> velocities_;
  double softening_ = 0.01;
};

int main(int argc, char **argv) {
  System system(argc > 1 ? std::atoi(argv[1]) : 1000);
  system.advance(5, 0.01);
  std::printf("kinetic energy %.3f\n", system.kineticEnergy());
}
