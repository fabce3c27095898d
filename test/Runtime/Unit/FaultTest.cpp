//===- FaultTest.cpp - Failing devices, exit and fork ---------------------===//

#include "Harness.h"

#include <sched.h>

namespace accc::test {
namespace {

/// Enough to pass through pinned memory in several pieces.
constexpr long Large = 1 << 20;

TEST_F(Runtime, TheHostTakesOverAfterAFault) {
  auto Run = [](Call Kind) {
    failCalls(Kind);
    EXPECT_FALSE(runRegion());
    EXPECT_FALSE(runRegion());
  };
  std::vector Kinds = {Call::Start,    Call::Allocate, Call::Build,
                       Call::Argument, Call::Launch,   Call::Wait};
  if (!isShared())
    Kinds.insert(Kinds.end(), {Call::Write, Call::Read});
  for (Call Kind : Kinds)
    EXPECT_IN_NEW_PROCESS(
        Run(Kind), 0,
        "^accc: user.c:7: warning: [^\n]* failed with CL_[^\n]*\n$");
}

TEST_F(Runtime, DataThatCannotBeMappedStaysOnTheHost) {
  auto Run = [](Call Kind) {
    std::vector<int> Data = ramp(100);
    failCalls(Kind);
    {
      DataRegion Held({all(ACCC_COPY, Data)});
      EXPECT_FALSE(bump(Data, 1));
    }
    EXPECT_EQ(Data, ramp(100, 1));
  };
  EXPECT_IN_NEW_PROCESS(Run(Call::Allocate), 0,
                        "warning: .*CL_MEM_OBJECT_ALLOCATION_FAILURE");
  EXPECT_IN_NEW_PROCESS(Run(Call::Start), 0, "the data stays on the host");
  if (!isShared())
    EXPECT_IN_NEW_PROCESS(Run(Call::Write), 0, "the data stays on the host");
}

TEST_F(Separate, WithoutAddressesTheHostFollowsPointers) {
  auto Run = [] {
    std::vector<int> Row(4, 1);
    int *Pointer = Row.data();
    Clause Target = all(ACCC_COPY, Row);
    Target.Raw.pointer = static_cast<void *>(&Pointer);
    failCalls(Call::Launch);
    {
      DataRegion Held({whole(ACCC_COPYIN, Pointer), Target});
      auto Body = [](accc_region *Region) {
        std::vector<accc_array> None;
        return map(Region, None);
      };
      EXPECT_FALSE(
          compute(Body, [&] { ++Pointer[2]; }, {}, ACCC_NEEDS_ADDRESSES));
    }
    EXPECT_EQ(Row[2], 2);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "warning: .*regions that follow pointers");
}

TEST_F(Runtime, AFaultAfterAWriteInPlaceStopsTheProgram) {
  auto Run = [] {
    std::vector<int> Data = ramp(100);
    DataRegion Held({all(ACCC_COPY, Data)});
    failCalls(Call::Launch, 1);
    compute([&](accc_region *Region) {
      std::vector Arrays = {writes(Data.data(), 100, 0)};
      Arrays[0].read_end = 400;
      map(Region, Arrays);
      launch(Region, Add, 100, Arrays[0], Arrays[0], 1);
      launch(Region, Add, 100, Arrays[0], Arrays[0], 1);
      return true;
    });
  };
  EXPECT_IN_NEW_PROCESS(Run(), 1,
                        "user.c:7: error: .*CL_OUT_OF_RESOURCES.* in 'to'");
}

TEST_F(Separate, AFailedCopyOutStopsTheProgram) {
  std::vector<int> Data = ramp(100);
  EXPECT_IN_NEW_PROCESS(
      (failCalls(Call::Read), DataRegion({all(ACCC_COPY, Data)})), 1,
      "user.c:7: error: .*'x' failed with CL_OUT_OF_RESOURCES");
}

TEST_F(Separate, AFaultWithResidentDataStopsTheProgram) {
  auto Run = [](Call Kind, int Update) {
    std::vector<int> Data = ramp(100);
    enter({all(ACCC_COPYIN, Data)});
    failCalls(Kind);
    if (Update)
      update({all(Update, Data)});
    else
      runRegion();
  };
  const char *Named = "user.c:7: error: .*'x' failed with CL_OUT_OF_RESOURCES";
  EXPECT_IN_NEW_PROCESS(Run(Call::Read, ACCC_UPDATE_HOST), 1, Named);
  EXPECT_IN_NEW_PROCESS(Run(Call::Write, ACCC_UPDATE_DEVICE), 1, Named);
  // As after a kernel's crash.
  EXPECT_IN_NEW_PROCESS(Run(Call::Wait, 0), 1,
                        "user.c:7: error: .*CL_OUT_OF_RESOURCES");
}

TEST_F(Runtime, RegionsRunAtExit) {
  auto Run = [] {
    std::atexit([] {
      runRegion();
      std::fputs(HasFailure() ? "wrong" : "right", stderr);
    });
    EXPECT_TRUE(runRegion());
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^right$");
}

TEST_F(Runtime, RegionsRunAfterFork) {
  auto Run = [] {
    EXPECT_TRUE(runRegion());
    EXPECT_EQ(statusOf(startChild([] { EXPECT_FALSE(runRegion()); })), 0);
    EXPECT_TRUE(runRegion());
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "warning: a process made by fork");
}

TEST_F(Separate, AChildEndsItsParentsDataRegion) {
  auto Run = [] {
    std::vector<int> Data = ramp(100);
    auto Held = std::make_unique<DataRegion>(std::vector{all(ACCC_COPY, Data)});
    bump(Data, 1);
    auto End = [&] {
      EXPECT_EQ(Data, ramp(100));
      Held.reset();
      EXPECT_EQ(Data[7], 8);
    };
    EXPECT_EQ(statusOf(startChild(End)), 0);
    End();
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "warning: a process made by fork");
}

TEST_F(Runtime, AChildHasTheResultsOfItsParentsQueues) {
  auto Run = [] {
    std::vector<int> Data = ramp(100);
    bump(Data, 1, {{}, 0, 1});
    auto Wait = [&] {
      acc_wait(1);
      EXPECT_EQ(Data[7], 8);
    };
    EXPECT_EQ(statusOf(startChild(Wait)), 0);
    Wait();
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "warning: a process made by fork");
}

TEST_F(Runtime, AFaultAfterWritingOnlyOutputLosesNothing) {
  auto Run = [] {
    std::vector<int> From = ramp(100), To(100);
    DataRegion Held({all(ACCC_COPYIN, From), all(ACCC_COPYOUT, To)});
    failCalls(Call::Launch, 1);
    auto Body = [&](accc_region *Region) {
      std::vector Arrays = {writes(To.data(), 100), reads(From.data(), 100)};
      map(Region, Arrays);
      launch(Region, Add, 100, Arrays[0], Arrays[1], 1);
      launch(Region, Add, 100, Arrays[0], Arrays[1], 2);
      return true;
    };
    EXPECT_FALSE(
        compute(Body, [&] { std::ranges::copy(ramp(100, 2), To.begin()); }));
    update({all(ACCC_UPDATE_HOST, To)});
    EXPECT_EQ(To, ramp(100, 2));
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "warning: .*the host runs the region");
}

TEST_F(Separate, ALargeReadLosesTheInputOnlyOnceAPieceHasArrived) {
  auto Run = [](int Successes) {
    std::vector<int> Data = ramp(Large);
    failCalls(Call::Read, Successes);
    EXPECT_FALSE(bump(Data, 1));
    EXPECT_EQ(Data, ramp(Large, 1));
  };
  EXPECT_IN_NEW_PROCESS(Run(0), 0, "warning: .*the host runs the region");
  // Of two slots, a thread empties the first before it asks for a third piece.
  auto RunOnOneCore = [&] {
    cpu_set_t Cores;
    CPU_ZERO(&Cores);
    CPU_SET(sched_getcpu(), &Cores);
    sched_setaffinity(0, sizeof Cores, &Cores);
    std::vector<int> Data = ramp(2 * Large);
    failCalls(Call::Read, 2);
    bump(Data, 1);
  };
  EXPECT_IN_NEW_PROCESS(RunOnOneCore(), 1, "error: .*no longer has .* in '");
}

TEST_F(Separate, TransfersDoWithoutPinnedMemory) {
  auto Run = [] {
    std::vector<int> Data = ramp(Large);
    DataRegion Held({all(ACCC_CREATE, Data)});
    failCalls(Call::Allocate);
    acc_init(acc_device_current);
    update({all(ACCC_UPDATE_DEVICE, Data)});
    std::ranges::fill(Data, 0);
    update({all(ACCC_UPDATE_HOST, Data)});
    EXPECT_EQ(Data, ramp(Large));
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, AFaultInALaterChunk) {
  auto Run = [](Call Kind, bool InPlace) {
    setenv("ACCC_MEMORY", "separate", 1);
    setenv("ACCC_DEVICE_MEMORY", "64K", 1);
    std::vector<int> From = ramp(100'000), To(From.size());
    failCalls(Kind, 5);
    EXPECT_FALSE(
        addInChunks((InPlace ? From : To).data(), From.data(), 100'000, 1));
    EXPECT_EQ(To, ramp(100'000, 1));
  };
  for (Call Kind : {Call::Write, Call::Launch, Call::Read}) {
    EXPECT_IN_NEW_PROCESS(Run(Kind, false), 0,
                          "warning: .*the host runs the region");
    EXPECT_IN_NEW_PROCESS(Run(Kind, true), 1,
                          "user.c:7: error: .*CL_OUT_OF_RESOURCES.* in '");
  }
}

TEST_F(Runtime, AFailedWaitStopsTheProgram) {
  auto Run = [] {
    std::vector<int> Data = ramp(100);
    bump(Data, 1, {{}, 0, 1});
    failCalls(Call::Wait);
    accc_wait(Directive());
  };
  EXPECT_IN_NEW_PROCESS(Run(), 1, "user.c:7: error: .*CL_OUT_OF_RESOURCES");
}

TEST_F(Runtime, AKernelThatCannotHaveItsGroupsIsNotLaunched) {
  auto Run = [] {
    limitKernelGroups(0);
    EXPECT_FALSE(runRegion());
    EXPECT_EQ(Seen.Launches, 0);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "warning: a kernel needs work-groups of 1");
}

TEST_F(Runtime, AGridPastTheLimitIsNotLaunched) {
  auto Body = [](accc_region *Region) {
    std::vector<accc_array> None;
    map(Region, None);
    launch(Region, Add, 1L << 31, {}, {}, 0);
    return true;
  };
  EXPECT_IN_NEW_PROCESS(EXPECT_FALSE(compute(Body)), 0,
                        "warning: .*CL_INVALID_GLOBAL_WORK_SIZE");
}

} // namespace
} // namespace accc::test
