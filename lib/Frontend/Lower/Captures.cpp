//===- Captures.cpp - Variables that live outside the region --------------===//

#include "Frontend/Lower/Lowering.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"

#include "llvm/Support/FormatVariadic.h"

namespace accc::frontend::lowering {

ExprRef Lowering::capture(ir::Capture Wanted, ir::Type Ty) {
  auto Found = llvm::find_if(Region.Captures, [&](const ir::Capture &Other) {
    return Other.Kind == Wanted.Kind && Other.Text == Wanted.Text &&
           Other.AtFileScope == Wanted.AtFileScope &&
           Other.HostCopy == Wanted.HostCopy;
  });
  int64_t Index = Found - Region.Captures.begin();
  if (Found == Region.Captures.end())
    Region.Captures.push_back(std::move(Wanted));
  return std::make_shared<ir::Expr>(
      ir::Expr{.Kind = ir::Op::Capture, .Ty = Ty, .Int = Index});
}

ExprRef Lowering::captureValue(std::string Text, ir::Type Ty) {
  bool IsPointer = Ty == ir::Type::Ptr;
  return convert(Ty, capture({ir::Capture::Value, std::move(Text)},
                             IsPointer ? Ty : ir::Type::I64));
}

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
        cast<NamedDecl>(D)->getLinkageInternal() != Linkage::External;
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

/// How the host source can name \p Variable. \p Use is its mention, if any.
std::optional<ir::Capture> Lowering::nameOnHost(const ValueDecl *Variable,
                                                const Expr *Use) {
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
      Current == &Root && Mention && !mayBeFoundInside(Uses, Variable);
  if ((IsSpelledAlike && isPlainMention(Site, Uses, Mention)) ||
      (IsLocal && !isDeclaredInside(Site, Variable) &&
       ((Current == &Root && !(Object && Object->isLocalExternDecl())) ||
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
    return ir::Capture{ir::Capture::Address, spell(Mention)};
  const auto *Class = dyn_cast<CXXRecordDecl>(Variable->getDeclContext());
  if (!Class || !Class->Encloses(Site.Function) ||
      isa<VarTemplateSpecializationDecl>(Variable))
    return std::nullopt;
  Name.Text = Class->getNameAsString() + "::" + Name.Text;
  return Name;
}

/// The program's own object. With \p HostCopy, as the host sees it at launch.
Place Lowering::hostObject(const ValueDecl *Variable, const Expr *Use,
                           bool HostCopy) {
  if (auto Made = HostObjects.find(Variable);
      !HostCopy && Made != HostObjects.end())
    return Made->second;
  QualType Declared = cast<ValueDecl>(Variable->getMostRecentDecl())->getType();
  QualType Ty = Declared.getNonReferenceType();
  std::string Name = Variable->getNameAsString();
  const auto *Object = dyn_cast<VarDecl>(Variable);
  std::optional<ir::Capture> Wanted = nameOnHost(Variable, Use);
  if (!Wanted || (Use && Use->refersToBitField())) {
    refuse(msg::VariableOutOfReach(Name), msg::DeclareOrPassPointer(),
           msg::NoAddressAtDirective(Name));
    return unknown(Ty, true).At;
  }

  captureSizes(Ty, Wanted->Text);
  Wanted->Rows = rowsIn(Context, Ty);
  const RecordDecl *Record = Ty->getAsRecordDecl();
  bool IsWhole = Object && !Declared->isReferenceType();
  if (!Ty->isVariableArrayType() &&
      (!Record || (IsWhole && !Record->hasFlexibleArrayMember())))
    Wanted->Bytes = bytesOf(Context, Ty);
  Wanted->HostCopy = HostCopy;
  Wanted->IsVariable = IsWhole;
  if (HostCopy || Around.isConfined(Variable))
    Ty.removeLocalVolatile();
  Place Result = completeObject(Ty, capture(*Wanted, ir::Type::Ptr), Name);
  if (!IsWhole)
    Result.Complete = nullptr;
  if (Ty->isVariableArrayType())
    Out.into(Prologue, [&] {
      Out.add(ir::Effect{
          ir::Intrinsic::Extent,
          {Result.Address, Result.Address + sizeOf(Ty), ir::boolean(false)}});
    });
  if (!HostCopy)
    HostObjects[Variable] = Result;
  return Result;
}

/// A variable of the region's own that starts with the host's value.
Place Lowering::startingCopy(const ValueDecl *Variable, const Expr *Use) {
  QualType Ty = Variable->getType().getNonReferenceType();
  bool IsRead = !Around.isConfined(Variable) || Ty->isVariablyModifiedType() ||
                !Uses.mayChange(Variable) ||
                mayRead(Site.Compute.Governed, Variable);
  Place Original = IsRead ? hostObject(Variable, Use, true) : Place();
  Place Own = newVariable(Variable);
  if (IsRead && isAggregate(Ty))
    copy(Own, Original);
  else if (IsRead)
    write(Own, read(Original));
  if (Own.Variable && !Uses.mayChange(Variable))
    Out.markFixed(Own.Variable);
  return Own;
}

Place Lowering::outerVariable(const ValueDecl *Variable, const Expr *Use) {
  if (Current != &Root)
    return hostObject(Variable, Use, false);
  if (auto Made = Copies.find(Variable); Made != Copies.end())
    return Made->second;
  QualType Ty = Variable->getType();
  if (!isa<VarDecl>(Variable) || !Ty->isScalarType() || !hasDeviceType(Ty))
    return hostObject(Variable, Use, false);
  bool IsFirstPrivate = isFirstPrivateByDefault(Site, Uses, Variable);
  bool NeedsNoWriteBack =
      Around.isConfined(Variable) &&
      (!Uses.mayChange(Variable) || !Around.isReadAfter(Variable));
  if (!IsFirstPrivate && !NeedsNoWriteBack)
    return hostObject(Variable, Use, false);
  Place Own;
  llvm::SaveAndRestore At(Out.Here, Region.Where);
  Out.into(IsFirstPrivate && Uses.mayChange(Variable) ? GangPrologue : Prologue,
           [&] { Own = startingCopy(Variable, Use); });
  return Copies[Variable] = Own;
}

} // namespace accc::frontend::lowering
