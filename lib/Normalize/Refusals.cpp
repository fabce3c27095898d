//===- Refusals.cpp - Code in normal form that no device can run ----------===//

#include "IR/Messages.h"
#include "IR/Sorts.h"
#include "Normalize/Markers.h"
#include "Normalize/Steps.h"
#include "Symbolic/Polynomial.h"

#include <numeric>

namespace accc::norm {

using ObstacleFinder = llvm::function_ref<std::optional<Stmt>(const Stmt &)>;

/// Puts ahead of each statement the obstacle that \p Find gives for it.
static bool refuse(Body &Code, ObstacleFinder Find) {
  bool Changed = false;
  expandStmts(Code, [&](Stmt &S, Body &Out) {
    if (std::optional<Stmt> Refusal = Find(S)) {
      Out.push_back(std::move(*Refusal));
      Changed = true;
    }
    Out.push_back(std::move(S));
  });
  return Changed;
}

static bool isMisaligned(const Expr &Access) {
  Polynomial Offset = Polynomial::linear(Access.Ops[0]);
  int64_t Size = sizeOf(Access.Ty);
  return Offset.constantTerm() % std::gcd(Offset.stride(), Size) != 0;
}

bool refuseMisaligned(Context &C) {
  return refuse(C.R.Stmts, [](const Stmt &S) -> std::optional<Stmt> {
    ExprRef Found;
    for (const ExprRef &E : exprsOf(S))
      forEachNode(E, [&](const ExprRef &Node) {
        if (Node->Kind == Op::Load && isMisaligned(*Node))
          Found = Node;
      });
    if (!Found)
      return std::nullopt;
    std::string Name =
        Found->Spelling.empty() ? Found->Memory->Name : Found->Spelling;
    return obstacle(S.Where, msg::MisalignedAccess(Name),
                    msg::NotAtMultiple(Name), msg::CopyBytesOrAlign());
  });
}

/// Gives a sort within a private array a buffer as large as that.
static bool sizeSortsOfOwnArrays(Context &C) {
  bool Changed = false;
  expandStmts(C.R.Stmts, [&](Stmt &S, Body &Out) {
    const auto *Keys = S.as<Sort>();
    if (!Keys || C.isKnownAtEntry(Keys->Count) ||
        Keys->Key->Memory->Kind != Storage::Private)
      return Out.push_back(std::move(S));
    Body Loops = withMergeSorts({S}, C.R.Names);
    const_cast<Array *>(Loops.front().as<Declare>()->Memory)->Bytes =
        Keys->Key->Memory->Bytes;
    append(Out, Loops);
    Changed = true;
  });
  return Changed;
}

/// A sort needs a buffer, whose size the launch must know.
bool refuseUnsizedSorts(Context &C) {
  bool Changed = sizeSortsOfOwnArrays(C);
  return refuse(C.R.Stmts,
                [&](const Stmt &S) -> std::optional<Stmt> {
                  const auto *Keys = S.as<Sort>();
                  if (!Keys || C.isKnownAtEntry(Keys->Count))
                    return std::nullopt;
                  return unknownSize(S.Where, SortBufferName);
                }) ||
         Changed;
}

} // namespace accc::norm
