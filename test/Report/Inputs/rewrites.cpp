// Each region as it is refused, and as its remedy says to write it.
#include <cmath>
#include <numeric>
#include <random>
#include <typeinfo>
#include <vector>

#ifdef FIXED
#define EITHER(before, after) after
#else
#define EITHER(before, after) before
#endif
#define EACH for (int i = 0; i < n; i++)

double fold(const std::vector<double> &v) {
  double result;
  // REMEDY: Combine the values by a sum
#pragma acc region
  result = std::accumulate(v.begin(), v.end(), 0.0, [](double sum, double x) {
    return EITHER(std::hypot(sum, x), sum + x * x);
  });
  return EITHER(result, std::sqrt(result));
}

void scratch(float *out, const float *in, int n) {
  EITHER(std::vector<float> t(8), );
  // REMEDY: declare it inside the loop, as a plain array
#pragma acc region
  for (int i = 0; i < n; i++) {
    EITHER(, float t[8]);
    for (int j = 0; j < 8; j++)
      if (in[i * 8 + j] > 0) t[j] = in[i * 8 + j];
    out[i] = t[0] * t[7];
  }

  EITHER(std::vector<float> own(2), float own[2]);
  // REMEDY: Declare it inside the loop, or use a plain array
#pragma acc parallel loop private(own)
  for (int i = 0; i < n; i++) out[i] = own[i % 2] = in[i];
}

void draws(unsigned *out, int n) {
  EITHER(std::minstd_rand engine, );
  // REMEDY: Give each iteration its own generator
#pragma acc region
  for (int i = 0; i < n; i++) {
    EITHER(, std::minstd_rand engine(i + 1));
    out[i] = engine();
  }
}

struct Shape {
  int kind = 0;
  virtual float area(float x) const { return x; }
};
struct Square : Shape {
  float area(float x) const override { return x * x; }
};
struct Base { float value = 1; };
struct Derived : virtual Base {};
struct Holder : virtual Base { float more = 2; };

const float fileScale = std::sqrt(2.0f);

void objects(float *a, const Square &square, const Shape *shape, Derived *d,
             int n) {
  float (Shape::*method)(float) const = nullptr;
  // REMEDY: Call the function by its name
#pragma acc region
  EACH a[i] = EITHER((square.*method), square.area)(a[i]);

  // REMEDY: Keep the kind of the object in a member
#pragma acc region
  EACH a[i] = EITHER(typeid(*shape) == typeid(Square), shape->kind);

  const Base &base = *d;
  // REMEDY: Take a reference to the base before the region
#pragma acc region
  EACH a[i] = EITHER(d->value, base.value);

  EITHER(, Holder holder);
  // REMEDY: Make the object before the region
#pragma acc region
  EACH {
    EITHER(Holder holder, );
    a[i] = holder.more;
  }

  // REMEDY: Declare it at file scope
#pragma acc region
  EACH {
    EITHER(static const float fileScale = std::sqrt(float(n)), );
    a[i] *= fileScale;
  }
}
