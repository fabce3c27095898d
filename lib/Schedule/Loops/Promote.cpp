//===- Promote.cpp - Elements in registers --------------------------------===//
//
//   c[i] = 0                           t = 0
//   for k: c[i] += a[i][k]      =>     for k: t += a[i][k]
//                                      c[i] = t
//
//===----------------------------------------------------------------------===//

#include "Schedule/Loops/Nest.h"

#include "Analysis/Liveness.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

void moveToRegister(Body &List, const ExprRef &Place, const Var *Register) {
  replaceStmts(List, [&](Stmt &S) -> Body {
    if (S.is<Store>() && same(placeWrittenBy(S), Place))
      return {{Assign{Register, S.as<Store>()->Value}, S.Where}};
    return {std::move(S)};
  });
  replaceValue(List, Place, use(Register));
}

namespace {

class Promoter {
public:
  Promoter(Planner &P, Tests &Needed) : P(P), Needed(Needed) {}

  llvm::MapVector<const Var *, const Array *> Homes;

  void list(Body &List, const Path &Around, bool Recurse) {
    while (promoteOne(List, Around))
      ;
    Body Result;
    for (Stmt &S : List) {
      Body Alone = {std::move(S)};
      if (List.size() > 1 && Alone[0].is<For>())
        while (promoteOne(Alone, Around))
          ;
      append(Result, Alone);
    }
    List = std::move(Result);
    if (Recurse)
      for (Stmt &S : List)
        for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
          list(*Inner, Around.into(S, Index), true);
  }

private:
  static bool compares(const Stmt &S, const ExprRef &Place) {
    const auto *Branch = S.as<If>();
    return Branch &&
           llvm::any_of(eagerOperands(Branch->Condition),
                        [&](auto &Side) { return same(Side, Place); });
  }

  /// Whether more than its comparison decides if \p Place is written. It may
  /// then lie outside the range that the launch takes to be written.
  static bool hasFurtherGuard(Stmts List, const ExprRef &Place) {
    auto Writes = [&](const Stmt &S) { return same(placeWrittenBy(S), Place); };
    return llvm::none_of(List, Writes) && anyStmt(List, [&](const Stmt &S) {
             return compares(S, Place) &&
                    llvm::none_of(S.as<If>()->Then, Writes) &&
                    llvm::none_of(S.as<If>()->Else, Writes);
           });
  }

  /// Holds where \p List surely writes \p Place, or compares it to maybe do so.
  /// Elsewhere the place may not exist, or be another work-item's.
  static ExprRef reaches(Stmts List, const ExprRef &Place,
                         const VarSet &Changing) {
    ExprRef Sure = boolean(false);
    for (const Stmt &S : List) {
      if (same(placeWrittenBy(S), Place) || compares(S, Place))
        return boolean(true);
      const auto *Loop = S.as<For>();
      if (Loop && asInt(Sure) == 0 && !mentions(Loop->Begin, Changing) &&
          !mentions(Loop->End, Changing) && !readsMemory(Loop->Begin) &&
          !readsMemory(Loop->End))
        Sure = both(lt(Loop->Begin, Loop->End),
                    reaches(Loop->Stmts, Place, Changing));
    }
    return Sure;
  }

  bool promoteOne(Body &List, const Path &Around) {
    if (leaves(List) || contains<Trap>(List) || contains<Atomic>(List))
      return false;
    VarSet Changing = varsWritten(List);
    ArraySet Written = arraysWritten(List), Own = arraysDeclared(List);
    std::vector<ExprRef> Tried;
    std::optional<Dependences> Among;
    for (const Access &A : accessesOf(List)) {
      const ExprRef &Place = A.Place;
      auto Moves = [&](const ExprRef &E) {
        return anyNode(E, [&](const Expr &N) {
          return Changing.contains(N.Variable) || Written.contains(N.Memory);
        });
      };
      if (!A.Writes || A.Reach.Loops.empty() || Own.contains(A.memory()) ||
          llvm::any_of(Place->Ops, Moves) ||
          llvm::any_of(Tried, [&](auto &Old) { return same(Old, Place); }))
        continue;
      Tried.push_back(Place);
      ExprRef Sure = reaches(List, Place, Changing);
      if (asInt(Sure) == 0 || (!asInt(Sure) && !same(Sure, runs(List))))
        continue;
      if (!Among)
        Among.emplace(P.Known, List, Around);
      if (Among->isAlone(Place, Needed)) {
        replace(List, Place, Sure);
        return true;
      }
    }
    return false;
  }

  void replace(Body &List, const ExprRef &Place, const ExprRef &Sure) {
    const Var *Register = P.R.Names.makeVar(Place->Memory->Name, Place->Ty);
    Homes[Register] = Place->Memory;
    Location Where = List.front().Where;
    Body Inner = List;
    moveToRegister(Inner, Place, Register);

    Body Result = {{Declare{Register}}};
    if (exposedIn(Inner).contains(Register))
      Result.push_back({Assign{Register, Place}, Where});
    append(Result, Inner);
    Stmt Back = {Store{Place, use(Register)}, Where};
    if (hasFurtherGuard(List, Place))
      Back = {If{ne(bitsOf(use(Register)), bitsOf(Place)), {Back}, {}}, Where};
    Result.push_back(std::move(Back));
    List = asInt(Sure) ? Result : Body{{If{Sure, Result, {}}, Where}};
  }

  /// Fails only where \p List does nothing.
  static ExprRef runs(Stmts List) {
    const auto *Loop = List.size() == 1 ? List[0].as<For>() : nullptr;
    return Loop ? both(lt(Loop->Begin, Loop->End), runs(Loop->Stmts))
                : boolean(true);
  }

  Planner &P;
  Tests &Needed;
};

} // namespace

llvm::MapVector<const Var *, const Array *>
promoteElements(Planner &P, Body &List, const Path &Around, Tests &Needed,
                bool Recurse) {
  Promoter Pass(P, Needed);
  Pass.list(List, Around, Recurse);
  return Pass.Homes;
}

} // namespace accc::schedule
