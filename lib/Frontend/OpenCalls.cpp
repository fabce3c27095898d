//===- OpenCalls.cpp - A file's targets for a call of another -------------===//

#include "Frontend/OpenCalls.h"

#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/Linkage.h"
#include "Frontend/Routines.h"
#include "Frontend/Targets.h"

using namespace clang;
using namespace accc::frontend::lowering;

namespace accc::frontend {

ir::Region
callOnRoutine(const Unit &U, const FunctionDecl &Routine,
              ir::ConstructKind Caller,
              llvm::function_ref<ir::Region(const LoweringSite &)> Lower) {
  Directive Compute{
      Caller == ir::ConstructKind::Parallel ? DirectiveKind::Parallel
      : Caller == ir::ConstructKind::Serial ? DirectiveKind::Serial
                                            : DirectiveKind::Kernels};
  return callOnSite(U, {{Compute, Routine.getBody()}, &Routine}, Lower);
}

/// The method that \p Call names, or a function of its type.
static const FunctionDecl *findExample(ASTContext &Context,
                                       const ir::OpenCall &Call) {
  Targets &Known = Targets::of(Context);
  if (!Call.IsVirtual) {
    for (const FunctionDecl *Function : Known.functions())
      if (keyOfType(Context, Function->getMostRecentDecl()->getType()) ==
          Call.Key)
        return Function->getMostRecentDecl();
    return nullptr;
  }
  for (const CXXRecordDecl *Class : Known.classes())
    for (const CXXMethodDecl *Method : Class->methods())
      if (Method->isVirtual() && !isInLibrary(Class) &&
          symbolOf(Method) == Call.Key)
        return Method;
  return nullptr;
}

std::optional<ir::Region> lowerOpenCall(const Unit &U, const ir::OpenCall &Call,
                                        ir::ConstructKind Caller) {
  const FunctionDecl *Example = findExample(U.Context, Call);
  if (!Example)
    return std::nullopt;
  const auto *Type = Example->getType()->castAs<FunctionProtoType>();
  const FunctionDecl *Receiver = receiverOf(U.Context, Type);
  ir::OpenCall Grown = Call;
  auto Lower = [&](const LoweringSite &Site) {
    ir::Region Routine;
    Lowering L(Site, usageOf(Site), Routine);
    lowerRoutineBody(L, [&](auto &, ArrayRef<Value> Args, const ExprRef &Slot) {
      ExprRef Key = Args.consume_front().Real;
      if (!Call.IsVirtual)
        return dispatchCall(L, functionsFor(L, Key, Type, Args, Slot),
                            {Type, Key, Args, Slot, &Grown});
      const auto *Method = cast<CXXMethodDecl>(Example);
      Place Object{U.Context.getCanonicalTagType(Method->getParent()), Key};
      return dispatchCall(L,
                          overridersFor(L, Method, Object, Grown, Args, Slot),
                          {Type, Key, Args, Slot, &Grown});
    });
    return Routine;
  };
  ir::Region Routine = callOnRoutine(U, *Receiver, Caller, Lower);
  if (Grown.Targets == Call.Targets)
    return std::nullopt;
  return Routine;
}

} // namespace accc::frontend
