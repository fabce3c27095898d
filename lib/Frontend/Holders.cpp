//===- Holders.cpp - The variables that an access reaches -----------------===//

#include "Frontend/Holders.h"

#include "Frontend/AST.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

const Expr *wholeOf(const Expr *Place, const ASTContext &Context) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
    return Element->getIdx()->HasSideEffects(Context) ? nullptr
                                                      : Element->getBase();
  if (const auto *Member = dyn_cast<MemberExpr>(Place))
    return Member->getBase();
  if (const auto *Target = dyn_cast<UnaryOperator>(Place))
    return Target->getOpcode() == UO_Deref ? Target->getSubExpr() : nullptr;
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Place);
  return Call && Call->getOperator() == OO_Subscript &&
                 Call->getNumArgs() == 2 &&
                 isStandardArray(Call->getArg(0)->getType()) &&
                 !Call->getArg(1)->HasSideEffects(Context)
             ? Call->getArg(0)
             : nullptr;
}

SmallVector<const Decl *> holdersOf(const Expr *Place,
                                    const ASTContext &Context) {
  SmallVector<const Decl *> Holders;
  for (; Place; Place = wholeOf(Place, Context)) {
    Place = Place->IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(Place))
      Holders.push_back(Member->getMemberDecl());
    if (const auto *Name = dyn_cast<DeclRefExpr>(Place))
      Holders.push_back(Name->getDecl()->getCanonicalDecl());
    if (isa<DeclRefExpr, CXXThisExpr>(Place))
      return Holders;
  }
  return {};
}

std::pair<const Expr *, bool> accessBy(const Stmt *S) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
      Cast && Cast->getCastKind() == CK_LValueToRValue)
    return {Cast->getSubExpr(), true};
  if (const auto *Set = dyn_cast<BinaryOperator>(S);
      Set && Set->isAssignmentOp())
    return {Set->getLHS(), Set->isCompoundAssignmentOp()};
  if (const auto *Step = dyn_cast<UnaryOperator>(S);
      Step && Step->isIncrementDecrementOp())
    return {Step->getSubExpr(), true};
  return {};
}

} // namespace accc::frontend
