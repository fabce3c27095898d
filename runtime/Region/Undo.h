//===- Undo.h - Keeping a region's input for the host -----------*- C++ -*-===//
//
// After an error branch, a miss or a fault, the host runs the region from its
// start, and so needs the values that kernels have overwritten.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_UNDO_H
#define ACCC_RUNTIME_REGION_UNDO_H

#include "Region/Checks.h"

namespace accc::runtime {

/// Backups for a CPU device or the threads take the host's memory.
constexpr Int MostBackedUpOnCpu = 128 * MiB;
constexpr const char *WritesTooMuch =
    "it has an error branch, and writes too much to keep a copy of its input";
constexpr const char *InputIsLost =
    "; the host no longer has the region's input";

/// A copy on the device of bytes that kernels may write.
struct Backup {
  Place Original;
  Place Copy;
  Int Bytes;
  const char *Name;

  void save(Queue &On) const { On.copy(Copy, Original, Bytes, Name); }
  void restore(Queue &On) const { On.copy(Original, Copy, Bytes, Name); }
};

class Undo {
public:
  Undo(Execution &Run, Placement &Placed, Checks &Checked)
      : Run(Run), Placed(Placed), Checked(Checked) {}

  /// A step of accc_map: marks the uses whose old values are kept. All are, if
  /// the host \p RunsToo. Returns whether to go on.
  bool chooseBackups(bool RunsToo, bool IsCut);
  /// Copies those of them that are on the device.
  void save();
  /// Whether a valid program may need its input after kernels have run.
  bool isNeeded() const { return Checked.mayFallBack() || HostRunsToo; }
  void noteLoss(const Loss &New) { Lost.add(New); }

  /// After a fault or a miss, stops the program if the input is gone.
  void requireInput();
  /// Leaves the device as it was before the construct.
  void rollBack();

private:
  /// Whether the host could not make up for wrong values in \p Data.
  bool needsOldValues(const Use &Data) const;
  Loss lossInPlace() const;

  Execution &Run;
  Placement &Placed;
  Checks &Checked;
  bool HostRunsToo = false;
  std::vector<Backup> Backups;
  Loss Lost;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_UNDO_H
