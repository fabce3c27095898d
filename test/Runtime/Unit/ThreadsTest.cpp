//===- ThreadsTest.cpp - Regions on the host's threads --------------------===//

#include "Harness.h"

#include <thread>

namespace accc::test {
namespace {

/// a[item] += 1, where some items take far longer than others.
void addOne(const accc_int *Arguments, accc_int Item) {
  if (Item % 61 == 0)
    std::this_thread::yield();
  ++reinterpret_cast<int *>(Arguments[0])[Item];
}

int launchAddOne(accc_region *Region, const accc_int *Captures) {
  accc_array Array = writes(reinterpret_cast<int *>(Captures[0]), Captures[1]);
  accc_cost Cost = {.parallel_work = 1e9, .launches = 1, .threads_work = 1e8};
  if (!accc_map(Region, &Array, 1, &Cost))
    return 0;
  accc_grid Grid = {{Captures[1], 1, 1}, {1, 1, 1}};
  accc_arg Argument = {&Array, ACCC_ARG_ARRAY};
  accc_launch(Region, 0, 1, &Grid, &Argument, 1);
  return 1;
}

bool addOnThreads(std::vector<int> &Data) {
  static const accc_kernel Kernel = {"add_one"};
  static const accc_task Task = {{addOne}};
  static void *Cache = nullptr;
  const accc_plan Plan = {.launcher = launchAddOne,
                          .cpu = {.kernels = &Kernel, .kernel_count = 1},
                          .cache = &Cache,
                          .tasks = &Task};
  accc_int Captures[] = {addressOf(Data.data()), std::ssize(Data)};
  accc_scope Scope = {};
  bool Ran = accc_compute(&Scope, Directive(), &Plan, Captures);
  accc_scope_end(&Scope);
  return Ran;
}

TEST_F(Runtime, ThreadsRunEachItemOnceForEachOfSeveralCallers) {
  constexpr int Rounds = 300;
  std::vector<std::jthread> Callers;
  for (size_t Count : {1, 2, 7, 1000})
    Callers.emplace_back([Count] {
      acc_set_device_type(acc_device_multicore);
      std::vector<int> Data(Count);
      for (int Round = 1; Round <= Rounds; ++Round) {
        ASSERT_TRUE(addOnThreads(Data));
        ASSERT_EQ(Data, std::vector<int>(Count, Round));
        // Now and then, the pool's threads fall asleep.
        if (Round % 50 == 0)
          std::this_thread::sleep_for(std::chrono::milliseconds(3));
      }
    });
}

} // namespace
} // namespace accc::test
