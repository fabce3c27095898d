//===- Runs.cpp - The elements of a patch, in registers -------------------===//

#include "Schedule/Kernels/Runs.h"

#include "llvm/ADT/Sequence.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

ExprRef Runs::Run::place(int64_t Index) const {
  return element(Memory, Ty, OriginIndex + Index);
}

int64_t Runs::Run::lanesAt(int64_t Index, const Dim &X, int64_t Columns) const {
  if (Origin.slope(X.Counter)->asConstant() != sizeOf(Ty))
    return 1;
  int64_t Lanes = Columns;
  while (Index % Lanes ||
         !llvm::all_of(llvm::seq(Index, Index + Lanes),
                       [&](int64_t I) { return Elements.contains(I); }))
    Lanes /= 2;
  return Lanes;
}

const Var *Runs::hold(const ExprRef &Place, const Polynomial &Offset,
                      int64_t Column) {
  int64_t Constant = Offset.coefficientOf({}), Size = sizeOf(Place->Ty);
  Polynomial Origin = Offset;
  Origin.add({-Constant, {}});
  auto Found = llvm::find_if(All, [&](const Run &R) {
    return R.Memory == Place->Memory && R.Ty == Place->Ty &&
           (R.Origin - Origin).asConstant() == 0;
  });
  if (Found == All.end())
    Found = All.insert(Found, {Place->Memory, Place->Ty, Origin});
  Element &Own = Found->Elements[Constant / Size];
  if (!Own.Holder) {
    Own.Holder = Names.makeVar(Place->Memory->Name + "_value", Place->Ty);
    Bytes += std::max<int64_t>(Size, 4);
  }
  Own.Users |= 1U << Column;
  return Own.Holder;
}

void Runs::declare(Builder &Out, const Nest &N,
                   llvm::ArrayRef<ExprRef> Corner) {
  for (Run &R : All) {
    Polynomial Index = *R.Origin.dividedBy(sizeOf(R.Ty));
    ExprRef Moving = i64(0);
    for (auto [D, At] : llvm::zip(N.Band, Corner)) {
      Polynomial Slope = *Index.slope(D.Counter);
      Index = Index - Slope * Term{1, {wide(use(D.Counter))}};
      Moving = Moving + At * Slope.toExpr();
    }
    R.OriginIndex = Out.let(R.Memory->Name + "_at", Moving + Index.toExpr());
    for (const auto &Entry : R.Elements)
      Out.define(Entry.second.Holder, constant(R.Ty, 0));
  }
}

void Runs::forEachVector(const Dim &X, int64_t Columns, Visitor Visit) const {
  for (const Run &R : All)
    for (auto Next = R.Elements.begin(); Next != R.Elements.end();) {
      int64_t Index = Next->first;
      std::vector<Element> Lanes(R.lanesAt(Index, X, Columns));
      for (Element &Lane : Lanes)
        Lane = Next++->second;
      Visit(R.place(Index), Lanes);
    }
}

/// Whether one of \p Users is \p Valid, as some column always is.
static ExprRef isNeeded(unsigned Users, llvm::ArrayRef<ExprRef> Valid) {
  ExprRef Needed = boolean(Users + 1 == 1U << Valid.size());
  for (auto [Column, Holds] : llvm::enumerate(Valid))
    if (Users >> Column & 1)
      Needed = either(Needed, Holds);
  return Needed;
}

void Runs::load(Builder &Out, const Dim &X,
                llvm::ArrayRef<ExprRef> Valid) const {
  forEachVector(X, std::ssize(Valid), [&](const ExprRef &Place, auto Lanes) {
    unsigned Users = 0;
    for (const Element &Lane : Lanes)
      Users |= Lane.Users;
    Out.when(isNeeded(Users, Valid), [&] {
      if (Lanes.size() == 1) {
        Out.add(Assign{Lanes[0].Holder, Place});
        return;
      }
      Var *Vector = Names.makeVar(Place->Memory->Name + "_vector", Place->Ty);
      Vector->Lanes = Lanes.size();
      Out.define(Vector, call(Place->Ty, Intrinsic::LoadAligned,
                              {i32(Vector->Lanes), Place}));
      for (unsigned I = 0; I < Vector->Lanes; ++I)
        Out.add(Assign{Lanes[I].Holder, call(Place->Ty, Intrinsic::Lane,
                                             {use(Vector), i32(I)})});
    });
  });
}

void Runs::store(Builder &Out, const Dim &X,
                 llvm::ArrayRef<ExprRef> Valid) const {
  auto Whole = [&] {
    forEachVector(X, std::ssize(Valid), [&](const ExprRef &Place, auto Lanes) {
      Effect Write = {Intrinsic::StoreAligned, {i32(std::ssize(Lanes)), Place}};
      for (const Element &Lane : Lanes)
        Write.Args.push_back(use(Lane.Holder));
      Lanes.size() == 1 ? Out.add(Store{Place, Write.Args.back()})
                        : Out.add(std::move(Write));
    });
  };
  auto Partial = [&] {
    for (const Run &R : All)
      for (const auto &[Index, Own] : R.Elements)
        Out.when(isNeeded(Own.Users, Valid),
                 [&] { Out.add(Store{R.place(Index), use(Own.Holder)}); });
  };
  if (!All.empty())
    Out.when(both(Valid.front(), Valid.back()), Whole, Partial);
}

ExprRef Runs::areAligned(const ProgramWriter &W, const Nest &N, size_t X,
                         int64_t Columns) const {
  std::vector<ExprRef> Tests;
  for (const Run &R : All) {
    int64_t Lanes = 1;
    for (const auto &Entry : R.Elements)
      Lanes = std::max(Lanes, R.lanesAt(Entry.first, N.Band[X], Columns));
    if (Lanes == 1)
      continue;
    auto Require = [&](const ExprRef &Bytes) {
      ExprRef Test =
          eq(binary(Op::BitAnd, Bytes, i64(Lanes * sizeOf(R.Ty) - 1)), i64(0));
      if (llvm::none_of(Tests, [&](auto &Old) { return same(Old, Test); }))
        Tests.push_back(W.isOnHost(Test) ? Test : boolean(false));
    };
    Polynomial Fixed = R.Origin;
    for (auto [I, D] : llvm::enumerate(N.Band)) {
      Polynomial Slope = *Fixed.slope(D.Counter);
      Fixed = Fixed - Slope * Term{1, {wide(use(D.Counter))}};
      if (I != X)
        Require(Slope.toExpr());
    }
    Require(call(Type::I64, Intrinsic::OffsetOf, {addressOf(R.Memory)}) +
            Fixed.toExpr());
  }
  ExprRef Aligned = boolean(true);
  for (const ExprRef &Test : Tests)
    Aligned = both(Aligned, Test);
  return Aligned;
}

} // namespace accc::schedule
