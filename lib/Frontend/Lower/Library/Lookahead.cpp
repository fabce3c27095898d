//===- Lookahead.cpp - Whether a search may go past its match -------------===//
//
// The elements behind a match may hold anything: a null pointer, a zero, an
// index that is out of range. So none may be followed or divided by.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Lookahead.h"

#include "Frontend/Lower/Core/Emitter.h"
#include "IR/Intrinsics.h"
#include "IR/Walk.h"

namespace accc::frontend::lowering {

using ir::Op;

namespace {

/// How many loads lie between the counter and a value: 0 for the address of an
/// element, 1 for its contents, and -1 for the address of an iterator. None if
/// the value does not come from the counter.
using Depth = std::optional<int>;

class Depths {
public:
  explicit Depths(const ir::For &Search);
  Depth of(const ExprRef &E) const;

private:
  bool raise(const void *Holder, Depth To);

  /// By variable, or by the private array that holds such values.
  llvm::DenseMap<const void *, Depth> Held;
};

} // namespace

Depths::Depths(const ir::For &Search) {
  Held[Search.Counter] = 0;
  for (bool Grew = true; std::exchange(Grew, false);)
    ir::forEachStmt(Search.Stmts, [&](const ir::Stmt &S) {
      if (const auto *Set = S.as<ir::Assign>())
        Grew |= raise(Set->Target, of(Set->Value));
      if (const auto *Write = S.as<ir::Store>())
        Grew |= raise(rootOf(Write->Place->Ops[0])->Memory, of(Write->Value));
    });
}

bool Depths::raise(const void *Holder, Depth To) {
  To = std::min(To, Depth(1));
  Depth &Known = Held[Holder];
  return std::exchange(Known, std::max(Known, To)) < To;
}

Depth Depths::of(const ExprRef &E) const {
  Depth Most = Held.lookup(E->Variable);
  if (E->Kind == Op::AddressOf)
    Most = Held.lookup(E->Memory);
  for (const ExprRef &Operand : E->Ops)
    Most = std::max(Most, of(Operand));
  if (Most)
    *Most += (E->Kind == Op::Load) - (E->Kind == Op::AddressOf);
  return Most;
}

bool mayLookAhead(const ir::For &Search) {
  if (storesOutside(Search.Stmts) ||
      ir::anyStmt(Search.Stmts, [](const ir::Stmt &S) {
        return S.is<ir::Trap>() || S.is<ir::While>() || S.is<ir::Sort>() ||
               ir::asEffect(S, ir::Intrinsic::Printf);
      }))
    return false;
  Depths From(Search);
  bool IsSafe = true;
  ir::forEachNode(Search.Stmts, [&](const ExprRef &E) {
    if ((E->Kind == Op::Load && From.of(E->Ops[0]) > 0) ||
        (ir::mayDivideBadly(*E) && From.of(E->Ops[1])))
      IsSafe = false;
  });
  return IsSafe;
}

} // namespace accc::frontend::lowering
