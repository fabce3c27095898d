//===- Elements.cpp - The size of each array's elements -------------------===//

#include "Normalize/Naming.h"
#include "Normalize/Steps.h"
#include "Symbolic/Polynomial.h"
#include "Symbolic/Simplify.h"

#include <numeric>

namespace accc::norm {

/// The stride is the element's size in `p[i].x`, but not in `a[2 * i]`. Members
/// show in the spelling, or in two accesses at different offsets that are
/// spelled alike, as when an element is copied.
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
  return true;
}

} // namespace accc::norm
