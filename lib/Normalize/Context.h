//===- Context.h - What the steps share -------------------------*- C++ -*-===//

#ifndef ACCC_NORMALIZE_CONTEXT_H
#define ACCC_NORMALIZE_CONTEXT_H

#include "IR/Build.h"
#include "IR/Edit.h"
#include "IR/Parts.h"
#include "IR/Region.h"
#include "IR/Walk.h"
#include "Normalize/Normalize.h"
#include "Symbolic/Bounds.h"
#include "Symbolic/Integers.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <map>

namespace accc::norm {

using namespace ir;
using namespace sym;

/// The addresses between which a container's elements lie, known at entry.
struct Extent {
  ExprRef Begin;
  ExprRef End;
  /// It is a view, so a valid program may reach beyond these addresses.
  bool IsView;
};

/// A region on its way to normal form. Until finishEntry no statement
/// assigns an Input: a place that the region changes has a second variable,
/// which Stmts begin by setting and which is the source of its Result.
class Context {
public:
  Context(Region &R, const Choices &Wanted) : R(R), Wanted(Wanted) {}

  const Var *addInput(std::string Name, ExprRef Value, bool HostCopy = false);
  bool isInput(const Var *V) const { return Inputs.contains(V); }
  /// The capture that the Input \p V holds, or null.
  const Capture *captureIn(const Var *V) const;
  /// What the Input \p V is given.
  const ExprRef &valueOf(const Var *V) const {
    return R.Entry[Inputs.at(V)].Value;
  }
  /// Of the container that begins at the Input \p V, or null.
  const Extent *extentFrom(const Var *V) const;
  /// Whether the host can compute \p E before the region runs.
  bool isKnownAtEntry(const ExprRef &E) const;
  void assume(Assumption Fact);

  const Var *makeVar(std::string Name, Type Ty) {
    return R.Names.makeVar(std::move(Name), Ty);
  }
  const Var *cloneVar(const Var *V) { return makeVar(V->Name, V->Ty); }

  Region &R;
  const Choices Wanted;
  bool HasGuessedAliases = false;
  /// No pointer that is untraced now will be traced later.
  bool FollowsLinks = false;
  /// Null until an access goes there.
  const Array *Linked = nullptr;
  std::vector<Extent> Extents;
  /// The program's arrays, whose descriptions describeArrays completes.
  std::vector<Array *> ProgramArrays;
  /// For Inputs that are pointers: a Load that tells what they point to.
  llvm::DenseMap<const Var *, ExprRef> Pointees;
  /// For Constant arrays: where the program has the object that they copy.
  llvm::DenseMap<const Array *, ExprRef> Originals;
  /// For Private arrays: where the parts that became variables begin and end.
  llvm::DenseMap<const Array *, std::map<int64_t, int64_t>> Promoted;

private:
  /// Each Input's place in Region::Entry.
  llvm::DenseMap<const Var *, size_t> Inputs;
};

} // namespace accc::norm

#endif // ACCC_NORMALIZE_CONTEXT_H
