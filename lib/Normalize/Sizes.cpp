//===- Sizes.cpp - An Input for the size of each container ----------------===//
//
//   for i in [0, (end - begin) / 8)   becomes   for i in [0, x.size())
//
//===----------------------------------------------------------------------===//

#include "IR/Print.h"
#include "Normalize/Steps.h"
#include "Symbolic/Simplify.h"

namespace accc::norm {

/// Whether \p E is `end - begin` in bytes, for two Inputs.
static bool isDistance(const Context &C, const ExprRef &E) {
  return E->Kind == Op::Sub && llvm::all_of(E->Ops, [&](const ExprRef &Side) {
           return Side->Kind == Op::Cast && Side->Ops[0]->Ty == Type::Ptr &&
                  C.isInput(asVar(Side->Ops[0]));
         });
}

/// A number that is sure to divide \p Bytes: the size of the elements of the
/// array that it measures, as a load or a pointer difference confirms it.
static int64_t unitOf(const Context &C, const ExprRef &Bytes) {
  int64_t Unit = 1;
  for (const Array *Memory : C.ProgramArrays) {
    if (!same(Memory->Bytes, Bytes))
      continue;
    ExprRef Pointer = C.Pointees.lookup(asVar(Memory->Base));
    // A size counts only if it divides the container's element. An access that
    // spans several elements says nothing of the container's length.
    for (int64_t Size : {int64_t{Memory->ElementBytes}, Memory->IndexBytes}) {
      if (!Pointer || Size <= 0 || Pointer->PointeeBytes % Size != 0)
        continue;
      ExprRef Count = Bytes / Size;
      forEachNode(C.R.Stmts, [&](const ExprRef &Node) {
        if (same(Node, Count) ||
            (Node->Memory == Memory && sizeOf(Node->Ty) == Size))
          Unit = std::max(Unit, Size);
      });
    }
  }
  return Unit;
}

bool nameSizes(Context &C) {
  std::vector<std::pair<ExprRef, ExprRef>> Named;
  auto Note = [&](const ExprRef &Node) {
    if (!isDistance(C, Node) || llvm::any_of(Named, [&](const auto &Entry) {
          return same(Entry.first, Node);
        }))
      return;
    int64_t Unit = unitOf(C, Node);
    const Var *Begin = asVar(Node->Ops[1]->Ops[0]);
    const Var *Size = C.addInput(
        Begin->Name + (Unit > 1 ? ".size()" : ".bytes"), Node / Unit);
    Named.emplace_back(Node, use(Size) * Unit);
  };
  forEachNode(C.R.Stmts, Note);
  auto Replace = [&](const ExprRef &Node) {
    for (const auto &[Bytes, Replacement] : Named)
      if (same(Bytes, Node))
        return Replacement;
    return Node;
  };
  rewrite(C.R.Stmts, Replace);
  for (const Array *Memory : arraysUsed(C.R.Stmts))
    if (Memory->Bytes)
      const_cast<Array *>(Memory)->Bytes =
          simplified(rewrite(Memory->Bytes, Replace));
  for (Assumption &Fact : C.R.Assumptions) {
    bool IsInWords = Fact.Text != toString(Fact.Holds);
    Fact.Holds = simplified(rewrite(Fact.Holds, Replace));
    if (!IsInWords)
      Fact.Text = toString(Fact.Holds);
  }
  return true;
}

} // namespace accc::norm
