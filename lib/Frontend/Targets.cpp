//===- Targets.cpp - What a call that the run decides may reach -----------===//

#include "Frontend/Targets.h"

#include "Frontend/AST.h"
#include "Frontend/Nameable.h"
#include "Frontend/Routines.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/Mangle.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

#include <map>

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

struct AddressFinder : ConstDynamicRecursiveASTVisitor {
  AddressFinder() {
    ShouldVisitTemplateInstantiations = true;
    ShouldVisitImplicitCode = true;
    ShouldWalkTypesOfTypeLocs = false;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
    if (Function && (Function->isDependentContext() ||
                     (isInLibrary(Function) && !Function->isReferenced())))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    Called.insert(Call->getCallee()->IgnoreParenImpCasts());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    note(Name, Name->getDecl(), Name->isNonOdrUse());
    return true;
  }

  bool VisitMemberExpr(const MemberExpr *Name) override {
    note(Name, Name->getMemberDecl(), Name->isNonOdrUse());
    return true;
  }

  void note(const Expr *Name, const ValueDecl *Named, NonOdrUseReason Unused) {
    const auto *Function = dyn_cast<FunctionDecl>(Named);
    if (Function && Unused != NOUR_Unevaluated && !Called.contains(Name) &&
        !Function->isDependentContext() && !Function->isConsteval())
      Found.insert(Function->getCanonicalDecl());
  }

  DenseSet<const Expr *> Called;
  SetVector<const FunctionDecl *> Found;
};

} // namespace

const ClassTemplateSpecializationDecl *handlerOf(const FunctionDecl *Function) {
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Function->getDeclContext());
  return Class && isStandard(Class, {"_Function_handler"}) ? Class : nullptr;
}

const CXXRecordDecl *closureBehind(const FunctionDecl *Function) {
  const auto *Class = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
  if (const auto *Handler = handlerOf(Function))
    Class = Handler->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  return Class && Class->isLambda() ? Class : nullptr;
}

Targets &Targets::of(ASTContext &Context) {
  static std::map<const void *, Targets> OfFiles;
  if (!OfFiles.contains(&Context)) {
    OfFiles.emplace(&Context, Targets(Context));
    Context.AddDeallocation([](void *File) { OfFiles.erase(File); }, &Context);
  }
  return OfFiles.at(&Context);
}

Targets::Targets(ASTContext &Context) : Context(Context) {
  DenseMap<std::pair<const void *, const void *>, const Decl *> Locals;
  for (const Type *Ty : Context.getTypes()) {
    const CXXRecordDecl *Class =
        isa<RecordType>(Ty) ? Ty->getAsCXXRecordDecl() : nullptr;
    if (!Class || !Class->isCompleteDefinition() ||
        Class->isDependentContext() || Class->isInvalidDecl())
      continue;
    if (Class->isDynamicClass())
      Classes.insert(Class);
    if (const DeclContext *Home = Class->getDeclContext();
        Home->isFunctionOrMethod() && Class->getIdentifier() &&
        Locals.try_emplace({Home, Class->getIdentifier()}, Class)
                .first->second != Class)
      Namesakes.push_back(Class->getName());
  }
}

ArrayRef<const FunctionDecl *> Targets::functions() {
  if (!Functions) {
    AddressFinder Finder;
    Finder.TraverseAST(Context);
    Functions = std::move(Finder.Found);
  }
  return Functions->getArrayRef();
}

std::string Targets::giverFor(const NamedDecl *D, StringRef Prefix,
                              StringRef Symbol) {
  // Compilers number lambdas, unnamed types and local namesakes as they like.
  if (!all_of(Symbol, [](char C) { return isAlnum(C) || C == '_'; }) ||
      StringRef(demangle(Symbol)).contains('\'') ||
      any_of(Namesakes, [&](StringRef Name) {
        return Symbol.contains(utostr(Name.size()) + Name.str());
      }))
    return "";
  std::string Giver = (Prefix + Symbol).str();
  if (D->isExternallyVisible())
    Shared.insert(Giver);
  return Giver;
}

std::string Targets::addressGiver(const CXXRecordDecl *Class) {
  std::string Symbol;
  raw_string_ostream Out(Symbol);
  std::unique_ptr<MangleContext>(Context.createMangleContext())
      ->mangleCXXVTable(Class, Out);
  return giverFor(Class, VTablePrefix, Symbol);
}

std::string Targets::addressGiver(const FunctionDecl *Function) {
  const CXXRecordDecl *Closure = closureBehind(Function);
  if (!Closure)
    return giverFor(Function, FunctionPrefix,
                    symbolOf(Function->getMostRecentDecl()));
  const auto *Handler = handlerOf(Function);
  bool CanBeAskedFor =
      Handler ? isNameable(Handler->getTemplateArgs()[0].getAsType())
              : cast<CXXMethodDecl>(Function)->isLambdaStaticInvoker() &&
                    !Closure->isGenericLambda();
  ArrayRef<const FunctionDecl *> All = functions();
  const auto *Found = find(All, Function->getCanonicalDecl());
  return CanBeAskedFor && Found != All.end() && !isInLibrary(Closure)
             ? ClosurePrefix.str() + utostr(Found - All.begin())
             : "";
}

} // namespace accc::frontend
