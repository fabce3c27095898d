//===- Routines.cpp - What `routine` directives say of functions ----------===//

#include "Frontend/Routines.h"

#include "Frontend/Errors.h"
#include "Frontend/Unit.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

constexpr StringRef BindAnnotation = "acc bind";

/// All functions and lambdas. A lambda goes by the name of its variable.
struct FunctionIndex : DynamicRecursiveASTVisitor {
  bool VisitFunctionDecl(FunctionDecl *F) override {
    ByPlace[F->getLocation()] = F;
    ByName[F->getNameAsString()].push_back(F);
    return true;
  }

  bool VisitLambdaExpr(LambdaExpr *Lambda) override {
    ByPlace[Lambda->getBeginLoc()] = Lambda->getCallOperator();
    return true;
  }

  bool VisitVarDecl(VarDecl *Variable) override {
    const CXXRecordDecl *Class = Variable->getType()->getAsCXXRecordDecl();
    if (Class && Class->isLambda())
      ByName[Variable->getName()].push_back(Class->getLambdaCallOperator());
    return true;
  }

  ArrayRef<FunctionDecl *> named(StringRef Name) {
    Name = Name.take_until([](char C) { return C == '<'; });
    return ByName[Name.substr(Name.rfind(':') + 1).trim()];
  }

  DenseMap<SourceLocation, FunctionDecl *> ByPlace;
  StringMap<std::vector<FunctionDecl *>> ByName;
};

std::vector<FunctionDecl *> findSubjects(const Unit &U, FunctionIndex &Index,
                                         const Directive &D) {
  if (!D.Name.empty())
    return Index.named(D.Name);
  for (const Token &Tok : ArrayRef(U.Log.Tokens).drop_front(D.Entry)) {
    if (FunctionDecl *F = Index.ByPlace.lookup(Tok.getLocation()))
      return {F};
    if (Tok.is(tok::semi))
      break;
  }
  return {};
}

bool haveSameParameters(const FunctionDecl &A, const FunctionDecl &B) {
  return std::ranges::equal(A.parameters(), B.parameters(),
                            [&](const ParmVarDecl *X, const ParmVarDecl *Y) {
                              return ASTContext::hasSameUnqualifiedType(
                                  X->getType(), Y->getType());
                            });
}

void bind(const Unit &U, FunctionIndex &Index, const Clause &Bind,
          FunctionDecl &Subject) {
  ASTContext &Context = U.Context;
  for (FunctionDecl *Target : Index.named(Bind.Words[0])) {
    if (!haveSameParameters(Subject, *Target))
      continue;
    Expr *Reference = new (Context) DeclRefExpr(
        Context, Target, false, Target->getType(), VK_LValue, Bind.Where);
    Subject.getCanonicalDecl()->addAttr(
        AnnotateAttr::CreateImplicit(Context, BindAnnotation, &Reference, 1));
    return;
  }
  reportError(Context.getDiagnostics(), Bind.Where,
              "this file declares no function '" + Bind.Words[0] +
                  "' with the parameters of '" + Subject.getNameAsString() +
                  "'");
}

} // namespace

void resolveRoutines(const Unit &U) {
  auto Routines =
      make_filter_range(U.Pragmas.directives(), [](const Directive &D) {
        return D.Kind == DirectiveKind::Routine;
      });
  if (Routines.empty())
    return;
  FunctionIndex Index;
  Index.TraverseAST(U.Context);
  for (const Directive &D : Routines) {
    std::vector<FunctionDecl *> Subjects = findSubjects(U, Index, D);
    if (Subjects.empty())
      reportError(U.Context.getDiagnostics(), D.Where,
                  D.Name.empty()
                      ? "'routine' must name a function or be followed by one"
                      : "there is no function named '" + D.Name + "'");
    else if (const Clause *Bind = D.find(ClauseKind::Bind))
      bind(U, Index, *Bind, *Subjects.front());
  }
}

const FunctionDecl *deviceVersionOf(const FunctionDecl *Callee) {
  for (const auto *Note :
       Callee->getCanonicalDecl()->specific_attrs<AnnotateAttr>())
    if (Note->getAnnotation() == BindAnnotation && Note->isImplicit())
      return cast<FunctionDecl>(
          cast<DeclRefExpr>(*Note->args_begin())->getDecl());
  return Callee;
}

} // namespace accc::frontend
