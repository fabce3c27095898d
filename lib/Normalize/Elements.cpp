//===- Elements.cpp - The size and alignment of elements ------------------===//

#include "Normalize/Linear.h"
#include "Normalize/Passes.h"

#include <numeric>

namespace accc::norm {

static bool isMisaligned(const Expr &Access) {
  Linear Offset(Access.Ops[0]);
  int64_t Size = sizeOf(Access.Ty);
  return Offset.Constant % std::gcd(Offset.stride(), Size) != 0;
}

static void refuseMisaligned(Body &Code) {
  expandStmts(Code, [](Stmt &S, Body &Out) {
    ExprRef Found;
    for (ExprRef *E : exprsOf(S))
      forEachNode(*E, [&](const ExprRef &Node) {
        if (Node->Kind == Op::Load && isMisaligned(*Node))
          Found = Node;
      });
    if (Found) {
      std::string Name =
          Found->Spelling.empty() ? Found->Memory->Name : Found->Spelling;
      Out.push_back(obstacle(S.Where,
                             "Misaligned access to '" + Name +
                                 "' prevents parallelization",
                             "'" + Name +
                                 "' does not lie at a multiple of its size, "
                                 "which a device requires",
                             "Copy its bytes with memcpy, or align it"));
    }
    Out.push_back(std::move(S));
  });
}

void describeArrays(Context &C) {
  struct Layout {
    int64_t Stride = 0;
    unsigned Widest = 1;
    bool HasMembers = false;
  };
  llvm::DenseMap<const Array *, Layout> Layouts;
  forEachNode(C.R.Stmts, [&](const ExprRef &Node) {
    if (Node->Kind != Op::Load)
      return;
    Layout &Seen = Layouts[Node->Memory];
    Seen.Stride = std::gcd(Seen.Stride, Linear(Node->Ops[0]).stride());
    Seen.Widest = std::max(Seen.Widest, sizeOf(Node->Ty));
    llvm::StringRef Tail =
        llvm::StringRef(Node->Spelling).substr(Node->Spelling.rfind(']') + 1);
    Seen.HasMembers |= Tail.contains('.') || Tail.contains("->");
  });
  for (Array *Memory : C.ProgramArrays) {
    Layout Seen = Layouts.lookup(Memory);
    bool IsStruct = Seen.HasMembers && Seen.Stride > Seen.Widest;
    Memory->ElementBytes = IsStruct ? Seen.Stride : Seen.Widest;
  }
  refuseMisaligned(C.R.Stmts);
}

} // namespace accc::norm
