// Gravity by the method of Barnes and Hut: each star descends a tree of cells,
// and takes a far one for a single mass.
// usage: galaxy [SCALE]; bench/programs.py times it at scale: 16
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <vector>

static unsigned scramble(unsigned x) {
  x = (x ^ x >> 16) * 2654435761U;
  x = (x ^ x >> 15) * 2246822519U;
  return x ^ x >> 13;
}

struct Vec {
  double x = 0, y = 0, z = 0;
  Vec operator-(const Vec &o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vec operator*(double s) const { return {x * s, y * s, z * s}; }
  Vec &operator+=(const Vec &o) { return x += o.x, y += o.y, z += o.z, *this; }
  double square() const { return x * x + y * y + z * z; }
};

struct Star {
  Vec place, speed;
};

class Cell {
public:
  Cell(const Vec &middle, double side) : middle(middle), side(side) {}

  void add(const Vec &place) {
    constexpr double Smallest = 1e-6;
    if (mass == 1 && side > Smallest)
      partFor(centre).add(centre);
    if (mass >= 1 && side > Smallest)
      partFor(place).add(place);
    centre += (place - centre) * (1 / ++mass);
  }

  Vec pullOn(const Vec &place) const {
    Vec apart = centre - place;
    double square = apart.square() + 1e-4;
    if (isLeaf || side * side < 0.1 * square)
      return apart * (mass / (square * std::sqrt(square)));
    Vec pull;
    for (const std::unique_ptr<Cell> &part : parts)
      if (part)
        pull += part->pullOn(place);
    return pull;
  }

private:
  Cell &partFor(const Vec &place) {
    bool x = place.x > middle.x, y = place.y > middle.y, z = place.z > middle.z;
    std::unique_ptr<Cell> &part = parts[x + 2 * y + 4 * z];
    if (!part)
      part = std::make_unique<Cell>(
          middle - Vec{0.5 - x, 0.5 - y, 0.5 - z} * (side / 2), side / 2);
    isLeaf = false;
    return *part;
  }

  Vec centre, middle;
  double mass = 0, side;
  bool isLeaf = true;
  std::unique_ptr<Cell> parts[8];
};

int main(int argc, char **argv) {
  int scale = argc > 1 ? std::atoi(argv[1]) : 1;
  int count = 1000 * scale * scale;
  std::vector<Star> stars(count);
  auto draw = [](unsigned k) { return scramble(k) / 2147483648. - 1; };
  for (int i = 0; i < count; i++) {
    Vec &place =
        stars[i].place = {draw(3 * i), draw(3 * i + 1), draw(3 * i + 2) / 4};
    stars[i].speed = {-place.y, place.x, 0};
  }
  const double dt = 0.01;
  for (int step = 0; step < 4; step++) {
    Cell root({}, 4);
    for (const Star &star : stars)
      root.add(star.place);
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic, 64)
#else
#pragma acc region
#endif
    for (int i = 0; i < count; i++) {
      stars[i].speed += root.pullOn(stars[i].place) * (dt / count);
      stars[i].place += stars[i].speed * dt;
    }
  }
  double energy = 0;
  for (const Star &star : stars)
    energy += star.speed.square() / 2;
  std::printf("kinetic energy %.4f\n", energy / count);
}
