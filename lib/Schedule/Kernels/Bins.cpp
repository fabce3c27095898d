//===- Bins.cpp - Updates that collide ------------------------------------===//

#include "Schedule/Kernels/Bins.h"
#include "IR/Links.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

Body asAtomic(Symbols &Names, const ExprRef &Place, const ExprRef &Value,
              const Location &Where) {
  const Var *Old = Names.makeVar("old", Place->Ty);
  ExprRef New = rewrite(
      Value, [&](const ExprRef &E) { return same(E, Place) ? use(Old) : E; });
  return {{Declare{Old}}, {Atomic{Place, Old, New}, Where}};
}

int64_t reachOf(Planner &P, const Nest &N, const Array *Memory) {
  if (isScattered(Memory))
    return 0;
  if (Memory->Bytes && asInt(Memory->Bytes))
    return *asInt(Memory->Bytes);
  int64_t Bytes = 0;
  for (const Access &A : accessesOf(N.Source, Memory)) {
    std::optional<Interval> Range = P.Known.rangeOf(A.offset(), A.Reach);
    if (!Range || asInt(Range->Min).value_or(-1) < 0 || !asInt(Range->Max))
      return 0;
    Bytes = std::max(Bytes, *asInt(Range->Max) + A.bytes());
  }
  return Bytes;
}

Bins::Bins(ProgramWriter &W, const Nest &N, Body &List, unsigned Items)
    : Items(Items) {
  Planner &P = W.P;
  // Several groups are to share a compute unit.
  int64_t Room = W.Limits.LocalBytes / 3;
  for (const auto &[Memory, Step] : N.Updates) {
    Type Ty = Type::I32;
    forEachNode(
        List, [&](const ExprRef &E) { Ty = E->Memory == Memory ? E->Ty : Ty; });
    const Array *Target = Memory;
    // A copy would not hold the other members that the kernel reads.
    if (int64_t Bytes = reachOf(P, N, Memory); Bytes && Bytes <= Room &&
                                               Step.identity(Ty) &&
                                               onlyUpdates(N.Point, Memory)) {
      Array *Own = P.R.Names.makeArray(Memory->Name + "_bins", Storage::Group);
      Own->Bytes = i64(Bytes);
      Room -= Bytes;
      redirect(List, Memory, Own, i64(0));
      Copies.push_back({Memory, Own, Ty, Step});
      Target = Own;
    }
    replaceStmts(List, [&](Stmt &S) {
      const auto *Write = S.as<Store>();
      return Write && Write->Place->Memory == Target
                 ? asAtomic(P.R.Names, Write->Place, Write->Value, S.Where)
                 : Body{std::move(S)};
    });
  }
}

void Bins::forEachBin(Builder &Out, const Copy &C, const ExprRef &Lane,
                      Builder::LoopBody Inside) const {
  Out.loop("bin", Lane, i32(*asInt(C.Own->Bytes) / sizeOf(C.Ty)), Inside).Step =
      i32(Items);
}

void Bins::clear(Builder &Out, const ExprRef &Lane) const {
  for (const Copy &C : Copies) {
    Out.add(Declare{nullptr, C.Own});
    forEachBin(Out, C, Lane, [&](const ExprRef &Bin) {
      Out.add(Store{element(C.Own, C.Ty, Bin), C.Step.identity(C.Ty)});
    });
  }
  if (!empty())
    Out.add(Effect{Intrinsic::Barrier});
}

void Bins::flush(Builder &Out, const ExprRef &Lane) const {
  if (!empty())
    Out.add(Effect{Intrinsic::Barrier});
  for (const Copy &C : Copies)
    forEachBin(Out, C, Lane, [&](const ExprRef &Bin) {
      ExprRef Own = element(C.Own, C.Ty, Bin),
              Place = element(C.Original, C.Ty, Bin);
      // A bin that was never hit may not exist in the original.
      Out.when(ne(bitsOf(Own), bitsOf(C.Step.identity(C.Ty))), [&] {
        Out.append(asAtomic(Out.Names, Place, C.Step.apply(Place, Own), {}));
      });
    });
}

} // namespace accc::schedule
