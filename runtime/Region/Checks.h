//===- Checks.h - Ranges that are not proved --------------------*- C++ -*-===//
//
// Kernels check their accesses if some range is stated or guessed, or if they
// may run past an error branch. After a miss, the host runs the region.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_CHECKS_H
#define ACCC_RUNTIME_REGION_CHECKS_H

#include "Region/Links.h"
#include "Region/Room.h"

namespace accc::runtime {

class Checks {
public:
  Checks(Execution &Run, Placement &Placed, Links &Linked, Room &Stacks)
      : Run(Run), Placed(Placed), Linked(Linked), Stacks(Stacks) {}

  void steer(Int Bits) {
    if (!Run.isOnThreads())
      Steering.push_back(Bits);
  }
  /// Before the launcher starts again.
  void forget() { Steering.clear(); }
  /// Decides whether kernels check their accesses. Returns whether to go on.
  bool choose();
  /// In place of choose(), on the threads.
  void followPlan() { IsChecked = Run.hasFlag(ACCC_UNDOABLE); }
  bool areOn() const { return IsChecked; }
  /// The weakest basis of any array's range.
  Basis trust() const { return Trust; }
  /// Whether kernels may send a valid program to the host.
  bool mayFallBack() const {
    return Run.hasFlag(ACCC_UNDOABLE) || Trust == Basis::Guessed;
  }

  void noteLaunch(Queue &On, std::span<const accc_arg> Arguments) {
    if (IsChecked && !Arguments.empty() &&
        Arguments.back().bytes == ACCC_ARG_MISSES)
      MayHaveMissed = &On;
  }
  void lookForMisses();
  /// Ends the run, for the bits of accc_miss that kernels have set, and the
  /// addresses that they have wanted.
  void noteMisses(std::uint32_t Bits, std::span<const Int> Wanted);
  /// Checks an access of the launcher's own. Returns whether to make it.
  /// \p Streamed is the array's use if it moves in chunks, or else null.
  bool mayTouch(const accc_array &Array, const Use *Streamed, Span Offsets,
                bool Writes);
  /// Once the construct is complete.
  void noteCleanRun();
  /// If it is not: leaves the miss buffer ready for the next one.
  void clearMisses();

private:
  /// Completes Steering. Returns whether a run with the same one found no miss.
  bool repeatsCleanRun();
  void noteMiss(const char *Name);

  Execution &Run;
  Placement &Placed;
  Links &Linked;
  Room &Stacks;
  Basis Trust = Basis::Proved;
  bool IsChecked = false;
  /// All that decides whether kernels miss; empty if some of that is not known.
  std::vector<Int> Steering;
  /// The queue whose kernels may have set bits that were not looked at yet.
  Queue *MayHaveMissed = nullptr;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_CHECKS_H
