//===- Routines.cpp - What `routine` directives say of functions ----------===//

#include "Frontend/Routines.h"

#include "Frontend/Errors.h"
#include "Frontend/Unit.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

constexpr StringRef RoutineAnnotation = "acc routine";
constexpr StringRef GangAnnotation = "acc gang";
constexpr StringRef BindAnnotation = "acc bind";

void annotate(FunctionDecl &F, StringRef Name,
              MutableArrayRef<Expr *> Args = {}) {
  F.getCanonicalDecl()->addAttr(AnnotateAttr::CreateImplicit(
      F.getASTContext(), Name, Args.data(), Args.size()));
}

const AnnotateAttr *findAnnotation(const FunctionDecl *F, StringRef Name) {
  for (const auto *Note : F->getCanonicalDecl()->specific_attrs<AnnotateAttr>())
    if (Note->getAnnotation() == Name && Note->isImplicit())
      return Note;
  return nullptr;
}

/// A template's directive holds for its instantiations.
bool isMarked(const FunctionDecl *F, StringRef Name) {
  const FunctionDecl *Pattern =
      F->getTemplateInstantiationPattern(/*ForDefinition=*/false);
  return findAnnotation(F, Name) || (Pattern && findAnnotation(Pattern, Name));
}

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
    return annotate(Subject, BindAnnotation, Reference);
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
    for (FunctionDecl *Subject : Subjects) {
      annotate(*Subject, RoutineAnnotation);
      if (D.find(ClauseKind::Gang))
        annotate(*Subject, GangAnnotation);
    }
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
  if (const AnnotateAttr *Bind = findAnnotation(Callee, BindAnnotation))
    return cast<FunctionDecl>(
        cast<DeclRefExpr>(*Bind->args_begin())->getDecl());
  return Callee;
}

bool isRoutine(const FunctionDecl *Function) {
  return isMarked(Function, RoutineAnnotation);
}

bool isLinkable(const FunctionDecl *Function) {
  return Function->isExternallyVisible() && !Function->isVariadic();
}

bool isExported(const FunctionDecl *Function) {
  return isLinkable(Function) &&
         !isDiscardableGVALinkage(
             Function->getASTContext().GetGVALinkageForFunction(Function));
}

bool isGangRoutine(const FunctionDecl *Function) {
  return isMarked(Function, GangAnnotation);
}

std::string symbolOf(const NamedDecl *D) {
  // An abstract class has only these forms. The others differ from them only
  // where there are virtual bases, with which a region makes no object.
  GlobalDecl Form;
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(D))
    Form = {Constructor, Ctor_Base};
  else if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(D))
    Form = {Destructor, Dtor_Base};
  if (Form.getDecl()) {
    std::string Symbol;
    raw_string_ostream Out(Symbol);
    std::unique_ptr<MangleContext>(D->getASTContext().createMangleContext())
        ->mangleName(Form, Out);
    return Symbol;
  }
  return ASTNameGenerator(D->getASTContext()).getName(D);
}

} // namespace accc::frontend
