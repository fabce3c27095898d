//===- ScaleTest.cpp - What many launches and much data cost --------------===//

#include "Harness.h"

#include <ctime>
#include <fstream>
#include <malloc.h>
#include <thread>

namespace accc::test {
namespace {

constexpr long MiB = 1 << 20;

long heapBytes() {
  struct mallinfo2 Heap = mallinfo2();
  return long(Heap.uordblks + Heap.hblkhd);
}

/// The most memory that the process has held since the last call.
long takePeakBytes() {
  std::ifstream Status("/proc/self/status");
  std::string Word;
  while (Status >> Word && Word != "VmHWM:") {
  }
  long Kibibytes = 0;
  Status >> Kibibytes;
  std::ofstream("/proc/self/clear_refs") << 5;
  return Kibibytes << 10;
}

TEST_F(Separate, AResidentRegionIsOneLaunchAndOneWait) {
  std::vector<int> Data = ramp(100);
  DataRegion Held({all(ACCC_COPYIN, Data)});
  bump(Data, 1);
  Seen.Transfers = Seen.Launches = Seen.Arguments = Seen.Waits = Seen.Buffers =
      0;
  for (int K : {1, 1, 2, 2})
    bump(Data, K);
  EXPECT_EQ(Seen.Launches, 4);
  EXPECT_EQ(Seen.Waits, 4);
  EXPECT_EQ(Seen.Arguments, 1);
  EXPECT_EQ(Seen.Transfers + Seen.Buffers, 0);
}

/// ACCC_TEST_LAUNCHES=1000000 makes it the long form.
TEST_F(Runtime, LaunchesLeakNothing) {
  const char *Asked = std::getenv("ACCC_TEST_LAUNCHES");
  int Rounds = (Asked ? std::stoi(Asked) : 8000) / 4;
  std::vector<int> Resident = ramp(8), Moving = ramp(8);
  DataRegion Held({all(ACCC_COPYIN, Resident)});
  auto Launch = [&](int Count) {
    for (int Async : {int(acc_async_sync), 1})
      for (std::vector<int> *Data : {&Resident, &Moving})
        for (int Round = 0; Round < Count; ++Round)
          bump(*Data, 1, {{}, 0, Async});
    acc_wait_all();
  };
  Launch(500);
  long Bytes = heapBytes(), Events = Seen.Events;
  Launch(Rounds);
  EXPECT_EQ(Moving, ramp(8, 2 * (500 + Rounds)));
  EXPECT_LE(Seen.Events, Events + 1);
  EXPECT_LT(heapBytes() - Bytes, 48 << 10);
}

TEST_F(Runtime, ARegionQueuesOnlySoManyLaunches) {
  auto Run = [] {
    std::vector<int> Data = ramp(8);
    std::atomic<bool> Done = false;
    cl_event Gate = nullptr;
    auto Body = [&](accc_region *Region) {
      std::vector Arrays = {writes(Data.data(), 8, 0)};
      map(Region, Arrays);
      Gate = holdUpQueue(acc_async_sync);
      for (int Round = 0; Round < 20'000; ++Round)
        launch(Region, Add, 8, Arrays[0], Arrays[0], 1);
      return Done = true;
    };
    std::jthread Launching([&] { compute(Body); });
    while (!Done && Seen.EventWaits == 0)
      std::this_thread::yield();
    EXPECT_LT(Seen.Launches, 10'000);
    release(Gate);
    Launching.join();
    EXPECT_EQ(Data, ramp(8, 20'000));
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, TheTableHoldsManyMappings) {
  constexpr long Count = 100'000;
  std::vector<int> Data(Count);
  EXPECT_TRUE(runRegion());
  std::clock_t Start = std::clock();
  for (bool ArePartsOfOneArray : {false, true}) {
    auto Element = [&](int Action, long I) {
      return ArePartsOfOneArray ? range(Action, Data.data(), I, 1)
                                : whole(Action, Data[I]);
    };
    for (long I = 0; I < Count; ++I)
      enter({Element(ACCC_CREATE, I)});
    EXPECT_FALSE(acc_is_present(&Data[77'777], 2 * sizeof(int)));
    for (long I = Count; I-- > 0;) {
      ASSERT_TRUE(acc_is_present(&Data[I], sizeof(int)));
      leave({Element(ACCC_DELETE, I)});
    }
    EXPECT_FALSE(acc_is_present(Data.data(), sizeof(int)));
  }
  // Far above the need, and far below a pass over the table for each.
  EXPECT_LT(std::clock() - Start, 15 * CLOCKS_PER_SEC);
}

TEST_F(Separate, AHostFallbackDoesWithoutACopyOfTheData) {
  auto Run = [] {
    constexpr long Count = 40 * MiB;
    std::vector<int> Data = ramp(Count);
    DataRegion Held({all(ACCC_COPYIN, Data)});
    std::ranges::fill(Data, -1);
    acc_wait_all();
    takePeakBytes();
    long Before = takePeakBytes();
    compute(nullptr, [&] {
      EXPECT_EQ(Data[Count - 1], Count - 1);
      Data[Count / 2] += 5;
    });
    EXPECT_LT(takePeakBytes() - Before, 100 * MiB);
    EXPECT_EQ(std::ranges::count(Data, -1), Count);
    update({range(ACCC_UPDATE_HOST, Data.data(), Count / 2 - 1, 2)});
    EXPECT_EQ(Data[Count / 2 - 1], Count / 2 - 1);
    EXPECT_EQ(Data[Count / 2], Count / 2 + 5);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, ALargeUpperBoundComesBackBetweenItsChanges) {
  constexpr long Count = MiB, First = 100'001, Written = 700'000;
  std::vector<int> Data = ramp(Count), Expected = Data;
  EXPECT_TRUE(compute([&](accc_region *Region) {
    std::vector Arrays = {writes(Data.data(), Count, ACCC_UNSURE)};
    map(Region, Arrays);
    // Other objects may lie on both sides.
    Data[First - 1] = Data[First + Written] = -1;
    Arrays[0].offset += 4 * First;
    launch(Region, Add, Written, Arrays[0], Arrays[0], 1);
    return true;
  }));
  Expected[First - 1] = Expected[First + Written] = -1;
  for (long I = First; I < First + Written; ++I)
    ++Expected[I];
  EXPECT_EQ(Data, Expected);
}

TEST_F(Runtime, ACpuKeepsNoLargeCopyForAnErrorBranch) {
  if (!isShared())
    GTEST_SKIP() << "the device has memory of its own";
  std::vector<int> Data(40 * MiB);
  EXPECT_FALSE(add(Data.data(), Data.data(), 40 * MiB, 1, {},
                   ACCC_UNDOABLE | ACCC_MAY_OVERLAP));
  EXPECT_EQ(Seen.Buffers, 0);
}

} // namespace
} // namespace accc::test
