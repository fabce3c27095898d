//===- QueueTest.cpp - Async queues and threads ---------------------------===//

#include "Harness.h"

#include <thread>

namespace accc::test {
namespace {

TEST_F(Runtime, AQueueWaitsForAnother) {
  std::vector<int> Data = ramp(1000);
  DataRegion Held({all(ACCC_COPYIN, Data)});
  for (int Round = 0; Round < 200; ++Round) {
    bump(Data, 1, {{}, 0, Round % 3});
    acc_wait_async(Round % 3, (Round + 1) % 3);
  }
  update({all(ACCC_UPDATE_HOST, Data)}, 200 % 3);
  int Queues[] = {acc_async_sync, 200 % 3};
  EXPECT_EQ(acc_wait_any(2, Queues), 1);
  EXPECT_EQ(Data, ramp(1000, 200));
}

TEST_F(Runtime, AsyncRegionsKeepTheirTemporaries) {
  std::vector<int> Data = ramp(1000);
  for (int Round = 0; Round < 500; ++Round)
    bump(Data, 1, {{}, 0, acc_async_noval});
  acc_wait(acc_get_default_async());
  EXPECT_EQ(Data, ramp(1000, 500));
}

TEST_F(Runtime, OneQueueRunsWhileAnotherIsHeldUp) {
  std::vector<int> Held = ramp(100), Free = ramp(100);
  cl_event Gate = holdUpQueue(11);
  bump(Held, 1, {{}, 0, 11});
  bump(Free, 1, {{}, 0, 12});
  acc_wait(12);
  EXPECT_EQ(Free, ramp(100, 1));
  EXPECT_FALSE(acc_async_test(11));
  EXPECT_FALSE(acc_async_test_all());
  release(Gate);
  while (!acc_async_test(11))
    std::this_thread::yield();
  EXPECT_EQ(Held, ramp(100, 1));
}

TEST_F(Runtime, TheUsersCommandsReachPresentData) {
  auto Run = [] {
    std::vector<int> Data = ramp(100);
    acc_copyin(Data.data(), 400);
    size_t Offset = 0;
    auto *Buffer =
        static_cast<cl_mem>(acc_get_opencl_buffer(&Data[10], &Offset));
    int Value = -5;
    clEnqueueFillBuffer(static_cast<cl_command_queue>(acc_get_opencl_queue(1)),
                        Buffer, &Value, sizeof Value, Offset, sizeof Value, 0,
                        nullptr, nullptr);
    acc_wait(1);
    acc_copyout(Data.data(), 400);
    EXPECT_EQ(Data[10], -5);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, ThreadsShareADevice) {
  std::vector<int> Common = ramp(500);
  auto Work = [&](int Queue) {
    std::vector<int> Own(500);
    for (int Round = 0; Round < 50; ++Round) {
      DataRegion Held({all(ACCC_COPYIN, Common), all(ACCC_COPYOUT, Own)});
      EXPECT_TRUE(add(Own.data(), Common.data(), 500, Round, {{}, 0, Queue}));
      acc_wait(Queue);
    }
    EXPECT_EQ(Own, ramp(500, 49));
  };
  std::vector<std::jthread> Threads;
  for (int Queue : {int(acc_async_sync), 1, 1, 2})
    Threads.emplace_back(Work, Queue);
}

/// One round of all that a thread may do, on data of its own and on \p Common.
void useEverything(const std::vector<int> &Common, int Queue, int Round) {
  long Count = Round % 8 ? 500 : long(Common.size());
  std::vector<int> Own(Count), Copy(Count);
  enter({all(ACCC_COPYIN, Common)});
  enter({all(ACCC_CREATE, Own)}, Queue);
  EXPECT_TRUE(acc_is_present(Own.data(), 4));
  add(Own.data(), Common.data(), Count, Round, {{}, 0, Queue});
  update({all(ACCC_UPDATE_HOST, Own)}, Queue);
  acc_async_test_all();
  acc_wait(Queue);
  EXPECT_EQ(Own, ramp(Count, Round));
  void *Memory = acc_malloc(4 * Count);
  acc_memcpy_device(Memory, acc_deviceptr(Own.data()), 4 * Count);
  leave({all(ACCC_DELETE, Own)});
  leave({all(ACCC_DELETE, Common)});
  acc_memcpy_from_device(Copy.data(), Memory, 4 * Count);
  acc_free(Memory);
  EXPECT_TRUE(addInChunks(Own.data(), Copy.data(), Count, 1));
  EXPECT_EQ(Own, ramp(Count, Round + 1));
}

TEST_F(Runtime, ManyThreadsUseEverythingAtOnce) {
  auto Run = [] {
    setenv("POCL_DEVICES", "pthread pthread", 1);
    setenv("ACCC_DEVICES", "all", 1);
    std::vector<int> Common = ramp(600'000);
    std::vector<std::jthread> Threads(12);
    for (int Number = 0; std::jthread &Thread : Threads)
      Thread = std::jthread([&, Self = Number++] {
        acc_set_device_num(Self % 2, acc_device_cpu);
        for (int Round = Self; Round < Self + 8; ++Round)
          useEverything(Common, Self % 3 ? Self % 5 : acc_async_sync, Round);
      });
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

} // namespace
} // namespace accc::test
