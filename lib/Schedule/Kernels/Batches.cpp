//===- Batches.cpp - Loads that run ahead of a recurrence -----------------===//
//
// A work-item that walks a row, as in a tridiagonal solve, would wait for
// memory at each step. Its loop runs in batches instead: first all that a batch
// reads, then its steps in registers, then its stores.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Schedule/Kernels/Flat.h"
#include "Schedule/Kernels/Movable.h"
#include "Schedule/Loops/Shape.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

constexpr int64_t MaxSteps = 8, MinSteps = 4;
/// The registers that a batch may fill, and the nodes that it may have.
constexpr int64_t MaxHeldBytes = 480, MaxNodes = 3000;
constexpr int64_t MaxLoops = 4;

/// \p Steps iterations of \p Loop from \p First on; or nothing, if they need
/// too many registers or can read nothing ahead.
static std::optional<Body> batchOf(Planner &P, const Nest &N, const For &Loop,
                                   const ExprRef &First, int64_t Steps,
                                   ExprRef &Possible) {
  Body Batch;
  for (int64_t Step = 0; Step < Steps; ++Step) {
    Body Copy = Loop.Stmts;
    substitute(Copy, {{Loop.Counter, First + Step}});
    append(Batch, Copy);
  }
  int64_t Nodes = 0, Bytes = 0, Early = 0;
  forEachNode(Batch, [&](const ExprRef &) { ++Nodes; });
  if (Nodes > MaxNodes)
    return std::nullopt;
  Movables Moves = findMovables(P, N, Batch);
  Builder Before(P.R.Names), After(P.R.Names);
  for (const Movable &Moved : Moves.Places) {
    const ExprRef &Place = Moved.place();
    const Var *Holder =
        Before.variable(Place->Memory->Name + "_value",
                        Moved.ReadEarly ? Place : constant(Place->Ty, 0));
    keepIn(Batch, Moved, Holder);
    if (Moved.WrittenLate)
      After.add(Store{Place, use(Holder)});
    Bytes += std::max(sizeOf(Place->Ty), 4U);
    Early += Moved.ReadEarly;
  }
  if (Bytes > MaxHeldBytes || Early < Steps)
    return std::nullopt;
  Possible = both(Possible, Moves.Possible);
  Before.append(Batch);
  Before.append(After.take());
  return Before.take();
}

void addBatchWay(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                 std::vector<Way> &Ways) {
  Planner &P = W.P;
  if (!isPlainBox(P, N))
    return;
  Nest Batched = N;
  ExprRef Possible = boolean(true);
  int64_t Loops = 0;
  replaceStmts(Batched.Point, [&](Stmt &S) -> Body {
    const auto *Loop = S.as<For>();
    // Without stores in between, the device's compiler reads ahead by itself.
    if (!Loop || Loops == MaxLoops || Loop->Hints.Unroll ||
        !contains<Store>(Loop->Stmts) || leaves(Loop->Stmts) ||
        distance(Loop->End, Loop->Begin).value_or(INT64_MAX) < 4 * MaxSteps)
      return {std::move(S)};
    const Var *First =
        P.R.Names.makeVar(Loop->Counter->Name + "_first", Loop->Counter->Ty);
    for (int64_t Steps = MaxSteps; Steps >= MinSteps; Steps /= 2) {
      std::optional<Body> Batch =
          batchOf(P, N, *Loop, use(First), Steps, Possible);
      if (!Batch)
        continue;
      Builder Out(P.R.Names);
      ExprRef Begin = Out.let("begin", Loop->Begin),
              End = Out.let("end", Loop->End);
      ExprRef Rest = Out.let(
          "rest",
          cast(First->Ty, wide(Begin) + passesBetween(wide(Begin), wide(End)) /
                                            Steps * Steps));
      Out.add(For{First,
                  Begin,
                  Rest,
                  std::move(*Batch),
                  {.Unroll = 1},
                  constant(First->Ty, Steps)});
      Out.add(For{Loop->Counter, Rest, End, Loop->Stmts, {.Unroll = 1}});
      ++Loops;
      return Out.take();
    }
    return {std::move(S)};
  });
  if (!Loops)
    return;
  Ways.push_back(flatWay(W, N, "batches", std::move(Batched), Grain::Point));
  Ways.back().Possible = Possible;
  Said.note(N.Band[contiguousDim(N)], msg::Batches());
}

} // namespace accc::schedule
