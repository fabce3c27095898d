//===- Constants.cpp - Objects that are known when compiling --------------===//

#include "Frontend/Lower/Core/Constants.h"

#include "Frontend/Lower/Core/Images.h"
#include "Frontend/Lower/Core/Source.h"
#include "IR/Intrinsics.h"

#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace accc::frontend::lowering {

/// A larger table that the host can name is copied to the device like any other
/// array, since constant memory is small.
constexpr int64_t MaxTableBytes = 4096;

Place ConstantPool::table(QualType Ty, std::string Name,
                          std::vector<uint8_t> Contents) {
  ir::Array *Table = Names.makeArray(Name, ir::Storage::Constant);
  Table->Bytes = ir::i64(static_cast<int64_t>(Contents.size()));
  Table->ElementBytes =
      std::max<int64_t>(bytesOf(Context, Context.getBaseElementType(Ty)), 1);
  Table->Contents = std::move(Contents);
  return completeObject(Ty, ir::addressOf(Table), std::move(Name));
}

Place ConstantPool::stringLiteral(const StringLiteral *E) {
  std::vector<uint8_t> Contents(E->getBytes().begin(), E->getBytes().end());
  Contents.resize(bytesOf(Context, E->getType()));
  Place Text = table(E->getType(), "text", std::move(Contents));
  // Equal literals of one file are one object, but __func__ is another.
  SourceLocation Token = E->getBeginLoc();
  if (Token.isInvalid() ||
      *Context.getSourceManager().getCharacterData(Token) == '_')
    return Text;
  // Only the end of the file can hand a value to a routine.
  ir::Capture Original{ir::Capture::Value, "", isRoutine(Site)};
  llvm::raw_string_ostream Spelling(Original.Text);
  E->outputString(Spelling);
  Original.Name = Text.Name;
  Out.Prologue.push_back(
      {ir::Effect{ir::Intrinsic::Original,
                  {Text.Address, Host.capture(Original, ir::Type::Ptr)}}});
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

std::optional<Place> ConstantPool::find(const ValueDecl *Variable) {
  // Null if taking it might not compile or link, or would find a lambda's copy.
  auto AddressOfOriginal = [&](const Place &Table) -> ExprRef {
    const auto *Object = dyn_cast<VarDecl>(Variable);
    if (!Object || !Object->getDefinition())
      return nullptr;
    if (Object->hasLocalStorage()) {
      if (Object->getDeclContext() != Stack.top().Function)
        return nullptr;
      if (!Stack.isAtRoot() || isDeclaredInside(Site, Object))
        return Table.Address;
    }
    if (Object->getStorageClass() == SC_Register || isInLibrary(Object))
      return nullptr;
    std::optional<ir::Capture> Name = Host.nameOnHost(Object, nullptr);
    return Name && (Name->AtFileScope || !isRoutine(Site))
               ? Host.capture(*Name, ir::Type::Ptr)
               : nullptr;
  };
  auto Identified = [&](const Place &Table) {
    if ((!Table.Known || Stack.top().Uses->needsAddress(Variable)) &&
        !hasOriginal(Out.Prologue, Table))
      if (ExprRef Address = AddressOfOriginal(Table))
        Out.Prologue.push_back(
            {ir::Effect{ir::Intrinsic::Original, {Table.Address, Address}}});
    return Table;
  };
  if (auto Made = Constants.find(Variable); Made != Constants.end())
    return Identified(Made->second);
  QualType Ty = cast<ValueDecl>(Variable->getMostRecentDecl())->getType();
  if (bytesOf(Context, Ty.getNonReferenceType()) > MaxTableBytes &&
      !isDeclaredInside(Site, Variable) && Host.nameOnHost(Variable, nullptr))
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
