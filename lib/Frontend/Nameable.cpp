//===- Nameable.cpp - The types that the end of a file can spell ----------===//

#include "Frontend/Nameable.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/QualTypeNames.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

static bool isNameable(const TemplateArgument &Argument) {
  switch (Argument.getKind()) {
  case TemplateArgument::Type:
    return isNameable(Argument.getAsType());
  case TemplateArgument::Integral:
    return isNameable(Argument.getIntegralType());
  case TemplateArgument::Pack:
    return all_of(
        Argument.pack_elements(),
        [](const TemplateArgument &Element) { return isNameable(Element); });
  default:
    return false;
  }
}

static bool isNameable(const TagDecl &Tag) {
  if (!Tag.hasNameForLinkage() || Tag.getParentFunctionOrMethod() ||
      Tag.getAccess() == AS_private || Tag.getAccess() == AS_protected)
    return false;
  // As the function `stat` hides the struct.
  if (any_of(
          Tag.getDeclContext()->getRedeclContext()->lookup(Tag.getDeclName()),
          IsaPred<ValueDecl>))
    return false;
  if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Tag)) {
    AccessSpecifier Access = Instance->getSpecializedTemplate()->getAccess();
    if (Access == AS_private || Access == AS_protected ||
        !isNameable(TemplateArgument(Instance->getTemplateArgs().asArray())))
      return false;
  }
  const auto *Outer = dyn_cast<TagDecl>(Tag.getDeclContext());
  return !Outer || isNameable(*Outer);
}

bool isNameable(QualType Ty) {
  Ty = Ty.getCanonicalType();
  if (const TagDecl *Tag = Ty->getAsTagDecl())
    return isNameable(*Tag);
  if (Ty->isPointerOrReferenceType())
    return isNameable(Ty->getPointeeType());
  if (Ty->isConstantArrayType() || Ty->isIncompleteArrayType())
    return isNameable(Ty->getAsArrayTypeUnsafe()->getElementType());
  if (const auto *Function = Ty->getAs<FunctionProtoType>())
    return isNameable(Function->getReturnType()) &&
           all_of(Function->param_types(),
                  [](QualType Each) { return isNameable(Each); });
  return Ty->isBuiltinType() || Ty->isAnyComplexType();
}

static PrintingPolicy policyOf(const ASTContext &Context) {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  return Policy;
}

std::string spellType(QualType Ty, const ASTContext &Context) {
  return TypeName::getFullyQualifiedName(Ty, Context, policyOf(Context),
                                         /*WithGlobalNsPrefix=*/true);
}

std::optional<std::string> spellTemplate(const TemplateDecl &Template) {
  const ASTContext &Context = Template.getASTContext();
  if (const auto *Outer = dyn_cast<TagDecl>(Template.getDeclContext())) {
    if (Template.getAccess() != AS_public || !isNameable(*Outer))
      return std::nullopt;
    return spellType(Context.getCanonicalTagType(Outer), Context) +
           "::" + Template.getName().str();
  }
  std::string Name = "::";
  raw_string_ostream Out(Name);
  Template.printQualifiedName(Out, policyOf(Context));
  return Name;
}

} // namespace accc::frontend
