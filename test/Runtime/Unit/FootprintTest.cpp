//===- FootprintTest.cpp - Data that one region moves ---------------------===//

#include "Harness.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/uio.h>
#include <unistd.h>

namespace accc::test {
namespace {

/// One readable page of ints, before one that is not.
class GuardedPage {
public:
  static constexpr long Count = 1024, Bytes = Count * sizeof(int);

  GuardedPage()
      : Data(static_cast<int *>(mmap(nullptr, 2 * Bytes, PROT_READ | PROT_WRITE,
                                     MAP_PRIVATE | MAP_ANONYMOUS, -1, 0))) {
    mprotect(Data + Count, Bytes, PROT_NONE);
  }
  ~GuardedPage() { munmap(Data, 2 * Bytes); }

  int *const Data;
};

/// Adds K to Count elements, with a footprint that says less or more.
bool bumpWith(int *Data, long Count, long Claimed, unsigned Flags,
              const Directive &Clauses = {}) {
  return compute(
      [&](accc_region *Region) {
        std::vector Arrays = {writes(Data, Claimed, Flags)};
        Arrays[0].read_end = Arrays[0].write_end;
        if (!map(Region, Arrays))
          return false;
        launch(Region, Add, Count, Arrays[0], Arrays[0], 1);
        return true;
      },
      [] {}, Clauses);
}

TEST_F(Runtime, MovesOnlyTheFootprint) {
  std::vector<int> From = ramp(1000), To(1000, -1);
  ASSERT_TRUE(add(&To[101], &From[3], 50, 10));
  EXPECT_EQ(To[100], -1);
  EXPECT_EQ(To[101], 13);
  EXPECT_EQ(To[150], 62);
  EXPECT_EQ(To[151], -1);
  EXPECT_EQ(Seen.Uploaded, isShared() ? 0 : 200);
  EXPECT_EQ(Seen.Downloaded, isShared() ? 0 : 200);
}

TEST_F(Runtime, KeepsWhatAKernelSkips) {
  std::vector<int> Data = ramp(100);
  ASSERT_TRUE(bumpWith(Data.data(), 10, 100, 0));
  EXPECT_EQ(Data[9], 10);
  EXPECT_EQ(Data[99], 99);
}

TEST_F(Runtime, KeepsTheAddressModulo16) {
  std::vector<int> Data(100);
  EXPECT_TRUE(compute([&](accc_region *Region) {
    std::vector Arrays = {reads(&Data[3], 10)};
    return map(Region, Arrays) &&
           Arrays[0].offset % 16 == addressOf(&Data[3]) % 16;
  }));
}

TEST_F(Runtime, OverlapLeavesTheRegionToTheHost) {
  std::vector<int> Data(100, 0);
  EXPECT_FALSE(add(&Data[1], &Data[0], 99, 1));
  EXPECT_EQ(Data, ramp(100));
  EXPECT_TRUE(add(&Data[50], &Data[0], 50, 0));
}

TEST_F(Runtime, ArraysThatAreOnlyReadShareOneCopy) {
  std::vector<int> Data = ramp(150);
  EXPECT_TRUE(compute([&](accc_region *Region) {
    std::vector Arrays = {reads(&Data[0], 100), reads(&Data[50], 100)};
    return map(Region, Arrays) && Arrays[0].buffer == Arrays[1].buffer &&
           Arrays[1].offset - Arrays[0].offset == 200;
  }));
  EXPECT_EQ(Seen.Uploaded, isShared() ? 0 : 600);
}

TEST_F(Runtime, AScalarInAWrittenArrayIsAnOverlap) {
  std::vector<int> Data(100);
  auto ReadsScalar = [&](unsigned Flags) {
    return compute([&](accc_region *Region) {
      int Value;
      accc_read(Region, "n", addressOf(&Data[5]), &Value, sizeof Value, Flags);
      std::vector Arrays = {writes(Data.data(), 100, 0)};
      return map(Region, Arrays);
    });
  };
  EXPECT_FALSE(ReadsScalar(0));
  EXPECT_TRUE(ReadsScalar(ACCC_PEEK));
}

TEST_F(Runtime, AnUnsureFootprintMayReachUnreadableMemory) {
  GuardedPage Page;
  ASSERT_TRUE(bumpWith(Page.Data, Page.Count, Page.Count + 500, ACCC_UNSURE));
  EXPECT_EQ(Page.Data[Page.Count - 1], 1);
}

TEST_F(Runtime, ASmallUnsureFootprintOpensNoFile) {
  if (process_vm_readv(getpid(), nullptr, 0, nullptr, 0, 0) != 0)
    GTEST_SKIP() << "the system forbids process_vm_readv";
  auto Run = [] {
    std::vector<int> Data = ramp(5000);
    constexpr unsigned Flags = ACCC_UNSURE | ACCC_SPECULATED;
    EXPECT_TRUE(bumpWith(Data.data(), 100, 5000, Flags));
    rlimit Files;
    getrlimit(RLIMIT_NOFILE, &Files);
    const rlimit None = {0, Files.rlim_max};
    setrlimit(RLIMIT_NOFILE, &None);
    bool Ran = bumpWith(Data.data(), 100, 5000, Flags);
    setrlimit(RLIMIT_NOFILE, &Files);
    EXPECT_TRUE(Ran);
    EXPECT_EQ(Data[99], 101);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, AnUnknownFootprintNeedsABound) {
  std::vector<int> Data = ramp(100);
  EXPECT_FALSE(bumpWith(Data.data(), 100, 1, ACCC_UNKNOWN));
  EXPECT_TRUE(
      bumpWith(Data.data(), 100, 1, ACCC_UNKNOWN, {{all(ACCC_COPY, Data)}}));
  {
    DataRegion Held({all(ACCC_COPY, Data)});
    EXPECT_TRUE(bumpWith(Data.data(), 100, 1, ACCC_UNKNOWN));
  }
  EXPECT_EQ(Data, ramp(100, 2));
}

TEST_F(Runtime, OneElementTooManyMayBeUnreadable) {
  GuardedPage Page;
  Clause TooMany = range(ACCC_COPY, Page.Data, 0, Page.Count, ACCC_INCLUSIVE);
  EXPECT_TRUE(bumpWith(Page.Data, Page.Count, 1, ACCC_UNKNOWN, {{TooMany}}));
  {
    DataRegion Held({TooMany});
    EXPECT_TRUE(bumpWith(Page.Data, Page.Count, Page.Count, 0));
    update({range(ACCC_UPDATE_HOST, Page.Data, 0, Page.Count, ACCC_AS_MAPPED)});
  }
  EXPECT_EQ(Page.Data[Page.Count - 1], 2);
}

TEST_F(Runtime, OneElementTooManyMayBeANeighbour) {
  std::vector<int> Data(201, 0);
  int *First = &Data[0], *Second = &Data[100];
  {
    DataRegion Held({range(ACCC_COPYOUT, First, 0, 100, ACCC_INCLUSIVE),
                     range(ACCC_COPY, Second, 0, 100, ACCC_INCLUSIVE)});
    Data[200] = 77;
    EXPECT_TRUE(add(First, Second, 100, 1));
    EXPECT_TRUE(add(Second, First, 100, 1));
  }
  EXPECT_EQ(Data[99], 1);
  EXPECT_EQ(Data[100], 2);
  EXPECT_EQ(Data[200], 77);
}

TEST_F(Runtime, AnInclusiveRangeHasItsLastElement) {
  std::vector<int> From = ramp(100), To(100, 0);
  {
    DataRegion Held({range(ACCC_COPYIN, From.data(), 0, 99, ACCC_INCLUSIVE),
                     range(ACCC_COPYOUT, To.data(), 0, 99, ACCC_INCLUSIVE)});
    EXPECT_TRUE(add(To.data(), From.data(), 100, 1));
  }
  EXPECT_EQ(To, ramp(100, 1));
}

TEST_F(Separate, AConstructsClausesSetDirections) {
  std::vector<int> Data = ramp(100);
  EXPECT_TRUE(bump(Data, 1, {{all(ACCC_COPYIN, Data)}}));
  EXPECT_EQ(Data, ramp(100));
  EXPECT_EQ(Seen.Downloaded, 0);
}

TEST_F(Runtime, AFootprintMaySpanMappings) {
  std::vector<int> Data = ramp(300);
  {
    DataRegion Held({range(ACCC_COPY, Data.data(), 0, 100),
                     range(ACCC_COPY, Data.data(), 200, 100)});
    EXPECT_TRUE(bumpWith(Data.data(), 300, 300, 0));
  }
  EXPECT_EQ(Data, ramp(300, 1));
}

TEST_F(Separate, OnlyALooseFootprintIsCutToItsMapping) {
  std::vector<int> Data = ramp(300);
  {
    Clause Part = range(ACCC_COPY, Data.data(), 0, 100);
    DataRegion Held({Part});
    EXPECT_TRUE(bumpWith(Data.data(), 100, 300, ACCC_LOOSE));
    EXPECT_EQ(Seen.Uploaded, 400);
    EXPECT_TRUE(bumpWith(Data.data(), 300, 300, 0, {{Part}}));
  }
  EXPECT_EQ(Data[99], 101);
  EXPECT_EQ(Data[299], 300);
}

TEST_F(Runtime, ManyRowsTakeFewTransfers) {
  std::vector<std::vector<int>> Rows(500, std::vector<int>(9, 5));
  auto Body = [&](accc_region *Region) {
    for (long I = 0; I < long(Rows.size()); ++I)
      accc_touch_row(Region, 0, 8 * I, addressOf(Rows[I].data()), 0,
                     8 * sizeof(int));
    std::vector<accc_array> Arrays = {{"rows", 0, 0, 1, 0, 1, ACCC_ROWS}};
    if (!map(Region, Arrays))
      return false;
    launch(Region, AddToRows, long(Rows.size()), Arrays[0], Arrays[0], 8);
    return true;
  };
  ASSERT_TRUE(compute(Body, [] {}, {}, ACCC_NEEDS_ADDRESSES));
  for (const std::vector<int> &Row : Rows)
    ASSERT_EQ(Row, (std::vector{5, 6, 7, 8, 9, 10, 11, 12, 5}));
  EXPECT_LT(Seen.Transfers, 10);
}

TEST_F(Runtime, AnUndoableRegionLeavesNoTrace) {
  std::vector<int> Resident = ramp(100), Loose = ramp(100);
  auto Body = [&](accc_region *Region) {
    std::vector Arrays = {writes(Resident.data(), 100, 0),
                          writes(Loose.data(), 100, 0)};
    EXPECT_TRUE(map(Region, Arrays));
    for (const accc_array &Array : Arrays)
      launch(Region, Add, 100, Array, Array, 1000);
    return accc_decline(Region, "an error branch is taken");
  };
  {
    DataRegion Held({all(ACCC_COPY, Resident)});
    EXPECT_FALSE(compute(
        Body, [&] { EXPECT_EQ(Resident, ramp(100)); }, {}, ACCC_UNDOABLE));
  }
  EXPECT_EQ(Seen.Launches, 2);
  EXPECT_EQ(Resident, ramp(100));
  EXPECT_EQ(Loose, ramp(100));
}

TEST_F(Runtime, LargeTransfersArriveWhole) {
  constexpr long Count = 3'000'001;
  std::vector<int> Data = ramp(Count);
  for (int Async : {int(ACCC_ASYNC_SYNC), 3}) {
    enter({all(ACCC_COPYIN, Data)}, Async);
    bump(Data, 1, {{}, 0, Async});
    accc_exit_data(Directive({all(ACCC_COPYOUT, Data)}, 0, Async));
  }
  acc_wait(3);
  EXPECT_TRUE(Data == ramp(Count, 2));
  EXPECT_EQ(Seen.Downloaded, isShared() ? 0 : 2 * Count * 4);
}

} // namespace
} // namespace accc::test
