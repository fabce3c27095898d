// Constructors, destructors, inheritance and the library's small value types.
// RUN: %compare --all-regions %s
#include "../Lower/Inputs/check.h"
#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <complex>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>

// Each event appends a digit, so that their order shows.
struct Logged {
  long long &log;
  int id;
  Logged(long long &log, int id) : log(log), id(id) { note(id); }
  Logged(const Logged &other) : Logged(other.log, other.id + 1) {}
  ~Logged() { note(9 - id); }
  void note(int digit) const { log = (log * 10 + digit) % 1000000007; }
};

static int early(long long &log, int i) {
  Logged first(log, 1);
  for (int k = 0; k < 3; ++k) {
    Logged inner = first;
    if (k == i % 5)
      return k;
    if (i % 7 == k)
      break;
  }
  const Logged &kept = Logged(log, 3);
  return i % 2 ? Logged(log, 4).id : kept.id;
}

struct Shape {
  int scale = 2, doubled = scale * 2;
  virtual int area() const { return 0; }
  int total(int extra = 5) const { return area() * scale + extra; }
};
struct Named {
  short id;
  explicit Named(int id) : id(id) {}
};
struct Square : Named, Shape {
  using Named::Named;
  int area() const override { return id * id + doubled; }
};

struct Version {
  int major, minor[2];
  auto operator<=>(const Version &) const = default;
};

constexpr std::array<int, 8> squares = [] {
  std::array<int, 8> table{};
  for (int i = 0; i < 8; ++i)
    table[i] = i * i;
  return table;
}();

constexpr int where() { return std::is_constant_evaluated() ? 1 : 2; }

static std::optional<int> halved(int i) {
  if (i % 2)
    return std::nullopt;
  return i / 2;
}

int main() {
#pragma acc region
  for (int i = 0; i < N; ++i) {
    long long log = 0;
    int result = early(log, i);
    out[i] = log * 10 + result;
  }
  show("lifetimes");

  Square outside(3);
#pragma acc region
  for (int i = 0; i < N; ++i) {
    Square square(i);
    const Shape &shape = square;
    out[i] = shape.total() + outside.total(i);
  }
  show("inheritance");

#pragma acc region
  for (int i = 0; i < N; ++i) {
    auto [quotient, rest] = std::pair(i / 7, i % 7);
    auto triple = std::make_tuple(i, 0.5 * i, char(rest));
    int a = quotient, b = rest;
    std::tie(a, b) = std::make_pair(b, a + 1);
    std::swap(a, quotient);
    constexpr int early = where();
    out[i] = a + 10 * b + 100 * quotient + std::get<double>(triple) * 2 +
             (Version{1, {a, b}} < Version{1, {9, 3}}) + squares[i % 8] +
             halved(i).value_or(-4) + std::max({a, b, 5}) + early * 7 + where() +
             std::numeric_limits<short>::max() + std::bit_width(unsigned(i)) +
             std::bit_cast<int>(float(i));
  }
  show("values");

#pragma acc region
  for (int i = 0; i < N; ++i) {
    std::complex<double> z(i % 16, i / 16 + 1);
    z = z * z / std::conj(z) + std::polar(2.0, 0.1 * i) - 1.0;
    out[i] = std::llround(1e3 * (std::abs(z) + std::sqrt(z).imag()));
  }
  show("complex");
}
