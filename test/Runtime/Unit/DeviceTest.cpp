//===- DeviceTest.cpp - Choosing devices ----------------------------------===//

#include "Harness.h"

namespace accc::test {
namespace {

TEST_F(Runtime, ADeviceThatIsNamedAndMissingGetsOneWarning) {
  auto Run = [] {
    setenv("OCL_ICD_VENDORS", "/nonexistent", 1);
    setenv("ACC_DEVICE_TYPE", "opencl", 1);
    EXPECT_FALSE(runRegion());
    EXPECT_FALSE(runRegion());
    std::vector<int> Data = ramp(100);
    DataRegion Held({all(ACCC_COPY, Data)});
    update({all(ACCC_UPDATE_HOST, Data)});
    EXPECT_EQ(acc_get_device_type(), acc_device_host);
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0,
                        "^accc: warning: found no OpenCL device[^\n]*\n$");
}

TEST_F(Runtime, WithoutAnExtensionItWarnsOnce) {
  auto Run = [] {
    hideDeviceExtensions();
    for (unsigned Needs :
         {ACCC_NEEDS_FP64, ACCC_NEEDS_FP64, ACCC_NEEDS_ATOMICS64})
      EXPECT_FALSE(runRegion(0, Needs));
    EXPECT_TRUE(runRegion());
  };
  EXPECT_IN_NEW_PROCESS(Run(), 0,
                        "^accc: warning: [^\n]*fp64[^\n]*\n"
                        "accc: warning: [^\n]*64-bit atomics[^\n]*\n$");
}

TEST_F(Runtime, BuildsAskForExactDivisionWhereItIsOffered) {
  cl_device_fp_config Offered = 0;
  clGetDeviceInfo(static_cast<cl_device_id>(acc_get_current_opencl_device()),
                  CL_DEVICE_SINGLE_FP_CONFIG, sizeof Offered, &Offered,
                  nullptr);
  EXPECT_TRUE(runRegion());
  EXPECT_EQ(Seen.InexactBuilds == 0,
            (Offered & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0);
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

} // namespace
} // namespace accc::test
