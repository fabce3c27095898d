// Subscripts of maps, steps through them, strings as keys, and copies of shared pointers.
// RUN: g++ -w -std=c++20 %s -o %t.plain && %t.plain > %t.expected
// RUN: accc++ -std=c++20 -Mneginfo %s -o %t 2>&1 | FileCheck %s
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACC_DEVICE_TYPE=multicore %t 2> %t.said | diff - %t.expected
// RUN: FileCheck %s --check-prefix=SAID --implicit-check-not='host run' < %t.said
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_SCHEDULE=gpu ACCC_MEMORY=separate %simulated %t 2> %t.said | diff - %t.expected
// RUN: FileCheck %s --check-prefix=SAID --implicit-check-not='host run' < %t.said
#include <cstdio>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

constexpr int N = 300;
static long out[N];

static void show(long more) {
  for (long &each : out)
    more = (more * 31 + each) % 1000003, each = 0;
  std::printf("%ld\n", more);
}

static void subscripts(int keys) {
  std::map<int, long> ordered;
  std::unordered_map<int, long> hashed;
  for (int k = 0; k < 50; k++)
    ordered[k] = k * k, hashed[k] = k + 7;
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = ordered[i % keys] * hashed[i * 7 % keys];
  show(ordered.size() + hashed.size());
}

static void steps() {
  std::vector<std::map<int, long>> trees(20);
  for (int k = 0; k < 200; k++)
    trees[k * k % 19][k * 7 % 101] = k;
  trees[19][5] = 1;
#pragma acc region
  for (int i = 0; i < N; i++) {
    const auto &tree = trees[i % 20];
    for (const auto &[key, value] : tree)
      out[i] = out[i] * 3 % 1009 + key * value;
    for (auto at = tree.rbegin(); at != tree.rend(); ++at)
      out[i] = out[i] * 5 % 1013 + at->second;
  }
  show(0);
}

static void words() {
  std::vector<std::string> all = {""};
  std::unordered_map<std::string, long> known;
  for (int k = 1; k < 40; k++) {
    all.push_back(all.back() + char(k * 37));
    if (k % 5)
      known[all.back()] = k;
  }
#pragma acc region
  for (int i = 0; i < N; i++) {
    auto found = known.find(all[i % 40]);
    out[i] = found == known.end() ? -1 : found->second;
  }
  show(0);
}

struct Shape {
  std::shared_ptr<long> colour;
  int size;
};

static void owners() {
  std::vector<std::shared_ptr<Shape>> shapes;
  for (int k = 0; k < 9; k++)
    shapes.push_back(std::make_shared<Shape>(std::make_shared<long>(k * 3), k));
#pragma acc region
  for (int i = 0; i < N; i++) {
    std::shared_ptr<long> hit;
    for (auto shape : shapes)
      if ((shape->size + i) % 11 == 0)
        hit = shape->colour;
    out[i] = hit ? *hit : -1;
  }
  show(shapes[3]->colour.use_count());

  std::vector<std::shared_ptr<Shape>> picked(N);
#pragma acc region
  for (int i = 0; i < N; i++)
    // CHECK: Change of a 'shared_ptr' from outside the region prevents
    picked[i] = shapes[i % 9];
  show(shapes[3].use_count());

#pragma acc region
  for (int i = 0; i < N; i++) {
    auto copy = shapes[i % 9];
    // CHECK: needs the count of its owners
    out[i] = copy.use_count();
  }
  show(0);
}

int main() {
  // SAID: launch kernel {{.*}}function=subscripts
  subscripts(50);
  // SAID: host run {{.*}}function=subscripts
  subscripts(53);
  // SAID: launch kernel {{.*}}function=steps
  steps();
  // SAID: launch kernel {{.*}}function=words
  words();
  // SAID: launch kernel {{.*}}function=owners
  // SAID-COUNT-2: host run {{.*}}function=owners
  owners();
}
