//===- Obstacles.cpp - What keeps a region on the host --------------------===//

#include "Schedule/Obstacles.h"

#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Messages.h"

using namespace accc::ir;

namespace accc::schedule {

bool refuseObstacles(Draft &D, Stmts Form) {
  if (contains<Trap>(Form) || linkedDataIn(Form))
    replaceStmts(D.P.R.Stmts, [](Stmt &S) {
      const auto *Call = S.as<Effect>();
      if (Call && has(Call->Callee, trait::Prints)) {
        std::string Name = rowOf(Call->Callee).Name.str();
        S = obstacle(S.Where, msg::CallTo(Name), msg::CannotBeUndone(Name),
                     msg::PrintAfterOrTestBefore());
      }
      return Body{std::move(S)};
    });
  return D.Refused = contains<Obstacle>(D.P.R.Stmts);
}

bool refuseSteeringByRow(Draft &D) {
  const Array *Rows = nullptr;
  forEachRead(D.Result.Gpu.Host, [&](const ExprRef &E) {
    if (E->Memory && E->Memory->Kind == Storage::Rows)
      Rows = E->Memory;
  });
  if (!Rows)
    return false;
  D.P.R.Stmts.push_back(obstacle(D.P.R.Where, msg::ControlByRow(Rows->Name),
                                 msg::ControlReadsRows(),
                                 msg::KeepInPlainArray()));
  return D.Refused = true;
}

} // namespace accc::schedule
