//===- PointsTo.cpp - Which objects a pointer may point into --------------===//

#include "Normalize/PointsTo.h"

#include "Symbolic/Polynomial.h"

namespace accc::norm {

/// Pointers that lie deeper than `T ****` belong to a list or a tree.
constexpr unsigned MaxRowDepth = 3;

static bool include(MemoryRanges &Set, const MemoryRanges &More) {
  size_t Before = Set.size();
  for (const MemoryRange &Target : More)
    if (!llvm::is_contained(Set, Target))
      Set.push_back(Target);
  return Set.size() != Before;
}

bool wasPromoted(const Context &C, const MemoryRange &Bytes) {
  auto Parts = C.Promoted.find(Bytes.Object->Memory);
  if (Parts == C.Promoted.end())
    return false;
  auto After = Parts->second.lower_bound(Bytes.End);
  return After != Parts->second.begin() &&
         std::prev(After)->second > Bytes.Begin;
}

PointsTo::PointsTo(const Context &C) : C(C) { solve(); }

void PointsTo::setPunned(llvm::DenseSet<const Root *> Holders) {
  Punned = std::move(Holders);
  if (!Punned.empty())
    solve();
}

bool PointsTo::holdsTags(const Root *Object) const {
  return Object->Memory && Object->Memory->Kind == Storage::Private &&
         !Punned.contains(Object);
}

void PointsTo::solve() {
  for (bool Grew = true; std::exchange(Grew, false);)
    forEachStmt(C.R.Stmts, [&](const Stmt &S) {
      const Var *V = varSetBy(S);
      ExprRef Place = placeWrittenBy(S);
      if (V && V->Ty == Type::Ptr) {
        MemoryRanges Targets = targetsOf(exprsOf(S).front());
        if (S.is<Atomic>())
          Targets = {{rootFor({Root::Unknown})}};
        Grew |= include(OfVar[V], Targets);
      }
      if (Place && Place->Ty == Type::Ptr) {
        MemoryRanges Targets = targetsOf(exprsOf(S).back());
        for (const MemoryRange &Holder : targetsOf(Place->Ops[0]))
          Grew |= include(Stored[Holder.Object], Targets);
      }
    });
}

const Root *PointsTo::rootFor(const Root &Key) {
  const void *Identity = Key.Parent;
  if (Key.Pointer)
    Identity = Key.Pointer;
  if (Key.Memory)
    Identity = Key.Memory;
  const Root *&Found = Index[{Key.Kind, Identity, Key.Within, Key.Field}];
  if (!Found)
    Found = &Roots.emplace_back(Key);
  return Found;
}

const Var *PointsTo::beginningOf(const Var *Pointer) const {
  for (const Extent &Known : C.Extents)
    if (asVar(Known.End) == Pointer)
      return asVar(Known.Begin);
  return nullptr;
}

bool PointsTo::areTraced(const MemoryRanges &Targets) {
  return llvm::none_of(Targets, [](const MemoryRange &Target) {
    return Target.Object->Kind == Root::Unknown;
  });
}

const Root *PointsTo::rowOf(const MemoryRange &Holder, const ExprRef &Address) {
  const Root *Parent = Holder.Object;
  if (Parent->Kind == Root::Unknown || Parent->depth() == MaxRowDepth)
    return rootFor({Root::Unknown});
  AddressParts Parts = partsOf(Address);
  int64_t Field = Parts.Displacement;
  if (Parts.Varying)
    Field += Polynomial::linear(asOffset(Parts.Varying)).constantTerm();
  return rootFor({.Kind = Root::Row,
                  .Parent = Parent,
                  .Within = Holder.Begin,
                  .Field = Field});
}

MemoryRanges PointsTo::loadedBy(const ExprRef &Read) {
  MemoryRanges Targets;
  for (const MemoryRange &Holder : bytesOf(Read)) {
    const Root *Object = Holder.Object;
    if (Object->Kind == Root::Null)
      continue;
    MemoryRanges Written = Stored.lookup(Object);
    include(Targets, Written);
    bool IsOwn = Object->Kind == Root::Own;
    bool HoldsRows = llvm::any_of(Written, [](const MemoryRange &Target) {
      return Target.Object->Kind == Root::Row;
    });
    // A row is found again through its parent, which must not change.
    if (IsOwn ? HoldsRows || !holdsTags(Object)
              : !Written.empty() || Punned.contains(Object))
      include(Targets, {{rootFor({Root::Unknown})}});
    else if (!IsOwn)
      include(Targets, {{rowOf(Holder, Read->Ops[0])}});
  }
  return Targets;
}

std::optional<MemoryRange> PointsTo::fixedByte(const ExprRef &Address) {
  AddressParts Parts = partsOf(Address);
  const Var *Pointer = asVar(Parts.Start);
  bool IsRoot = Parts.Start->Kind == Op::AddressOf ||
                (C.isInput(Pointer) && !beginningOf(Pointer));
  if (!IsRoot || !Parts.isFixed())
    return std::nullopt;
  return MemoryRange{targetsOf(Parts.Start).front().Object, Parts.Displacement,
                     Parts.Displacement + 1};
}

MemoryRanges PointsTo::targetsOf(const ExprRef &Pointer) {
  MemoryRanges Targets = trace(Pointer);
  // As an address, it finds any of the program's memory.
  if (C.FollowsLinks && !areTraced(Targets))
    llvm::erase_if(Targets, [](const MemoryRange &Target) {
      return Target.Object->Pointer || Target.Object->Parent;
    });
  return Targets;
}

MemoryRanges PointsTo::trace(const ExprRef &Pointer) {
  switch (Pointer->Kind) {
  case Op::Int:
    return {{rootFor({Pointer->Int == 0 ? Root::Null : Root::Unknown})}};
  case Op::AddressOf:
    return {{rootFor({.Kind = Root::Own, .Memory = Pointer->Memory})}};
  case Op::Var: {
    const Var *V = Pointer->Variable;
    if (!C.isInput(V))
      return OfVar.lookup(V);
    return {{rootFor({Root::Program, beginningOf(V) ? beginningOf(V) : V})}};
  }
  case Op::Add:
    return targetsOf(Pointer->Ops[0]);
  case Op::Select: {
    MemoryRanges Targets = targetsOf(Pointer->Ops[1]);
    include(Targets, targetsOf(Pointer->Ops[2]));
    return Targets;
  }
  case Op::Load:
    return loadedBy(Pointer);
  default:
    if (!isSubarray(Pointer))
      return {{rootFor({Root::Unknown})}};
    if (std::optional<MemoryRange> Start = fixedByte(Pointer))
      return {{Start->Object, Start->Begin, Start->Begin + Pointer->Ops[1]->Int,
               asInt(Pointer->Ops[2]) == 1}};
    return targetsOf(Pointer->Ops[0]);
  }
}

/// Reading `p[k]` ahead of its guard could fault. Reading `*p` or a member of
/// it cannot, unless p is null, which the launch allows for.
static bool mayLieOutside(const Context &C, const MemoryRange &Start,
                          const Expr &Access) {
  const Var *Pointer = Start.Object->Pointer;
  if (!Pointer || Start.Begin == 0 || C.valueOf(Pointer)->Kind == Op::Add)
    return false;
  const Capture *Captured = C.captureIn(Pointer);
  if (Captured && Captured->Kind == Capture::Address && Captured->Bytes)
    return static_cast<uint64_t>(Start.Begin) >= Captured->Bytes;
  if (Start.Begin < 0 || C.extentFrom(Pointer))
    return true;
  llvm::StringRef Spelling = Access.Spelling;
  if (Spelling.contains("->"))
    Spelling = Spelling.rsplit("->").second;
  return Access.Ty != Type::Ptr &&
         Spelling.find_first_of("[+") != llvm::StringRef::npos;
}

MemoryRanges PointsTo::bytesOf(const ExprRef &Access) {
  MemoryRanges Targets = targetsOf(Access->Ops[0]);
  std::optional<MemoryRange> Start = fixedByte(Access->Ops[0]);
  if (!Start ||
      (Targets.front().isWhole() && mayLieOutside(C, *Start, *Access)))
    return Targets;
  return {{Start->Object, Start->Begin, Start->Begin + sizeOf(Access->Ty)}};
}

static void absorb(Cluster &Into, const Cluster &More) {
  Into.IsScalar &= More.IsScalar && Into.Bytes == More.Bytes;
  Into.IsWritten |= More.IsWritten;
  Into.Bytes.MayRunOn |= More.Bytes.MayRunOn;
  Into.Bytes.End = std::max(Into.Bytes.End, More.Bytes.End);
  llvm::append_range(Into.Accesses, More.Accesses);
}

std::vector<Cluster> PointsTo::clusters() {
  llvm::MapVector<const Root *, std::multimap<int64_t, Cluster>> ByRoot;
  auto Note = [&](const ExprRef &Access, bool Writes, bool IsAtomic) {
    bool IsFixed = fixedByte(Access->Ops[0]).has_value();
    for (const MemoryRange &Bytes : bytesOf(Access))
      ByRoot[Bytes.Object].emplace(
          Bytes.Begin, Cluster{Bytes,
                               {Access},
                               IsFixed && !IsAtomic && !Bytes.isWhole(),
                               Writes});
  };
  forEachRead(C.R.Stmts,
              [&](const ExprRef &Read) { Note(Read, false, false); });
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    if (ExprRef Place = placeAccessedBy(S))
      Note(Place, true, S.is<Atomic>());
  });
  std::vector<Cluster> All;
  for (auto &[Object, Singles] : ByRoot) {
    for (const auto &[Begin, Single] : Singles)
      if (!All.empty() && All.back().Bytes.Object == Object &&
          Begin < All.back().Bytes.End)
        absorb(All.back(), Single);
      else
        All.push_back(Single);
  }
  return All;
}

} // namespace accc::norm
