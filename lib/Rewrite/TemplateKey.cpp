//===- TemplateKey.cpp - The template arguments in scope ------------------===//

#include "Rewrite/TemplateKey.h"

#include "Rewrite/Text.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace accc::rewrite {
namespace {

/// Walks from the inside out.
class KeyBuilder {
public:
  void addFunction(const FunctionDecl &F) {
    const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
    if (!Pattern)
      return;
    if (const FunctionDecl *Definition = Pattern->getDefinition())
      Pattern = Definition;
    noteOuterLists(*Pattern);
    const FunctionTemplateDecl *Template =
        Pattern->getDescribedFunctionTemplate();
    if (!Template || !F.getTemplateSpecializationArgs())
      return;
    addParameters(*Template->getTemplateParameters(),
                  *F.getTemplateSpecializationArgs());
    if (Template->isAbbreviated())
      addAutoParameters(F, *Pattern);
  }

  void addClass(const CXXRecordDecl &Class) {
    const CXXRecordDecl *Pattern = Class.getTemplateInstantiationPattern();
    if (!Pattern)
      return;
    if (const auto *Instance =
            dyn_cast<ClassTemplateSpecializationDecl>(&Class))
      addParameters(OuterLists.empty() ? *Pattern->getDescribedTemplateParams()
                                       : *OuterLists.pop_back_val(),
                    Instance->getTemplateInstantiationArgs());
    if (OuterLists.empty())
      noteOuterLists(*Pattern);
  }

  TemplateKey finish() {
    return {"accc_key<" + join(Texts, ", ") + ">", std::move(Arguments)};
  }

private:
  /// A member defined outside its class gives the class's parameters new names.
  template <typename T> void noteOuterLists(const T &Member) {
    for (unsigned I = 0; I < Member.getNumTemplateParameterLists(); ++I)
      if (!Member.getTemplateParameterList(I)->empty())
        OuterLists.push_back(Member.getTemplateParameterList(I));
  }

  void add(const std::string &Text, bool IsPack,
           const TemplateArgument &Argument) {
    Texts.push_back(IsPack ? "accc_key<" + Text + "...>" : Text);
    Arguments.push_back(Argument);
  }

  void addParameters(const TemplateParameterList &Parameters,
                     const TemplateArgumentList &Values) {
    for (auto [Parameter, Value] : zip(Parameters, Values.asArray())) {
      if (!Parameter->getIdentifier() || Parameter->isImplicit())
        continue;
      std::string Name = Parameter->getName().str();
      if (isa<TemplateTypeParmDecl>(Parameter))
        add(Name, Parameter->isParameterPack(), Value);
      else if (const auto *Constant =
                   dyn_cast<NonTypeTemplateParmDecl>(Parameter);
               Constant && Constant->getType()->isIntegralOrEnumerationType())
        add("accc_value<(long long)" + Name + ">", Parameter->isParameterPack(),
            Value);
    }
  }

  /// The template parameter behind an `auto` has no name.
  void addAutoParameters(const FunctionDecl &F, const FunctionDecl &Pattern) {
    for (const ParmVarDecl *Written : Pattern.parameters()) {
      if (!Written->getIdentifier() || !Written->getType()->isDependentType())
        continue;
      SmallVector<TemplateArgument> Types;
      for (const ParmVarDecl *Actual : F.parameters())
        if (Actual->getIdentifier() == Written->getIdentifier())
          Types.emplace_back(Actual->getType().getCanonicalType());
      bool IsPack = Written->isParameterPack();
      add("decltype(" + Written->getName().str() + ")", IsPack,
          IsPack ? TemplateArgument::CreatePackCopy(F.getASTContext(), Types)
                 : Types[0]);
    }
  }

  Lines Texts;
  std::vector<TemplateArgument> Arguments;
  SmallVector<const TemplateParameterList *> OuterLists;
};

} // namespace

TemplateKey keyOf(const DeclContext *Scope) {
  KeyBuilder Builder;
  while (!Scope->isFileContext()) {
    const auto *Function = dyn_cast<FunctionDecl>(Scope);
    if (Function)
      Builder.addFunction(*Function);
    else if (const auto *Class = dyn_cast<CXXRecordDecl>(Scope))
      Builder.addClass(*Class);
    Scope = Function && Function->getFriendObjectKind()
                ? Scope->getLexicalParent()
                : Scope->getParent();
  }
  return Builder.finish();
}

} // namespace accc::rewrite
