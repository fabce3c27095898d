// A ray tracer. Shapes and surfaces are objects with virtual functions, in a
// tree of boxes.
// usage: rays [SCALE]; bench/programs.py times it at scale: 24
#include <algorithm>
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
  float x = 0, y = 0, z = 0;
  float operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  Vec operator+(const Vec &o) const { return {x + o.x, y + o.y, z + o.z}; }
  Vec operator-(const Vec &o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vec operator*(const Vec &o) const { return {x * o.x, y * o.y, z * o.z}; }
  Vec operator*(float s) const { return {x * s, y * s, z * s}; }
  float dot(const Vec &o) const { return x * o.x + y * o.y + z * o.z; }
  Vec unit() const { return *this * (1 / std::sqrt(dot(*this))); }
};

struct Dice {
  unsigned state;
  /// In [-1, 1).
  float roll() { return float(scramble(state++) >> 8) / (1 << 23) - 1; }
};

struct Ray {
  Vec from, along, inverse;
  Ray(const Vec &from, const Vec &along)
      : from(from), along(along),
        inverse{1 / along.x, 1 / along.y, 1 / along.z} {}
};

struct Surface {
  explicit Surface(const Vec &colour) : colour(colour) {}
  virtual ~Surface() = default;
  virtual Vec scatter(const Vec &in, const Vec &normal, Dice &dice) const = 0;
  Vec colour;
};

struct Matte : Surface {
  using Surface::Surface;
  Vec scatter(const Vec &, const Vec &normal, Dice &dice) const override {
    return (normal + Vec{dice.roll(), dice.roll(), dice.roll()} * 0.55F).unit();
  }
};

struct Mirror : Surface {
  using Surface::Surface;
  Vec scatter(const Vec &in, const Vec &normal, Dice &) const override {
    return in - normal * (2 * in.dot(normal));
  }
};

struct Hit {
  float distance = 1e30F;
  Vec normal;
  const Surface *surface = nullptr;
};

struct Box {
  Vec low, high;
  /// Where the ray enters it; below 0 if that is not before \p most.
  float entry(const Ray &ray, float most) const {
    Vec a = (low - ray.from) * ray.inverse, b = (high - ray.from) * ray.inverse;
    float in = 0, out = most;
    for (int axis = 0; axis < 3; axis++) {
      in = std::max(in, std::min(a[axis], b[axis]));
      out = std::min(out, std::max(a[axis], b[axis]));
    }
    return in <= out ? in : -1;
  }
};

struct Shape {
  virtual ~Shape() = default;
  /// Changes \p nearest if the ray meets this shape before it.
  virtual void meet(const Ray &ray, Hit &nearest) const = 0;
  Box bounds;
};

struct Ball : Shape {
  Ball(const Vec &centre, float radius, const Surface *surface)
      : centre(centre), radius(radius), surface(surface) {
    bounds = {centre - Vec{1, 1, 1} * radius, centre + Vec{1, 1, 1} * radius};
  }
  void meet(const Ray &ray, Hit &nearest) const override {
    Vec away = ray.from - centre;
    float half = away.dot(ray.along);
    float square = half * half - away.dot(away) + radius * radius;
    if (square < 0)
      return;
    if (float t = -half - std::sqrt(square); t > 1e-3F && t < nearest.distance)
      nearest = {t, (away + ray.along * t) * (1 / radius), surface};
  }
  Vec centre;
  float radius;
  const Surface *surface;
};

/// A level rectangle.
struct Tile : Shape {
  Tile(const Box &box, const Surface *surface) : surface(surface) {
    bounds = box;
  }
  void meet(const Ray &ray, Hit &nearest) const override {
    float t = (bounds.high.y - ray.from.y) * ray.inverse.y;
    Vec at = ray.from + ray.along * t;
    if (t > 1e-3F && t < nearest.distance && at.x >= bounds.low.x &&
        at.x <= bounds.high.x && at.z >= bounds.low.z && at.z <= bounds.high.z)
      nearest = {t, {0, ray.along.y < 0 ? 1.F : -1.F, 0}, surface};
  }
  const Surface *surface;
};

using Shapes = std::vector<std::unique_ptr<Shape>>;

struct Pair : Shape {
  Pair(std::unique_ptr<Shape> one, std::unique_ptr<Shape> other)
      : first(std::move(one)), second(std::move(other)) {
    const Box &a = first->bounds, &b = second->bounds;
    bounds = {{std::fmin(a.low.x, b.low.x), std::fmin(a.low.y, b.low.y),
               std::fmin(a.low.z, b.low.z)},
              {std::fmax(a.high.x, b.high.x), std::fmax(a.high.y, b.high.y),
               std::fmax(a.high.z, b.high.z)}};
  }
  void meet(const Ray &ray, Hit &nearest) const override {
    if (bounds.entry(ray, nearest.distance) < 0)
      return;
    first->meet(ray, nearest);
    second->meet(ray, nearest);
  }
  std::unique_ptr<Shape> first, second;
};

static std::unique_ptr<Shape> makeTree(Shapes::iterator begin,
                                       Shapes::iterator end, int axis) {
  if (end - begin == 1)
    return std::move(*begin);
  std::stable_sort(begin, end, [&](auto &a, auto &b) {
    return a->bounds.low[axis] < b->bounds.low[axis];
  });
  auto middle = begin + (end - begin) / 2;
  return std::make_unique<Pair>(makeTree(begin, middle, 2 - axis),
                                makeTree(middle, end, 2 - axis));
}

static Vec light(const Shape &world, const Ray &ray, int bounces, Dice &dice) {
  Hit hit;
  world.meet(ray, hit);
  if (!hit.surface)
    return Vec{0.7F, 0.8F, 1} * (0.6F + 0.4F * ray.along.y);
  if (bounces == 0)
    return {};
  Ray next(ray.from + ray.along * hit.distance,
           hit.surface->scatter(ray.along, hit.normal, dice));
  return hit.surface->colour * light(world, next, bounces - 1, dice);
}

int main(int argc, char **argv) {
  int scale = argc > 1 ? std::atoi(argv[1]) : 2;
  const Matte clay({0.8F, 0.4F, 0.3F}), grass({0.4F, 0.7F, 0.3F});
  const Mirror steel({0.9F, 0.9F, 0.9F});
  const Surface *surfaces[] = {&clay, &steel, &grass};
  Shapes shapes;
  Dice placing = {1};
  for (int cell = 0; cell < 48 * 48; cell++) {
    int row = cell / 48, column = cell % 48;
    Vec corner = {float(column - 24), 0, float(row)};
    float radius = 0.3F + 0.15F * placing.roll();
    shapes.emplace_back(
        new Ball(corner + Vec{0.5F, radius, 0.5F}, radius, surfaces[cell % 3]));
    shapes.emplace_back(
        new Tile({corner - Vec{0, 0.01F, 0}, corner + Vec{1, 0, 1}},
                 surfaces[(row + column) % 2 * 2]));
  }
  std::unique_ptr<Shape> world = makeTree(shapes.begin(), shapes.end(), 0);

  int width = 64 * scale, height = 36 * scale, samples = 4 * scale;
  std::vector<Vec> image(size_t(width) * height);
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic)
#else
#pragma acc region
#endif
  for (int y = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      Dice dice = {scramble(y * width + x)};
      Vec sum;
      for (int sample = 0; sample < samples; sample++) {
        Vec along = {(float(x) + dice.roll() / 2) / float(width) - 0.5F,
                     -(float(y) + dice.roll() / 2) / float(width), 0.8F};
        sum = sum + light(*world, Ray({0.1F, 5, -1}, along.unit()), 8, dice);
      }
      image[size_t(y) * width + x] = sum * (1 / float(samples));
    }
  double brightness = 0;
  for (const Vec &pixel : image)
    brightness += pixel.x + pixel.y + pixel.z;
  std::printf("brightness %.2f\n", brightness / double(image.size()));
}
