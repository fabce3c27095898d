//===- Flags.cpp - Flags that tell whether an extreme changed -------------===//
//
//   for e:                              for e: if c < d[u]: changed = 1
//     if c < d[u]:                =>    for e: d[u] = min(d[u], c)
//       d[u] = c; changed = 1
//
// The first iteration to take the branch sees the array as it was before the
// loop, so a pass without the stores sets the same flags.
//
//===----------------------------------------------------------------------===//

#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Survey.h"
#include "Schedule/Transformations/Transformation.h"

#include "llvm/ADT/SetOperations.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

std::optional<Candidate> findFlagsFirst(Planner &P, const Stmt &S,
                                        const Position &At) {
  Verdict V = P.judge(S, At);
  if (V.Forbidden || V.Dependences.size() != 1 || !maySurvey(S))
    return std::nullopt;
  const Array *Memory = V.Dependences[0].memory();
  VarSet Flags;
  Body Updates = {S};
  unsigned Stores = 0;
  replaceStmts(Updates, [&](Stmt &Part) -> Body {
    Stores += Part.is<Store>() && Part.as<Store>()->Place->Memory == Memory;
    const auto *Branch = Part.as<If>();
    if (!Branch || !Branch->Else.empty() || Branch->Then.size() < 2)
      return {std::move(Part)};
    Body Rest = Branch->Then;
    llvm::erase_if(Rest, [](const Stmt &Inner) {
      return Inner.is<Assign>() && asInt(Inner.as<Assign>()->Value);
    });
    const auto *Write = Rest.size() == 1 ? Rest[0].as<Store>() : nullptr;
    // The place is written in each iteration now, so each must have read it.
    if (!Write || Write->Place->Memory != Memory ||
        llvm::none_of(eagerOperands(Branch->Condition),
                      [&](auto &Side) { return same(Side, Write->Place); }))
      return {std::move(Part)};
    Flags = varsWritten(Branch->Then);
    return {{Store{Write->Place,
                   select(Branch->Condition, Write->Value, Write->Place)},
             Rest[0].Where}};
  });
  if (Stores != 1 || Flags.empty() ||
      llvm::set_intersects(Flags, varsUsed(Updates)) ||
      !P.judge(Updates[0], At).parallelWithAtomics())
    return std::nullopt;
  ArraySet Others = arraysWritten(S);
  Others.remove(Memory);
  std::optional<Body> Passes = survey(P, S, Flags, Others);
  if (!Passes)
    return std::nullopt;
  append(*Passes, Updates);
  return Candidate{std::move(*Passes)};
}

} // namespace accc::schedule
