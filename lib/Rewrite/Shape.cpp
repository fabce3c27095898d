//===- Shape.cpp - What an item of a clause is ----------------------------===//

#include "Rewrite/Shape.h"

#include "Rewrite/Text.h"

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

} // namespace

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

std::string asInteger(StringRef Expression) {
  if (int Small = 0; !Expression.getAsInteger(10, Small))
    return Expression.str();
  return "(accc_int)" + parenthesize(Expression);
}

std::string firstOf(const frontend::Range &R) {
  return R.First.Text.empty() ? "0" : asInteger(R.First.Text);
}

std::string lengthOf(const frontend::Range &R, bool Inclusive,
                     StringRef Whole) {
  if (R.Second.Text.empty())
    return asInteger(Whole) + " - " + firstOf(R);
  return asInteger(R.Second.Text) + (Inclusive ? " + 1 - " + firstOf(R) : "");
}

} // namespace accc::rewrite
