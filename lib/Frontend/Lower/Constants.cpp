//===- Constants.cpp - Objects whose contents are known when compiling ----===//

#include "Frontend/Lower/Lowering.h"
#include "IR/Intrinsics.h"

#include "clang/Basic/SourceManager.h"

namespace accc::frontend::lowering {

/// A larger table that the host can name is copied to the device like any other
/// array, since constant memory is small.
constexpr int64_t MaxTableBytes = 4096;

Place Lowering::table(QualType Ty, std::string Name,
                      std::vector<uint8_t> Contents) {
  ir::Array *Memory = Region.Names.makeArray(Name, ir::Storage::Constant);
  Memory->Bytes = ir::i64(static_cast<int64_t>(Contents.size()));
  Memory->ElementBytes =
      std::max<int64_t>(bytesOf(Context, Context.getBaseElementType(Ty)), 1);
  Memory->Contents = std::move(Contents);
  return completeObject(Ty, ir::addressOf(Memory), std::move(Name));
}

/// Only the end of the file can hand a value to a routine.
static bool isRoutine(const LoweringSite &Site) {
  return Site.Compute.Governed == Site.Function->getBody();
}

Place Lowering::stringLiteral(const StringLiteral *E) {
  std::vector<uint8_t> Contents(E->getBytes().begin(), E->getBytes().end());
  Contents.resize(bytesOf(Context, E->getType()));
  Place Text = table(E->getType(), "text", std::move(Contents));
  // Equal literals of one file are one object, but __func__ is another.
  SourceLocation Token = E->getBeginLoc();
  if (Token.isInvalid() ||
      *Context.getSourceManager().getCharacterData(Token) == '_')
    return Text;
  ir::Capture Original{ir::Capture::Value, "", isRoutine(Site)};
  llvm::raw_string_ostream Spelling(Original.Text);
  E->outputString(Spelling);
  Original.Name = Text.Name;
  Prologue.push_back(
      {ir::Effect{ir::Intrinsic::Original,
                  {Text.Address, capture(Original, ir::Type::Ptr)}}});
  return Text;
}

static const APValue *constantValueOf(const ValueDecl *Variable) {
  if (const auto *Argument = dyn_cast<TemplateParamObjectDecl>(Variable))
    return &Argument->getValue();
  const auto *Object = dyn_cast<VarDecl>(Variable);
  if (!Object || isa<ParmVarDecl>(Object) || Object->isWeak())
    return nullptr;
  const VarDecl *Definition = nullptr;
  const Expr *Init = Object->getAnyInitializer(Definition);
  if (!Init || Init->isValueDependent())
    return nullptr;
  QualType Ty = Definition->getType();
  QualType Leaf = Object->getASTContext().getBaseElementType(Ty);
  if (!Leaf.isConstQualified() || Leaf.isVolatileQualified() ||
      Ty->isVariablyModifiedType())
    return nullptr;
  return Definition->evaluateValue();
}

static bool hasOriginal(const ir::Body &Prologue, const Place &Table) {
  return llvm::any_of(Prologue, [&](const ir::Stmt &S) {
    const ir::Effect *Said = ir::asEffect(S, ir::Intrinsic::Original);
    return Said && Said->Args[0] == Table.Address;
  });
}

std::optional<Place> Lowering::constant(const ValueDecl *Variable) {
  // Null if taking it might not compile or link, or would find a lambda's copy.
  auto AddressOfOriginal = [&](const Place &Table) -> ExprRef {
    const auto *Object = dyn_cast<VarDecl>(Variable);
    if (!Object || !Object->getDefinition())
      return nullptr;
    if (Object->hasLocalStorage()) {
      if (Object->getDeclContext() != Current->Function)
        return nullptr;
      if (Current != &Root || isDeclaredInside(Site, Object))
        return Table.Address;
    }
    if (Object->getStorageClass() == SC_Register ||
        isInLibrary(Object->getLocation()))
      return nullptr;
    std::optional<ir::Capture> Name = nameOnHost(Object, nullptr);
    return Name && (Name->AtFileScope || !isRoutine(Site))
               ? capture(*Name, ir::Type::Ptr)
               : nullptr;
  };
  auto Identified = [&](const Place &Table) {
    if ((!Table.Known || Current->Uses->needsAddress(Variable)) &&
        !hasOriginal(Prologue, Table))
      if (ExprRef Address = AddressOfOriginal(Table))
        Prologue.push_back(
            {ir::Effect{ir::Intrinsic::Original, {Table.Address, Address}}});
    return Table;
  };
  if (auto Made = Constants.find(Variable); Made != Constants.end())
    return Identified(Made->second);
  QualType Ty = cast<ValueDecl>(Variable->getMostRecentDecl())->getType();
  if (bytesOf(Context, Ty.getNonReferenceType()) > MaxTableBytes &&
      !isDeclaredInside(Site, Variable) && nameOnHost(Variable, nullptr))
    return std::nullopt;
  const APValue *Contents = constantValueOf(Variable);
  if (!Contents)
    return std::nullopt;
  std::optional<std::vector<uint8_t>> Image = imageOf(Context, *Contents, Ty);
  if (!Image)
    return std::nullopt;
  Place Result = table(Ty, Variable->getNameAsString(), std::move(*Image));
  if (std::optional<ir::Type> Scalar = scalarTypeOf(Context, Ty))
    Result.Known = numberOf(*Contents, *Scalar);
  return Identified(Constants[Variable] = Result);
}

} // namespace accc::frontend::lowering
