//===- Groups.cpp - Runs the work-items of a launch, one at a time --------===//
//
// In a kernel with barriers each item has a stack of its own, and runs from one
// barrier to the next before another item starts.
//
//===----------------------------------------------------------------------===//

// A checked longjmp refuses to change stacks, and swapcontext is a system call.
#undef _FORTIFY_SOURCE

#include "Simulator.h"

#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>
#include <deque>
#include <numeric>
#include <random>
#include <ucontext.h>

namespace accc::simulator {
namespace {

constexpr size_t StackBytes = size_t{1} << 20;

struct Fiber {
  std::jmp_buf Resume;
  /// The barrier that it waits at, if any.
  const void *Barrier = nullptr;
};

struct {
  const Code *Kernel;
  void *const *Arguments;
  Extent Groups, Items, Group, Item;
  Fiber *Running;
  std::jmp_buf Scheduler;
} Now;

void yield(const void *Barrier) {
  Now.Running->Barrier = Barrier;
  if (!_setjmp(Now.Running->Resume))
    _longjmp(Now.Scheduler, 1);
}

void serve() {
  for (;;) {
    yield(nullptr);
    Now.Kernel->Entry(Now.Arguments);
  }
}

void start(Fiber &Fresh) {
  ucontext_t Context;
  getcontext(&Context);
  Context.uc_stack = {.ss_sp = std::malloc(StackBytes), .ss_size = StackBytes};
  makecontext(&Context, serve, 0);
  Now.Running = &Fresh;
  if (!_setjmp(Now.Scheduler))
    setcontext(&Context);
}

/// Runs an item up to its next barrier, and returns that.
const void *advance(size_t Item) {
  static std::deque<Fiber> Fibers;
  while (Fibers.size() <= Item)
    start(Fibers.emplace_back());
  Now.Running = &Fibers[Item];
  if (!_setjmp(Now.Scheduler))
    _longjmp(Now.Running->Resume, 1);
  return Now.Running->Barrier;
}

using Point = std::pair<size_t, Extent>;

std::vector<Point> shuffledPoints(Extent Sizes) {
  // The same orders in each run, so that a failure repeats.
  std::minstd_rand Random(Sizes[0] + Sizes[1]);
  std::vector<Point> Points;
  for (size_t Z = 0; Z < Sizes[2]; ++Z)
    for (size_t Y = 0; Y < Sizes[1]; ++Y)
      for (size_t X = 0; X < Sizes[0]; ++X)
        Points.push_back({Points.size(), {X, Y, Z}});
  // Two items in the order of the source would hide a dependence.
  if (Points.size() < 4)
    std::ranges::reverse(Points);
  else
    std::ranges::shuffle(Points, Random);
  return Points;
}

/// Whether the items stopped at a barrier, and not at the end.
bool advanceAll(const std::vector<Point> &Items) {
  const void *Common = nullptr;
  for (const Point &Each : Items) {
    Now.Item = Each.second;
    const void *Barrier = advance(Each.first);
    if (&Each != Items.data() && Barrier != Common) {
      std::fputs("the items of a group reach different barriers\n", stderr);
      std::abort();
    }
    Common = Barrier;
  }
  return Common;
}

void runGroup(const std::vector<Point> &Items) {
  for (std::span<char> Array : Now.Kernel->LocalArrays)
    std::ranges::fill(Array, static_cast<char>(Garbage));
  if (Now.Kernel->HasBarrier) {
    while (advanceAll(Items))
      ;
    return;
  }
  for (const Point &Each : Items) {
    Now.Item = Each.second;
    Now.Kernel->Entry(Now.Arguments);
  }
}

} // namespace

void run(const Code &Kernel, void *const *Arguments, Extent Groups,
         Extent Items) {
  static std::map<Extent, std::vector<Point>> Orders;
  std::vector<Point> &Order = Orders[Items];
  if (Order.empty())
    Order = shuffledPoints(Items);
  Now = {&Kernel, Arguments, Groups, Items};
  for (const Point &Each : shuffledPoints(Groups)) {
    Now.Group = Each.second;
    runGroup(Order);
  }
}

} // namespace accc::simulator

// C++ gives these the symbols that OpenCL C does.
// NOLINTBEGIN(readability-identifier-naming, misc-use-internal-linkage)
using accc::simulator::Now;
size_t get_local_id(unsigned Axis) { return Now.Item[Axis]; }
size_t get_local_size(unsigned Axis) { return Now.Items[Axis]; }
size_t get_group_id(unsigned Axis) { return Now.Group[Axis]; }
size_t get_num_groups(unsigned Axis) { return Now.Groups[Axis]; }
size_t get_global_id(unsigned Axis) {
  return Now.Group[Axis] * Now.Items[Axis] + Now.Item[Axis];
}
size_t get_global_size(unsigned Axis) {
  return Now.Groups[Axis] * Now.Items[Axis];
}
void barrier(unsigned) { accc::simulator::yield(__builtin_return_address(0)); }
void mem_fence(unsigned) {}
void read_mem_fence(unsigned) {}
void write_mem_fence(unsigned) {}
// NOLINTEND(readability-identifier-naming, misc-use-internal-linkage)
