//===- Chunks.cpp - Nests that the launch may cut into chunks -------------===//

#include "Schedule/Launcher/Chunks.h"

#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Repairs.h"
#include "Schedule/Launcher/Hull.h"
#include "Schedule/Launcher/Transfers.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Each costs an analysis, and code in the launcher.
constexpr size_t MaxNests = 32, MaxAccesses = 600;
/// Loops that are known to be smaller keep their constant bounds.
constexpr int64_t MinIterations = 16, MinBytes = 256 << 10;

/// The statements that the kernels of \p N stand for.
static Body loopsOf(const Nest &N) {
  Body Loops = N.Band.empty() ? N.Source : N.Point;
  for (const Dim &D : llvm::reverse(N.Band))
    Loops = {{For{D.Counter, D.Begin, D.End, std::move(Loops)}}};
  return Loops;
}

/// How many nests that touch the program's arrays may run in \p List; 2 stands
/// for more.
static unsigned countPasses(const Outline &Cut, Stmts List) {
  unsigned Count = 0;
  for (const Stmt &S : List) {
    if (Cut.kernelAt(S)) {
      Count += llvm::any_of(arraysUsed(S), isTransferred);
      continue;
    }
    unsigned Inside = 0;
    for (const Body *Inner : bodiesOf(S))
      Inside = std::max(Inside, countPasses(Cut, *Inner));
    Count += S.is<For>() || S.is<While>() ? 2 * Inside : Inside;
    Count += 2 * llvm::any_of(exprsOf(S), readsMemory);
  }
  return std::min(Count, 2U);
}

/// \p Offset away from the edges where it is clamped.
static ExprRef unclamped(const ExprRef &Offset, const Var *Counter) {
  return rewrite(Offset, [&](const ExprRef &E) {
    if (E->Kind == Op::Min || E->Kind == Op::Max || E->Kind == Op::Select)
      for (const ExprRef &Side : llvm::ArrayRef(E->Ops).take_back(2))
        if (mentions(Side, Counter))
          return Side;
    return E;
  });
}

/// Any stride gives a true window; this one is likely to give a narrow one.
static ExprRef strideOf(const Knowledge &Known, const Access &A,
                        const Var *Counter) {
  std::optional<Polynomial> Slope =
      Known.expand(unclamped(A.offset(), Counter)).slope(Counter);
  return Slope && Known.isFixed(Slope->toExpr()) ? Slope->toExpr() : i64(0);
}

static bool isLarge(const ExprRef &Extent, const ExprRef &Stride) {
  std::optional<int64_t> Count = asInt(Extent), Bytes = asInt(Stride);
  return Bytes != 0 && Count.value_or(MinIterations) >= MinIterations &&
         (!Count || !Bytes || *Count >= MinBytes / std::abs(*Bytes));
}

Chunks::Entry Chunks::entryFor(const Nest &N) const {
  Entry Result = {&N};
  const Dim *D = N.Band.empty() ? nullptr : &N.Band[0];
  bool HasBounds = D && !readsMemory(D->Begin) && !readsMemory(D->End) &&
                   !chunksReorder(P, N);
  for (const Access &A : accessesOf(loopsOf(N))) {
    if (!isTransferred(A.memory()) || Result.Strides.count(A.memory()))
      continue;
    ExprRef Stride = HasBounds ? strideOf(P.Known, A, D->Counter) : i64(0);
    Result.Strides[A.memory()] = Stride;
    Result.IsCut |= HasBounds && isLarge(D->Extent, Stride);
  }
  if (!Result.IsCut)
    for (auto &[Memory, Stride] : Result.Strides)
      Stride = i64(0);
  return Result;
}

/// Whether the device's memory for \p Memory is more than the windows tell.
static bool needsScratch(const Array *Memory) {
  return Memory->Kind == Storage::Private &&
         asInt(Memory->Bytes).value_or(INT64_MAX) > GpuPrivateBytes;
}

Chunks::Chunks(Planner &P, const Outline &Cut, const Cells &Scalars)
    : P(P), Scalars(Scalars), OnePass(countPasses(Cut, Cut.Stmts) < 2) {
  ArraySet Arrays = arraysUsed(Cut.Stmts);
  // Once a nest has changed the host's data, no later one may lack memory.
  if (Cut.Kernels.size() > MaxNests || contains<Sort>(Cut.Stmts) ||
      llvm::any_of(Arrays, isScattered) ||
      (!OnePass && llvm::any_of(Arrays, needsScratch)) ||
      accessesOf(Cut.Stmts).size() > MaxAccesses)
    return;
  for (const auto &[Label, N] : Cut.Kernels)
    if (Entry New = entryFor(N); !New.Strides.empty())
      Nests.push_back(std::move(New));
  if (llvm::none_of(Nests, [](const Entry &Each) { return Each.IsCut; }))
    Nests.clear();
}

/// About how many work-items of a GPU one iteration of the outer loop fills.
static ExprRef widthOf(const Knowledge &Known, const Nest &N) {
  constexpr double Share = 32;
  bool HasTiles = N.Band.size() > 1 && contains<For>(N.Point);
  ExprRef Width = floating(Type::F64, !N.TeamLoops.empty() ? Share
                                      : HasTiles           ? 1 / Share
                                                           : 1);
  for (const Dim &D : llvm::drop_begin(N.Band))
    if (Known.isFixed(D.Extent))
      Width = Width * cast(Type::F64, D.Extent);
  return Width;
}

void Chunks::write(Builder &Host, const Nest &N,
                   llvm::function_ref<void(const Nest &)> Launch) const {
  auto Found = std::ranges::find(Nests, &N, &Entry::Whole);
  if (Found == Nests.end())
    return Launch(N);
  ExprRef Number = i32(Found - Nests.begin());
  if (Found->IsCut)
    Host.add(
        Effect{Intrinsic::StartNest,
               {Number, N.Band[0].Begin, N.Band[0].End, widthOf(P.Known, N)}});
  else
    Host.add(Effect{Intrinsic::StartNest, {Number, i32(0), i32(1), i32(1)}});
  Body Inside = Host.nested([&] {
    if (!Found->IsCut)
      return Launch(N);
    Nest Chunk = N;
    Dim &D = Chunk.Band[0];
    auto Bound = [&](const char *Suffix, Intrinsic Function) {
      return Host.let(D.Counter->Name + Suffix, call(D.Counter->Ty, Function));
    };
    D.Begin = Bound("_first", Intrinsic::ChunkBegin);
    D.End = Bound("_last", Intrinsic::ChunkEnd);
    D.Extent = expanded(wide(D.End) - wide(D.Begin));
    Launch(Chunk);
  });
  Host.add(While{call(Type::Bool, Intrinsic::NextChunk), std::move(Inside)});
}

static Hull hullOf(Builder &Out, const Array *Memory, const Footprint &Touched,
                   bool Writes) {
  const std::vector<ByteRange> &Spans = Writes ? Touched.Writes : Touched.Reads;
  if (Touched.isUnbounded(Writes))
    return {i64(-Far), i64(Far)};
  // A span that is not reached only makes the window wider than it need be.
  if (Spans.size() == 1)
    return {Spans[0].Begin, Spans[0].End};
  Hull Range;
  if (!Spans.empty())
    Range.open(Out, Memory->Name + "_window", Spans);
  return Range;
}

void Chunks::describe(Builder &Out, const Entry &Each) const {
  const Nest &N = *Each.Whole;
  Body Loops = loopsOf(N);
  ArraySet Outer = arraysUsed(Loops);
  Outer.set_subtract(arraysDeclared(Loops));
  bool Spreads = Each.IsCut && llvm::none_of(Outer, [](const Array *A) {
                   return A->Kind == Storage::Private;
                 });
  bool Carries = !N.Reductions.empty() || !N.Scans.empty();
  Out.add(Effect{Intrinsic::AddNest, {boolean(Spreads), boolean(Carries)}});
  // With no certain path, no time goes into what is overwritten.
  Path Around = N.At.Around;
  Around.Certain = false;
  for (const auto &[Memory, Stride] : Each.Strides) {
    Body Shifted = Loops;
    if (asInt(Stride) != 0)
      redirect(Shifted, Memory, Memory,
               i64(0) - Stride * wide(use(N.Band[0].Counter)));
    Footprint Touched = footprintOf(P.Known, Shifted, Around, Memory);
    Hull Read = hullOf(Out, Memory, Touched, false),
         Write = hullOf(Out, Memory, Touched, true);
    Out.add(Effect{Intrinsic::AddWindow,
                   {addressOf(Memory), Stride, Read.Begin, Read.End,
                    Write.Begin, Write.End}});
  }
}

void Chunks::describe(Plan &Result) const {
  if (Nests.empty())
    return;
  ExprRef Bytes = i64(0);
  for (const Transfer &T : Result.Transfers)
    Bytes = Bytes + maxOf(maxOf(T.ReadEnd - T.ReadBegin, i64(0)),
                          T.WriteEnd - T.WriteBegin);
  Builder Out(P.R.Names);
  Out.when(call(Type::Bool, Intrinsic::MayCut, {Bytes, boolean(OnePass)}), [&] {
    if (Scalars.Memory)
      Out.add(Effect{Intrinsic::AddCells,
                     {addressOf(Scalars.Memory), Scalars.Memory->Bytes}});
    for (const Entry &Each : Nests)
      describe(Out, Each);
  });
  append(Result.Prologue, Out.take());
}

} // namespace accc::schedule
