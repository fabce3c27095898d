//===- Elements.cpp - The size and alignment of elements ------------------===//

#include "IR/Messages.h"
#include "Normalize/Naming.h"
#include "Normalize/Passes.h"
#include "Symbolic/Polynomial.h"
#include "Symbolic/Simplify.h"

#include <numeric>

namespace accc::norm {

static bool isMisaligned(const Expr &Access) {
  Polynomial Offset = Polynomial::linear(Access.Ops[0]);
  int64_t Size = sizeOf(Access.Ty);
  return Offset.constantTerm() % std::gcd(Offset.stride(), Size) != 0;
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
      Out.push_back(obstacle(S.Where, msg::MisalignedAccess(Name),
                             msg::NotAtMultiple(Name),
                             msg::CopyBytesOrAlign()));
    }
    Out.push_back(std::move(S));
  });
}

/// `p[i].x` differs from `a[2 * i]` only in its spelling, or in two
/// accesses that are spelled alike, as the members of a copied element are.
static unsigned elementBytes(llvm::ArrayRef<ExprRef> Accesses) {
  int64_t Stride = 0;
  unsigned Widest = 1;
  bool HasMembers = false;
  const ExprRef *Previous = nullptr;
  for (const ExprRef &Access : Accesses) {
    Stride = std::gcd(Stride, Polynomial::linear(Access->Ops[0]).stride());
    Widest = std::max(Widest, sizeOf(Access->Ty));
    HasMembers |=
        Access->Ty == Type::Ptr || namesMember(Access->Spelling) ||
        (Previous && (*Previous)->Spelling == Access->Spelling &&
         asInt(simplified((*Previous)->Ops[0] - Access->Ops[0])).value_or(0) !=
             0);
    Previous = &Access;
  }
  return HasMembers && Stride > Widest ? Stride : Widest;
}

bool describeArrays(Context &C) {
  llvm::DenseMap<const Array *, std::vector<ExprRef>> Accesses;
  forEachNode(C.R.Stmts, [&](const ExprRef &Node) {
    if (Node->Kind == Op::Load)
      Accesses[Node->Memory].push_back(Node);
  });
  for (Array *Memory : C.ProgramArrays) {
    Memory->ElementBytes = elementBytes(Accesses[Memory]);
    ExprRef Pointer =
        C.Pointees.lookup(Memory->Base ? asVar(Memory->Base) : nullptr);
    Memory->IndexBytes = Pointer ? Pointer->PointeeBytes : Memory->ElementBytes;
  }
  refuseMisaligned(C.R.Stmts);
  return true;
}

} // namespace accc::norm
