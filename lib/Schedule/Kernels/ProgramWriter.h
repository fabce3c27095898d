//===- ProgramWriter.h - Kernels, and the launches of them ------*- C++ -*-===//

#ifndef ACCC_SCHEDULE_KERNELS_PROGRAMWRITER_H
#define ACCC_SCHEDULE_KERNELS_PROGRAMWRITER_H

#include "IR/Intrinsics.h"
#include "Schedule/Builder.h"
#include "Schedule/Loops/Cost.h"
#include "Schedule/Reordering.h"

#include <array>

namespace accc::schedule {

/// Along x, for a kernel that strides by the size of its grid. ROCm takes fewer
/// than 2^32 work-items, and the runtime can cut only other grids into parts.
constexpr int64_t MostStridingGroups = UINT32_MAX / GroupItems;

enum class Target { Gpu, Cpu };

struct Grid {
  /// I64s and I32s, for the host to evaluate.
  std::array<ir::ExprRef, 3> Groups = {ir::i64(1), ir::i64(1), ir::i64(1)};
  std::array<ir::ExprRef, 3> Items = {ir::i32(1), ir::i32(1), ir::i32(1)};

  static Grid line(const ir::ExprRef &Groups, unsigned Items);
  ir::ExprRef groupCount() const { return Groups[0] * Groups[1] * Groups[2]; }
};

/// How a kernel runs the loops of its source, for the report.
struct NestRemarks {
  /// Phrases such as "parallel, vector(16)", by the loop's counter.
  llvm::DenseMap<const ir::Var *, ir::Message> Clauses;
  llvm::DenseMap<const ir::Var *, std::vector<ir::Message>> Notes;
  ir::Message OnCpu;

  void set(const Dim &D, const ir::Message &Phrase);
  void note(const Dim &D, const ir::Message &Note);
};

/// The scalars that kernels write, in device memory.
struct Cells {
  const ir::Array *Memory = nullptr;
  ir::Substitution Places;
};

/// What a device gives one work-group.
struct GroupLimits {
  unsigned Items = GroupItems;
  int64_t LocalBytes = 48 << 10;
};

/// What the kernels of a program do that bears on the launch.
struct KernelEffects {
  Reordering Reordered;
  /// A reduction is redone from arrays that must be apart from those stored to.
  bool Rereads = false;
};

class ProgramWriter {
public:
  ProgramWriter(Planner &P, const Cells &Scalars, GroupLimits Limits,
                KernelEffects &Effects)
      : P(P), Host(P.R.Names), Effects(Effects), Limits(Limits),
        Scalars(Scalars) {}

  Planner &P;
  Builder Host;
  KernelEffects &Effects;
  /// Those of the device that the kernels are being written for.
  GroupLimits Limits;
  /// How many nests of each line have had several ways.
  llvm::DenseMap<unsigned, unsigned> WaysOnLine;
  /// The way that is being written, of a nest that has several.
  std::string OpenWay;
  /// The operations of the nest that is being written, in all its chunks.
  ir::ExprRef Work;

  /// Makes a kernel of \p Stmts, whose free variables come from the host or
  /// from their cells, and launches it.
  void launch(const ir::Location &Where, ir::Stmts Stmts, const Grid &Shape,
              unsigned FixedItems = 0);
  /// Device memory for the launches that follow.
  const ir::Array *scratch(const std::string &Name, const ir::ExprRef &Bytes);
  /// What the cell of \p V holds when a kernel starts; null if it has none.
  ir::ExprRef startOf(const ir::Var *V);
  /// Puts those of \p Vars that have cells into them.
  void storeCells(Builder &Out, llvm::ArrayRef<const ir::Var *> Vars) const;
  /// \p List, leaving early with the flag set where it would trap.
  ir::Body catchTraps(ir::Body List) const;
  /// Whether the host can evaluate \p E without asking the device.
  bool isOnHost(const ir::ExprRef &E) const;
  ir::ExprRef computeUnits() const;
  /// The cores that a CPU's kernel for \p N is cut for. Where the cut decides
  /// rounding, it follows from the work alone, so that any number of threads
  /// gives the same bits.
  ir::ExprRef coresFor(const Nest &N);

  /// Calls \p Write for the usual GPU, and again for each smaller one that
  /// those kernels would not fit. The launch runs the first that do.
  void fit(llvm::function_ref<void()> Write);
  /// Whether the kernels are being written for such a smaller GPU.
  bool writesSpare() const { return IsSpare; }

  Program finish();

private:
  const Cells &Scalars;
  bool IsSpare = false;
  /// The cells of the variables that startOf has made.
  ir::Substitution Starts;
  std::vector<Kernel> Kernels;
};

/// Private arrays that are too large for a work-item's own memory, or of a size
/// known only at launch. Each owner gets a slice of a scratch array.
class Slices {
public:
  /// Takes over the arrays that \p List declares with more than \p MaxBytes.
  void take(ProgramWriter &W, ir::Body &List, int64_t MaxBytes,
            const ir::ExprRef &Owner);
  void move(ProgramWriter &W, ir::Body &List, const ir::Array *Memory,
            const ir::ExprRef &Owner);
  /// The most owners that may exist at once; null if there is no limit.
  ir::ExprRef maxOwners() const;
  void allocate(ProgramWriter &W, const ir::ExprRef &Owners) const;

private:
  std::vector<std::pair<const ir::Array *, ir::ExprRef>> Arrays;
  /// For all owners together.
  ir::ExprRef Budget;
};

/// Sets the counters of \p Band from their distances to their first values, and
/// runs \p Point if they are within their bounds.
void emitPoint(Builder &Out, llvm::ArrayRef<Dim> Band,
               llvm::ArrayRef<ir::ExprRef> Steps, ir::Stmts Point);
/// Cuts \p Index into one step for each of \p Extents; the last runs fastest.
std::vector<ir::ExprRef> splitIndex(const ir::ExprRef &Index,
                                    llvm::ArrayRef<ir::ExprRef> Extents);
/// The extents of \p Band, in host variables, and at least 0.
std::vector<ir::ExprRef> extentsOf(ProgramWriter &W, const Nest &N);
ir::ExprRef productOf(llvm::ArrayRef<ir::ExprRef> Factors);
/// Rises with the order in which the source meets the points of \p Band.
ir::ExprRef orderIn(llvm::ArrayRef<Dim> Band,
                    llvm::ArrayRef<ir::ExprRef> Extents);

} // namespace accc::schedule

#endif // ACCC_SCHEDULE_KERNELS_PROGRAMWRITER_H
