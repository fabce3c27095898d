// The host takes the steps of a walk or a recursion that no parallel loop is around, and the loops inside are regions.
// RUN: %compare %s | FileCheck %s
#include "../Lower/Inputs/check.h"
#include <list>
#include <vector>

struct Block { Block *next; int count, *values; };

// CHECK-LABEL: {{^}}blocks:
// CHECK: Walk through linked data keeps its statement on the host
// CHECK: is a region of its own
static void blocks(Block *head) {
#pragma acc region
  for (Block *p = head; p; p = p->next)
    for (int i = 0; i < p->count; i++)
      p->values[i] = p->values[i] * 2 + i;
}

// CHECK-LABEL: {{^}}rows:
// CHECK: Walk through linked data keeps its statement on the host
// CHECK: is a region of its own
static void rows(std::list<std::vector<int>> &all) {
#pragma acc region
  for (std::vector<int> &row : all)
    for (size_t i = 0; i < row.size(); i++)
      row[i] += i % 7;
}

static void cycle(long long *u, int count, int depth) {
  for (int i = 0; i < count; i++)
    u[i] = u[i] * 3 % 1001 + depth;
  if (depth)
    cycle(u, count - 1, depth - 1);
  for (int i = 0; i < count; i++)
    u[i] ^= i;
}

// CHECK-LABEL: {{^}}main:
// CHECK: Loop in 'cycle' is a region of its own
// CHECK: Recursion keeps its statement on the host
int main(int argc, char **) {
  std::list<std::vector<int>> all = {std::vector<int>(N, 1), std::vector<int>(N + 9, 2)};
  Block last = {nullptr, N, all.back().data()}, first = {&last, N, all.front().data()};
  blocks(&first);
  rows(all);
  for (int i = 0; i < N; i++)
    out[i] = all.front()[i] * all.back()[i];
#pragma acc region
  cycle(out, N + 1 - argc, 40);
  show("all");
}
