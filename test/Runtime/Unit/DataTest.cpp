//===- DataTest.cpp - Data that stays on the device -----------------------===//

#include "Harness.h"

#include <malloc.h>
#include <sys/mman.h>

namespace accc::test {
namespace {

template <typename T> T readScalar(const T &Place, unsigned Flags = 0) {
  T Value = {};
  compute([&](accc_region *Region) {
    accc_read(Region, "n", addressOf(&Place), static_cast<void *>(&Value),
              sizeof(T), Flags);
    std::vector<accc_array> None;
    return map(Region, None);
  });
  return Value;
}

TEST_F(Separate, OnlyTheFirstEntryAndLastExitCopy) {
  std::vector<int> Data = ramp(100);
  enter({all(ACCC_COPYIN, Data)});
  enter({range(ACCC_COPYIN, Data.data(), 10, 20)});
  {
    DataRegion Held({all(ACCC_COPY, Data)});
    bump(Data, 1, {{all(ACCC_COPY, Data)}});
    leave({all(ACCC_COPYOUT, Data)}, ACCC_FINALIZE);
    EXPECT_EQ(Data, ramp(100));
  }
  EXPECT_EQ(Data, ramp(100, 1));
  EXPECT_FALSE(acc_is_present(Data.data(), 4));
  EXPECT_EQ(Seen.Uploaded + Seen.Downloaded, 800);
}

TEST_F(Runtime, TheClausesOfOneDirectiveActTogether) {
  std::vector<int> Data = ramp(100);
  {
    DataRegion Held({range(ACCC_COPYOUT, Data.data(), 0, 100),
                     range(ACCC_COPYIN, Data.data(), 40, 60),
                     range(ACCC_COPYIN, Data.data(), 0, 60)});
    bump(Data, 1);
  }
  EXPECT_EQ(Data, ramp(100, 1));
  EXPECT_EQ(Seen.Uploaded, isShared() ? 0 : 400);
}

TEST_F(Runtime, ZeroClearsNewData) {
  std::vector<int> Data = ramp(101, 5);
  bump(Data, 3, {{range(ACCC_COPYOUT, Data.data(), 0, 101, ACCC_ZERO)}});
  EXPECT_EQ(Data, std::vector<int>(101, 3));
}

TEST_F(Runtime, EmptyRangesDoNothing) {
  DataRegion Held(
      {range(ACCC_COPY, nullptr, 0, 0), range(ACCC_PRESENT, nullptr, 0, 0)});
  EXPECT_TRUE(add(nullptr, nullptr, 0, 1));
  EXPECT_EQ(Seen.Transfers + Seen.Launches, 0);
}

TEST_F(Separate, AnUpdateOfAColumnLeavesTheRest) {
  static int Grid[4][5];
  DataRegion Held({whole(ACCC_COPYIN, Grid)});
  add(Grid[0], Grid[0], 20, 1, {}, ACCC_MAY_OVERLAP);
  Clause Column = whole(ACCC_UPDATE_HOST, Grid);
  Column.Ranges = {{0, 4, sizeof Grid[0]}, {2, 1, sizeof(int)}};
  update({Column});
  EXPECT_EQ(Grid[3][2], 1);
  EXPECT_EQ(Grid[1][3], 0);
}

TEST_F(Separate, AHostFallbackHasTheDevicesValues) {
  static const int Constant[3] = {1, 2, 3};
  std::vector<int> Data = ramp(100);
  {
    DataRegion Held({all(ACCC_COPY, Data), whole(ACCC_COPYIN, Constant)});
    bump(Data, 1, {{}, 0, 2});
    EXPECT_FALSE(compute(nullptr,
                         [&] {
                           EXPECT_EQ(Data, ramp(100, 1));
                           EXPECT_FALSE(bump(Data, Constant[1]));
                         },
                         {{}, 0, 2}));
    EXPECT_EQ(Data, ramp(100));
    EXPECT_TRUE(bump(Data, 4));
  }
  EXPECT_EQ(Data, ramp(100, 7));
}

/// The runtime's copy of one array fits the gap that the other has left.
TEST_F(Separate, AHostFallbackLeavesOutDataThatWasFreed) {
  auto Run = [] {
    constexpr long Count = 100 * 1024, Bytes = Count * sizeof(int) + 4096;
    mallopt(M_MMAP_THRESHOLD, 64 * 1024);
    std::vector<int> Values = ramp(Count), Others = ramp(Count, 7);
    acc_init(acc_device_default);
    auto Map = [](const std::vector<int> &From) {
      auto *Data =
          static_cast<int *>(mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                                  MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
      std::ranges::copy(From, Data);
      return Data;
    };
    int *Freed = Map(Others), *Kept = Map(Values);
    enter({range(ACCC_COPYIN, Freed, 0, Count),
           range(ACCC_COPYIN, Kept, 0, Count)});
    munmap(Freed, Bytes);
    EXPECT_FALSE(compute(nullptr, [&] { EXPECT_EQ(Kept[5], 5); }));
    EXPECT_TRUE(std::equal(Values.begin(), Values.end(), Kept));
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Separate, ADisabledConstructUsesTheHostsCopy) {
  std::vector<int> Data = ramp(100);
  DataRegion Held({all(ACCC_COPYIN, Data)});
  bump(Data, 1);
  EXPECT_FALSE(bump(Data, 10, {{}, ACCC_DISABLED}));
  EXPECT_EQ(Data, ramp(100, 10));
}

TEST_F(Separate, ResidentScalarsAreFetchedOnlyAfterAWrite) {
  std::vector<int> Data = ramp(100);
  DataRegion Held({all(ACCC_COPYIN, Data)});
  Data[7] = -1;
  EXPECT_EQ(readScalar(Data[7]), 7);
  EXPECT_EQ(readScalar(Data[7], ACCC_HOST_COPY), -1);
  EXPECT_EQ(Seen.Downloaded, 0);
  bump(Data, 1);
  EXPECT_EQ(readScalar(Data[7]), 8);
  long Fetched = Seen.Downloaded;
  EXPECT_EQ(readScalar(Data[7]), 8);
  EXPECT_EQ(Seen.Downloaded, Fetched);
}

TEST_F(Runtime, AResultGoesWhereItsScalarIs) {
  int Resident = 0, Loose = 0;
  {
    DataRegion Held({whole(ACCC_COPY, Resident)});
    EXPECT_TRUE(compute([&](accc_region *Region) {
      std::vector<accc_array> None;
      accc_array Sum = {"sum"};
      int Start = 40;
      map(Region, None);
      accc_scratch(Region, &Sum, sizeof Start);
      accc_put(Region, &Sum, 0, &Start, sizeof Start);
      launch(Region, Add, 1, Sum, Sum, 2);
      accc_write_from(Region, addressOf(&Resident), &Sum, 0, sizeof Resident);
      accc_write_from(Region, addressOf(&Loose), &Sum, 0, sizeof Loose);
      return true;
    }));
    EXPECT_EQ(Loose, 42);
    EXPECT_EQ(Resident, isShared() ? 42 : 0);
    EXPECT_EQ(readScalar(Resident), 42);
  }
  EXPECT_EQ(Resident, 42);
}

TEST_F(Runtime, KernelsFollowAttachedPointers) {
  std::vector<int> First(4, 10), Second(4, 20);
  int *Rows[] = {First.data(), Second.data()};
  Clause Both = whole(ACCC_COPY, Rows);
  Both.Ranges = {{0, 2, sizeof(int *), 0, 1}, {0, 4, sizeof(int)}};
  auto Body = [&](accc_region *Region) {
    EXPECT_TRUE(accc_is_attached(Region, addressOf(Rows)));
    std::vector<accc_array> Arrays = {{"rows", addressOf(Rows), 0, sizeof Rows},
                                      {"*rows", 0, 0, 1, 0, 1, ACCC_ROWS, 0}};
    map(Region, Arrays);
    launch(Region, AddToRows, 2, Arrays[1], Arrays[1], 4);
    return true;
  };
  EXPECT_TRUE(compute(Body, [] {}, {{Both}}, ACCC_NEEDS_ADDRESSES));
  {
    DataRegion Held({Both});
    EXPECT_EQ(readScalar(Rows[1], ACCC_POINTER), Second.data());
    EXPECT_EQ(readScalar(Rows[1]), acc_deviceptr(Second.data()));
    update({whole(ACCC_UPDATE_HOST, Rows)});
    EXPECT_TRUE(compute(Body, [] {}, {}, ACCC_NEEDS_ADDRESSES));
    compute(nullptr, [&] { ++Rows[1][3]; });
  }
  EXPECT_EQ(Rows[1], Second.data());
  EXPECT_EQ(Second, (std::vector{20, 22, 24, 27}));
}

TEST_F(Runtime, DeviceAddressesAllowArithmetic) {
  std::vector<int> Data = ramp(100);
  int *Memory = static_cast<int *>(acc_malloc(1000));
  acc_memcpy_to_device(Memory + 1, Data.data(), 400);
  EXPECT_TRUE(add(Memory + 150, Memory + 1, 100, 5));
  acc_memcpy_device(Memory, Memory + 150, 400);
  acc_memcpy_from_device(Data.data(), Memory, 400);
  acc_free(Memory);
  EXPECT_EQ(Data, ramp(100, 5));
}

TEST_F(Runtime, PresentDataHasADeviceAddress) {
  std::vector<int> Data = ramp(100);
  int *Address = static_cast<int *>(acc_copyin(Data.data(), 400));
  EXPECT_EQ(acc_hostptr(Address + 9), &Data[9]);
  EXPECT_EQ(accc_use_device(Directive(), "x", &Data[9]), Address + 9);
  EXPECT_EQ(readScalar(Data[9]), 9);
  EXPECT_TRUE(add(Address, Address, 100, 1, {}, ACCC_MAY_OVERLAP));
  EXPECT_EQ(readScalar(Data[9]), 10);
  EXPECT_EQ(acc_is_present(Address, 4), isShared());
  acc_copyout(Data.data(), 400);
  EXPECT_EQ(Data, ramp(100, 1));
  EXPECT_EQ(acc_deviceptr(Data.data()), nullptr);
}

TEST_F(Runtime, MappedMemoryIsTheDevicesCopy) {
  std::vector<int> Data(100, 0), Start = ramp(100);
  void *Memory = acc_malloc(400);
  acc_memcpy_to_device(Memory, Start.data(), 400);
  acc_map_data(Data.data(), Memory, 400);
  EXPECT_TRUE(bump(Data, 1, {{all(ACCC_COPY, Data)}}));
  EXPECT_EQ(Data[5], 0);
  acc_update_self(Data.data(), 400);
  EXPECT_EQ(acc_hostptr(Memory), Data.data());
  acc_unmap_data(Data.data());
  acc_free(Memory);
  EXPECT_EQ(Data, ramp(100, 1));
}

TEST_F(Runtime, DeclaredDataIsPresentFromTheStart) {
  static int Table[3] = {4, 5, 6};
  auto Run = [] {
    accc_declare(Directive({whole(ACCC_COPYIN, Table)}));
    EXPECT_EQ(readScalar(Table[2]), 6);
    leave({whole(ACCC_DELETE, Table)}, ACCC_FINALIZE);
    EXPECT_TRUE(acc_is_present(Table, sizeof Table));
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, AbsentDataStopsTheProgram) {
  std::vector<int> Data(100);
  accc_update(Directive({all(ACCC_UPDATE_HOST, Data)}, ACCC_IF_PRESENT));
  EXPECT_IN_NEW_PROCESS(bump(Data, 1, {{all(ACCC_PRESENT, Data)}}), 1,
                        "user.c:7: error: 'x' .400 bytes.* is not present");
  EXPECT_IN_NEW_PROCESS(update({all(ACCC_UPDATE_HOST, Data)}), 1,
                        "not present");
}

TEST_F(Runtime, PartlyPresentDataStopsTheProgram) {
  std::vector<int> Data(100);
  auto Run = [&] {
    enter({range(ACCC_COPYIN, Data.data(), 50, 10)});
    enter({all(ACCC_COPYIN, Data)});
  };
  EXPECT_IN_NEW_PROCESS(Run(), 1,
                        "partly present.*'x' .40 bytes.*mapped at user.c:7");
}

} // namespace
} // namespace accc::test
