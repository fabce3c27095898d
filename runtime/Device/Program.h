//===- Program.h - Kernels built for a device -------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_PROGRAM_H
#define ACCC_RUNTIME_DEVICE_PROGRAM_H

#include "Driver/Driver.h"

#include <climits>
#include <span>

namespace accc::runtime {

class Device;
class Queue;

/// One of the builds of a construct's kernels.
struct Variant {
  bool ArraysOverlap = false;
  bool IsChecked = false;

  auto operator<=>(const Variant &) const = default;
};

/// The kernels of one compute construct.
class Program {
public:
  /// Remembers a failed build, rather than throwing.
  Program(Device &Target, const accc_program &Source, Variant Kind);

  /// Empty unless a build has failed.
  const std::string &failure() const { return Failure; }
  /// Whether the way of a kernel, once built, runs in groups of \p Items.
  bool allows(int Index, int Items);
  void launch(int Index, std::span<const accc_arg> Arguments, Queue &On,
              const accc_grid &Grid, const Location &Where);

  bool prints() const { return Prints; }

  /// Whether the kernels built last have run to the end of a construct.
  bool HasRun = false;

private:
  struct Kernel {
    // As in accc_kernel, whose library may be unloaded.
    std::string Name;
    std::string Text;
    std::string Way;
    bool IsSpare;
    int Items;
    int LocalBytes;

    /// What its registers allow, and those of all that were built with it.
    int MostItems = INT_MAX, MostItemsOfWay = INT_MAX;
    OwnedKernel Handle;
    /// The bytes of each parameter.
    std::vector<std::string> Values;
    Int BuffersMade = 0;
    /// MemoryPool::addressChanges, when its buffers were last declared.
    Int AddressChanges = 0;
    bool WasLaunched = false;

    void set(unsigned Index, const void *Value, size_t Bytes, bool Stale);
  };

  /// Builds the way of \p Wanted, or with none all but the spare ones.
  void build(const Kernel *Wanted);
  Kernel &built(int Index);
  /// Sets those arguments that differ from last time's.
  void prepare(Kernel &Chosen, std::span<const accc_arg> Arguments, Queue &On);

  Device &Target;
  Variant Kind;
  std::string Options;
  /// The source that is no kernel's own.
  std::string Head;
  std::vector<Kernel> Kernels;
  std::string Failure;
  bool Prints;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_PROGRAM_H
