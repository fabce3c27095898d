//===- Program.h - Kernels built for a device -------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_PROGRAM_H
#define ACCC_RUNTIME_DEVICE_PROGRAM_H

#include "Device/Place.h"
#include "accc_runtime.h"

#include <span>

namespace accc::runtime {

class Device;

/// Builds \p Source, or loads it from the cache.
cl::Program buildProgram(Device &Target, const std::string &Source,
                         const std::string &Options);

/// Does now what the driver would do for the first program that is loaded.
void prepareLoading(Device &Target);

/// PoCL's threads load each new kernel as a library. They cannot, while this
/// thread is in a constructor or destructor that the dynamic loader has called.
bool canLoadKernels(const Device &Target);

/// The kernels of one compute construct.
class Program {
public:
  /// Remembers a failed build, rather than throwing.
  Program(Device &Target, const accc_program &Source, bool ArraysOverlap);

  /// Empty if it was built.
  const std::string &failure() const { return Failure; }
  const char *nameOf(int Index) const { return Kernels.at(Index).Name.c_str(); }
  /// The kernel, with those arguments set that differ from last time's.
  cl_kernel prepare(int Index, std::span<const accc_arg> Arguments);

  bool prints() const { return Prints; }

  /// Whether any of its kernels has run to the end of a construct.
  bool HasRun = false;

private:
  struct Kernel {
    std::string Name;
    cl::Kernel Handle;
    /// The bytes of each parameter.
    std::vector<std::string> Values;
    Int BuffersMade = 0;

    void set(unsigned Index, const void *Value, size_t Bytes, bool Stale);
  };

  Device &Target;
  cl::Program Handle;
  std::vector<Kernel> Kernels;
  std::string Failure;
  bool Prints = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_PROGRAM_H
