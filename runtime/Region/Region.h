//===- Region.h - One execution of a compute construct ----------*- C++ -*-===//
//
// The launcher reads scalars, hands its arrays to map, launches kernels and
// writes scalars. Until the construct is complete, a refusal or a fault leaves
// it to the host, unless data that it needs has been changed in place.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_REGION_H
#define ACCC_RUNTIME_REGION_REGION_H

#include "Data/HostView.h"
#include "Region/KeptData.h"
#include "Region/Passes.h"
#include "Region/ThreadsRun.h"
#include "Region/WayChoice.h"
#include "Trace/Profile.h"

#include <tuple>

namespace accc::runtime {

/// Runs the steps of a construct, each of which belongs to one of its members.
class Region {
public:
  /// As for Execution.
  Region(const accc_directive &Directive, const accc_plan &Plan,
         const Location &Where, int Async, Device *Target, FloatModes Modes);

  /// Returns whether kernels ran the construct.
  bool run(const accc_int *Captures);
  /// If it did not: readies the data for the host; null if it is ready as it
  /// is. The flags tell of deviceptr clauses, on the construct and around it.
  std::unique_ptr<HostView> leaveToHost(bool HasDevicePointers,
                                        bool SeesDevicePointers);
  /// In place of that, before another run.
  void rollBack();
  /// Whether the threads might run what the device has left.
  bool suitsThreads() const {
    return Run.Plan.tasks && Run.mayReturnToThreads() && !Run.hasLaunched() &&
           (Execution::weighs() || !Run.Target);
  }
  /// Whether the device might run it after all, once inspectors have found the
  /// ranges anew.
  bool mayNeedNewRanges() const { return Placed.Likely.mayHaveMissed(); }
  /// Whether another run would have what the kernels lacked: more room, or more
  /// linked data. \p Attempt counts the runs before this one.
  bool mayRetry(int Attempt);
  /// Whether the threads have given up, to have it weighed again.
  bool hasOverrun() const { return OnThreads.Work.hasOverrun(); }
  /// Whether the plan's other one might run where this one has declined.
  bool suitsOtherPlan() const {
    return Run.Plan.otherwise && !Run.hasLaunched() &&
           Run.outcome() == Outcome::Declined && !Run.isLent();
  }
  /// Null unless the host runs it beside another thread's region.
  Loan::Share joinLoan() {
    return Run.isLent() ? Run.Target->Lent.share(Run.Lock) : nullptr;
  }
  /// Whether kernels that met an error branch have written data of which no
  /// copy was kept. Only `parallel` lets them.
  bool hasSpoiledRows() const {
    return Run.outcome() == Outcome::ErrorBranch &&
           Placed.writesThroughPointers();
  }

  // For the functions of accc_runtime.h that need several parts.
  void mayRepay(const accc_cost &Cost);
  void map(std::span<accc_array> Arrays, accc_cost Cost);
  bool isBounded(Int Address);
  bool isAttached(Int Address);
  void beginRows(int Array, Int Table);
  void touchRow(const RowTouch &Row) {
    if (RowRooms &Rooms = OnThreads.Apart.Rooms; Rooms.areChecking())
      Rooms.check(Row);
    else
      Run.attempt([&] { Placed.touchRow(Row); });
  }
  void sharePass(accc_pass &Pass, const accc_task &Task);
  bool hasMissed();
  int computeUnits() const;
  void scratch(accc_array &Array, Int Bytes);
  bool nextChunk();
  void launch(int Kernel, int Line, const accc_grid &Grid,
              std::span<const accc_arg> Arguments);
  bool groupsMeet() const;
  void pointAtEndCounter(accc_array &Array);
  void fetch(const accc_array &Array, Int Offset, void *To, Int Bytes);
  void put(const accc_array &Array, Int Offset, const void *From, Int Bytes);
  void writeFrom(Span Bytes, const accc_array &Array, Int Offset);

  /// The others go straight to one part.
  template <typename Part> Part &part() {
    return std::get<Part &>(std::tie(*this, Run, Run.Values, Placed, Checked,
                                     Chunks, Verifier, Choice, Linked, Stacks));
  }

private:
  void runLauncher(const accc_int *Captures);
  void mapToDevice(std::span<accc_array> Arrays, const accc_cost &Cost);
  void complete();
  void rollBackOnDevice();
  void noteKernelsHaveRun();

  profile::Timer Timed;
  Execution Run;
  Passes Inspectors{Run};
  Placement Placed{Run};
  KeptData Kept{Run, Placed};
  Links Linked{Run, Placed};
  Room Stacks{Run};
  Checks Checked{Run, Placed, Linked, Stacks};
  Chunking Chunks{Run, Placed};
  Undo Input{Run, Placed, Checked};
  Verification Verifier{Run, Placed};
  WayChoice Choice{Run, Placed, Chunks};
  ThreadsRun OnThreads{Run, Placed, Checked, Linked, Verifier};
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_REGION_H
