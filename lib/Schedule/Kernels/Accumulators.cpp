//===- Accumulators.cpp - Reductions across work-items --------------------===//

#include "Schedule/Kernels/Accumulators.h"

#include <bit>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Holds a partial result of any type.
constexpr int64_t SlotBytes = 8;

Accumulators::Accumulators(Symbols &Names, llvm::ArrayRef<Reduction> Reductions)
    : Reductions(Reductions) {
  for (const Reduction &R : Reductions) {
    if (R.Variable)
      Vars.push_back(R.Variable);
    llvm::append_range(Vars, R.Riders);
    Stamps.push_back(
        R.Riders.empty()
            ? nullptr
            : Names.makeVar(R.Riders[0]->Name + "_set_at", Type::I64));
    if (Stamps.back())
      Vars.push_back(Stamps.back());
  }
}

void Accumulators::reset(Emitter &Out, const ExprRef &Keeps) const {
  for (const Reduction &R : Reductions)
    if (ExprRef Identity =
            R.Variable ? R.Step.identity(R.Variable->Ty) : nullptr)
      Out.add(Assign{R.Variable, select(Keeps, use(R.Variable), Identity)});
}

void Accumulators::start(Emitter &Out, const ExprRef &IsFirst) const {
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

void Accumulators::merge(Emitter &Out, Source Other) const {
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

void Accumulators::joinGroup(Emitter &Out, const ExprRef &Lane,
                             unsigned Items) const {
  joinTeams(Out, Lane, Lane, {Items});
}

void Accumulators::joinTeams(Emitter &Out, const ExprRef &Item,
                             const ExprRef &Lane, TeamShape Shape) const {
  unsigned Items = Shape.Members;
  int64_t Apart = Shape.Across ? Shape.Points : 1;
  if (Items == 1 || empty())
    return;
  std::vector<const Array *> Trees;
  Trees.reserve(Vars.size());
  for (const Var *V : Vars)
    Trees.push_back(Out.array(V->Name + "_tree", Storage::Group, V->Ty,
                              Items * Shape.Points));
  auto Node = [&](size_t I, const ExprRef &At) {
    return element(Trees[I], Vars[I]->Ty, At);
  };
  auto Publish = [&] {
    for (auto [I, V] : llvm::enumerate(Vars))
      Out.add(Store{Node(I, Item), use(V)});
  };
  Publish();
  Out.add(Effect{builtin::Barrier});
  Out.loop(
      "level", i32(0), i32(std::countr_zero(Items)), [&](const ExprRef &Level) {
        ExprRef Half = Out.let("apart", binary(Op::Shr, i32(Items / 2), Level));
        Out.when(lt(Lane, Half), [&] {
          merge(Out, [&](size_t I) { return Node(I, Item + Half * Apart); });
          Publish();
        });
        Out.add(Effect{builtin::Barrier});
      });
  for (auto [I, V] : llvm::enumerate(Vars))
    Out.add(Assign{V, Node(I, Item - Lane * Apart)});
  Out.add(Effect{builtin::Barrier});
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

void Accumulators::storePartial(Emitter &Out, const ExprRef &Group) const {
  for (auto [I, V] : llvm::enumerate(Vars))
    Out.add(Store{partial(I, Group), use(V)});
}

void Accumulators::gather(Emitter &Out, const ExprRef &Count,
                          unsigned Items) const {
  ExprRef Lane =
      Items == 1 ? i32(0)
                 : Out.let("member", workItem(builtin::LocalId, 0, Type::I32));
  for (auto [I, V] : llvm::enumerate(Vars))
    Out.add(Assign{V, partial(I, minOf(wide(Lane), Count - 1))});
  reset(Out, lt(wide(Lane), Count));
  Out.loop("group", wide(Lane) + Items, Count,
           [&](const ExprRef &Group) {
             merge(Out, [&](size_t I) { return partial(I, Group); });
           })
      .Step = i64(Items);
  joinGroup(Out, Lane, Items);
}

void Accumulators::finish(ProgramWriter &W, const Location &Where,
                          const ExprRef &Groups, unsigned Items) const {
  if (empty())
    return;
  ExprRef Count = W.Host.let("groups", Groups);
  Emitter Out(W.P.R.Names);
  gather(Out, Count, Items);
  Out.when(eq(workItem(builtin::LocalId), i64(0)),
           [&] { W.storeCells(Out, Vars); });
  W.launch(Where, Out.take(), Grid::line(minOf(Count, i64(1)), Items), Items);
}

void emitShared(Emitter &Out, For Loop, const Accumulators &Sums,
                const ExprRef &Lane, unsigned Members) {
  ExprRef Begin = Out.let("first", wide(Loop.Begin)),
          End = Out.let("last", wide(Loop.End));
  Sums.stamp(Loop.Stmts, wide(use(Loop.Counter)) - Begin);
  For &Strided =
      Out.loop("at", Begin + wide(Lane), End, [&](const ExprRef &At) {
        Out.define(Loop.Counter, At);
        Out.append(Loop.Stmts);
      });
  Strided.Step = i64(Members);
  // Unrolling puts several loads in flight, but costs short rows a long start.
  Strided.Hints.Unroll = contains<For>(Loop.Stmts) || Members < 16 ? 1 : 4;
}

} // namespace accc::schedule
