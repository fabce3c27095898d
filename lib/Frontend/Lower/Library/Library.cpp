//===- Library.cpp - Finding the model of a library function --------------===//

#include "Frontend/Lower/Library/Models.h"

#include "Frontend/Lower/Core/Wide.h"
#include "Frontend/Lower/Dispatch.h"
#include "Frontend/Lower/Library/Eigen.h"
#include "Frontend/Lower/Library/Numerics.h"

#include "llvm/ADT/StringExtras.h"

namespace accc::frontend::lowering {

namespace {

struct Row {
  StringRef Names;
  bool NeedsPrefix;
  CallModel *OfCall;
  BodyModel *OfBody;
  bool IsInner = false;

  bool has(StringRef Name) const {
    return llvm::any_of(llvm::split(Names, ' '), [&](StringRef Pattern) {
      auto [Front, Back] = Pattern.split('*');
      return Front == Pattern ? Name == Pattern
                              : Name.starts_with(Front) && Name.ends_with(Back);
    });
  }
};

} // namespace

static constexpr Row Models[] = {
#define BUILTIN(Names, Model) {Names, true, Model, nullptr},
#define LIBC(Names, Model) {Names, false, Model, nullptr},
#define INNER(Names, Model) {Names, false, Model, nullptr, true},
#define ALGORITHM(Names, Model) {Names, false, nullptr, Model},
#include "Frontend/Lower/Library/Models.def"
};

StringRef bareNameOf(const FunctionDecl *Callee) {
  StringRef Name = Callee->getName();
  Name.consume_front("__builtin_");
  return Name;
}

bool isMethodOfStandard(const FunctionDecl *Function, StringRef Class) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return Method && isStandard(Method->getParent(), Class);
}

/// A program may have its own function under one of the C library's names.
static bool isOfCLibrary(const FunctionDecl *Callee) {
  if (llvm::is_contained({"acc_on_device", "__accc_on_device"},
                         Callee->getName()))
    return true;
  const FunctionDecl *Definition = Callee->getDefinition();
  return (Callee->getBuiltinID() ||
          (Callee->isExternC() && isInLibrary(Callee->getCanonicalDecl()))) &&
         (!Definition || isInLibrary(Definition));
}

std::optional<Value> modelCall(Lowering &L, const CallExpr *E,
                               const FunctionDecl *Callee) {
  if (scalarAlgorithmOf(E) != ScalarAlgorithm::None && E->isPRValue())
    return scalarAlgorithm(L, E);
  if (Callee->isReplaceableGlobalAllocationFunction())
    return heapOperator(L, E, Callee);
  if (isPastLastRecursion(L, Callee))
    return convertTo(L.Context, E->getType(), {ir::i32(0)});
  if (!Callee->getIdentifier())
    return std::nullopt;
  if (isEigensSlowPath(L, E, Callee)) {
    L.Out.add(ir::Trap{});
    return E->getType()->isVoidType() ? Value()
                                      : Value{ir::constant(ir::Type::Ptr, 0)};
  }
  // std::move and its kin, whose bodies Clang does not instantiate.
  if (Callee->getBuiltinID() && Callee->isInStdNamespace() &&
      Callee->getPrimaryTemplate()) {
    Place Object = L.place(E->getArg(0));
    return E->isGLValue() ? Value{.At = Object}
                          : Value{L.Mem.addressOf(Object)};
  }
  bool IsInner = !isOfCLibrary(Callee);
  if ((IsInner &&
       !(Callee->getName().starts_with("_") && isInLibrary(Callee))) ||
      llvm::any_of(E->arguments(), [](const Expr *Arg) {
        return isWideInteger(Arg->getType());
      }))
    return std::nullopt;
  StringRef Name = bareNameOf(Callee);
  bool HasPrefix = Name != Callee->getName();
  for (const Row &Model : Models)
    if (Model.OfCall && Model.IsInner == IsInner &&
        (HasPrefix || !Model.NeedsPrefix) && Model.has(Name))
      if (std::optional<Value> Result = Model.OfCall(L, E, Callee))
        return Result;
  return std::nullopt;
}

bool modelBody(Lowering &L) {
  if (modelEigenBody(L))
    return true;
  const FunctionDecl *Function = L.frame().Function;
  if (dispatchAsBody(L) || visitByIndices(L) || modelSharedCount(L))
    return true;
  // The forms that begin with an execution policy do not begin with a range.
  if (!L.frame().InLibrary || !Function->getIdentifier() ||
      !Function->isInStdNamespace() || Function->getNumParams() < 2 ||
      !ASTContext::hasSameType(Function->getParamDecl(0)->getType(),
                               Function->getParamDecl(1)->getType()))
    return false;
  return llvm::any_of(Models, [&](const Row &Model) {
    return Model.OfBody && Model.has(Function->getName()) && Model.OfBody(L);
  });
}

} // namespace accc::frontend::lowering
