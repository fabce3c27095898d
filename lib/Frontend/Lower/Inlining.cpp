//===- Inlining.cpp - Lowering a function's body in place of a call -------===//

#include "Frontend/Lower/Lowering.h"

#include "Frontend/Routines.h"
#include "IR/Messages.h"
#include "IR/Walk.h"

#include "clang/AST/ASTLambda.h"

namespace accc::frontend::lowering {

bool Lowering::hasRoomFor(const FunctionDecl *Callee) {
  if (++InlinedCalls <= MaxInlinedCalls &&
      Out.statementsMade() <= MaxStatements)
    return true;
  refuseCall(
      Callee,
      [](StringRef Name) {
        return msg::TakesRegionPast(Name, MaxStatements, MaxInlinedCalls);
      },
      msg::SplitRegionOrLoop());
  TooLarge = LastRefusal;
  return false;
}

bool Lowering::canInline(const FunctionDecl *Callee, size_t ArgumentCount) {
  unsigned Depth = 0;
  bool Recurs = false;
  for (const Frame *Call = Current; Call->Caller; Call = Call->Caller) {
    ++Depth;
    Recurs |= declaresSameEntity(Call->Function, Callee);
  }
  if (LibraryRefused || TooLarge)
    return false;
  if (!Callee->getBody())
    refuseUndefined(Callee);
  else if (Callee->isWeak())
    refuseCall(Callee, msg::Weak, msg::RemoveWeak());
  else if (Recurs)
    refuseCall(Callee, msg::Recursive, msg::WriteAsLoop());
  else if (Callee->isVariadic() || ArgumentCount != Callee->getNumParams())
    refuseCall(Callee, msg::Variadic, msg::FixParameters());
  else if (Depth >= MaxInliningDepth)
    refuseCall(
        Callee,
        [](StringRef Name) {
          return msg::CallsTooDeep(Name, MaxInliningDepth);
        },
        msg::ShortenCalls());
  else
    return hasRoomFor(Callee);
  return false;
}

void Lowering::bindParameter(const ParmVarDecl *Parameter, const Value &Arg) {
  QualType Ty = Parameter->getType();
  evaluateSizes(Ty);
  if (Ty->isReferenceType() || isAggregate(Ty) ||
      (Arg.At.Function && !Current->Uses->Assigned.contains(Parameter))) {
    Place Object = Arg.At;
    Object.Ty = Ty.getNonReferenceType();
    if (!Ty->isReferenceType() && !Current->InLibrary)
      Object.Name.clear();
    return bind(Parameter, Object);
  }
  Value Given = convertTo(Ty, Arg.Real ? Arg : read(Arg.At));
  if (!Given.Imag && !Current->Uses->mayChange(Parameter))
    return bind(Parameter, {.Ty = Ty,
                            .Known = Out.stable(Given.Real,
                                                Parameter->getNameAsString())});
  write(newVariable(Parameter), Given);
}

void Lowering::lowerBody() {
  const FunctionDecl *Function = Current->Function;
  for (auto [Parameter, Arg] :
       llvm::zip(Function->parameters(), Current->Arguments))
    bindParameter(Parameter, Arg);
  if (isLambdaCallWithExplicitObjectParameter(Function)) {
    const CXXRecordDecl *Closure = cast<CXXMethodDecl>(Function)->getParent();
    Place Object = Current->Variables[Function->getParamDecl(0)];
    const CXXRecordDecl *Given = Object.Ty->getAsCXXRecordDecl();
    if (auto Offset = Given ? offsetOfBase(Given, Closure) : std::nullopt)
      Current->This = {Context.getCanonicalTagType(Closure),
                       Object.Address + *Offset};
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    runInitializers(Constructor);
  Current->Return = makeJump();
  Out.into(Current->Stmts, [&] {
    if (!replaceAlgorithm())
      statement(Function->getBody());
  });
  for (const ir::Var *Part : Current->ResultVars)
    Out.add(ir::Declare{.Variable = Part});
  Out.block(Current->Return->Label, std::move(Current->Stmts));
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function))
    destroyParts(Destructor->getParent());
}

/// The call operator behind a lambda that was converted to a function pointer.
static const FunctionDecl *behindInvoker(const FunctionDecl *Callee) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Callee);
  if (!Method || !Method->isLambdaStaticInvoker())
    return Callee;
  CXXMethodDecl *Operator = Method->getParent()->getLambdaCallOperator();
  const TemplateArgumentList *Args = Method->getTemplateSpecializationArgs();
  void *Position = nullptr;
  return Args ? Operator->getDescribedFunctionTemplate()->findSpecialization(
                    Args->asArray(), Position)
              : Operator;
}

/// The first obstacle in \p Stmts. The other insides of a library's function
/// would only clutter the report.
static ir::Body onlyObstacle(const ir::Body &Stmts) {
  ir::Body First;
  ir::forEachStmt(Stmts, [&](const ir::Stmt &S) {
    if (First.empty() && S.is<ir::Obstacle>())
      First.push_back(S);
  });
  return First;
}

/// \p Object and \p Args must be stable.
Value Lowering::invoke(const FunctionDecl *Callee, const Place &Object,
                       ArrayRef<Value> Args, const ExprRef &Slot) {
  Callee = deviceVersionOf(behindInvoker(Callee));
  if (isDefinedElsewhere(Callee))
    return callElsewhere(Callee, Object, Args, Slot);
  Callee->hasBody(Callee);
  QualType Returned = Callee->getReturnType();
  auto Unknown = [&] {
    return unknown(Returned.getNonReferenceType(), Returned->isReferenceType(),
                   Slot);
  };
  if (!canInline(Callee, Args.size()))
    return Unknown();
  auto [Entry, IsNew] = UsesOfCallees.try_emplace(Callee);
  if (IsNew)
    Entry->second.addFunction(Callee, Site);

  Frame Call{.Function = Callee,
             .Uses = &Entry->second,
             .Caller = Current,
             .CallSite = Out.Here,
             .InLibrary =
                 Callee->isImplicit() || isInLibrary(Callee->getLocation()),
             .This = Object,
             .Arguments = Args,
             .ReturnSlot = Slot};
  ir::Body Stmts = Out.collect([&] {
    llvm::SaveAndRestore Enter(Current, &Call);
    llvm::SaveAndRestore<const Expr *> Used(Discarded, nullptr);
    lowerBody();
  });
  if (LibraryRefused) {
    LibraryRefused = Current->InLibrary;
    Out.append(onlyObstacle(Stmts));
    return Unknown();
  }
  Out.append(std::move(Stmts));
  return Call.Result ? *Call.Result : Unknown();
}

/// Puts \p V in the variables that all returns of this call share.
Value Lowering::shareResult(const Value &V) {
  Value Shared{V.Real, V.Imag};
  if (Current->Function->getReturnType()->isReferenceType())
    Shared.At = {V.At.Ty, addressOf(V.At), V.At.Name};
  std::vector<const ir::Var *> &Vars = Current->ResultVars;
  size_t Index = 0;
  for (ExprRef *Part : {&Shared.Real, &Shared.Imag, &Shared.At.Address}) {
    if (!*Part)
      continue;
    if (Index == Vars.size())
      Vars.push_back(Region.Names.makeVar("result", (*Part)->Ty));
    Out.assign(Vars[Index], *Part);
    *Part = ir::use(Vars[Index++]);
  }
  return Shared;
}

/// Returns the variable that was built as the result, and so lives on.
void Lowering::returnInPlace() {
  llvm::SaveAndRestore OnOtherPaths(Cleanups);
  for (Cleanup &Due : llvm::drop_begin(Cleanups, Current->Return->Cleanups))
    if (ir::same(Due.Object.Address, Current->ReturnSlot))
      Due.Guard = ir::boolean(false);
  jump(Current->Return, "return");
}

void Lowering::returnFrom(const ReturnStmt *S) {
  const Expr *Returned = S->getRetValue();
  if (!Current->Return || !Returned)
    return jump(Current->Return, "return");
  const VarDecl *Local = S->getNRVOCandidate();
  if (Current->Function->getReturnType()->isVoidType()) {
    discard(Returned);
  } else if (Current->ReturnSlot) {
    if (Local && Local->isNRVOVariable())
      return returnInPlace();
    emit(Returned, Current->ReturnSlot);
  } else {
    Value V = emit(Returned);
    // The only return that can be reached needs no variable.
    bool IsOnly =
        Out.isIn(&Current->Stmts) && !Out.isLeft(Current->Return->Label);
    if (IsOnly && Cleanups.size() > Current->Return->Cleanups)
      V = stable(V);
    Current->Result = IsOnly ? V : shareResult(V);
  }
  jump(Current->Return, "return");
}

} // namespace accc::frontend::lowering
