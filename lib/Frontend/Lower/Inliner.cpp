//===- Inliner.cpp - A function's body in place of a call -----------------===//

#include "Frontend/Lower/Inliner.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/Expressions.h"
#include "Frontend/Lower/Library/Library.h"
#include "Frontend/Lower/Library/Numerics.h"
#include "Frontend/Lower/Linkage.h"
#include "Frontend/Lower/Objects.h"
#include "Frontend/Lower/Statements.h"
#include "Frontend/Routines.h"
#include "IR/Edit.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/OwnFunctions.h"
#include "IR/Walk.h"

#include "clang/AST/ASTLambda.h"

namespace accc::frontend::lowering {

/// Past one of these limits, a region stays on the host.
constexpr unsigned MaxInliningDepth = 100;
constexpr size_t MaxInlinedCalls = 100000;
/// In statements, with those of its callees. A function that calls two large
/// ones is large too.
constexpr size_t LargeFunction = 400;

bool Inliner::hasRoomFor(const FunctionDecl *Callee) {
  if (++InlinedCalls <= MaxInlinedCalls &&
      L.Out.statementsMade() <= MaxStatements)
    return true;
  L.Obstacles.refuseCall(
      Callee,
      [](StringRef Name) {
        return msg::TakesRegionPast(Name, MaxStatements, MaxInlinedCalls);
      },
      msg::SplitRegionOrLoop());
  TooLarge = L.Obstacles.last();
  return false;
}

bool Inliner::canInline(const FunctionDecl *Callee, size_t ArgumentCount) {
  unsigned Depth = 0;
  for (const Frame *Call = &L.frame(); Call->Caller; Call = Call->Caller)
    ++Depth;
  if (L.Obstacles.skipsLibraryCall() || TooLarge)
    return false;
  if (!Callee->getBody())
    L.Obstacles.refuseUndefined(Callee);
  else if (Callee->isWeak())
    L.Obstacles.refuseCall(Callee, msg::Weak, msg::RemoveWeak());
  else if (ArgumentCount != Callee->getNumParams())
    L.Obstacles.refuseCall(Callee, msg::Variadic, msg::FixParameters());
  else if (Depth >= MaxInliningDepth)
    L.Obstacles.refuseCall(
        Callee,
        [](StringRef Name) {
          return msg::CallsTooDeep(Name, MaxInliningDepth);
        },
        msg::ShortenCalls());
  else
    return hasRoomFor(Callee);
  return false;
}

static void bindParameter(Lowering &L, const ParmVarDecl *Parameter,
                          const Value &Arg) {
  QualType Ty = Parameter->getType();
  evaluateSizes(L, Ty);
  if (Ty->isReferenceType() || isAggregate(Ty) ||
      (Arg.At.Function && !L.frame().Uses->Assigned.contains(Parameter))) {
    Place Object = Arg.At;
    Object.Ty = Ty.getNonReferenceType();
    if (!Ty->isReferenceType() && !L.frame().InLibrary)
      Object.Name.clear();
    return bindVariable(L, Parameter, Object);
  }
  Value Given =
      convertTo(L.Context, Ty, Arg.Real ? Arg : L.Mem.read(asData(L, Arg.At)));
  if (!Given.Imag && !L.frame().Uses->mayChange(Parameter))
    return bindVariable(
        L, Parameter,
        {.Ty = Ty,
         .Known = L.Out.stable(Given.Real, Parameter->getNameAsString())});
  L.Mem.write(newVariable(L, Parameter), Given);
}

static void lowerBody(Lowering &L) {
  const FunctionDecl *Function = L.frame().Function;
  for (auto [Parameter, Arg] :
       llvm::zip(Function->parameters(), L.frame().Arguments))
    bindParameter(L, Parameter, Arg);
  if (isLambdaCallWithExplicitObjectParameter(Function)) {
    const CXXRecordDecl *Closure = cast<CXXMethodDecl>(Function)->getParent();
    Place Object = L.frame().Variables[Function->getParamDecl(0)];
    const CXXRecordDecl *Given = Object.Ty->getAsCXXRecordDecl();
    if (auto Offset = Given ? offsetOfBase(Given, Closure) : std::nullopt)
      L.frame().This = {L.Context.getCanonicalTagType(Closure),
                        Object.Address + *Offset};
  }
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    runInitializers(L, Constructor);
  L.frame().Return = L.Lives.makeJump();
  L.Out.into(L.frame().Stmts, [&] {
    if (!modelBody(L))
      L.statement(Function->getBody());
  });
  for (const ir::Var *Part : L.frame().ResultVars)
    L.Out.add(ir::Declare{.Variable = Part});
  L.Out.block(L.frame().Return->Label, std::move(L.frame().Stmts));
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function))
    destroyParts(L, Destructor->getParent());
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

/// A cycle through a function that is known to be recursive needs no second
/// cut.
bool Inliner::isRecursive(const FunctionDecl *Callee) const {
  if (hasBoundedRecursion(Callee))
    return false;
  for (const Frame *Call = &L.frame();
       Call->Caller && !Recursive.contains(Call->Function); Call = Call->Caller)
    if (Call->Function == Callee)
      return true;
  return Recursive.contains(Callee);
}

bool Inliner::isWorthCalling(const FunctionDecl *Callee,
                             const ir::Body &Inlined) const {
  if (!CallsLargeOnes || TooLarge || isInLibrary(Callee) ||
      Callee->isImplicit())
    return false;
  size_t Count = 0, Calls = 0;
  ir::forEachStmt(Inlined, [&](const ir::Stmt &S) {
    ++Count;
    Calls += isOwnCall(S);
  });
  return Count > LargeFunction || Calls > 1;
}

bool Inliner::isOwnCall(const ir::Stmt &S) const {
  const ir::Effect *Call = ir::asEffect(S, ir::Intrinsic::CallRoutine);
  return Call && Bodies.contains(Call->Text);
}

/// Appends \p Stmts. Unless a function around them will see to it, their calls
/// become loops over a stack.
void Inliner::appendCalls(ir::Body Stmts) {
  bool IsOutermost = !CallsLargeOnes || L.Stack.isAtRoot();
  for (const Frame *Call = &L.frame(); Call->Caller; Call = Call->Caller)
    IsOutermost &= !Recursive.contains(Call->Function);
  if (IsOutermost && isRoutine(L.Site) && ir::callsOtherFiles(Bodies))
    L.Out.append(ir::carry(Bodies, L.Out.Prologue, L.Region.Names));
  else if (IsOutermost)
    ir::replaceStmts(Stmts, [&](ir::Stmt &S) {
      return isOwnCall(S) ? ir::runOnStack(S, Bodies, L.Region.Names)
                          : ir::Body{std::move(S)};
    });
  L.Out.append(std::move(Stmts));
}

/// An object through which all calls of \p Callee return their results, so that
/// it can live in variables. Null if each result must be built in its place.
static ExprRef resultOf(Lowering &L, const FunctionDecl *Callee) {
  QualType Ty = storedType(L.Context, Callee->getReturnType());
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  ExprRef Address;
  if (!Ty->isVoidType() && (!Class || Class->canPassInRegisters()))
    L.Out.collect([&] { Address = L.Mem.allocate(Ty, "result").Address; });
  return Address;
}

Value Inliner::callRecursive(const FunctionDecl *Callee, const Place &Object,
                             ArrayRef<Value> Args, const ExprRef &Slot) {
  auto [Entry, IsNew] = Recursive.try_emplace(
      Callee, ir::OwnFunctionPrefix.str() + std::to_string(Recursive.size()));
  const std::string &Key = Entry->second;
  if (IsNew) {
    ir::Function &Made = Bodies[Key] = {
        Callee->getNameAsString(), {}, resultOf(L, Callee), CallsLargeOnes};
    Made.Stmts = L.Out.collect([&] {
      receiveCall(
          L, Callee,
          [&](auto &Self, auto Received, auto &Result) {
            return inlineCall(Callee, Self, Received, Result);
          },
          Made.Result);
    });
  }
  Value Result;
  ir::Body Stmts = L.Out.collect([&] {
    Result =
        callBySymbol(L, Key, Callee, Object, Args, Slot, Bodies[Key].Result);
  });
  appendCalls(std::move(Stmts));
  return Result;
}

Value Inliner::invoke(const FunctionDecl *Callee, const Place &Object,
                      ArrayRef<Value> Args, const ExprRef &Slot) {
  Callee = deviceVersionOf(behindInvoker(Callee));
  if (isDefinedElsewhere(L, Callee))
    return callElsewhere(L, Callee, Object, Args, Slot);
  Callee->hasBody(Callee);
  if (Args.size() != Callee->getNumParams())
    return inlineCall(Callee, Object, Args, Slot);
  if (!isRecursive(Callee)) {
    Value Result;
    ir::Body Stmts =
        L.Out.collect([&] { Result = inlineCall(Callee, Object, Args, Slot); });
    // Inlining it is how it is found to be.
    if (!Recursive.contains(Callee) && !isWorthCalling(Callee, Stmts)) {
      CallsLargeOnes ? appendCalls(std::move(Stmts))
                     : L.Out.append(std::move(Stmts));
      return Result;
    }
  }
  return callRecursive(Callee, Object, Args, Slot);
}

Value Inliner::inlineCall(const FunctionDecl *Callee, const Place &Object,
                          ArrayRef<Value> Args, const ExprRef &Slot) {
  QualType Returned = Callee->getReturnType();
  auto Unknown = [&] {
    return L.Obstacles.unknown(Returned.getNonReferenceType(),
                               Returned->isReferenceType(), Slot);
  };
  if (!canInline(Callee, Args.size()))
    return Unknown();
  auto [Entry, IsNew] = UsesOfCallees.try_emplace(Callee);
  if (IsNew)
    Entry->second.addFunction(Callee, L.Site);

  Frame Call{.Function = Callee,
             .Uses = &Entry->second,
             .Caller = &L.frame(),
             .CallSite = L.Out.Here,
             .InLibrary = Callee->isImplicit() || isInLibrary(Callee),
             .This = Object,
             .Arguments = Args,
             .ReturnSlot = Slot};
  ir::Body Stmts = L.Out.collect([&] {
    auto Inside = L.Stack.enter(Call);
    lowerBody(L);
  });
  if (L.Obstacles.skipsLibraryCall()) {
    L.Obstacles.noteReturn();
    if (mayInsert(L.frame()))
      L.Obstacles.resume();
    L.Out.append(onlyObstacle(Stmts));
    return Unknown();
  }
  L.Out.append(std::move(Stmts));
  return Call.Result ? *Call.Result : Unknown();
}

} // namespace accc::frontend::lowering
