//===- Markers.cpp - Addresses that describe the code ---------------------===//
//
// A container's extent, a private array's size and a reduction clause's item
// are expressions outside the code proper. As arguments of an Effect they take
// part in every rewriting, until they are simple enough to be read off.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Markers.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "Normalize/Aliases.h"
#include "Normalize/PointsTo.h"
#include "Normalize/Steps.h"

namespace accc::norm {

bool isMarker(const Stmt &S) {
  return S.is<Effect>() && has(S.as<Effect>()->Callee, trait::Describes);
}

bool placeMarkers(Context &C) {
  expandStmts(C.R.Stmts, [](Stmt &S, Body &Out) {
    if (LoopHints *Hints = hintsOf(S)) {
      for (const ReductionClause &Clause : Hints->Reductions)
        if (Clause.Address)
          bodiesOf(S).front()->push_back(
              {Effect{Intrinsic::Reduction,
                      {Clause.Address, i32(static_cast<int>(Clause.Operator))}},
               S.Where});
      llvm::erase_if(Hints->Reductions, [](const ReductionClause &Clause) {
        return Clause.Address != nullptr;
      });
    }
    const Array *Memory = S.is<Declare>() ? S.as<Declare>()->Memory : nullptr;
    Location Where = Memory ? S.Where : Location{};
    Out.push_back(std::move(S));
    if (!Memory || !Memory->Bytes || asInt(Memory->Bytes))
      return;
    Out.push_back(
        {Effect{Intrinsic::Size, {addressOf(Memory), Memory->Bytes}}, Where});
  });
  return anyStmt(C.R.Stmts, isMarker);
}

/// Whether \p Known describes a container of the program. A view that the
/// region makes over a pointer says nothing about other uses of that pointer.
static bool isOfContainer(const Context &C, const Extent &Known) {
  const Var *Begin = asVar(Known.Begin);
  if (!Begin)
    return false;
  const ExprRef &Source = C.valueOf(Begin);
  if (Source->Kind != Op::Load)
    return C.captureIn(Begin) && C.captureIn(Begin)->Kind == Capture::Address;
  AddressParts Holder = partsOf(Source->Ops[0]);
  return anyNode(Known.End, [&](const Expr &Node) {
    if (!Node.Variable || C.valueOf(Node.Variable)->Kind != Op::Load)
      return false;
    AddressParts Other = partsOf(C.valueOf(Node.Variable)->Ops[0]);
    return same(Other.Start, Holder.Start) &&
           std::abs(Other.Displacement - Holder.Displacement) ==
               sizeOf(Type::Ptr);
  });
}

/// Turns what is required into tests.
static bool readAssumptions(Context &C) {
  return eraseStmts(C.R.Stmts, [&](const Stmt &S) {
    const Effect *Fact = asEffect(S, Intrinsic::Requires);
    if (Fact)
      C.assume({le(i64(1), Fact->Args[0]), Fact->Text, S.Where});
    return Fact || asEffect(S, Intrinsic::DeviceCode);
  });
}

static bool readExtents(Context &C) {
  return eraseStmts(C.R.Stmts, [&](const Stmt &S) {
    if (const Effect *Size = asEffect(S, Intrinsic::Size)) {
      if (!C.isKnownAtEntry(Size->Args[1]))
        return false;
      const_cast<Array *>(Size->Args[0]->Memory)->Bytes =
          asOffset(Size->Args[1]);
      return true;
    }
    const Effect *Marker = asEffect(S, Intrinsic::Extent);
    if (!Marker)
      return false;
    Extent Found{Marker->Args[0], Marker->Args[1], asInt(Marker->Args[2]) == 1};
    if (!C.isKnownAtEntry(Found.Begin) || !C.isKnownAtEntry(Found.End))
      return partsOf(Found.Begin).Start->Kind == Op::AddressOf;
    if (isOfContainer(C, Found) && !C.extentFrom(asVar(Found.Begin)))
      C.Extents.push_back(Found);
    return true;
  });
}

bool readMarkers(Context &C) {
  bool Changed = readAssumptions(C);
  Changed |= mergeViews(C);
  return readExtents(C) || Changed;
}

bool mergeEnclosedArrays(Context &C) {
  if (!hasEffect(C.R.Stmts, Intrinsic::Enclosing))
    return false;
  PointsTo Pointers(C);
  llvm::DenseSet<const Root *> Whole;
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    if (const Effect *Cast = asEffect(S, Intrinsic::Enclosing))
      for (const MemoryRange &Target : Pointers.targetsOf(Cast->Args[0]))
        if (!Target.isWhole() && Target.End - Target.Begin < Cast->Args[1]->Int)
          Whole.insert(Target.Object);
  });
  return rewrite(C.R.Stmts, [&](const ExprRef &Node) {
    std::optional<MemoryRange> Start =
        isSubarray(Node) ? Pointers.fixedByte(Node) : std::nullopt;
    return Start && Whole.contains(Start->Object) ? Node->Ops[0] : Node;
  });
}

Stmt unknownSize(const Location &Where, llvm::StringRef Name) {
  return obstacle(Where, msg::SizeOf(Name), msg::SizeUnknownAtStart(Name),
                  msg::GiveFixedSize(Name));
}

bool dropMarkers(Context &C) {
  bool HasMarkers = anyStmt(C.R.Stmts, isMarker);
  expandStmts(C.R.Stmts, [](Stmt &S, Body &Out) {
    if (const Effect *Size = asEffect(S, Intrinsic::Size))
      Out.push_back(unknownSize(S.Where, Size->Args[0]->Memory->Name));
    else if (!asEffect(S, Intrinsic::Extent) &&
             !asEffect(S, Intrinsic::Enclosing) &&
             !asEffect(S, Intrinsic::Alias))
      Out.push_back(std::move(S));
  });
  return HasMarkers;
}

static bool resolveReductions(Body &List, LoopHints *Hints,
                              ItemResolver Resolve) {
  bool Changed = false;
  for (Stmt &S : List)
    for (Body *Inner : bodiesOf(S))
      Changed |=
          resolveReductions(*Inner, hintsOf(S) ? hintsOf(S) : Hints, Resolve);
  size_t Resolved = std::erase_if(List, [&](const Stmt &S) {
    const Effect *Marker = asEffect(S, Intrinsic::Reduction);
    if (!Marker || !Hints)
      return Marker != nullptr;
    ReductionClause Clause = Resolve(Marker->Args[0]);
    if (!Clause.Variable && !Clause.Memory)
      return false;
    Clause.Operator = static_cast<ReductionOp>(Marker->Args[1]->Int);
    if (llvm::none_of(Hints->Reductions, [&](const ReductionClause &Known) {
          return Known.Variable == Clause.Variable &&
                 Known.Memory == Clause.Memory;
        }))
      Hints->Reductions.push_back(Clause);
    return true;
  });
  return Changed || Resolved > 0;
}

bool resolveReductions(Body &List, ItemResolver Resolve) {
  return resolveReductions(List, nullptr, Resolve);
}

} // namespace accc::norm
