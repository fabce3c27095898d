//===- SmallArrays.cpp - A private array as variables ---------------------===//
//
//   node[k] = v      =>    node_0 = k == 0 ? v : node_0; node_1 = ..
//   .. = node[k]           .. = k == 1 ? node_1 : node_0
//
//===----------------------------------------------------------------------===//

#include "Schedule/Launcher/SmallArrays.h"

#include "Analysis/Accesses.h"
#include "Schedule/Builder.h"

#include "llvm/ADT/Sequence.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The 27 nodes of a quadratic brick fit.
constexpr int64_t MaxElements = 32;

static std::optional<Type> elementTypeOf(Stmts List, const Array *Memory) {
  std::vector<Access> All = accessesOf(List, Memory);
  bool IsPlain =
      !All.empty() && arraysDeclared(List).contains(Memory) &&
      llvm::all_of(All,
                   [&](auto &A) { return A.Place->Ty == All[0].Place->Ty; }) &&
      !anyStmt(List, [&](const Stmt &S) {
        return S.is<Atomic>() && S.as<Atomic>()->Place->Memory == Memory;
      });
  return IsPlain ? std::optional(All[0].Place->Ty) : std::nullopt;
}

bool turnIntoVariables(Body &List, const Array *Memory, Symbols &Names) {
  std::optional<Type> Ty = elementTypeOf(List, Memory);
  int64_t Size = Ty ? sizeOf(*Ty) : 1,
          Count = asInt(Memory->Bytes).value_or(0) / Size;
  if (!Ty || Ty == Type::Ptr || Count == 0 || Count > MaxElements)
    return false;
  std::vector<const Var *> Elements;
  for (int64_t I : llvm::seq(Count))
    Elements.push_back(
        Names.makeVar(Memory->Name + "_" + std::to_string(I), *Ty));
  auto ElementAt = [&](const ExprRef &Place) {
    int64_t Offset = asInt(Place->Ops[0]).value_or(-1);
    return Offset >= 0 && Offset < Count * Size ? Elements[Offset / Size]
                                                : nullptr;
  };

  replaceStmts(List, [&](Stmt &S) -> Body {
    Builder Out(Names);
    const auto *Write = S.as<Store>();
    if (S.is<Declare>() && S.as<Declare>()->Memory == Memory) {
      for (const Var *Element : Elements)
        Out.define(Element, constant(*Ty, 0));
    } else if (Write && Write->Place->Memory == Memory) {
      if (const Var *Element = ElementAt(Write->Place))
        return {{Assign{Element, Write->Value}}};
      ExprRef Offset = Out.let("offset", Write->Place->Ops[0]),
              Value = use(Out.variable("value", Write->Value));
      for (int64_t I : llvm::seq(Count))
        Out.add(Assign{Elements[I], select(eq(Offset, i64(I * Size)), Value,
                                           use(Elements[I]))});
    } else {
      return {std::move(S)};
    }
    return Out.take();
  });
  rewrite(List, [&](const ExprRef &Node) {
    if (Node->Memory != Memory)
      return Node;
    ExprRef Value = use(Elements[0]);
    for (int64_t I : llvm::seq<int64_t>(1, Count))
      Value = select(eq(Node->Ops[0], i64(I * Size)), use(Elements[I]), Value);
    return Value;
  });
  return true;
}

} // namespace accc::schedule
