// Under -stdpar, each algorithm with a parallel policy is a region, and gives what the serial one gives.
// RUN: g++ -w -std=c++20 -DPOLICY= %s -o %t.plain && %t.plain > %t.expected
// RUN: accc++ -stdpar -std=c++20 -DPOLICY=std::execution::par, --acc-require-offload -Minfo %s -o %t 2> %t.report
// The report speaks of the user's calls.
// RUN: FileCheck %s --check-prefix=REPORT --implicit-check-not=accc_stdpar:: < %t.report
// REPORT: {{^}}tryAll:
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACC_DEVICE_TYPE=multicore %t 2> %t.said | diff - %t.expected
// RUN: FileCheck %s --implicit-check-not='host run' < %t.said
// CHECK: launch kernel
#include <algorithm>
#include <cstdio>
#include <execution>
#include <list>
#include <numeric>
#include <ranges>
#include <vector>

using Numbers = std::vector<int>;

static void show(const char *name, const Numbers &values, long more = 0) {
  for (int each : values)
    more = (more * 31 + each) % 1000003;
  std::printf("%s %ld\n", name, more);
}

static void tryAll(int n) {
  Numbers a(n), b(n), c(2 * n);
  auto indices = std::views::iota(0, n);
  std::for_each(POLICY indices.begin(), indices.end(), [p = a.data()](int i) { p[i] = i * i % 101 / 3; });
  auto first = a.begin(), last = a.end();
  auto isOdd = [](int v) { return v % 2 == 1; };
  auto twice = [](int v) { return 2 * v; };
  std::fill(POLICY b.begin(), b.end(), 3);
  std::transform(POLICY first, last, b.begin(), b.begin(), [](int x, int y) { return x * y - 7; });
  show("transform", b, std::transform_reduce(POLICY first, last, b.begin(), 5L));
  show("reduce", {}, std::reduce(POLICY first, last, 1, [](int x, int y) { return (x + y) % 1009; }));
  show("count", {}, std::count_if(POLICY first, last, isOdd));
  show("find", {}, std::find(POLICY first, last, 33) - first);
  auto [least, greatest] = std::minmax_element(POLICY first, last);
  show("extremes", {int(least - first), int(greatest - first)}, std::max_element(POLICY first, last) - first);
  std::adjacent_difference(POLICY first, last, b.begin());
  show("differences", b);
  std::inclusive_scan(POLICY b.begin(), b.end(), b.begin());
  show("equal", {}, std::equal(POLICY first, last, b.begin()));
  std::transform_exclusive_scan(POLICY first, last, b.begin(), 4, std::plus<>(), twice);
  show("scan", b);

  b = a;
  b.erase(std::unique(POLICY b.begin(), b.end()), b.end());
  b.erase(std::remove_if(POLICY b.begin(), b.end(), isOdd), b.end());
  show("selected", b);
  show("partition", a, std::stable_partition(POLICY first, last, isOdd) - first);
  std::sort(POLICY first, last);
  std::sort(POLICY b.begin(), b.end());
  show("merged", c, std::merge(POLICY first, last, b.begin(), b.end(), c.begin()) - c.begin());

  // Without random access, the library's own serves.
  std::list<int> linked(first, last);
  show("list", {}, std::reduce(POLICY linked.begin(), linked.end()));
}

int main() {
  for (int n : {0, 1, 1000})
    tryAll(n);
}
