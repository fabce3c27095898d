//===- Operations.cpp - Operators whose overloads Clang chose -------------===//

#include "Frontend/Lower/Library/Operations.h"

#include "Frontend/Lower/Library/ScalarAlgorithms.h"

#include <deque>

namespace accc::frontend::lowering {

/// The operator that \p E applies, whether it is built in or overloaded.
static OverloadedOperatorKind takeApart(const Expr *E,
                                        SmallVectorImpl<const Expr *> &Parts) {
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E)) {
    Parts.assign({Rewritten->getLHS(), Rewritten->getRHS()});
    return BinaryOperator::getOverloadedOperator(Rewritten->getOpcode());
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
    Parts.assign({Binary->getLHS(), Binary->getRHS()});
    return BinaryOperator::getOverloadedOperator(Binary->getOpcode());
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
    Parts.push_back(Unary->getSubExpr());
    return UnaryOperator::getOverloadedOperator(Unary->getOpcode());
  }
  const auto *Call = dyn_cast<CallExpr>(E);
  const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(E);
  if (!Call)
    return OO_None;
  if (!Overloaded)
    Parts.push_back(Call->getCallee());
  llvm::copy_if(Call->arguments(), std::back_inserter(Parts),
                [](const Expr *Arg) { return !isa<CXXDefaultArgExpr>(Arg); });
  return Overloaded ? Overloaded->getOperator() : OO_Call;
}

/// Whether lowering \p E yields a plain object, for which another can stand.
static bool isOperand(const Expr *E, const Pattern &Wanted) {
  return (E->isLValue() || (E->isXValue() && Wanted.MayBeMoved)) &&
         ASTContext::hasSameType(E->getType(), Wanted.Ty) &&
         isa<DeclRefExpr, MemberExpr, UnaryOperator, ArraySubscriptExpr,
             CallExpr>(E) &&
         !E->refersToBitField() &&
         scalarAlgorithmOf(E) == ScalarAlgorithm::None;
}

static bool collect(const Expr *E, const Pattern &Wanted, Operation &Found) {
  if (Wanted.Operator == OO_None) {
    Found.Operands.push_back(E);
    return isOperand(E, Wanted);
  }
  SmallVector<const Expr *, 4> Parts;
  return takeApart(E, Parts) == Wanted.Operator &&
         std::ranges::equal(Parts, Wanted.Operands,
                            [&](const Expr *Part, const Pattern &Inner) {
                              return collect(
                                  Part->IgnoreUnlessSpelledInSource(), Inner,
                                  Found);
                            });
}

static std::optional<Operation> match(const Expr *E, const Pattern &Wanted) {
  Operation Found{E, {}};
  return collect(E, Wanted, Found) ? std::optional(Found) : std::nullopt;
}

std::optional<Operation> findOperation(Lowering &L, const Pattern &Wanted) {
  std::optional<Operation> Found;
  anyReachable(
      L.frame().Function,
      [&](const FunctionDecl *Callee) { return isInLibrary(Callee); },
      [&](const Expr *E) { return (Found = match(E, Wanted)).has_value(); });
  return Found;
}

Value lowerOperation(Lowering &L, const Operation &Found,
                     ArrayRef<Place> Operands) {
  llvm::SaveAndRestore Unbound(L.frame().Operands);
  for (auto [Written, Given] : llvm::zip_equal(Found.Operands, Operands))
    L.frame().Operands[Written] = Given;
  return L.Lives.scoped([&]() -> Value {
    if (!Found.Whole->getType()->isScalarType())
      return L.discard(Found.Whole), Value();
    return {L.condition(Found.Whole)};
  });
}

const FunctionDecl *calleeOf(const Expr *E) {
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return Call->getDirectCallee();
  const auto *Construction = dyn_cast<CXXConstructExpr>(E);
  return Construction ? Construction->getConstructor() : nullptr;
}

bool anyReachable(const FunctionDecl *Function,
                  llvm::function_ref<bool(const FunctionDecl *)> Enters,
                  llvm::function_ref<bool(const Expr *)> Test) {
  llvm::SmallPtrSet<const FunctionDecl *, 16> Seen;
  std::deque<const Stmt *> Open = {Function->getBody()};
  for (; !Open.empty(); Open.pop_front()) {
    const Stmt *S = Open.front();
    if (!S || isa<CXXNoexceptExpr, UnaryExprOrTypeTraitExpr, LambdaExpr>(S))
      continue;
    llvm::append_range(Open, S->children());
    const auto *E = dyn_cast<Expr>(S);
    if (E && Test(E))
      return true;
    const FunctionDecl *Callee = E ? calleeOf(E) : nullptr;
    if (!Callee || !Seen.insert(Callee).second || !Enters(Callee) ||
        !Callee->hasBody(Callee))
      continue;
    Open.push_back(Callee->getBody());
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        Open.push_back(Init->getInit());
  }
  return false;
}

} // namespace accc::frontend::lowering
