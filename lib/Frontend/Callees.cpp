//===- Callees.cpp - The functions that code may call ---------------------===//

#include "Frontend/Callees.h"

#include "Frontend/AST.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

Callees::Callees(const Unit &U) : Context(U.Context) {
  for (const FunctionDecl *Function : U.Functions) {
    if (const auto *Method = dyn_cast<CXXMethodDecl>(Function))
      noteOverrider(Method, Method);
    if (Function->getOverloadedOperator() == OO_Call)
      Passed.insert(Function);
    noteAddresses(Function->getBody());
  }
  for (const Decl *D : Context.getTranslationUnitDecl()->decls())
    if (const auto *Global = dyn_cast<VarDecl>(D))
      noteAddresses(Global->getInit());
}

void Callees::noteOverrider(const CXXMethodDecl *Method,
                            const FunctionDecl *Last) {
  for (const CXXMethodDecl *Base :
       Method->getCanonicalDecl()->overridden_methods()) {
    Overriders[Base->getCanonicalDecl()].push_back(Last);
    noteOverrider(Base, Last);
  }
}

void Callees::noteAddresses(const Stmt *S) {
  if (!S)
    return;
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    if (const auto *Function = dyn_cast<FunctionDecl>(Name->getDecl()))
      Passed.insert(Function);
  const auto *Call = dyn_cast<CallExpr>(S);
  for (const Stmt *Child : S->children())
    if (!Call || Child != Call->getCallee() || !Call->getDirectCallee())
      noteAddresses(Child);
}

void Callees::add(const Decl *D, FunctionSet &Found) const {
  const auto *Function = dyn_cast_or_null<FunctionDecl>(D);
  if (!Function)
    return;
  Found.insert_range(Overriders.lookup(Function->getCanonicalDecl()));
  const FunctionDecl *Defined = Function->getDefinition();
  Found.insert(Defined ? Defined : Function);
}

void Callees::addDestructor(QualType Ty, FunctionSet &Found) const {
  const CXXRecordDecl *Class =
      Ty.isNull() ? nullptr
                  : Ty->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (Class && Class->hasDefinition())
    add(Class->getDestructor(), Found);
}

void Callees::addWithParameters(QualType FunctionType,
                                FunctionSet &Found) const {
  const auto *Wanted = FunctionType->getAs<FunctionProtoType>();
  auto Takes = [&](QualType Given, const ParmVarDecl *Parameter) {
    return Context.hasSameUnqualifiedType(
        Given.getNonReferenceType(),
        Parameter->getType().getNonReferenceType());
  };
  for (const FunctionDecl *Function : Passed)
    if (!Wanted || std::ranges::equal(Wanted->param_types(),
                                      Function->parameters(), Takes))
      add(Function, Found);
}

/// The type of the function that \p Call leaves to the run, or a null.
static QualType unknownTargetOf(const CallExpr &Call) {
  if (const FunctionDecl *Callee = Call.getDirectCallee()) {
    const auto *Class = dyn_cast<CXXRecordDecl>(Callee->getDeclContext());
    bool Forwards = Class && Callee->getOverloadedOperator() == OO_Call &&
                    isStandard(Class, {"function", "move_only_function"});
    return Forwards ? Callee->getType() : QualType();
  }
  QualType Ty = Call.getCallee()->getType();
  if (Ty->isSpecificPlaceholderType(BuiltinType::BoundMember))
    return Expr::findBoundMemberType(Call.getCallee());
  return Ty->getPointeeType();
}

void Callees::addOf(const Stmt *Node, FunctionSet &Found) const {
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node)) {
    add(Made->getConstructor(), Found);
    addDestructor(Made->getType(), Found);
  } else if (const auto *Call = dyn_cast<CallExpr>(Node)) {
    if (QualType Target = unknownTargetOf(*Call); !Target.isNull())
      addWithParameters(Target, Found);
  } else if (const auto *Deleted = dyn_cast<CXXDeleteExpr>(Node)) {
    addDestructor(Deleted->getDestroyedType(), Found);
  } else if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(Node)) {
    add(Inherited->getConstructor(), Found);
  } else if (const auto *Argument = dyn_cast<CXXDefaultArgExpr>(Node)) {
    addWithin(Argument->getExpr(), Found);
  } else if (const auto *Initializer = dyn_cast<CXXDefaultInitExpr>(Node)) {
    addWithin(Initializer->getExpr(), Found);
  } else if (isa<DeclRefExpr, MemberExpr>(Node)) {
    add(cast<Expr>(Node)->getReferencedDeclOfCallee(), Found);
  }
}

void Callees::addWithin(const Stmt *Code, FunctionSet &Found) const {
  anyPart(Code, [&](const Stmt *Part) {
    addOf(Part, Found);
    return false;
  });
}

void Callees::addBesideBody(const FunctionDecl *Function,
                            FunctionSet &Found) const {
  if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
    for (const CXXCtorInitializer *Part : Constructor->inits())
      addWithin(Part->getInit(), Found);
  if (const auto *Destructor = dyn_cast<CXXDestructorDecl>(Function)) {
    for (const FieldDecl *Member : Destructor->getParent()->fields())
      addDestructor(Member->getType(), Found);
    for (const CXXBaseSpecifier &Base : Destructor->getParent()->bases())
      addDestructor(Base.getType(), Found);
  }
}

} // namespace accc::frontend
