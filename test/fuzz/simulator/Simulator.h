//===- Simulator.h - An OpenCL device for the fuzzer ------------*- C++ -*-===//
//
// It builds a kernel in a small part of PoCL's time, by not optimizing it. It
// runs groups and their items in shuffled orders, so that a false claim of
// independence or a missing barrier changes the result.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_TEST_FUZZ_SIMULATOR_SIMULATOR_H
#define ACCC_TEST_FUZZ_SIMULATOR_SIMULATOR_H

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

namespace accc::simulator {

/// What memory holds that nothing has written.
constexpr int Garbage = 0xcd;

using Extent = std::array<size_t, 3>;

struct Code {
  /// Takes the address of each argument.
  void (*Entry)(void *const *Arguments) = nullptr;
  /// The size of each argument, or 0 for a buffer.
  std::vector<size_t> Parameters;
  std::vector<std::span<char>> LocalArrays;
  /// Zeros if any size will do.
  Extent RequiredSize = {};
  bool HasBarrier = false;
};

/// The kernels of \p Source by name, or none and the reason in \p Log.
std::map<std::string, Code> compile(const std::string &Source,
                                    const std::string &Options,
                                    std::string &Log);

void run(const Code &Kernel, void *const *Arguments, Extent Groups,
         Extent Items);

} // namespace accc::simulator

#endif // ACCC_TEST_FUZZ_SIMULATOR_SIMULATOR_H
