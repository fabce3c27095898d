//===- Obstacles.cpp - Saying what cannot run on a device -----------------===//

#include "Frontend/Lower/Lowering.h"

#include "clang/Basic/SourceManager.h"

namespace accc::frontend::lowering {

using ir::RemarkKind;

constexpr size_t MaxCallsShown = 12;

static constexpr StringRef AllocateOutside =
    "Allocate the memory before the region, or use an array of fixed size";

static constexpr StringRef CallOutside =
    "Call it outside the region, or write a function that does its work";

/// A library's functions are known to users without their template arguments.
static std::string plainNameOf(const FunctionDecl *Function) {
  std::string Name = Function->getNameAsString();
  const DeclContext *Owner = Function->getDeclContext();
  if (const auto *Class = dyn_cast<CXXRecordDecl>(Owner)) {
    if (Class->isLambda())
      return "lambda";
    if (!isa<CXXConstructorDecl>(Function))
      Name = Class->getNameAsString() + "::" + Name;
    Owner = Class->getDeclContext();
  }
  return Owner->isStdNamespace() ? "std::" + Name : Name;
}

/// \p What is a noun phrase with a capital.
void Lowering::refuse(const Twine &What, const Twine &Remedy,
                      const Twine &Cause) {
  LibraryRefused = Current->InLibrary;
  std::vector<const Frame *> Calls;
  for (const Frame *Call = Current; Call->Caller; Call = Call->Caller)
    if (Call->Function != Call->Caller->Function)
      Calls.insert(Calls.begin(), Call);

  // The user knows the library's function that they called, not its helpers.
  while (Calls.size() > 1 && Calls.back()->InLibrary &&
         Calls.back()->Caller->InLibrary)
    Calls.pop_back();

  ir::Remark Why{RemarkKind::Refusal, Out.Here, What.str()};
  if (!Calls.empty()) {
    Why.Where = Calls.front()->CallSite;
    Why.Text = "Call to '" + plainNameOf(Calls.front()->Function) + "'";
    for (const Frame *Call : llvm::drop_begin(Calls))
      if ((!Call->Caller->InLibrary || !Call->InLibrary) &&
          Why.Details.size() < MaxCallsShown)
        Why.Details.push_back({RemarkKind::Cause, Call->CallSite,
                               "'" + plainNameOf(Call->Caller->Function) +
                                   "' calls '" + plainNameOf(Call->Function) +
                                   "'"});
    Why.Details.push_back(
        {RemarkKind::Cause, Out.Here,
         (What + " in '" + plainNameOf(Calls.back()->Function) +
          "' cannot run on the device")
             .str()});
  }
  Why.Text += " prevents parallelization";
  if (!Cause.isTriviallyEmpty())
    Why.Details.push_back({RemarkKind::Cause, Out.Here, Cause.str()});
  Why.Details.push_back({RemarkKind::Remedy, Out.Here, Remedy.str()});
  // One call is explained once, however many obstacles it meets.
  if (Why.Where != LastRefusal.Where || Why.Text != LastRefusal.Text)
    LastRefusal = std::move(Why);
  Out.add(ir::Obstacle{LastRefusal});
}

void Lowering::refuseCall(const FunctionDecl *Callee, const Twine &Cause,
                          const Twine &Remedy) {
  for (const Frame *Call = Current; Call->InLibrary; Call = Call->Caller)
    Callee = Call->Function;
  std::string Name = "'" + plainNameOf(Callee) + "'";
  refuse(Current->InLibrary ? "A call" : "Call to " + Name, Remedy,
         Name + " " + Cause);
}

static bool allocates(const FunctionDecl *Callee) {
  return Callee->isReplaceableGlobalAllocationFunction() ||
         llvm::is_contained({"malloc", "calloc", "realloc", "free", "alloca",
                             "aligned_alloc", "posix_memalign",
                             "__builtin_alloca", "__builtin_operator_new",
                             "__builtin_operator_delete"},
                            Callee->getNameAsString());
}

static bool doesInputOrOutput(const FunctionDecl *Callee) {
  const SourceManager &Sources = Callee->getASTContext().getSourceManager();
  return llvm::any_of(Callee->redecls(), [&](const FunctionDecl *Declaration) {
    StringRef Header = Sources.getFilename(
        Sources.getExpansionLoc(Declaration->getLocation()));
    return Header.ends_with("/stdio.h") || Header.ends_with("stream") ||
           Header.contains("/ostream");
  });
}

void Lowering::refuseUndefined(const FunctionDecl *Callee) {
  if (allocates(Callee))
    refuseCall(Callee, "manages heap memory", AllocateOutside);
  else if (doesInputOrOutput(Callee))
    refuseCall(Callee, "does input or output, which must keep its order",
               "Keep the values in an array, and do the input or output "
               "outside the region");
  else if (Callee->getBuiltinID() || isInLibrary(Callee->getLocation()))
    refuseCall(Callee, "is a library function that the device lacks",
               CallOutside);
  else
    refuseCall(Callee, "has no body in this file",
               "Define it in a header, or put '#pragma acc routine' on its "
               "declaration");
}

void Lowering::refuseType(QualType Ty) {
  if (Ty->isFunctionPointerType() || Ty->isMemberFunctionPointerType())
    return refuse("Use of a function pointer",
                  "Call the function by its name, or pass a lambda");
  refuse("Type '" +
             Ty.getUnqualifiedType().getAsString(Context.getPrintingPolicy()) +
             "'",
         Current->InLibrary
             ? CallOutside
             : "Use float, double or an integer of at most 64 bits");
}

Value Lowering::refuseExpression(const Expr *E, const ExprRef &Slot) {
  if (isa<CXXNewExpr, CXXDeleteExpr>(E))
    refuse(isa<CXXNewExpr>(E) ? "Use of 'new'" : "Use of 'delete'",
           AllocateOutside);
  else if (isa<AtomicExpr>(E))
    refuse("Atomic operation of the host",
           "Use a plain variable under '#pragma acc atomic'");
  else if (isa<CXXDynamicCastExpr, CXXTypeidExpr>(E))
    refuse("Use of an object's dynamic type",
           "Keep the kind of the object in a member, and test that");
  else
    refuse("Expression '" + spell(E) + "'", "Compute it outside the region");
  return unknown(E, Slot);
}

/// Stands for the result of code that was refused, or that never returns.
Value Lowering::unknown(QualType Ty, bool IsPlace, const ExprRef &Slot) {
  auto Unset = [&](ir::Type Of) { return ir::use(Out.declare("unknown", Of)); };
  if (IsPlace || isAggregate(Ty))
    return {.At = {Ty, Slot ? Slot : Out.allocate("unknown", ir::i64(64), 1)}};
  if (Ty->isVoidType())
    return {};
  ExprRef Part = Unset(typeOf(partTypeOf(Ty)));
  return {Part, Ty->isAnyComplexType() ? Part : nullptr};
}

Value Lowering::unknown(const Expr *E, const ExprRef &Slot) {
  return unknown(E->getType(), E->isGLValue(), Slot);
}

} // namespace accc::frontend::lowering
