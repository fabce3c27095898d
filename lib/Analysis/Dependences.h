//===- Dependences.h - Which accesses must keep their order -----*- C++ -*-===//

#ifndef ACCC_ANALYSIS_DEPENDENCES_H
#define ACCC_ANALYSIS_DEPENDENCES_H

#include "Analysis/Knowledge.h"

#include "llvm/ADT/MapVector.h"

namespace accc::analysis {

using Tests = std::vector<ir::Assumption>;
void addTests(Tests &To, const Tests &More);

/// Two accesses that may touch one place, of which at least one writes.
struct Dependence {
  Access First;
  Access Second;

  const ir::Array *memory() const { return First.memory(); }
};

/// The dependences within one run of a list of statements.
class Dependences {
public:
  Dependences(Knowledge &Known, ir::Stmts List, const Path &Around);

  /// A condition on the first access's counters and the twins of the second's;
  /// null if the pair is of no interest.
  using Relation =
      llvm::function_ref<ir::ExprRef(const Access &, const Access &)>;
  /// At most one dependence an array. Where there is none, \p Needed gets the
  /// launch tests that this rests on. A relation that looks at the outermost
  /// loop alone can be asked of summaries, which is faster for long lists.
  std::vector<Dependence> find(Relation Related, Tests &Needed,
                               bool OnlyOutermost = false);

  /// Whether no other access touches the element at \p Place. If so, \p Needed
  /// gets the launch tests that this rests on.
  bool isAlone(const ir::ExprRef &Place, Tests &Needed);

  /// Whether each read of \p Memory finds a value that the list has written.
  /// The loops in \p Within, and those around them, are in one iteration.
  bool writesBeforeReading(const ir::Array *Memory, unsigned Within = 0);

private:
  struct Instance {
    ir::ExprRef Place;
    Conditions Given;
  };
  using Groups = llvm::MapVector<const ir::Array *, std::vector<Access>>;
  /// The accesses of each array that is written, without repeats.
  const Groups &byArray();
  Instance instantiate(const Access &A, bool AsTwin);
  bool mayDepend(const Access &First, const Access &Second,
                 const ir::ExprRef &Related, Tests &Needed);
  std::optional<Dependence> findAmong(llvm::ArrayRef<Access> OfArray,
                                      Relation Related, Tests &Needed);

  Knowledge &Known;
  Knowledge::Scope Changing;
  Conditions Outside;
  std::vector<Access> Accesses;
  Groups ByArray;
};

/// Holds where the twin of \p First runs before \p Second, with the outer
/// \p Within loops in one iteration.
ir::ExprRef runsBefore(Knowledge &Known, const Access &First,
                       const Access &Second, bool EarlierInText,
                       unsigned Within = 0);

/// The dependences that the For \p Loop carries, at most one an array.
std::vector<Dependence> carriedBy(Knowledge &Known, const ir::Stmt &Loop,
                                  const Path &Around, Tests &Needed);

} // namespace accc::analysis

#endif // ACCC_ANALYSIS_DEPENDENCES_H
