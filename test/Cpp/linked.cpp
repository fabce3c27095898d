// Kernels follow pointers through lists, trees and the library's containers.
// RUN: %compare --all-regions --all-on-threads %s -I%S/../Lower/Inputs --acc-verify-each | FileCheck %s
#include "check.h"
#include <list>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

struct Link { int value; Link *next; };

struct Tree {
  int key;
  std::unique_ptr<Tree> below, above;
  void insert(int more) {
    std::unique_ptr<Tree> &side = more < key ? below : above;
    if (side)
      side->insert(more);
    else
      side.reset(new Tree{more});
  }
  long sumFrom(int least) const {
    return (key >= least ? key : 0) + (below && least < key ? below->sumFrom(least) : 0) +
           (above ? above->sumFrom(least) : 0);
  }
};

struct Body { double mass, pull[2]; const Body *partner; };
struct Vertex { int rank; std::vector<std::shared_ptr<Vertex>> edges; };

static long walk(Link *head, int step) {
  long sum = 0;
  // CHECK: Kernels follow the host's pointers
#pragma acc region
  for (int i = 0; i < N; i++)
    for (const Link *at = head; at; at = at->next)
      sum += at->value % (i + step);
  return sum;
}

int main() {
  // Its links are on the heap, on the stack, and static.
  static Link last = {7, nullptr};
  Link local = {11, &last}, *head = &local;
  for (int k = 0; k < 40; k++)
    head = new Link{k * k, head};
  printf("%ld\n", walk(head, 1));
  // The next run sees what has changed, and what lies in new memory.
  head->next->value = 1000;
  last.next = new Link[100000]() + 99999;
  last.next->value = 12345;
  printf("%ld\n", walk(head, 2));

  // A pointer in memory changes between two reads through it.
#pragma acc region
  for (int i = 0; i < N; i++) {
    const Link *recent[4];
    for (int k = 0; k < 4; k++)
      recent[k] = k ? recent[k - 1]->next : head;
    int before = recent[i % 4]->value;
    recent[i / 4 % 4] = head->next->next;
    out[i] = before * 100 + recent[i % 4]->value;
  }
  show("changed pointer");

  Tree tree{500};
  for (int k = 0; k < 100; k++)
    tree.insert(k * 617 % 1000);
#pragma acc region
  for (int i = 0; i < N; i++)
    out[i] = tree.sumFrom(4 * i);
  show("tree");

  std::map<int, long> ordered;
  std::unordered_map<long, int> hashed;
  std::list<short> listed;
  for (int k = 0; k < 90; k++) {
    ordered[k * 3] = hashed[k * 5] = k * k;
    listed.push_back(k);
  }
#pragma acc region
  for (int i = 0; i < N; i++) {
    auto found = ordered.find(i);
    auto other = hashed.find(i);
    out[i] = (found == ordered.end() ? -1 : found->second) + ordered.count(i + 1) +
             (other != hashed.end() ? 7 * other->second : 0) + ordered.at(i % 9 * 3);
    for (short each : listed)
      out[i] += each & i;
  }
  show("containers");

  // Links read other members than the loop writes.
  std::vector<Body> bodies(N);
  for (int i = 0; i < N; i++)
    bodies[i] = {i + 1.0, {0, 0}, &bodies[(i * 5 + 1) % N]};
#pragma acc region
  for (int i = 0; i < N; i++) {
    const Body *other = &bodies[i];
    for (int hop = 0; hop < 5 + i % 3; hop++) {
      other = other->partner;
      for (int axis = 0; axis < 2; axis++)
        bodies[i].pull[axis] += other->mass * (axis + hop);
    }
  }
  for (int i = 0; i < N; i++)
    out[i] = bodies[i].pull[0] + 1000 * bodies[i].pull[1];
  show("members");

  // A pointer leads to a local object, or to the heap.
#pragma acc region
  for (int i = 0; i < N; i++) {
    Link first = {i, i % 2 ? head : &local};
    int hops = 0;
    for (const Link *at = &first; at && hops < 6; at = at->next)
      out[i] += at->value * ++hops;
  }
  show("own and linked");

  // Under a promise, they may be written.
  std::vector<Link *> lists(N);
  for (int i = 0; i < N; i++)
    for (int k = 0; k < i % 5; k++)
      lists[i] = new Link{i + k, lists[i]};
  for (int round = 0; round < 2; round++) {
#pragma acc parallel loop
    for (int i = 0; i < N; i++) {
      Link *reversed = nullptr;
      for (Link *at = lists[i], *next; at; at = next) {
        next = at->next;
        at->value = at->value * 2 + round;
        at->next = reversed;
        reversed = at;
      }
      lists[i] = reversed;
    }
    for (int i = 0; i < N; i++)
      for (Link *at = lists[i]; at; at = at->next)
        out[i] = out[i] * 10 + at->value++;
    show("written");
  }

  // Tables of tables, with no deep copy.
  std::vector<std::shared_ptr<Vertex>> graph(N);
  for (int i = 0; i < N; i++)
    graph[i] = std::make_shared<Vertex>(Vertex{i * i % 17});
  for (int i = 0; i < N; i++)
    for (int k = 0; k < i % 4; k++)
      graph[i]->edges.push_back(graph[(i * 3 + k) % N]);
  // CHECK: Unless its rows are attached, kernels follow the host's pointers
#pragma acc region
  for (int i = 0; i < N; i++)
    for (const auto &neighbour : graph[i]->edges)
      out[i] += neighbour->rank;
  show("graph");
}
