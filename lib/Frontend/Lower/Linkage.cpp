//===- Linkage.cpp - Both sides of a call between files -------------------===//

#include "Frontend/Lower/Linkage.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Routines.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

static bool isPassedByAddress(QualType Ty) {
  return Ty->isReferenceType() || isAggregate(Ty);
}

QualType storedType(ASTContext &Context, QualType Ty) {
  return Ty->isReferenceType()
             ? Context.getPointerType(Ty.getNonReferenceType())
             : Ty.getUnqualifiedType();
}

static void copyResult(Lowering &L, const Place &To, const Place &From) {
  if (isAggregate(To.Ty))
    L.Mem.copy(To, From);
  else
    L.Mem.write(To, L.Mem.read(From));
}

/// Whether each gang would make a call here, unless \p Callee has gang loops.
/// Only a `routine` directive tells that.
static bool mayShareWork(Lowering &L, const FunctionDecl *Callee) {
  return !frontend::isRoutine(Callee) && !L.Loops.isInLoop() &&
         L.Site.Compute.Pragma.find(ClauseKind::NumGangs);
}

bool isDefinedElsewhere(Lowering &L, const FunctionDecl *Callee) {
  return !Callee->hasBody() && !mayShareWork(L, Callee) && isLinkable(Callee) &&
         !Callee->getBuiltinID() && !Callee->isWeak() &&
         !Callee->isDefaulted() && !L.Obstacles.skipsLibraryCall() &&
         !isInLibrary(Callee->getFirstDecl());
}

Value callElsewhere(Lowering &L, const FunctionDecl *Callee,
                    const Place &Object, ArrayRef<Value> Args,
                    const ExprRef &Slot) {
  if (isGangRoutine(Callee))
    L.Loops.noteGangLoop();
  return callBySymbol(L, symbolOf(Callee), Callee, Object, Args, Slot);
}

Value callBySymbol(Lowering &L, std::string Symbol, const FunctionDecl *Callee,
                   const Place &Object, ArrayRef<Value> Args,
                   const ExprRef &Slot, const ExprRef &Shared) {
  ir::Effect Call{ir::Intrinsic::CallRoutine, {}, std::move(Symbol)};
  QualType Returned = Callee->getReturnType();
  Place Result{storedType(L.Context, Returned), Slot, "result"};
  if (!Returned->isVoidType()) {
    if (!Slot)
      Result = L.Mem.allocate(Result.Ty, "result");
    if (!Shared)
      Call.Args.push_back(Result.Address);
  }
  if (Object.Address)
    Call.Args.push_back(Object.Address);
  for (auto [Index, Arg] : llvm::enumerate(Args)) {
    // A function of C may have no prototype.
    bool ByAddress =
        Index < Callee->getNumParams()
            ? isPassedByAddress(Callee->getParamDecl(Index)->getType())
            : !Arg.Real && !Arg.At.Function;
    Place Given = asData(L, Arg.At);
    Value Passed = ByAddress  ? Value{L.Mem.addressOf(Given)}
                   : Arg.Real ? Arg
                              : L.Mem.read(Given);
    Call.Args.push_back(Passed.Real);
    if (Passed.Imag)
      Call.Args.push_back(Passed.Imag);
  }
  L.Out.add(std::move(Call));
  if (Returned->isVoidType())
    return {};
  if (Shared)
    copyResult(L, Result, {Result.Ty, Shared, "result"});
  if (Returned->isReferenceType())
    return {.At = {Returned.getNonReferenceType(), L.Mem.read(Result).Real}};
  return isAggregate(Returned) ? Value{.At = Result} : L.Mem.read(Result);
}

void receiveCall(Lowering &L, const FunctionDecl *Function, CallBody Emit,
                 const ExprRef &Shared) {
  ir::Effect Parameters{ir::Intrinsic::Parameters};
  auto Receive = [&](StringRef Name, ir::Type Ty) {
    const ir::Var *Received =
        L.Region.Names.makeVar(Name.empty() ? "tmp" : Name.str(), Ty);
    L.Out.markFixed(Received);
    return Parameters.Args.emplace_back(ir::use(Received));
  };

  QualType Returned = Function->getReturnType();
  Place Result{storedType(L.Context, Returned), nullptr, "result"}, Object;
  if (!Returned->isVoidType() && !Shared)
    Result.Address = Receive("result", ir::Type::Ptr);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isImplicitObjectMemberFunction())
    Object = {L.Context.getCanonicalTagType(Method->getParent()),
              Receive("self", ir::Type::Ptr)};
  std::vector<Value> Args;
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    QualType Ty = Parameter->getType();
    Value &Arg = Args.emplace_back();
    if (isPassedByAddress(Ty))
      Arg.At = {Ty.getNonReferenceType(),
                Receive(Parameter->getName(), ir::Type::Ptr)};
    else
      Arg.Real =
          Receive(Parameter->getName(), typeOf(L.Context, partTypeOf(Ty)));
    if (Ty->isAnyComplexType())
      Arg.Imag = Receive(Parameter->getName(), Arg.Real->Ty);
  }
  L.Out.add(std::move(Parameters));

  // The calls that it makes use the shared one too.
  if (Shared)
    Result = L.Mem.allocate(Result.Ty, "result");
  bool IsBuiltInPlace = isAggregate(Result.Ty);
  Value Got = Emit(Object, Args, IsBuiltInPlace ? Result.Address : nullptr);
  if (Returned->isReferenceType())
    L.Mem.write(Result, {L.Mem.addressOf(Got.At)});
  else if (Result.Address && !IsBuiltInPlace)
    L.Mem.write(Result, Got);
  if (Shared)
    copyResult(L, {Result.Ty, Shared, "result"}, Result);
}

void lowerRoutineBody(Lowering &L, CallBody Emit) {
  const FunctionDecl *Function = L.Site.Function;
  L.Out.Here = L.Region.Where = L.userPlaceOf(Function->getLocation());
  L.Region.Function = nameOf(Function);
  ir::Body Stmts = L.Out.collect([&] { receiveCall(L, Function, Emit); });
  Stmts.insert(Stmts.begin() + 1, L.Out.Prologue.begin(), L.Out.Prologue.end());
  if (L.Calls.excess())
    Stmts = {Stmts.front(), {ir::Obstacle{*L.Calls.excess()}, L.Out.Here}};
  L.Out.append(std::move(Stmts));
  if (!L.Calls.excess())
    L.Host.nameGlobals();
  // Forms that differ in nothing else are then the same.
  L.Region.Kind = ir::ConstructKind::Kernels;
}

} // namespace accc::frontend::lowering
