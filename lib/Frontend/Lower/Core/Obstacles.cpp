//===- Obstacles.cpp - Saying what cannot run on a device -----------------===//

#include "Frontend/Lower/Core/Obstacles.h"

#include "Frontend/Lower/Core/Layout.h"
#include "Frontend/Lower/Core/Source.h"
#include "IR/Messages.h"

#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace accc::frontend::lowering {

constexpr size_t MaxCallsShown = 12;

void ObstacleReporter::refuse(const ir::Message &What,
                              const ir::Message &Remedy,
                              const ir::Message &Cause) {
  LibraryRefused = Stack.top().InLibrary;
  std::vector<const Frame *> Calls;
  for (const Frame *Call = &Stack.top(); Call->Caller; Call = Call->Caller)
    if (Call->Function != Call->Caller->Function)
      Calls.insert(Calls.begin(), Call);

  // The user knows the library's function that they called, not its helpers.
  while (Calls.size() > 1 && Calls.back()->InLibrary &&
         Calls.back()->Caller->InLibrary)
    Calls.pop_back();

  ir::Remark Why{Out.Here, msg::Prevents(What)};
  if (!Calls.empty()) {
    Why = {Calls.front()->CallSite,
           msg::Prevents(msg::CallTo(plainNameOf(Calls.front()->Function)))};
    for (const Frame *Call : llvm::drop_begin(Calls))
      if ((!Call->Caller->InLibrary || !Call->InLibrary) &&
          Why.Details.size() < MaxCallsShown)
        Why.Details.push_back(
            {Call->CallSite, msg::Calls(plainNameOf(Call->Caller->Function),
                                        plainNameOf(Call->Function))});
    Why.Details.push_back(
        {Out.Here, msg::ObstacleIn(What, plainNameOf(Calls.back()->Function))});
  }
  if (Cause)
    Why.Details.push_back({Out.Here, Cause});
  Why.Details.push_back({Out.Here, Remedy});
  // One call is explained once, however many obstacles it meets.
  if (Why.Where != LastRefusal.Where || Why.Says != LastRefusal.Says)
    LastRefusal = std::move(Why);
  Out.add(ir::Obstacle{LastRefusal});
}

void ObstacleReporter::refuseCall(
    const FunctionDecl *Callee,
    llvm::function_ref<ir::Message(StringRef Name)> Cause,
    const ir::Message &Remedy) {
  for (const Frame *Call = &Stack.top(); Call->InLibrary; Call = Call->Caller)
    Callee = Call->Function;
  std::string Name = plainNameOf(Callee);
  refuse(Stack.top().InLibrary ? msg::CallInLibrary() : msg::CallTo(Name),
         Remedy, Cause(Name));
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

void ObstacleReporter::refuseUndefined(const FunctionDecl *Callee) {
  if (Callee->isReplaceableGlobalAllocationFunction())
    refuseCall(Callee, msg::ManagesHeap, msg::AllocateOutside());
  else if (doesInputOrOutput(Callee))
    refuseCall(Callee, msg::DoesInputOrOutput, msg::InputOrOutputOutside());
  else if (Callee->getBuiltinID() || isInLibrary(Callee))
    refuseCall(Callee, msg::DeviceLacks, msg::CallOutside());
  else
    refuseCall(Callee, msg::NoBody, msg::DefineInHeader());
}

void ObstacleReporter::refuseType(QualType Ty) {
  if (Ty->isFunctionPointerType())
    return refuse(msg::FunctionPointer(), msg::CallByName());
  refuse(msg::UnsupportedType(
             Ty.getUnqualifiedType().getAsString(Context.getPrintingPolicy())),
         Stack.top().InLibrary ? msg::CallOutside() : msg::UseDeviceType());
}

Value ObstacleReporter::refuseExpression(const Expr *E, const ExprRef &Slot) {
  if (isa<CXXNewExpr, CXXDeleteExpr>(E))
    refuse(msg::HeapOperator(isa<CXXNewExpr>(E) ? "new" : "delete"),
           msg::AllocateOutside());
  else if (isa<AtomicExpr>(E))
    refuse(msg::HostAtomic(), msg::UseAccAtomic());
  else if (isa<CXXDynamicCastExpr, CXXTypeidExpr>(E))
    refuse(msg::DynamicType(), msg::KeepKindInMember());
  else
    refuse(msg::UnsupportedExpression(spell(Context, E)),
           msg::ComputeOutside());
  return unknown(E, Slot);
}

Value ObstacleReporter::unknown(QualType Ty, bool IsPlace,
                                const ExprRef &Slot) {
  auto Unset = [&](ir::Type Of) { return ir::use(Out.declare("unknown", Of)); };
  if (IsPlace || isAggregate(Ty))
    return {.At = {Ty, Slot ? Slot : Out.allocate("unknown", ir::i64(64), 1)}};
  if (Ty->isVoidType())
    return {};
  ExprRef Part = Unset(typeOf(Context, partTypeOf(Ty)));
  return {Part, Ty->isAnyComplexType() ? Part : nullptr};
}

Value ObstacleReporter::unknown(const Expr *E, const ExprRef &Slot) {
  return unknown(E->getType(), E->isGLValue(), Slot);
}

} // namespace accc::frontend::lowering
