//===- Blocks.cpp - A CPU's work-item for each block of points ------------===//
//
// A work-item runs the source's own loops, with the outer dimensions of the
// band cut down to its block. That keeps the source's locality, and leaves
// plain inner loops for the device's compiler to vectorize.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "IR/Links.h"
#include "IR/Messages.h"
#include "Schedule/Frames.h"
#include "Schedule/Kernels/Accumulators.h"
#include "Schedule/Kernels/BlockBins.h"
#include "Schedule/Kernels/Interior.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/OwnLanes.h"
#include "Schedule/Kernels/Repairs.h"
#include "Schedule/Kernels/SmallRoom.h"
#include "Schedule/Kernels/Ways.h"
#include "Schedule/Loops/Lanes.h"
#include "Schedule/Loops/Shape.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The side of a block in which both a row and a column stay in the cache.
constexpr int64_t CacheBlock = 32;
/// Shorter stretches of a contiguous loop do not fill vectors.
constexpr int64_t MinRun = 64;
constexpr size_t MostCut = 3;

void writeSerial(ProgramWriter &W, const Nest &N) {
  Builder Out(W.P.R.Names);
  Body Source = N.Source;
  Slices Big;
  Big.take(W, Source, GpuPrivateBytes, i64(0));
  Big.allocate(W, i64(1));
  Out.append(Source);
  W.storeCells(Out, outputsOf(N.Source, N.At.Live).getArrayRef());
  W.launch(N.Source.front().Where, W.catchTraps(Out.take()), {}, 1);
}

void addSerialWay(ProgramWriter &W, const Nest &N, NestRemarks &,
                  std::vector<Way> &Ways) {
  Ways.push_back(plainWay("serial", [&] { writeSerial(W, N); }));
}

/// Whether the innermost loop of a band of two walks down columns.
static bool transposes(const Nest &N) {
  return N.Band.size() == 2 && !N.needsOrder() && !contains<For>(N.Point) &&
         stridedShare(N.Point, N.Band[1].Counter) > 0.3;
}

static bool isInnermost(const Nest &N, const Dim &D) {
  return anyStmt(N.Source, [&](const Stmt &S) {
    return S.is<For>() && D.Merged.contains(varSetBy(S)) &&
           !contains<For>(S.as<For>()->Stmts);
  });
}

/// Whether short blocks along \p D would have cores write the same cache lines
/// over and over.
static bool storesSideBySide(const Nest &N, const Dim &D) {
  return !contains<For>(N.Point) && &D == &N.Band[storedDim(N)];
}

/// The length of a block along each of the first few dimensions. A later one is
/// cut only if those before it are too short.
static std::vector<ExprRef> blockSides(ProgramWriter &W, const Nest &N,
                                       llvm::ArrayRef<ExprRef> Extents,
                                       const ExprRef &MaxItems) {
  size_t Cut = 1;
  while (!MaxItems && Cut < std::min(N.Band.size(), MostCut) &&
         N.isRectangular(N.Band[Cut]))
    ++Cut;
  if (Cut > 1 && transposes(N))
    return {i64(CacheBlock), i64(CacheBlock)};
  // A loop that was moved outside stays innermost here, and so must stay long.
  // Blocks with bins of their own must be few.
  const auto *Outermost = N.Source.front().as<For>();
  bool IsMoved = Outermost && !N.Band[0].Merged.contains(Outermost->Counter);
  // Walks differ in length, and the runtime judges them by a few blocks.
  bool Walks = contains<While>(N.Point) && mayRunAgain(N.Point);
  ExprRef Wanted =
      W.coresFor(N) *
      (IsMoved || !N.Updates.empty() ? 1 : GroupsPerUnit * (Walks ? 8 : 1));
  if (MaxItems)
    Wanted = minOf(Wanted, MaxItems);
  std::vector<ExprRef> Sides;
  for (auto [D, Extent] : llvm::zip(N.Band, Extents.take_front(Cut))) {
    Wanted = W.Host.let("wanted", Wanted);
    ExprRef Side = maxOf(ceilDiv(Extent, Wanted), i64(1));
    if (isInnermost(N, D) || (Sides.size() + 1 < Cut && storesSideBySide(N, D)))
      Side = ceilDiv(Side, i64(MinRun)) * MinRun;
    Sides.push_back(W.Host.let("block", Side));
    // Half as many blocks as were wanted are enough.
    Wanted = ceilDiv(Wanted, maxOf(ceilDiv(Extent, Sides.back()), i64(1)) * 2);
  }
  return Sides;
}

static void confineToBlock(Builder &Out, Body &Source, const Dim &D,
                           const ExprRef &Block, const ExprRef &Side) {
  const std::string &Name = D.Counter->Name;
  ExprRef Start = wide(D.Begin) + Block * Side;
  ExprRef From = Out.let(Name + "_from", cast(D.Counter->Ty, Start));
  // The last block's full length might overflow.
  ExprRef To =
      Out.let(Name + "_to",
              cast(D.Counter->Ty, Start + minOf(Side, wide(D.End) - Start)));
  confine(Source, D, From, To);
}

/// Compilers vectorize only innermost loops, which should be the long ones.
static void unrollInside(const Nest &N, Body &Source) {
  replaceStmts(Source, [&](Stmt &S) -> Body {
    const auto *Loop = S.as<For>();
    if (Loop && llvm::any_of(N.Band, [&](const Dim &D) {
          return D.Merged.contains(Loop->Counter);
        }))
      return {std::move(S)};
    return unrollIfTooShortForLanes(S);
  });
}

static void writeEachBlock(ProgramWriter &W, const Nest &Whole,
                           NestRemarks &Said) {
  std::optional<Nest> Split =
      transposes(Whole) ? std::nullopt : withInterior(W.P.R.Names, Whole);
  const Nest &N = Split ? *Split : Whole;
  Builder Out(W.P.R.Names);
  ExprRef Item = Out.let("item", workItem(Intrinsic::GlobalId));
  Body Source = N.Source;
  if (!Split) {
    markVectorLoops(W.P, Source, N.At, W.Effects.Reordered);
    repairLanes(W, N, Source);
  }
  Slices Big;
  Big.take(W, Source, CpuPrivateBytes, Item);
  Accumulators Sums(Out.Names, N.Reductions, N.Repair);

  std::vector<ExprRef> Extents = extentsOf(W, N);
  std::vector<ExprRef> Sides = blockSides(W, Whole, Extents, Big.maxOwners()),
                       Blocks;
  for (auto [Extent, Side] : llvm::zip(Extents, Sides))
    Blocks.push_back(W.Host.let("blocks", ceilDiv(Extent, Side)));
  ExprRef Items = W.Host.let("items", productOf(Blocks));
  BlockBins Counts(W, N, Source, Item, Items);
  Big.allocate(W, Items);
  Sums.allocate(W, Items);

  for (auto [D, Block, Side] :
       llvm::zip(N.Band, splitIndex(Item, Blocks), Sides))
    confineToBlock(Out, Source, D, Block, Side);
  Sums.start(Out, eq(Item, i64(0)));
  Sums.stamp(Source, orderIn(N.Band, Extents));
  if (!Split)
    unrollInside(N, Source);
  giveOwnLanes(Out.Names, Source);
  Counts.clear(Out);
  Out.append(W.catchTraps(std::move(Source)));
  Sums.storePartial(Out, Item);

  const Location &Where = Whole.Source.front().Where;
  W.launch(Where, Out.take(), Grid::line(Items, 1), 1);
  Counts.merge();
  Sums.finish(W, Where, Items, 1);
  Said.OnCpu = Sides.size() == 2 && transposes(Whole)
                   ? msg::CacheBlocks(CacheBlock, CacheBlock)
                   : msg::BlocksOfIterations();
}

void writeBlocks(ProgramWriter &W, const Nest &N, NestRemarks &Said) {
  // Only a recursion uses its memory often enough to repay a second kernel.
  Nest Small = N;
  ExprRef IsSmall = anyStmt(N.Source, runsRecursion)
                        ? assumeSmallRoom(W.P.R, Small.Source, CpuPrivateBytes)
                        : nullptr;
  W.Host.when(
      IsSmall ? IsSmall : boolean(false),
      [&] { writeEachBlock(W, Small, Said); },
      [&] { writeEachBlock(W, N, Said); });
}

} // namespace accc::schedule
