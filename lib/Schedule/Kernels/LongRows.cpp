//===- LongRows.cpp - Rows too long for a small team ----------------------===//

#include "Schedule/Kernels/LongRows.h"

#include "IR/Messages.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Loops/Shape.h"

using namespace accc::ir;

namespace accc::schedule {

/// From this length on, the whole group has work on a row.
constexpr int64_t LongRow = 2 * GroupItems;

static bool mayBeLong(const Nest &N, TeamShape Shape) {
  return !Shape.Across && Shape.Members < Warp && hasLengthInData(N);
}

/// The entry after the last team's counts those that are set.
static ExprRef flag(const Array *Flags, const ExprRef &Team) {
  return element(Flags, Type::I32, Team);
}

LongRows::LongRows(Builder &Out, const Nest &N, TeamShape Shape,
                   const ExprRef &Item)
    : Out(Out), Shape(Shape), Item(Item) {
  if (!mayBeLong(N, Shape))
    return;
  Flags = Out.array("is_long", Storage::Group, Type::I32, Shape.Points + 1);
  Out.when(le(Item, i32(Shape.Points)),
           [&] { Out.add(Store{flag(Flags, Item), i32(0)}); });
  Out.add(Effect{Intrinsic::Barrier});
}

ExprRef LongRows::passOver(const For &Loop, const Var *Reached) {
  if (!Flags)
    return boolean(true);
  ExprRef IsLong = Out.let(
      "long_row",
      both(use(Reached), le(i64(LongRow), wide(Loop.End) - wide(Loop.Begin))));
  Out.when(both(IsLong, eq(Item % Shape.Members, i32(0))), [&] {
    Out.add(Store{flag(Flags, Item / Shape.Members), i32(1)});
    Out.append(
        atomically(Out.Names, Op::Add, flag(Flags, i32(Shape.Points)), i32(1)));
  });
  Out.add(Assign{Reached, both(use(Reached), negate(IsLong))});
  return negate(IsLong);
}

void LongRows::takeUp(Builder::LoopBody Run) {
  if (!Flags)
    return;
  const Var *Team = Out.variable("team", i32(-1));
  ExprRef Count = Out.let("long_rows", flag(Flags, i32(Shape.Points)));
  Out.loop("row", i32(0), Count, [&](const ExprRef &) {
    Stmt Advance = {Assign{Team, use(Team) + 1}};
    Out.append(Advance);
    Out.add(While{eq(flag(Flags, use(Team)), i32(0)), {Advance}});
    // One group must keep many loads in flight.
    Body Row = Out.nested([&] { Run(use(Team)); });
    replaceStmts(Row, [](Stmt &S) {
      if (auto *Loop = S.as<For>();
          Loop && Loop->Step && Loop->Hints.Unroll > 1)
        Loop->Hints.Unroll = 8;
      return Body{std::move(S)};
    });
    Out.append(Row);
  });
}

void LongRows::explain(const Nest &N, TeamShape Shape, NestRemarks &Said) {
  if (mayBeLong(N, Shape))
    Said.Notes[N.TeamLoops.begin()->first].push_back(msg::LongRows(LongRow));
}

} // namespace accc::schedule
