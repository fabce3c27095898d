// The chunks of a mesh, as a solver with several classes goes through them. They
// allocate their scratch, share the edges at their borders, and read back what
// they have stored there.
// RUN: g++ -w -std=c++20 %s -o %t.plain && %t.plain > %t.expected
// RUN: accc++ -std=c++20 -Minfo=accel %s -o %t 2>&1 | FileCheck %s --implicit-check-not='heap is full'
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACC_DEVICE_TYPE=multicore %t 2> %t.said | diff - %t.expected
// RUN: FileCheck %s --check-prefix=SAID < %t.said
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_SCHEDULE=gpu ACCC_MEMORY=separate %simulated %t 2> %t.said | diff - %t.expected
// RUN: FileCheck %s --check-prefix=SAID < %t.said
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

constexpr int Chunks = 40, Zones = Chunks * 5, Sides = Zones * 4;

struct Mesh {
  std::vector<int> first, zone, edge, next;
  long *height = new long[Sides](), *middle = new long[Sides]();
  long *spare = new long[Sides]();
  int passes = 0;

  Mesh() {
    for (int c = 0; c <= Chunks; c++)
      first.push_back(c * Sides / Chunks);
    for (int s = 0; s < Sides; s++) {
      zone.push_back(s / 4);
      edge.push_back((s + 1) / 2);
      next.push_back(s / 4 * 4 + (s + 1) % 4);
      height[s] = edge[s] * 7 % 31;
    }
  }
  void trade() { std::swap(middle, spare); }
};

struct Solver;
struct Friction {
  Solver *solver;
  void apply(int begin, int end) const;
};

struct Solver {
  Mesh *mesh = new Mesh;
  Friction *friction = new Friction{this};
  long *load = new long[Zones](), *force = new long[Sides]();

  void step(bool trades = false) {
    long *mid = mesh->middle;
    if (trades)
      mesh->trade();
    // CHECK-DAG: Tested at launch: 'friction.solver' leads back to 'this'
    // CHECK-DAG: Tested at launch: 'mid' leads to the member 'middle'
    // CHECK-DAG: Stores to '{{.*}}middle' come first
    // CHECK-DAG: Iterations run in parallel after a test that their stretches
#pragma acc region
    for (int c = 0; c < Chunks; c++) {
      int begin = mesh->first[c], end = mesh->first[c + 1];
      for (int z = begin / 4; z < end / 4; z++)
        load[z] = z;
      for (int s = begin; s < end; s++) {
        mid[mesh->edge[s]] = mesh->height[s] * 3;
        load[mesh->zone[s]] += mesh->height[s];
      }
      friction->apply(begin, end);
    }
    long sum = 0;
    for (int s = 0; s < Sides; s++) {
      sum = (sum * 31 + force[s] + mid[s] + load[s / 4]) % 1000003;
      mesh->height[s] += 5;
    }
    std::printf("%ld\n", sum);
  }
};

void Friction::apply(int begin, int end) const {
  const Mesh *mesh = solver->mesh;
  long *drag = static_cast<long *>(std::malloc((end - begin) * sizeof(long)));
  for (int s = begin; s < end; s++)
    drag[s - begin] = mesh->middle[mesh->edge[mesh->next[s]]] -
                      solver->load[mesh->zone[s]];
  for (int s = begin; s < end; s++)
    solver->force[s] = drag[end - 1 - s] * mesh->middle[mesh->edge[s]];
  std::free(drag);
}

static void scratchByData(const std::vector<long> &counts) {
  std::vector<long> sums(counts.size());
#pragma acc region
  for (size_t c = 0; c < counts.size(); c++) {
    char *marks = static_cast<char *>(std::malloc(counts[c]));
    for (int k = 0; marks && k < counts[c] % 100; k++)
      marks[k] = k + c;
    for (int k = 0; marks && k < counts[c] % 100; k++)
      sums[c] += marks[counts[c] % 100 - 1 - k] * k;
    sums[c] += marks ? 1 : -1;
    std::free(marks);
  }
  std::printf("%ld %ld %ld\n", sums[0], sums[1], sums[2]);
}

int main() {
  Solver solver;
  solver.step();
  scratchByData({7, 100023, 90});

  // The names lead to different arrays, so the second plan runs.
  Solver other;
  solver.friction->solver = &other;
  solver.step();
  solver.friction->solver = &solver;

  // Only one of the guesses is right.
  // SAID: launch kernel
  // SAID-NOT: {{^host}}
  // SAID: near misses
  // SAID-NEXT: overlaps 'load'
  std::fprintf(stderr, "near misses\n");
  solver.step(/*trades=*/true);

  // A side reads an edge that only a later chunk stores.
  // SAID: the iterations of the loop at line {{[0-9]+}} are apart
  int next = std::exchange(solver.mesh->next[3], Sides - 5);
  solver.step();
  solver.mesh->next[3] = next;

  // Two chunks store different values to their common edge.
  // SAID: the iterations of the loop at line {{[0-9]+}} are apart
  solver.mesh->height[Sides / Chunks] += 1;
  solver.step();

  // SAID: an iteration allocates more than 1 GiB
  scratchByData({7, -1, 90});
}
