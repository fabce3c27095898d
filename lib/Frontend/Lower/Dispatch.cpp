//===- Dispatch.cpp - One branch for each target of a call ----------------===//

#include "Frontend/Lower/Dispatch.h"

#include "Frontend/Lower/Linkage.h"
#include "Frontend/Targets.h"
#include "IR/Certainty.h"
#include "IR/Messages.h"

#include "clang/Basic/SourceManager.h"

namespace accc::frontend::lowering {
namespace {

struct Arm {
  ExprRef IsMeant;
  ir::Body Stmts;
  Value Result;
};

} // namespace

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

FunctionDecl *receiverOf(ASTContext &Context, const FunctionProtoType *Type,
                         StringRef Name) {
  SmallVector<QualType> Types = {Context.VoidPtrTy};
  llvm::append_range(Types, Type->param_types());
  auto *Receiver = FunctionDecl::Create(
      Context, Context.getTranslationUnitDecl(), {}, {},
      &Context.Idents.get(Name),
      Context.getFunctionType(Type->getReturnType(), Types, {}), nullptr,
      SC_Static);
  SmallVector<ParmVarDecl *> Parameters;
  for (QualType Each : Types)
    Parameters.push_back(ParmVarDecl::Create(Context, Receiver, {}, {}, nullptr,
                                             Each, nullptr, SC_None, nullptr));
  Receiver->setParams(Parameters);
  const SourceManager &Sources = Context.getSourceManager();
  SourceLocation End = Sources.getLocForEndOfFile(Sources.getMainFileID());
  Receiver->setBody(CompoundStmt::Create(Context, {}, {}, End, End));
  return Receiver;
}

static Value leaveToLink(Lowering &L, const IndirectCall &Call) {
  std::vector<Value> Operands = {{Call.Key}};
  llvm::append_range(Operands, Call.Args);
  return callBySymbol(L, Call.Known->text(),
                      receiverOf(L.Context, cast<FunctionProtoType>(Call.Type)),
                      {}, Operands, Call.Slot);
}

/// Notes that \p Each is covered. Returns whether it was not before.
static bool cover(Lowering &L, const Alternative &Each, ir::OpenCall &Known) {
  bool IsNew = false;
  for (const std::string &Giver : Each.Givers)
    if (!llvm::is_contained(Known.Covered, Giver)) {
      IsNew = true;
      if (Targets::of(L.Context).isShared(Giver))
        Known.Covered.push_back(Giver);
    }
  return IsNew;
}

Value dispatchCall(Lowering &L, ArrayRef<Alternative> Targets,
                   const IndirectCall &Call) {
  QualType Returned = Call.Type->getReturnType();
  auto Unknown = [&] {
    return L.Obstacles.unknown(Returned.getNonReferenceType(),
                               Returned->isReferenceType(), Call.Slot);
  };
  ir::OpenCall &Known = *Call.Known;
  const SourceManager &Sources = L.Context.getSourceManager();
  StringRef File =
      Sources.getFileEntryRefForID(Sources.getMainFileID())->getName();
  if (L.Obstacles.skipsLibraryCall() || llvm::is_contained(Known.Covered, File))
    return Unknown();
  Known.Covered.emplace_back(File);

  std::vector<Arm> Arms;
  ir::Body Obstacles;
  for (const Alternative &Each : Targets) {
    if (!cover(L, Each, Known))
      continue;
    Arm &Made = Arms.emplace_back(lowerArm(L, Each, Returned));
    if (const ir::Stmt *Found = ir::unguardedObstacleIn(Made.Stmts)) {
      Obstacles.push_back(*Found);
      ir::Trap ToHost{ir::Trap::Rare,
                      msg::TargetWithObstacle(Each.Name, Found->Where.Line)};
      Made = {Each.IsMeant, {{ToHost, L.Out.Here}}};
    } else {
      Known.Targets.push_back(Each.Name);
    }
  }
  if (Known.Targets.empty() && !Obstacles.empty()) {
    L.Out.append(std::move(Obstacles));
    return Unknown();
  }
  if (Call.IsOpen)
    Arms.push_back(
        lowerArm(L, {.Call = [&] { return leaveToLink(L, Call); }}, Returned));
  else
    Arms.push_back({nullptr, {Known.close(L.Out.Here)}});
  Value Result = chain(L, Arms);
  Result.At.Ty = Returned.getNonReferenceType();
  return Result.Real || Result.At.Address ? Result : Unknown();
}

} // namespace accc::frontend::lowering
