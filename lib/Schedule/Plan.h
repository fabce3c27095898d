//===- Plan.h - What was decided for a region -------------------*- C++ -*-===//
//
// A plan is IR again: kernels, and the host code that tests, moves and
// launches. IR/Intrinsics.def has the calls and effects that they use.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_PLAN_H
#define ACCC_SCHEDULE_PLAN_H

#include "IR/Region.h"

#include "llvm/ADT/MapVector.h"

namespace accc::schedule {

/// The work-items of a work-group on a GPU.
constexpr unsigned GroupItems = 256;
/// Private arrays above this size would strain a GPU's or a CPU thread's stack.
constexpr int64_t GpuPrivateBytes = 2048, CpuPrivateBytes = 65536;

/// What may be approximate; see FastMath.h.
enum class Approximations { None, Quotients, Functions };

struct Options {
  /// Off under -Mnofma.
  bool FuseMultiplyAdd = true;
  /// Off under -Kieee.
  bool ReorderFloats = true;
  /// -Msafeptr: the user says that different pointers never overlap.
  bool SafePointers = false;
  Approximations Approximate = Approximations::None;
  /// The source asks where it runs, so the threads get even a sequential plan.
  bool AsksDevice = false;
};

/// Small constant tables are part of the kernels' text; others are moved.
inline bool isEmbedded(const ir::Array *Memory) {
  return Memory->Kind == ir::Storage::Constant &&
         Memory->Contents.size() <= 2048;
}

struct Kernel {
  ir::Location Where;
  ir::Body Stmts;
  /// The size of its work-groups, or 0 if the launch chooses.
  unsigned Items = 0;
  std::vector<const ir::Array *> Arrays = {};
  std::vector<const ir::Var *> Scalars = {};
  /// The way that it belongs to, if its nest has several.
  std::string Way = {};
  /// A checked build of it may find a miss.
  bool Checks = false;
  /// Those of Arrays that it then checks, with their places in Plan::Transfers.
  llvm::MapVector<const ir::Array *, unsigned> Checked = {};
  /// The largest work-group that it is launched with.
  unsigned MostItems = 1;
  /// Other kernels take its place on a device that it does not fit.
  bool HasSpare = false;
  /// It is one of those.
  bool IsSpare = false;

  int64_t localBytes() const;
};

/// The region on one kind of device.
struct Program {
  std::vector<Kernel> Kernels;
  /// Runs once the data is in place. Its loads and stores reach the device.
  ir::Body Host;
};

/// An array of the program's that the device needs. The expressions are valid
/// after Plan::Prologue; the ranges are half-open, in bytes.
struct Transfer {
  const ir::Array *Memory;
  ir::ExprRef ReadBegin, ReadEnd, WriteBegin, WriteEnd;
  /// The flags of accc_array that have these names.
  ir::ExprRef Overwritten, Unsure, Unknown, Loose, Gapless, Guessed, Rounded;
  /// The ranges' ends are touched, so the runtime never cuts them short.
  bool IsExact;
  /// Partial results may read elements that the running value would skip.
  bool IsSpeculated;
  /// Its values decide which elements of an inexact array are touched.
  bool Steers = false;
};

/// A Result, from the variable or from the device memory that holds it.
struct LastValue {
  ir::ExprRef Address;
  ir::ExprRef Value;
};

struct Plan {
  std::vector<ir::Remark> Remarks;
  /// Why no launcher can be made. Empty if one can.
  std::string Obstacle;
  /// Whether the region is meant for the device. One without a parallel loop
  /// goes there only to be near data that is there already.
  bool Offloaded = false;

  /// After Region::Entry: the launch tests and the footprints. The host's
  /// threads share its Independent loops; see Launcher/InspectorSharing.h.
  ir::Body Prologue;
  /// After the prologue, under ACCC_VERIFY; see Launcher/Replay.h.
  ir::Body Replay;
  std::vector<Transfer> Transfers;
  /// F64s, as in accc_cost.
  ir::ExprRef ParallelWork, SerialWork, Launches, ThreadsWork, OneThreadWork;
  /// Of the inspectors that are sure to run to their end; null if none may.
  ir::ExprRef LeastSearchWork;
  /// Of all that ran, valid after the prologue; null if it searches nothing.
  const ir::Var *SearchWork = nullptr;
  /// No loop of an inspector is left to one core.
  bool SharesSearch = true;
  Program Gpu, Cpu;
  /// The kernels of Cpu as the host's threads run them; none if no loop there
  /// is parallel.
  std::vector<Kernel> Tasks;
  std::vector<LastValue> LastValues;

  /// The innermost loops whose sums the host, too, may reorder.
  std::vector<ir::Location> VectorSums;
  bool FuseMultiplyAdd = true;
  Approximations Approximate = Approximations::None;
  /// The CPU program adds floating terms in another order than the source.
  bool SumsFloats = false;
  /// The host may take over after kernels have run.
  bool Undoable = false;
  /// Its kernels have the checks of Checks.h.
  bool HasChecks = false;
  /// The same steering inputs lead to the same accesses.
  bool Repeats = false;
  /// Nothing rests on different arrays being apart.
  bool MayOverlap = false;
};

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_PLAN_H
