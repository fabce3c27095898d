//===- Shape.cpp - What an item of a clause is ----------------------------===//

#include "Rewrite/Shape.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/Expr.h"

using namespace clang;
using namespace llvm;

namespace accc::rewrite {
namespace {

constexpr StringRef Containers[] = {
    "vector",     "span",       "valarray",         "basic_string",
    "unique_ptr", "shared_ptr", "basic_string_view"};

bool isStandardOwner(QualType Ty) {
  const CXXRecordDecl *Class =
      Ty->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  return Class && Class->isInStdNamespace() && Class->hasDefinition() &&
         !Class->hasTrivialDestructor();
}

/// A class's `static const int N = 8` need not have an address.
bool isClassConstant(const Expr &E) {
  const auto *Member = dyn_cast_or_null<VarDecl>(E.getReferencedDeclOfCallee());
  return Member && Member->isStaticDataMember() && !Member->isInline() &&
         Member->getType()->isScalarType() && Member->getFirstDecl()->hasInit();
}

Shape shapeOfClass(const CXXRecordDecl &Class, bool HasRange) {
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Class);
  if (Instance && Class.isInStdNamespace() &&
      is_contained(Containers, Class.getName())) {
    QualType Element = Instance->getTemplateArgs()[0].getAsType();
    bool HoldsBits = Class.getName() == "vector" && Element->isBooleanType();
    return HoldsBits || isStandardOwner(Element) ? Shape::Diffuse
                                                 : Shape::Container;
  }
  return HasRange ? Shape::Container : Shape::Object;
}

/// The variable that \p E is, or is a part of; or null.
const VarDecl *variableHolding(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E)) {
    const Expr *Array = Element->getBase()->IgnoreParenImpCasts();
    return Array->getType()->isArrayType() ? variableHolding(Array) : nullptr;
  }
  if (!isa<DeclRefExpr, MemberExpr>(E))
    return nullptr;
  const auto *Member = dyn_cast<MemberExpr>(E);
  const ValueDecl *Named =
      Member ? Member->getMemberDecl() : cast<DeclRefExpr>(E)->getDecl();
  if (Named->getType()->isReferenceType())
    return nullptr;
  if (Member && isa<FieldDecl>(Named))
    return Member->isArrow() ? nullptr : variableHolding(Member->getBase());
  return dyn_cast<VarDecl>(Named);
}

/// The type of the elements that lie in an object of type \p Ty; or null.
QualType ownElementOf(QualType Ty) {
  if (const ArrayType *Array = Ty->getAsArrayTypeUnsafe())
    return Array->getElementType();
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Ty->getAsCXXRecordDecl());
  return Class && Class->isInStdNamespace() && Class->getName() == "array"
             ? Class->getTemplateArgs()[0].getAsType()
             : QualType();
}

} // namespace

bool isDeclaredConstant(const frontend::Section &S, const ASTContext &Context) {
  const VarDecl *Variable = variableHolding(S.Base.Value);
  QualType Ty = S.Base.Value->getType();
  if (!Variable || !Variable->getType().isConstant(Context) ||
      !Ty.isConstant(Context) || Ty->isPointerType())
    return false;
  if (const CXXRecordDecl *Class =
          Ty->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
      Class && (!Class->hasDefinition() || Class->hasMutableFields()))
    return false;
  if (S.Ranges.empty())
    return shapeOf(S) != Shape::Container;
  for (size_t Left = S.Ranges.size(); Left > 0 && !Ty.isNull(); --Left)
    Ty = ownElementOf(Ty);
  return !Ty.isNull();
}

Shape shapeOf(const frontend::Section &S) {
  QualType Ty = S.Base.Value->getType();
  if (Ty->isPointerType())
    return isStandardOwner(Ty->getPointeeType()) ? Shape::Diffuse
                                                 : Shape::Pointer;
  if (!S.Base.Value->isLValue() || S.Base.Value->refersToBitField() ||
      isClassConstant(*S.Base.Value))
    return Shape::Diffuse;
  if (Ty->isIncompleteArrayType())
    return S.Ranges.empty() ? Shape::Diffuse : Shape::Pointer;
  if (Ty->isArrayType())
    return isStandardOwner(Ty) ? Shape::Diffuse : Shape::Array;
  if (const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl())
    return shapeOfClass(*Class, !S.Ranges.empty());
  return Shape::Object;
}

} // namespace accc::rewrite
