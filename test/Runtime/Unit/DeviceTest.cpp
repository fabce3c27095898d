//===- DeviceTest.cpp - Choosing devices, and their faults ----------------===//

#include "Harness.h"

#include <filesystem>
#include <fstream>
#include <sys/wait.h>

namespace accc::test {
namespace {

namespace fs = std::filesystem;

/// Requires the right answer, and returns whether the device gave it.
bool runRegion(unsigned Flags = 0, unsigned PlanFlags = 0, double Work = 0) {
  std::vector<int> Data = ramp(200);
  bool OnDevice =
      add(&Data[0], &Data[100], 100, 1, {{}, Flags}, PlanFlags, Work);
  Data.resize(100);
  EXPECT_EQ(Data, ramp(100, 101));
  return OnDevice;
}

TEST_F(Runtime, WithNoDeviceItWarnsOnce) {
  auto Run = [] {
    setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
    EXPECT_FALSE(runRegion());
    EXPECT_FALSE(runRegion());
    EXPECT_EQ(acc_get_device_type(), acc_device_host);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0,
                        "^accc: warning: found no OpenCL device[^\n]*\n$");
}

TEST_F(Runtime, WithoutDoublesItWarnsOnce) {
  auto Run = [] {
    hideDeviceExtensions();
    EXPECT_FALSE(runRegion(0, ACCC_NEEDS_FP64));
    EXPECT_FALSE(runRegion(0, ACCC_NEEDS_FP64));
    EXPECT_TRUE(runRegion());
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^accc: warning: [^\n]*fp64[^\n]*\n$");
}

TEST_F(Runtime, ABadSettingIsAnError) {
  EXPECT_IN_NEW_PROCESS(
      (setenv("ACCC_OFFLOAD", "often", 1), runRegion()), 1,
      "ACCC_OFFLOAD is 'often'; it must be one of: auto, always, never");
}

TEST_F(Runtime, TheHostIsADevice) {
  acc_device_t First = acc_get_device_type();
  acc_set_device_type(acc_device_host);
  EXPECT_FALSE(runRegion());
  EXPECT_EQ(acc_deviceptr(&First), &First);
  acc_set_device_type(First);
  EXPECT_TRUE(runRegion());
}

TEST_F(Runtime, EachDeviceHasItsOwnData) {
  auto Run = [] {
    setenv("POCL_DEVICES", "pthread pthread", 1);
    setenv("ACCC_MEMORY", "separate", 1);
    ASSERT_GE(acc_get_num_devices(acc_device_cpu), 2);
    std::vector<int> First = ramp(100), Second(100);
    acc_set_device_num(0, acc_device_cpu);
    enter({all(ACCC_COPYIN, First)});
    bump(First, 1);
    acc_set_device_num(1, acc_device_cpu);
    EXPECT_FALSE(acc_is_present(First.data(), 4));
    enter({all(ACCC_CREATE, Second)});
    acc_memcpy_d2d(Second.data(), First.data(), 400, 1, 0);
    bump(Second, 1);
    leave({all(ACCC_COPYOUT, Second)});
    EXPECT_EQ(Second, ramp(100, 2));
    acc_shutdown(acc_device_cpu);
    acc_set_device_num(0, acc_device_cpu);
    EXPECT_FALSE(acc_is_present(First.data(), 4));
    EXPECT_TRUE(runRegion());
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, SmallRegionsLoadNoDriver) {
  auto Run = [] {
    setenv("ACC_NOTIFY", "1", 1);
    // Looking for a device would now print a warning.
    setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
    EXPECT_FALSE(runRegion(ACCC_KERNELS, 0, 1000));
  };
  EXPECT_IN_NEW_PROCESS(
      Run(), 0,
      "^host run file=user.c function=work line=7 cause=[^\n]*repay[^\n]*\n$");
}

TEST_F(Runtime, ARepeatedRegionMovesToTheDevice) {
  auto Run = [] {
    EXPECT_FALSE(runRegion(ACCC_KERNELS, 0, 2e7));
    for (int Round = 0; Round < 1000; ++Round)
      runRegion(ACCC_KERNELS, 0, 2e7);
    EXPECT_TRUE(runRegion(ACCC_KERNELS, 0, 2e7));
    EXPECT_FALSE(runRegion(ACCC_KERNELS, 0, 1000));
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

TEST_F(Runtime, ASmallRegionFollowsItsData) {
  std::vector<int> Data = ramp(10);
  DataRegion Held({all(ACCC_COPYIN, Data)});
  EXPECT_TRUE(bump(Data, 1, {{}, ACCC_KERNELS}));
}

TEST_F(Runtime, TheHostTakesOverAfterAFault) {
  for (Call Kind : {Call::Allocate, Call::Build, Call::Launch, Call::Read}) {
    auto Run = [&] {
      setenv("ACCC_MEMORY", "separate", 1);
      failCalls(Kind);
      EXPECT_FALSE(runRegion());
      EXPECT_FALSE(runRegion());
    };
    EXPECT_IN_NEW_PROCESS(
        Run(), 0, "^accc: user.c:7: warning: [^\n]* failed with CL_[^\n]*\n$");
  }
}

TEST_F(Runtime, DataWithNoRoomStaysOnTheHost) {
  auto Run = [] {
    std::vector<int> Data = ramp(100);
    failCalls(Call::Allocate);
    {
      DataRegion Held({all(ACCC_COPY, Data)});
      EXPECT_FALSE(bump(Data, 1));
    }
    EXPECT_EQ(Data, ramp(100, 1));
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0,
                        "warning: .*CL_MEM_OBJECT_ALLOCATION_FAILURE");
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
      map(Region, Arrays);
      launch(Region, Add, 100, Arrays[0], Arrays[0], 1);
      launch(Region, Add, 100, Arrays[0], Arrays[0], 1);
      return true;
    });
  };
  EXPECT_IN_NEW_PROCESS(Run(), 1, "user.c:7: error: .*CL_OUT_OF_RESOURCES");
}

TEST_F(Separate, AFailedCopyOutStopsTheProgram) {
  std::vector<int> Data = ramp(100);
  EXPECT_IN_NEW_PROCESS(
      (failCalls(Call::Read), DataRegion({all(ACCC_COPY, Data)})), 1,
      "user.c:7: error: .*'x' failed with CL_OUT_OF_RESOURCES");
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
    pid_t Child = fork();
    if (Child == 0)
      _exit(runRegion() || HasFailure());
    int Status = -1;
    waitpid(Child, &Status, 0);
    EXPECT_EQ(Status, 0);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "warning: a process made by fork");
}

TEST_F(Runtime, TheCacheIsPrivateAndSurvivesDamage) {
  auto Run = [] {
    std::string Parent = testing::TempDir() + "accc-XXXXXX";
    fs::path Folder = fs::path(mkdtemp(Parent.data())) / "cache";
    setenv("ACCC_CACHE_DIR", Folder.c_str(), 1);
    auto CompilationsInARun = [] {
      acc_shutdown(acc_device_current);
      Seen.Compilations = 0;
      EXPECT_TRUE(runRegion());
      return long(Seen.Compilations);
    };
    EXPECT_EQ(CompilationsInARun(), 1);
    EXPECT_EQ(CompilationsInARun(), 0);
    EXPECT_EQ(fs::status(Folder).permissions(), fs::perms::owner_all);
    fs::path Entry = fs::directory_iterator(Folder)->path();
    fs::resize_file(Entry, fs::file_size(Entry) - 1);
    EXPECT_EQ(CompilationsInARun(), 1);
    std::ofstream(Entry) << "something else";
    EXPECT_EQ(CompilationsInARun(), 1);
    fs::permissions(Folder, fs::perms::all);
    EXPECT_EQ(CompilationsInARun(), 1);
    fs::remove_all(Parent);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0, "^$");
}

} // namespace
} // namespace accc::test
