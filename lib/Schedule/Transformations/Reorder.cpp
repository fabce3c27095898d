//===- Reorder.cpp - A loop with its iterations in a new order ------------===//

#include "Schedule/Transformations/Reorder.h"

#include "Schedule/Loops/OrderWatch.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

Candidate inNewOrder(Planner &P, const Stmt &Loop, const Position &At,
                     Stmt Steps, Tests Needed) {
  Candidate New = {.Stmts = {std::move(Steps)},
                   .Owed = {std::move(Needed), true},
                   .Form = Layout::OnHost};
  New.Proved.InOrder.insert(varSetBy(New.Stmts[0]));
  OrderWatch Watched(P, Loop, P.judge(Loop, At).Scalars.Reductions);
  if (!Watched.hasOperandsToWatch())
    return New;
  DoubtTrap Around = trapDoubts(P, Watched, Loop.Where);
  Watched.instrument(New.Stmts, false);
  New.Before = Around.Before;
  New.After = Around.After;
  New.Notes = {Around.Note};
  return New;
}

} // namespace accc::schedule
