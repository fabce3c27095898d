//===- Constants.cpp - Objects whose contents are known when compiling ----===//

#include "Frontend/Lower/Lowering.h"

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

Place Lowering::stringLiteral(const StringLiteral *E) {
  std::vector<uint8_t> Contents(E->getBytes().begin(), E->getBytes().end());
  Contents.resize(bytesOf(Context, E->getType()));
  return table(E->getType(), "text", std::move(Contents));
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

std::optional<Place> Lowering::constant(const ValueDecl *Variable) {
  if (auto Made = Constants.find(Variable); Made != Constants.end())
    return Made->second;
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
  return Constants[Variable] = Result;
}

} // namespace accc::frontend::lowering
