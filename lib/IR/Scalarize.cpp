//===- Scalarize.cpp - Variables in place of a local object ---------------===//

#include "IR/Scalarize.h"

#include "IR/Build.h"
#include "IR/Edit.h"

#include <map>

namespace accc::ir {

/// The array of the access \p E and the offset, if that is constant; or null.
static std::pair<const Array *, int64_t> placeOf(const ExprRef &E) {
  if (E->Kind != Op::Load)
    return {};
  ExprRef Start = E->Ops[0];
  int64_t Offset = 0;
  for (; Start->Kind == Op::Add && asInt(Start->Ops[1]); Start = Start->Ops[0])
    Offset += Start->Ops[1]->Int;
  return {Start->Kind == Op::AddressOf ? Start->Memory : nullptr, Offset};
}

void scalarize(Body &Code, Symbols &Names) {
  llvm::DenseMap<const Array *, std::map<int64_t, const Var *>> Members;
  forEachStmt(Code, [&](const Stmt &S) {
    if (const auto *Life = S.as<Declare>();
        Life && Life->Memory && asInt(Life->Memory->Bytes))
      Members[Life->Memory];
  });
  // Each such access accounts for one mention of the array's address.
  llvm::DenseMap<const Array *, int> OtherUses;
  forEachNode(Code, [&](const ExprRef &E) {
    OtherUses[E->Memory] += 1;
    auto [Memory, Offset] = placeOf(E);
    if (!Members.contains(Memory))
      return;
    const Var *&Member = Members[Memory][Offset];
    if (!Member)
      Member = Names.makeVar(Memory->Name, E->Ty);
    OtherUses[Memory] -= Member->Ty == E->Ty;
  });
  forEachStmt(Code, [&](const Stmt &S) {
    if (ExprRef Place = placeAccessedBy(S); Place && !S.is<Store>())
      OtherUses[placeOf(Place).first] += 1;
    if (const LoopHints *Hints = hintsOf(const_cast<Stmt &>(S)))
      for (const ReductionClause &Clause : Hints->Reductions)
        if (Clause.Address)
          forEachNode(Clause.Address,
                      [&](const ExprRef &E) { OtherUses[E->Memory] += 1; });
  });
  for (auto &[Memory, Parts] : llvm::make_early_inc_range(Members)) {
    int64_t End = 0;
    bool Overlap = llvm::any_of(Parts, [&](const auto &Part) {
      return Part.first <
             std::exchange(End, Part.first + sizeOf(Part.second->Ty));
    });
    if (Overlap || OtherUses[Memory])
      Members.erase(Memory);
  }
  auto MemberAt = [&](const ExprRef &E) {
    auto [Memory, Offset] = placeOf(E);
    return Members.contains(Memory) ? use(Members[Memory][Offset]) : E;
  };
  rewrite(Code, MemberAt);
  expandStmts(Code, [&](Stmt &S, Body &Out) {
    if (const auto *Write = S.as<Store>(); Write && asVar(Write->Place))
      S.Node = Assign{asVar(Write->Place), Write->Value};
    const auto *Life = S.as<Declare>();
    if (!Life || !Members.contains(Life->Memory))
      return Out.push_back(std::move(S));
    for (const Var *Member : llvm::make_second_range(Members[Life->Memory]))
      Out.push_back({Declare{Member}, S.Where});
  });
}

} // namespace accc::ir
