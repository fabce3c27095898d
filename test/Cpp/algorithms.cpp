// Standard algorithms become plain loops.
// RUN: %compare --all-regions %s | FileCheck %s
#include "../Lower/Inputs/check.h"
#include <algorithm>
#include <functional>
#include <numeric>
#include <vector>

static bool isOdd(int v) { return v % 2; }
static bool byLastDigit(int a, int b) { return a % 10 < b % 10; }

struct Item {
  short key;
  double load;
};

struct Sum {
  int count, total;
  Sum operator+(Sum other) const {
    other.count += count;
    other.total += total;
    return other;
  }
};

static void showAll(const char *name, const std::vector<int> &v) {
  for (std::size_t i = 0; i < v.size(); ++i)
    out[i % N] += v[i] * (i + 1LL);
  show(name);
}

int main() {
  std::vector<int> a(1001), b(1001), c(1001);
  long sum = 0, dot = 0, odd = 0, least = 0, most = 0, found = 0;
#pragma acc region
  {
    std::iota(a.begin(), a.end(), 5);
    std::transform(a.begin(), a.end(), b.begin(),
                   [](int v) { return v * 7919 % 211; });
    std::fill(c.begin(), c.end(), 3);
    std::copy(b.begin(), b.begin() + 500, c.begin() + 100);
    std::for_each(c.begin(), c.end(), [](int &v) { v += 2; });
    sum = std::reduce(c.begin(), c.end()) +
          std::accumulate(a.begin(), a.end(), 0L);
    dot = std::transform_reduce(a.begin(), a.end(), b.begin(), 0L) +
          std::inner_product(b.begin(), b.end(), c.begin(), 0L);
    odd = std::count_if(b.begin(), b.end(), isOdd);
    least = std::min_element(b.begin(), b.end()) - b.begin();
    most = *std::max_element(c.begin(), c.end());
  }
  printf("%ld %ld %ld %ld %ld\n", sum, dot, odd, least, most);
  showAll("elementwise", c);

#pragma acc region
  {
    std::inclusive_scan(b.begin(), b.end(), a.begin());
    std::exclusive_scan(a.begin(), a.end(), c.begin(), 7, std::bit_xor<>());
    found = std::find(b.begin(), b.end(), 77) - b.begin();
    odd = std::copy_if(b.begin(), b.end(), a.begin(), isOdd) - a.begin();
    std::reverse(c.begin(), c.end());
  }
  printf("%ld %ld\n", found, odd);
  showAll("filter", a);
  showAll("scan", c);

#pragma acc region
  {
    std::sort(a.begin(), a.end());
    std::stable_sort(b.begin(), b.end(), byLastDigit);
    std::sort(c.rbegin(), c.rend());
  }
  showAll("ascending", a);
  showAll("stable", b);
  showAll("descending", c);

  static Item items[N];
  for (int i = 0; i < N; ++i)
    items[i] = {short(i * 31 % 17), double(i)};
#pragma acc region
  std::stable_sort(items, items + N - 3,
                   [](const Item &x, const Item &y) { return x.key > y.key; });
  for (int i = 0; i < N; ++i)
    out[i] = items[i].key * 1000 + items[i].load;
  show("structs");

  auto byKey = [](const Item &x, const Item &y) { return x.key < y.key; };
  bool any = false;
#pragma acc region
  {
    least = std::min_element(items, items + N - 5, byKey) - items;
    most = std::max_element(b.begin(), b.end(), byLastDigit) - b.begin();
    any = std::any_of(c.begin(), c.end(), [](int v) { return v < 0; });
  }
  printf("%ld %ld %d\n", least, most, any);

  std::vector<Sum> parts(500, Sum{1, 3});
  // CHECK: Sum reduction generated for 'whole.count'
  Sum whole = {};
#pragma acc region
  for (const Sum &part : parts)
    whole = whole + part;
  printf("%d %d\n", whole.count, whole.total);
}
