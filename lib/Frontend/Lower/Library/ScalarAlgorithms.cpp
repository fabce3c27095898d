//===- ScalarAlgorithms.cpp - min, max, clamp and swap of scalars ---------===//

#include "Frontend/Lower/Library/ScalarAlgorithms.h"

#include "Frontend/Lower/Library/Library.h"

#include "llvm/ADT/StringSwitch.h"

namespace accc::frontend::lowering {

/// The arguments of such a call, or the elements of its braced list.
static ArrayRef<const Expr *> operandsOf(const CallExpr *Algorithm) {
  if (Algorithm->getNumArgs() == 1)
    if (const auto *Braced = dyn_cast<CXXStdInitializerListExpr>(
            Algorithm->getArg(0)->IgnoreImplicit()))
      if (const auto *List =
              dyn_cast<InitListExpr>(Braced->getSubExpr()->IgnoreImplicit()))
        return {List->getInits(), List->getNumInits()};
  return {Algorithm->getArgs(), Algorithm->getNumArgs()};
}

ScalarAlgorithm scalarAlgorithmOf(const Expr *E) {
  using enum ScalarAlgorithm;
  const auto *Call = dyn_cast<CallExpr>(E);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  if (!Callee || !Callee->getIdentifier() || !Callee->isInStdNamespace())
    return None;
  ScalarAlgorithm Kind = llvm::StringSwitch<ScalarAlgorithm>(Callee->getName())
                             .Case("min", Min)
                             .Case("max", Max)
                             .Case("clamp", Clamp)
                             .Case("swap", Swap)
                             .Default(None);
  auto Fits = [&](const Expr *Arg) {
    QualType Ty = Arg->getType();
    return scalarTypeOf(Callee->getASTContext(), Ty) &&
           (Kind == Swap || (Ty->isRealType() && !Ty->isEnumeralType() &&
                             !Ty->isBooleanType()));
  };
  bool IsBraced = Call->getNumArgs() == 1 && (Kind == Min || Kind == Max);
  bool Plain = (IsBraced || Call->getNumArgs() == (Kind == Clamp ? 3 : 2)) &&
               !operandsOf(Call).empty() &&
               llvm::all_of(operandsOf(Call), Fits);
  return Plain ? Kind : None;
}

static bool picksObject(const Expr *E) {
  const auto *Pair = dyn_cast<BinaryOperator>(E);
  return isa<ConditionalOperator>(E) || (Pair && Pair->isCommaOp()) ||
         scalarAlgorithmOf(E) != ScalarAlgorithm::None;
}

Value scalarAlgorithm(Lowering &L, const CallExpr *E) {
  ScalarAlgorithm Kind = scalarAlgorithmOf(E);
  if (Kind == ScalarAlgorithm::Swap) {
    std::vector<Value> Sides = L.arguments({E->getArgs(), 2});
    Value First = L.Out.stable(L.Mem.read(Sides[0].At));
    L.Mem.write(Sides[0].At, L.Mem.read(Sides[1].At));
    L.Mem.write(Sides[1].At, First);
    return {};
  }
  // The arguments are references, so each is read after all have run. One that
  // picks among objects is read as it runs, and so goes last.
  ArrayRef<const Expr *> Operands = operandsOf(E);
  std::vector<Value> Args(Operands.size());
  std::vector<std::pair<size_t, size_t>> Marks;
  for (bool Last : {false, true})
    for (auto [Index, Arg] : llvm::enumerate(Operands)) {
      const Expr *Bare = Arg->IgnoreParenNoopCasts(L.Context);
      if ((Arg->isGLValue() && picksObject(Bare)) != Last)
        continue;
      bool IsRead =
          Last || Arg->isPRValue() || isa<MaterializeTemporaryExpr>(Bare);
      Args[Index] = IsRead ? L.valueOf(Arg) : L.emit(Arg);
      Marks.emplace_back(Index, L.Out.mark());
    }
  for (auto [Index, Mark] : llvm::reverse(Marks))
    Args[Index] = L.Out.keep(Args[Index], Mark);
  ExprRef Result;
  for (auto [Index, Arg] : llvm::enumerate(Args)) {
    ExprRef Next = Arg.Real ? Arg.Real : L.Mem.read(Arg.At).Real;
    bool Lowers = Kind == ScalarAlgorithm::Min ||
                  (Kind == ScalarAlgorithm::Clamp && Index == 2);
    Result = Result
                 ? ir::binary(Lowers ? ir::Op::Min : ir::Op::Max, Result, Next)
                 : Next;
  }
  return {Result};
}

} // namespace accc::frontend::lowering
