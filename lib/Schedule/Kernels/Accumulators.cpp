//===- Accumulators.cpp - Reductions across work-items --------------------===//

#include "Schedule/Kernels/Accumulators.h"

#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Loops/Shape.h"

#include <bit>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Holds a partial result of any type.
constexpr int64_t SlotBytes = 8;
/// Of local memory for each work-item. Values beyond it are joined in turns.
constexpr unsigned MaxTreeBytes = 48;

Accumulators::Accumulators(Symbols &Names, llvm::ArrayRef<Reduction> Reductions,
                           Body Repair)
    : Repair(std::move(Repair)) {
  for (const Reduction &R : Reductions)
    add(R, R.Riders.empty()
               ? nullptr
               : Names.makeVar(R.Riders[0]->Name + "_set_at", Type::I64));
}

void Accumulators::add(const Reduction &R, const Var *Stamp) {
  Reductions.push_back(R);
  Stamps.push_back(Stamp);
  if (R.Variable)
    Vars.push_back(R.Variable);
  llvm::append_range(Vars, R.Riders);
  if (Stamp)
    Vars.push_back(Stamp);
}

std::vector<Accumulators> Accumulators::turns() const {
  std::vector<Accumulators> Turns;
  unsigned Bytes = MaxTreeBytes;
  for (auto [R, Stamp] : llvm::zip(Reductions, Stamps)) {
    if (Bytes >= MaxTreeBytes)
      Turns.push_back({});
    Turns.back().add(R, Stamp);
    Bytes = 0;
    for (const Var *V : Turns.back().Vars)
      Bytes += sizeOf(V->Ty);
  }
  return Turns;
}

void Accumulators::reset(Builder &Out, const ExprRef &Keeps) const {
  for (const Reduction &R : Reductions)
    if (ExprRef Identity =
            R.Variable ? R.Step.identity(R.Variable->Ty) : nullptr)
      Out.add(Assign{R.Variable, select(Keeps, use(R.Variable), Identity)});
}

void Accumulators::start(Builder &Out, const ExprRef &IsFirst) const {
  reset(Out, IsFirst);
  for (const Var *Stamp : Stamps)
    if (Stamp)
      Out.define(Stamp, i64(-1));
}

void Accumulators::stamp(Body &List, const ExprRef &Order) const {
  replaceStmts(List, [&](Stmt &S) {
    Body Result = {S};
    for (auto [R, Stamp] : llvm::zip(Reductions, Stamps))
      if (Stamp && varSetBy(S) == R.Riders[0])
        Result.push_back({Assign{Stamp, Order}});
    return Result;
  });
}

void Accumulators::merge(Builder &Out, Source Other) const {
  size_t First = 0;
  for (auto [R, Stamp] : llvm::zip(Reductions, Stamps)) {
    if (!Stamp) {
      Out.add(
          Assign{R.Variable, R.Step.apply(use(R.Variable), Other(First++))});
      continue;
    }
    size_t Last = First + (R.Variable ? 1 : 0) + R.Riders.size();
    ExprRef Mine = use(Stamp), Theirs = Other(Last);
    ExprRef Wins = R.LastWins ? lt(Mine, Theirs) : lt(Theirs, Mine);
    if (R.Variable) {
      ExprRef Old = use(R.Variable), New = Other(First);
      ExprRef Better =
          R.Step.Operator == ReductionOp::Min ? lt(New, Old) : lt(Old, New);
      Wins = both(le(i64(0), Theirs), either(either(lt(Mine, i64(0)), Better),
                                             both(eq(Old, New), Wins)));
    }
    Out.when(Wins, [&] {
      for (size_t I = First; I <= Last; ++I)
        Out.add(Assign{Vars[I], Other(I)});
    });
    First = Last + 1;
  }
}

void Accumulators::joinGroup(Builder &Out, const ExprRef &Lane,
                             unsigned Items) const {
  joinTeams(Out, Lane, Lane, {Items});
}

void Accumulators::joinTeams(Builder &Out, const ExprRef &Item,
                             const ExprRef &Lane, TeamShape Shape) const {
  if (Shape.Members == 1)
    return;
  for (const Accumulators &Turn : turns()) {
    std::vector<const Array *> Trees;
    Trees.reserve(Turn.Vars.size());
    std::map<Type, unsigned> Taken;
    for (const Var *V : Turn.Vars)
      Trees.push_back(
          Out.tree(V->Ty, Shape.Members * Shape.Points, Taken[V->Ty]++));
    Out.when(
        Shape.Across ? boolean(false)
                     : call(Type::Bool, Intrinsic::HasShuffles),
        [&] { Turn.joinByShuffles(Out, Item, Lane, Shape.Members, Trees); },
        [&] { Turn.joinByTree(Out, Item, Lane, Shape, Trees); });
  }
}

/// The \p Value of work-item \p Source, which is in the same warp.
static ExprRef shuffled(const ExprRef &Value, const ExprRef &Source) {
  ExprRef Word = toWord(Value);
  return fromWord(Value->Ty,
                  call(Word->Ty, Intrinsic::Shuffle, {Word, Source}));
}

void Accumulators::joinByShuffles(Builder &Out, const ExprRef &Item,
                                  const ExprRef &Lane, int64_t Members,
                                  llvm::ArrayRef<const Array *> Trees) const {
  // Leaves the result of each Count neighbours in the first of them.
  auto Join = [&](int64_t Count) {
    Out.unrolled("level", llvm::Log2_64(Count), [&](const ExprRef &Level) {
      llvm::SmallVector<ExprRef> Theirs;
      for (const Var *V : Vars)
        Theirs.push_back(Out.let(
            V->Name + "_other",
            shuffled(use(V), Item + binary(Op::Shr, i32(Count / 2), Level))));
      merge(Out, [&](size_t I) { return Theirs[I]; });
    });
  };
  Join(std::min(Members, Warp));
  ExprRef First = Item - Lane;
  if (Members > Warp) {
    ExprRef InWarp = binary(Op::BitAnd, Item, i32(Warp - 1));
    Out.when(eq(InWarp, i32(0)), [&] {
      for (auto [V, Tree] : llvm::zip(Vars, Trees))
        Out.add(Store{element(Tree, V->Ty, Item / Warp), use(V)});
    });
    Out.add(Effect{Intrinsic::Barrier});
    for (auto [V, Tree] : llvm::zip(Vars, Trees))
      Out.add(Assign{
          V, element(Tree, V->Ty, First / Warp + InWarp % (Members / Warp))});
    Out.add(Effect{Intrinsic::Barrier});
    Join(Members / Warp);
  }
  for (const Var *V : Vars)
    Out.add(Assign{V, shuffled(use(V), First)});
}

void Accumulators::joinByTree(Builder &Out, const ExprRef &Item,
                              const ExprRef &Lane, TeamShape Shape,
                              llvm::ArrayRef<const Array *> Trees) const {
  unsigned Items = Shape.Members;
  int64_t Apart = Shape.Across ? Shape.Points : 1;
  auto Node = [&](size_t I, const ExprRef &At) {
    return element(Trees[I], Vars[I]->Ty, At);
  };
  auto Publish = [&] {
    for (auto [I, V] : llvm::enumerate(Vars))
      Out.add(Store{Node(I, Item), use(V)});
  };
  Publish();
  Out.add(Effect{Intrinsic::Barrier});
  Out.loop(
      "level", i32(0), i32(std::countr_zero(Items)), [&](const ExprRef &Level) {
        ExprRef Half = Out.let("apart", binary(Op::Shr, i32(Items / 2), Level));
        Out.when(lt(Lane, Half), [&] {
          merge(Out, [&](size_t I) { return Node(I, Item + Half * Apart); });
          Publish();
        });
        Out.add(Effect{Intrinsic::Barrier});
      });
  for (auto [I, V] : llvm::enumerate(Vars))
    Out.add(Assign{V, Node(I, Item - Lane * Apart)});
  Out.add(Effect{Intrinsic::Barrier});
}

void Accumulators::allocate(ProgramWriter &W, const ExprRef &Groups) {
  if (!empty())
    Partials = W.scratch("partials", Groups * (SlotBytes * std::ssize(Vars)));
}

ExprRef Accumulators::partial(size_t Index, const ExprRef &Group) const {
  return load(Vars[Index]->Ty, Partials,
              (wide(Group) * std::ssize(Vars) + static_cast<int64_t>(Index)) *
                  SlotBytes);
}

ExprRef Accumulators::partialOf(const Var *V, const ExprRef &Group) const {
  return partial(llvm::find(Vars, V) - Vars.begin(), Group);
}

void Accumulators::storePartial(Builder &Out, const ExprRef &Group) const {
  for (auto [I, V] : llvm::enumerate(Vars))
    Out.add(Store{partial(I, Group), use(V)});
}

void Accumulators::mergePartial(Builder &Out, const ExprRef &Group) const {
  merge(Out, [&](size_t I) { return partial(I, Group); });
}

void Accumulators::gather(Builder &Out, const ExprRef &Count, unsigned Items,
                          ExprRef Lane) const {
  if (!Lane)
    Lane = Items == 1
               ? i32(0)
               : Out.let("member", workItem(Intrinsic::LocalId, 0, Type::I32));
  for (auto [I, V] : llvm::enumerate(Vars))
    Out.add(Assign{V, partial(I, minOf(wide(Lane), Count - 1))});
  reset(Out, lt(wide(Lane), Count));
  Out.loop("group", wide(Lane) + Items, Count,
           [&](const ExprRef &Group) { mergePartial(Out, Group); })
      .Step = i64(Items);
  joinGroup(Out, Lane, Items);
}

ExprRef takeNumber(Builder &Out, const std::string &Name,
                   const ExprRef &Counter) {
  const Var *Number = Out.Names.makeVar(Name, Counter->Ty);
  Out.add(Declare{Number});
  Out.add(Atomic{Counter, Number, use(Number) + 1});
  return use(Number);
}

ExprRef Accumulators::finishInLast(ProgramWriter &W, Builder &Out,
                                   const ExprRef &Lane,
                                   const ExprRef &Groups) const {
  if (empty())
    return boolean(true);
  ExprRef Count = W.Host.let("groups", Groups);
  const Array *Counter = Out.Names.makeArray("ended", Storage::Scratch);
  ExprRef Ended = element(Counter, Type::U32, i32(0));
  Out.when(call(Type::Bool, Intrinsic::HasFences), [&] {
    ExprRef IsLast =
        element(Out.array("is_last", Storage::Group, Type::Bool, 1), Type::Bool,
                i32(0));
    Out.when(eq(Lane, i32(0)), [&] {
      Out.add(Effect{Intrinsic::Fence});
      ExprRef Before = takeNumber(Out, "before", Ended);
      Out.add(Store{IsLast, eq(wide(Before), Count - 1)});
    });
    Out.add(Effect{Intrinsic::GlobalBarrier});
    Out.when(IsLast, [&] {
      Out.add(Effect{Intrinsic::Fence});
      gather(Out, Count, W.Limits.Items, Lane);
      Out.when(eq(Lane, i32(0)), [&] {
        Out.append(Repair);
        W.storeCells(Out, Vars);
        Out.add(Store{Ended, constant(Type::U32, 0)});
      });
    });
  });
  return W.Host.let("one_pass", call(Type::Bool, Intrinsic::EndCounter,
                                     {addressOf(Counter)}));
}

void Accumulators::finish(ProgramWriter &W, const Location &Where,
                          const ExprRef &Groups, unsigned Items) const {
  if (empty())
    return;
  ExprRef Count = W.Host.let("groups", Groups);
  Builder Out(W.P.R.Names);
  gather(Out, Count, Items);
  // No member may still be reading the start of a repair from its cell.
  if (Items > 1 && !Repair.empty())
    Out.add(Effect{Intrinsic::GlobalBarrier});
  Out.when(eq(workItem(Intrinsic::LocalId), i64(0)), [&] {
    Out.append(Repair);
    W.storeCells(Out, Vars);
  });
  W.launch(Where, Out.take(), Grid::line(minOf(Count, i64(1)), Items), Items);
}

} // namespace accc::schedule
