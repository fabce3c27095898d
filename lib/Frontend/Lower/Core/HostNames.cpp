//===- HostNames.cpp - How the host source can name a variable ------------===//

#include "Frontend/Lower/Core/Captures.h"

#include "Frontend/Lower/Core/Source.h"

#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace accc::frontend::lowering {

/// Whether \p Scope, or a namespace that it uses, has another thing than \p D
/// of that name.
static bool hasNamesake(const DeclContext *Scope, const NamedDecl *D,
                        llvm::SmallPtrSetImpl<const DeclContext *> &Seen) {
  if (!Seen.insert(Scope->getPrimaryContext()).second)
    return false;
  auto IsOther = [&](const NamedDecl *Found) {
    return !declaresSameEntity(Found->getUnderlyingDecl(), D);
  };
  return llvm::any_of(Scope->lookup(D->getDeclName()), IsOther) ||
         llvm::any_of(Scope->using_directives(), [&](const auto *Using) {
           return hasNamesake(Using->getNominatedNamespace(), D, Seen);
         });
}

/// Whether \p D lies in an unnamed namespace, and has a name that is not its
/// own alone outside it.
static bool isEclipsed(const NamedDecl *D) {
  const DeclContext *Home = D->getDeclContext()->getRedeclContext(),
                    *Scope = Home;
  while (Scope->isNamespace() &&
         cast<NamespaceDecl>(Scope)->isAnonymousNamespace())
    Scope = Scope->getParent()->getRedeclContext();
  llvm::SmallPtrSet<const DeclContext *, 8> Seen;
  return Scope != Home && D->getDeclName() && hasNamesake(Scope, D, Seen);
}

/// A template that is static has instances with no linkage, whatever their
/// arguments.
static bool hasOnlyNumbersAsArguments(const Decl *D) {
  const auto *Instance = dyn_cast<VarTemplateSpecializationDecl>(D);
  return Instance &&
         llvm::all_of(Instance->getTemplateArgs().asArray(),
                      [](const TemplateArgument &Arg) {
                        return Arg.getKind() == TemplateArgument::Integral
                                   ? Arg.getIntegralType()->isBuiltinType()
                                   : Arg.getKind() == TemplateArgument::Type &&
                                         Arg.getAsType()->isBuiltinType();
                      });
}

/// Whether code at the end of the file can spell the name of \p Variable.
static bool isReachableAtFileScope(const VarDecl *Variable) {
  if (Variable->getTLSKind() != VarDecl::TLS_None ||
      llvm::none_of(Variable->redecls(), [](const VarDecl *Declaration) {
        return !Declaration->getLexicalDeclContext()->isFunctionOrMethod();
      }))
    return false;
  for (const Decl *D = Variable; !isa<TranslationUnitDecl>(D);
       D = cast<Decl>(D->getDeclContext())) {
    bool HasLocalArguments =
        isa<ClassTemplateSpecializationDecl, VarTemplateSpecializationDecl>(
            D) &&
        cast<NamedDecl>(D)->getLinkageInternal() != Linkage::External &&
        !hasOnlyNumbersAsArguments(D);
    if (D->getAccess() == AS_private || D->getAccess() == AS_protected ||
        isa<FunctionDecl>(D) || HasLocalArguments ||
        (isa<NamedDecl>(D) && isEclipsed(cast<NamedDecl>(D))))
      return false;
  }
  return true;
}

/// The name of \p Parameter. An element of a pack has none, and is picked by an
/// expression that is valid for a pack of any length.
static std::string spellParameter(const ParmVarDecl *Parameter) {
  std::string Name = Parameter->getNameAsString();
  if (!isElementOfPack(Parameter))
    return Name;
  const auto *Function = cast<FunctionDecl>(Parameter->getDeclContext());
  auto HasName = [&](const ParmVarDecl *Other) {
    return Other->getDeclName() == Parameter->getDeclName();
  };
  auto Index = llvm::count_if(
      Function->parameters().take_front(Parameter->getFunctionScopeIndex()),
      HasName);
  return llvm::formatv(
      "*(__extension__(const char *[]){{(const char "
      "*)__builtin_addressof({0})..., \"\"})[{1} < sizeof...({0}) ? {1} : 0]",
      Name, Index);
}

std::optional<ir::Capture> Captures::nameOnHost(const ValueDecl *Variable,
                                                const Expr *Use) const {
  const Usage &Uses = *Stack.root().Uses;
  ir::Capture Name{ir::Capture::Address, Variable->getNameAsString()};
  const auto *Object = dyn_cast<VarDecl>(Variable);
  const auto *Mention = dyn_cast_or_null<DeclRefExpr>(Use);
  bool IsLocal = !Object || Object->isLocalVarDeclOrParm();
  if (Name.Text.empty())
    return std::nullopt;
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
    Name.Text = spellParameter(Parameter);
  // A lambda can use a constant that it does not capture.
  if (Mention && Mention->isNonOdrUse() && Object &&
      Object->hasLocalStorage() && Object->getDeclContext() != Site.Function)
    return std::nullopt;
  bool IsSpelledAlike =
      Stack.isAtRoot() && Mention && !mayBeFoundInside(Uses, Variable);
  if ((IsSpelledAlike && isPlainMention(Site, Uses, Mention)) ||
      (IsLocal && !isDeclaredInside(Site, Variable) &&
       ((Stack.isAtRoot() && !(Object && Object->isLocalExternDecl())) ||
        Around.isVisible(Variable))))
    return Name;
  if (Object && isReachableAtFileScope(Object)) {
    Name.AtFileScope = true;
    if (Context.getLangOpts().CPlusPlus)
      Name.Text = "::" + nameOf(Object);
    return Name;
  }
  if (IsSpelledAlike && Mention->getQualifier() &&
      !Site.Function->isTemplateInstantiation())
    return ir::Capture{ir::Capture::Address, spell(Context, Mention)};
  const auto *Class = dyn_cast<CXXRecordDecl>(Variable->getDeclContext());
  if (!Class || !Class->Encloses(Site.Function) ||
      isa<VarTemplateSpecializationDecl>(Variable))
    return std::nullopt;
  Name.Text = Class->getNameAsString() + "::" + Name.Text;
  return Name;
}

} // namespace accc::frontend::lowering
