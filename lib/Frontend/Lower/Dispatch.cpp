//===- Dispatch.cpp - One branch for each target of a call ----------------===//

#include "Frontend/Lower/Dispatch.h"

#include "IR/Messages.h"
#include "IR/Walk.h"

#include "llvm/ADT/StringExtras.h"

namespace accc::frontend::lowering {
namespace {

struct Arm {
  ExprRef IsMeant;
  ir::Body Stmts;
  Value Result;
};

} // namespace

std::string listOfNames(ArrayRef<std::string> Names) {
  std::string Last = "'" + Names.back() + "'";
  return Names.size() == 1
             ? Last
             : "'" + llvm::join(Names.drop_back(), "', '") + "' or " + Last;
}

static std::optional<ir::Stmt> firstObstacleIn(ir::Stmts List) {
  std::optional<ir::Stmt> First;
  ir::forEachStmt(List, [&](const ir::Stmt &S) {
    if (!First && S.is<ir::Obstacle>())
      First = S;
  });
  return First;
}

static Arm lowerArm(Lowering &L, const Alternative &Each, QualType Returned) {
  Arm Made{Each.IsMeant};
  Made.Stmts = L.Out.collect([&] {
    Value Got = Each.Call();
    if (Returned->isReferenceType())
      Made.Result.At.Address = L.Mem.addressOf(Got.At);
    else
      Made.Result = {Got.Real, Got.Imag};
  });
  // An obstacle in one arm does not end the library's call around them all.
  auto Outside = L.Stack.enter(L.Stack.root());
  L.Obstacles.noteReturn();
  return Made;
}

static Value chain(Lowering &L, MutableArrayRef<Arm> Arms) {
  auto First = [&] {
    L.Out.append(std::move(Arms.front().Stmts));
    return Arms.front().Result;
  };
  if (Arms.size() == 1)
    return First();
  return L.choose(Arms.front().IsMeant, First,
                  [&] { return chain(L, Arms.drop_front()); });
}

Value dispatchCall(Lowering &L, ArrayRef<Alternative> Calls, QualType Returned,
                   const ExprRef &Slot) {
  auto Unknown = [&] {
    return L.Obstacles.unknown(Returned.getNonReferenceType(),
                               Returned->isReferenceType(), Slot);
  };
  if (L.Obstacles.skipsLibraryCall())
    return Unknown();
  auto ToHost = [&](ir::Message Why) -> ir::Body {
    return {{ir::Trap{ir::Trap::Rare, std::move(Why)}, L.Out.Here}};
  };
  std::vector<Arm> Arms;
  std::vector<std::string> Names;
  ir::Body Obstacles;
  for (const Alternative &Each : Calls) {
    Arm &Made = Arms.emplace_back(lowerArm(L, Each, Returned));
    if (std::optional<ir::Stmt> Found = firstObstacleIn(Made.Stmts)) {
      Made = {Each.IsMeant,
              ToHost(msg::TargetWithObstacle(Each.Name, Found->Where.Line))};
      Obstacles.push_back(*Found);
    } else if (!llvm::is_contained(Names, Each.Name)) {
      Names.push_back(Each.Name);
    }
  }
  if (Names.empty()) {
    L.Out.append(std::move(Obstacles));
    return Unknown();
  }
  Arms.push_back({nullptr, ToHost(msg::OtherTarget(listOfNames(Names)))});
  Value Result = chain(L, Arms);
  Result.At.Ty = Returned.getNonReferenceType();
  return Result.Real || Result.At.Address ? Result : Unknown();
}

} // namespace accc::frontend::lowering
