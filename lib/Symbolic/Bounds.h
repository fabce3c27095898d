//===- Bounds.h - The range of an expression over loops ---------*- C++ -*-===//
//
// These follow the form of an expression, and know nothing of conditions. Where
// guards matter, or several counters at once, Analysis asks isl.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SYMBOLIC_BOUNDS_H
#define ACCC_SYMBOLIC_BOUNDS_H

#include "IR/Stmt.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace accc::sym {

struct LoopRange {
  const ir::Var *Counter;
  ir::ExprRef Begin;
  ir::ExprRef End;

  static LoopRange of(const ir::For &Loop) {
    return {Loop.Counter, Loop.Begin, Loop.End};
  }
  // As I64s. The last value is included.
  ir::ExprRef counter() const;
  ir::ExprRef first() const;
  ir::ExprRef last() const;
};

/// Calls \p Edit on each statement, outer ones first, with the For loops around
/// it. Returns whether any call returned true.
bool editInLoops(
    ir::Body &List,
    llvm::function_ref<bool(ir::Stmt &, llvm::ArrayRef<LoopRange>)> Edit);

/// `End - Begin` as an I64. It may be negative for a loop that does not run.
ir::ExprRef tripsBetween(const ir::ExprRef &Begin, const ir::ExprRef &End);
/// \p E with the loops \p Around halfway through.
ir::ExprRef halfway(ir::ExprRef E, llvm::ArrayRef<LoopRange> Around);

/// An I64 that bounds \p E from above or below over \p Loop, or null. All but
/// the counter stands for itself. \p E is read in expanded form, and must be
/// affine but for minima and maxima.
ir::ExprRef extreme(const ir::ExprRef &E, const LoopRange &Loop, bool Greatest);
/// The same, and also where the slope of \p E is a size of unknown sign. The
/// bound is then a choice between the values at the two ends.
ir::ExprRef extremeAtEitherEnd(const ir::ExprRef &E, const LoopRange &Loop,
                               bool Greatest);

/// Whether `A - B >= Gap` follows from the bounds of one of \p Loops, inside
/// it.
bool exceeds(const ir::ExprRef &A, const ir::ExprRef &B, int64_t Gap,
             llvm::ArrayRef<LoopRange> Loops);

/// Interval arithmetic over a nest. It reads the linear form, so its bounds
/// hold where parts of an expression wrap, but they may not be reached.
class Intervals {
public:
  /// Whether an expression has one value throughout, and may appear in a bound.
  using IsInput = llvm::function_ref<bool(const ir::ExprRef &)>;
  /// What stands in a bound for a value that is no counter.
  enum class Leaves {
    Types,          ///< An end of its type.
    Inputs,         ///< Itself, if it is an input.
    InputsAndTypes, ///< Itself if it is an input, and else an end of its type.
    SmallSizes      ///< A small size. This gives a guess, not a bound.
  };

  Intervals(llvm::ArrayRef<LoopRange> Loops, Leaves Allowed, IsInput Input)
      : Loops(Loops), Allowed(Allowed), Input(Input) {}

  /// A bound on the I64 \p E from above or below, or null.
  ir::ExprRef bound(const ir::ExprRef &E, bool Upper) const;

private:
  bool hasInputs() const {
    return Allowed == Leaves::Inputs || Allowed == Leaves::InputsAndTypes;
  }
  bool mayBeNegative(const ir::ExprRef &E) const;
  ir::ExprRef boundOfAtom(const ir::ExprRef &Atom, bool Upper) const;
  ir::ExprRef boundOfOperation(const ir::ExprRef &E, bool Upper) const;
  ir::ExprRef boundOfProduct(const ir::ExprRef &E, bool Upper) const;

  llvm::ArrayRef<LoopRange> Loops;
  Leaves Allowed;
  IsInput Input;
};

} // namespace accc::sym

#endif // ACCC_SYMBOLIC_BOUNDS_H
