//===- Peaks.cpp - What a device reaches at best --------------------------===//

#include "Peaks.h"

#include <chrono>
#include <iomanip>
#include <iostream>

namespace accc::runtime {

constexpr Int GroupSize = 256, VectorBytes = 16;

constexpr const char *TriadSource = R"(
__kernel void triad(__global float4 *a, __global const float4 *b,
                    __global const float4 *c) {
  size_t i = get_global_id(0);
  a[i] = b[i] + 3.0f * c[i];
}
)";

/// Its chains are independent, so that none waits for another's result.
constexpr Int Chains = 8, Steps = 2048;
constexpr const char *MultiplyAddSource = R"(
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
__kernel void multiply_add(__global VECTOR *out) {
  VECTOR scale = out[0], x[CHAINS], sum = 0;
  for (int c = 0; c < CHAINS; c++)
    x[c] = (VECTOR)(get_global_id(0) + c);
#pragma unroll 8
  for (int step = 0; step < STEPS; step++)
#pragma unroll
    for (int c = 0; c < CHAINS; c++)
      x[c] = x[c] * scale + 1;
  for (int c = 0; c < CHAINS; c++)
    sum += x[c];
  out[get_global_id(0) + 1] = sum;
}
)";

Int probeBytes(const DeviceInfo &Info) {
  // A triad holds three at once.
  Int Fitting = std::min(Info.LargestBuffer / 2, Info.MemoryBytes / 4);
  return std::min(Info.IsGpu ? 512 * MiB : 64 * MiB,
                  alignDown(Fitting, GroupSize * VectorBytes));
}

/// The first run warms up.
double bestRate(Queue &On, double Amount, const std::function<void()> &Run) {
  using Clock = std::chrono::steady_clock;
  std::chrono::duration<double> Best = std::chrono::hours(1);
  for (int Round = 0; Round < 4; ++Round) {
    Clock::time_point Start = Clock::now();
    Run();
    On.finish();
    Best = std::min<decltype(Best)>(Best, Clock::now() - Start);
  }
  return Amount / Best.count();
}

/// Runs \p Kernel on \p Items work-items, with zeroed arrays as its arguments.
static double rateOf(Device &Target, cl::Kernel Kernel, Int Bytes, Int Items,
                     double Amount) {
  Queue &On = Target.syncQueue();
  std::vector<Block> Arrays(Kernel.getInfo<CL_KERNEL_NUM_ARGS>());
  for (unsigned I = 0; I < Arrays.size(); ++I) {
    Arrays[I] = Target.Pool.allocate(Bytes, nullptr);
    On.zero(*Arrays[I], Bytes, nullptr);
    Kernel.setArg(I, cl::Buffer(Arrays[I]->Buffer, true));
  }
  int Group = int(std::min(GroupSize, Target.Info.GroupSize));
  accc_grid Grid = {{Items / Group, 1, 1}, {Group, 1, 1}};
  return bestRate(On, Amount, [&] { On.launch(Kernel(), Grid, {}); });
}

double triadRate(Device &Target) {
  Int Bytes = probeBytes(Target.Info);
  return rateOf(Target, {buildProgram(Target, TriadSource, ""), "triad"}, Bytes,
                Bytes / VectorBytes, 3.0 * double(Bytes));
}

/// Operations a second. A CPU needs its widest vectors; a GPU, many work-items.
static double multiplyAddRate(Device &Target, bool Doubles) {
  const DeviceInfo &Info = Target.Info;
  Int Lanes = Doubles
                  ? Info.Handle.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE>()
                  : Info.Handle.getInfo<CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT>();
  Int Items = GroupSize * Info.ComputeUnits * (Info.IsGpu ? 256 : 16);
  std::string Flags = concat(" -DVECTOR=", Doubles ? "double" : "float",
                             Lanes > 1 ? concat(Lanes) : "",
                             " -DCHAINS=", Chains, " -DSTEPS=", Steps);
  return rateOf(
      Target, {buildProgram(Target, MultiplyAddSource, Flags), "multiply_add"},
      (Items + 1) * Lanes * Int(sizeof(double)), Items,
      2.0 * double(Items * Lanes * Chains * Steps));
}

void printPeaks(Device &Target) {
  double Bytes = triadRate(Target), Floats = multiplyAddRate(Target, false);
  double Doubles = Target.Info.HasFp64 ? multiplyAddRate(Target, true) : 0;
  std::cout << R"({"traceEvents": [{"ph": "M", "name": "peaks", "args": {)"
            << R"("device": )" << std::quoted(Target.Info.Name)
            << R"(, "bytes": )" << Bytes << R"(, "floats": )" << Floats
            << R"(, "doubles": )" << Doubles << "}}]}\n";
}

} // namespace accc::runtime
