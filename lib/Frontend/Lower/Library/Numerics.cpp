//===- Numerics.cpp - <random> and the special functions ------------------===//
//
// These are inlined like any other code, with what their text does not tell.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Numerics.h"

#include "Frontend/Lower/Library/Models.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/Path.h"

namespace accc::frontend::lowering {

static bool isInRandom(Lowering &L) {
  const SourceManager &Sources = L.Context.getSourceManager();
  return L.frame().InLibrary &&
         llvm::sys::path::stem(Sources.getFilename(Sources.getExpansionLoc(
             L.frame().Function->getLocation()))) == "random";
}

bool roundsEachStep(Lowering &L) { return isInRandom(L); }

ExprRef boundedIndex(Lowering &L, const ArraySubscriptExpr *E,
                     const ExprRef &Index) {
  const ConstantArrayType *State = L.Context.getAsConstantArrayType(
      E->getBase()->IgnoreParenImpCasts()->getType());
  if (!State || !isInRandom(L) ||
      L.frame().Function->getOverloadedOperator() != OO_Call)
    return Index;
  return ir::clampedIndex(ir::cast(ir::Type::I64, Index),
                          ir::i64(State->getSExtSize()));
}

/// uniform_int_distribution draws a range that is wider than its engine's digit
/// by digit, with a call for each.
static std::optional<unsigned> digitsDrawnBy(const FunctionDecl *Draw) {
  if (!Draw->hasBody(Draw))
    return std::nullopt;
  for (const Decl *Local : Draw->decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Local);
    if (!Variable || Variable->getName() != "__urngrange" ||
        !Variable->isConstexpr() || !Variable->evaluateValue())
      continue;
    uint64_t Largest = Variable->evaluateValue()->getInt().getLimitedValue();
    uint64_t Bits = Draw->getASTContext().getTypeSize(Draw->getReturnType());
    if (Bits > 64 || !Largest)
      return std::nullopt;
    unsigned Digits = 1;
    for (uint64_t Range = llvm::maxUIntN(Bits); Largest < Range; ++Digits)
      Range /= Largest + 1;
    return Digits;
  }
  return std::nullopt;
}

/// How many calls of \p Callee can be under way at once.
static std::optional<unsigned> depthOf(const FunctionDecl *Callee) {
  if (isMethodOfStandard(Callee, "uniform_int_distribution"))
    return digitsDrawnBy(Callee);
  if (!Callee->getIdentifier() || !isInLibrary(Callee))
    return std::nullopt;
  // These reflect a negative argument: the first two by calling each other.
  if (llvm::is_contained({"__expint_Ei", "__expint_E1"}, Callee->getName()))
    return 1;
  if (Callee->getName() == "__riemann_zeta_glob")
    return 2;
  return std::nullopt;
}

bool hasBoundedRecursion(const FunctionDecl *Callee) {
  return depthOf(Callee).has_value();
}

bool isPastLastRecursion(Lowering &L, const FunctionDecl *Callee) {
  // An engine of the user's may have a distribution of its own.
  unsigned UnderWay = 0;
  for (const Frame *Call = &L.frame(); Call->InLibrary; Call = Call->Caller)
    UnderWay += declaresSameEntity(Call->Function, Callee);
  return UnderWay && depthOf(Callee) == UnderWay;
}

} // namespace accc::frontend::lowering
