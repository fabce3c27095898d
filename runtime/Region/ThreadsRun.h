//===- ThreadsRun.h - A region on the host's threads ------------*- C++ -*-===//
//
// The kernels are functions of the program, and work on its memory in place. So
// nothing here is a buffer, a queue or a build, and no lock is held.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_THREADSRUN_H
#define ACCC_RUNTIME_REGION_THREADSRUN_H

#include "Region/Checks.h"
#include "Region/Drafts.h"
#include "Region/Meter.h"
#include "Region/Separation.h"
#include "Region/Verification.h"

#include <forward_list>

namespace accc::runtime {

class ThreadsRun {
public:
  ThreadsRun(Execution &Run, Placement &Placed, Checks &Checked, Links &Linked,
             Verification &Verifier)
      : Apart(Run, Placed), Work(Run), Run(Run), Placed(Placed),
        Checked(Checked), Linked(Linked), Verifier(Verifier) {}

  // For the functions of the same names in accc_runtime.h.
  void map(std::span<accc_array> Arrays, const accc_cost &Cost);
  int computeUnits() const { return Threads ? Threads->size() : 1; }
  void scratch(accc_array &Array, Int Bytes);
  void launch(int Kernel, const Location &Where, const accc_grid &Grid,
              std::span<const accc_arg> Arguments);
  /// The launcher's own access to \p Array. Null if it is not to be made.
  char *reach(const accc_array &Array, Span Offsets, bool Writes);

  void complete();
  /// Leaves the host's memory as it was before the construct, or stops.
  void rollBack();

  Separation Apart;
  Meter Work;
  bool isMapped() const { return Threads.has_value(); }

private:
  void bind(std::span<accc_array> Arrays);
  void runChecked(const accc_task &Task, const Meter::Stage &Part,
                  std::span<const accc_arg> Arguments);
  Int &missWord(Int Offset) { return Misses[Offset / sizeof(Int)]; }

  Execution &Run;
  Placement &Placed;
  Checks &Checked;
  Links &Linked;
  Verification &Verifier;
  std::optional<Workers> Threads;
  /// Empty unless the region may have to be undone.
  std::optional<Drafts> Written;
  std::forward_list<std::pair<const accc_array *, HostBuffer>> Scratch;
  /// Empty unless the kernels are checked.
  std::vector<Int> Misses;
  /// That of this run; 0 unless it watches for the host's rewrites.
  double WatchedWork = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_THREADSRUN_H
