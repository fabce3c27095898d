//===- Shields.cpp - What the running value of a reduction guards ---------===//

#include "Analysis/Shields.h"

#include "IR/Parts.h"

#include "llvm/ADT/STLExtras.h"

using namespace accc::ir;

namespace accc::analysis {

/// Adds the reads and divisions of \p Operand, if \p Test guards it by the
/// running value \p Old. Those that the test itself compares with \p Old are
/// left out.
static void addShielded(const ExprRef &Test, const ExprRef &Operand,
                        const ExprRef &Old, std::vector<ExprRef> &Found) {
  if (holds(Test, Old))
    forEachNode(Operand, [&](const ExprRef &E) {
      auto Compares = [&](const Expr &Node) {
        auto Has = [&](const ExprRef &Part) {
          return holds(Node.Ops[0], Part) || holds(Node.Ops[1], Part);
        };
        return (Node.Kind == Op::Lt || Node.Kind == Op::Le) && Has(Old) &&
               Has(E);
      };
      if ((E->Kind == Op::Load || mayDivideBadly(*E)) &&
          !anyNode(Test, Compares))
        Found.push_back(E);
    });
}

/// The reads and divisions of \p List that \p Old shields.
static std::vector<ExprRef> shieldedBy(const ExprRef &Old, Stmts List) {
  std::vector<ExprRef> Found;
  forEachNode(List, [&](const ExprRef &E) {
    for (const ExprRef &Lazy :
         llvm::drop_begin(E->Ops, eagerOperands(E).size()))
      addShielded(E->Ops[0], Lazy, Old, Found);
  });
  forEachStmt(List, [&](const Stmt &S) {
    if (const auto *Branch = S.as<If>())
      for (const Stmt &Rider : Branch->Then)
        if (const auto *Set = Rider.as<Assign>())
          addShielded(Branch->Condition, Set->Value, Old, Found);
  });
  return Found;
}

bool shieldsIndirectRead(const ExprRef &Old, Stmts List) {
  return llvm::any_of(shieldedBy(Old, List), [&](const ExprRef &E) {
    return E->Kind == Op::Load && (llvm::any_of(E->Ops, readsMemory) ||
                                   anyStmt(List, [&](const Stmt &S) {
                                     return S.is<Assign>() &&
                                            mentions(E->Ops[0], varSetBy(S));
                                   }));
  });
}

ExprRef runningValueOf(const Stmt &S) {
  const auto *Branch = S.as<If>();
  if (Branch && !Branch->Else.empty())
    return nullptr;
  Stmts Parts = Branch ? Stmts(Branch->Then) : Stmts(S);
  if (!llvm::all_of(Parts, [](const Stmt &Part) {
        return Part.is<Assign>() || Part.is<Store>();
      }))
    return nullptr;
  for (const Stmt &Part : Parts) {
    ExprRef Old = Part.is<Store>() ? placeWrittenBy(Part) : use(varSetBy(Part));
    ExprRef New = exprsOf(Part).back();
    std::optional<Update> Step = Branch
                                     ? matchGuarded(Branch->Condition, New, Old)
                                     : matchUpdate(New, Old);
    if (Step && !Step->identity(Old->Ty))
      return Old;
  }
  return nullptr;
}

bool shieldsDivision(const Stmt &S) {
  ExprRef Old = runningValueOf(S);
  return Old && llvm::any_of(shieldedBy(Old, S), [](const ExprRef &E) {
           return E->Kind != Op::Load;
         });
}

ArraySet arraysShielded(Stmts List) {
  ArraySet Found;
  forEachStmt(List, [&](const Stmt &S) {
    if (ExprRef Old = runningValueOf(S))
      for (const ExprRef &E : shieldedBy(Old, S))
        if (E->Kind == Op::Load)
          Found.insert(E->Memory);
  });
  return Found;
}

} // namespace accc::analysis
