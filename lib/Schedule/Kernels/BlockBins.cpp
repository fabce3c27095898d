//===- BlockBins.cpp - Updates that collide, on a CPU ---------------------===//

#include "Schedule/Kernels/BlockBins.h"

#include "IR/Links.h"
#include "IR/Parts.h"
#include "Schedule/Kernels/Bins.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// An array of known size up to this is copied whole, whatever the work.
constexpr int64_t SmallBytes = 16 << 10;
/// Of one copy, which is to stay in a cache, and of all those of one array.
constexpr int64_t MostBytesEach = 2 << 20;
constexpr double MostBytes = 64 << 20;
constexpr int64_t LineBytes = 128;
/// Copies share no page, within which a core fetches ahead of what it uses.
constexpr int64_t GapBytes = 4096;

BlockBins::BlockBins(ProgramWriter &W, const Nest &N, Body &List,
                     const ExprRef &Block, const ExprRef &Blocks)
    : W(W), N(N), Block(Block), Blocks(Blocks) {
  for (const auto &[Memory, Step] : N.Updates) {
    std::optional<Copies> Own = makeCopies(Memory, Step, List);
    replaceStmts(List, [&](Stmt &S) {
      const auto *Write = S.as<Store>();
      if (!Write || Write->Place->Memory != Memory)
        return Body{std::move(S)};
      return Own ? update(*Own, S)
                 : asAtomic(W.P.R.Names, Write->Place, Write->Value, S.Where);
    });
    if (Own)
      Arrays.push_back(*Own);
  }
}

std::optional<BlockBins::Copies>
BlockBins::makeCopies(const Array *Memory, Update Step, Stmts List) {
  std::vector<Access> All = accessesOf(List, Memory);
  if (All.empty() || isScattered(Memory))
    return std::nullopt;
  Type Ty = All.front().Place->Ty;
  int64_t Size = sizeOf(Ty);
  // A copy would not hold the other members that the kernel reads.
  if (!Step.identity(Ty) || !onlyUpdates(N.Point, Memory) ||
      !llvm::all_of(All, [&](const Access &A) {
        return A.Place->Ty == Ty && inElements(A.Place->Ops[0], Size);
      }))
    return std::nullopt;
  int64_t Reach = reachOf(W.P, N, Memory);
  bool HoldsAll = Reach && Reach <= SmallBytes;
  ExprRef Bytes = HoldsAll ? i64(Reach) : windowFor(Memory, Size);
  ExprRef Window =
      W.Host.let("window", ceilDiv(Bytes, i64(LineBytes)) * (LineBytes / Size));
  const Array *Bins =
      W.scratch(Memory->Name + "_bins", Blocks * (Window * Size + GapBytes));
  return Copies{Memory, Bins, Ty, Step, Window, GapBytes / Size, HoldsAll};
}

/// In bytes. An extent that is far larger tells nothing: it may be that of a
/// mesh, where most updates miss any window, or of a pool that holds a few
/// bins.
ExprRef BlockBins::windowFor(const Array *Memory, int64_t ElementBytes) {
  // Clearing and adding an element take about this many operations.
  constexpr double WorkPerElement = 4;
  constexpr int64_t LeastShare = 4, GuessedShare = 8;
  ExprRef Repaid =
      W.Work * real(static_cast<double>(ElementBytes) / WorkPerElement);
  ExprRef Most = W.Host.let(
      "most_bytes", minOf(cast(Type::I64, minOf(Repaid, real(MostBytes))) /
                              maxOf(Blocks, i64(1)),
                          i64(MostBytesEach)));
  ExprRef Extent = W.Host.let(
      Memory->Name + "_end",
      Memory->Bytes ? Memory->Bytes
                    : call(Type::I64, Intrinsic::ReadEnd, {addressOf(Memory)}));
  return select(both(lt(i64(0), Extent), le(Extent / LeastShare, Most)),
                minOf(Extent, Most), Most / GuessedShare);
}

Body BlockBins::update(const Copies &Own, const Stmt &S) const {
  const Store &Write = *S.as<Store>();
  Builder Out(W.P.R.Names);
  ExprRef Index =
      Out.let("bin", inElements(Write.Place->Ops[0], sizeOf(Own.Ty)));
  auto At = [&](const ExprRef &Place) {
    Body Moved = {S};
    replaceValue(Moved, Write.Place, Place);
    return Moved.front();
  };
  Out.when(
      Own.HoldsAll ? boolean(true)
                   : lt(cast(Type::U64, Index), cast(Type::U64, Own.Window)),
      [&] { Out.append(At(Own.bin(Block, Index))); },
      [&] {
        Stmt Shared = At(element(Own.Original, Own.Ty, Index));
        Out.append(asAtomic(Out.Names, Shared.as<Store>()->Place,
                            Shared.as<Store>()->Value, S.Where));
      });
  return Out.take();
}

void BlockBins::clear(Builder &Out) const {
  for (const Copies &Own : Arrays)
    Out.loop("bin", i64(0), Own.Window, [&](const ExprRef &Bin) {
      Out.add(Store{Own.bin(Block, Bin), Own.Step.identity(Own.Ty)});
    });
}

void BlockBins::merge() const {
  constexpr int64_t Stretch = 1024;
  for (const Copies &Own : Arrays) {
    Builder Out(W.P.R.Names);
    ExprRef From = Out.let("from", workItem(Intrinsic::GlobalId) * Stretch);
    ExprRef To = Out.let("to", minOf(From + Stretch, Own.Window));
    Out.loop("block", i64(1), Blocks, [&](const ExprRef &Other) {
      Out.loop("bin", From, To, [&](const ExprRef &Bin) {
        ExprRef Sum = Own.bin(i64(0), Bin);
        Out.add(Store{Sum, Own.Step.apply(Sum, Own.bin(Other, Bin))});
      });
    });
    Out.loop("bin", From, To, [&](const ExprRef &Bin) {
      ExprRef Sum = Own.bin(i64(0), Bin),
              Place = element(Own.Original, Own.Ty, Bin);
      // A bin that was never hit may not exist in the original.
      Out.when(ne(bitsOf(Sum), bitsOf(Own.Step.identity(Own.Ty))),
               [&] { Out.add(Store{Place, Own.Step.apply(Place, Sum)}); });
    });
    ExprRef Items =
        select(lt(i64(0), Blocks), ceilDiv(Own.Window, i64(Stretch)), i64(0));
    W.launch(N.Source.front().Where, Out.take(), Grid::line(Items, 1), 1);
  }
}

} // namespace accc::schedule
