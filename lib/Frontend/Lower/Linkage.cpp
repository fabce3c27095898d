//===- Linkage.cpp - Both sides of a call between files -------------------===//

#include "Frontend/Lower/Lowering.h"

#include "Frontend/Routines.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

static bool isPassedByAddress(QualType Ty) {
  return Ty->isReferenceType() || isAggregate(Ty);
}

/// What a routine that returns \p Ty writes at the address for its result.
static QualType storedType(ASTContext &Context, QualType Ty) {
  return Ty->isReferenceType()
             ? Context.getPointerType(Ty.getNonReferenceType())
             : Ty.getUnqualifiedType();
}

bool Lowering::isDefinedElsewhere(const FunctionDecl *Callee) const {
  return !Callee->hasBody() && isLinkable(Callee) && !Callee->getBuiltinID() &&
         !LibraryRefused && !isInLibrary(Callee->getFirstDecl()->getLocation());
}

Value Lowering::callElsewhere(const FunctionDecl *Callee, const Place &Object,
                              ArrayRef<Value> Args, const ExprRef &Slot) {
  HasGangLoop |= isGangRoutine(Callee);
  ir::Effect Call{ir::Intrinsic::CallRoutine, {}, symbolOf(Callee)};
  QualType Returned = Callee->getReturnType();
  Place Result{storedType(Context, Returned), Slot, "result"};
  if (!Returned->isVoidType()) {
    if (!Slot)
      Result = allocate(Result.Ty, "result");
    Call.Args.push_back(Result.Address);
  }
  if (Object.Address)
    Call.Args.push_back(Object.Address);
  for (auto [Index, Arg] : llvm::enumerate(Args)) {
    // A function of C may have no prototype.
    bool ByAddress =
        Index < Callee->getNumParams()
            ? isPassedByAddress(Callee->getParamDecl(Index)->getType())
            : !Arg.Real;
    Value Passed = ByAddress || Arg.At.Function ? Value{addressOf(Arg.At)}
                   : Arg.Real                   ? Arg
                                                : read(Arg.At);
    Call.Args.push_back(Passed.Real);
    if (Passed.Imag)
      Call.Args.push_back(Passed.Imag);
  }
  Out.add(std::move(Call));
  if (Returned->isVoidType())
    return {};
  if (Returned->isReferenceType())
    return {.At = {Returned.getNonReferenceType(), read(Result).Real}};
  return isAggregate(Returned) ? Value{.At = Result} : read(Result);
}

void Lowering::nameGlobals() {
  std::map<int64_t, ir::Effect> ByCapture;
  for (const auto &[Declaration, Object] : HostObjects) {
    const auto *Variable = dyn_cast<VarDecl>(Declaration);
    if (!Variable || !Variable->hasGlobalStorage() || Variable->isStaticLocal())
      continue;
    std::string Symbol(Variable->isExternallyVisible() ? ""
                                                       : ir::FileLocalPrefix);
    ByCapture[Object.Address->Int] = {
        ir::Intrinsic::Global, {Object.Address}, Symbol + symbolOf(Variable)};
  }
  for (ir::Effect &Naming : llvm::make_second_range(ByCapture))
    Out.add(std::move(Naming));
}

void Lowering::lowerRoutine() {
  const FunctionDecl *Function = Site.Function;
  Out.Here = Region.Where = locate(Function->getLocation());
  Region.Function = nameOf(Function);
  ir::Effect Parameters{ir::Intrinsic::Parameters};
  auto Receive = [&](ir::Type Ty) {
    const ir::Var *Received = Region.Names.makeVar("tmp", Ty);
    Out.markFixed(Received);
    return Parameters.Args.emplace_back(ir::use(Received));
  };

  QualType Returned = Function->getReturnType();
  Place Result{storedType(Context, Returned), nullptr, "result"}, Object;
  if (!Returned->isVoidType())
    Result.Address = Receive(ir::Type::Ptr);
  if (const auto *Method = dyn_cast<CXXMethodDecl>(Function);
      Method && Method->isImplicitObjectMemberFunction())
    Object = {Context.getCanonicalTagType(Method->getParent()),
              Receive(ir::Type::Ptr)};
  std::vector<Value> Args;
  for (const ParmVarDecl *Parameter : Function->parameters()) {
    QualType Ty = Parameter->getType();
    Value &Arg = Args.emplace_back();
    if (isPassedByAddress(Ty))
      Arg.At = {Ty.getNonReferenceType(), Receive(ir::Type::Ptr)};
    else
      Arg.Real = Receive(typeOf(partTypeOf(Ty)));
    if (Ty->isAnyComplexType())
      Arg.Imag = Receive(Arg.Real->Ty);
  }
  Out.add(std::move(Parameters));

  ir::Body Stmts = Out.collect([&] {
    bool IsBuiltInPlace = isAggregate(Result.Ty);
    Value Got = invoke(Function, Object, Args,
                       IsBuiltInPlace ? Result.Address : nullptr);
    if (Returned->isReferenceType())
      write(Result, {addressOf(Got.At)});
    else if (Result.Address && !IsBuiltInPlace)
      write(Result, Got);
  });
  if (TooLarge)
    return Out.add(ir::Obstacle{*TooLarge});
  Out.append(std::move(Prologue));
  Out.append(std::move(Stmts));
  nameGlobals();
}

} // namespace accc::frontend::lowering
