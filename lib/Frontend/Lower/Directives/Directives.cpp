//===- Directives.cpp - Directives inside a compute construct -------------===//

#include "Frontend/Lower/Directives/Directives.h"

#include "IR/Messages.h"

namespace accc::frontend::lowering {

void lowerDirective(Lowering &L, const Construct &Inner) {
  const Directive &Pragma = Inner.Pragma;
  switch (Pragma.Kind) {
  case DirectiveKind::Loop:
    L.Loops.plan(Inner);
    break;
  case DirectiveKind::Atomic:
    return lowerAtomic(L, atomicFormOf(L.Context, Inner));
  case DirectiveKind::Cache:
    L.Loops.cache(Pragma);
    break;
  case DirectiveKind::Routine:
  case DirectiveKind::Declare:
    break;
  default:
    L.Obstacles.refuse(msg::InnerDirective(), msg::MoveDirectiveOut());
  }
  L.statement(Inner.Governed);
}

unsigned widthOf(const ASTContext &Context, const Clause *C, size_t Index) {
  if (!C || Index >= C->Args.size())
    return 0;
  const Operand &Arg = C->Args[Index];
  Expr::EvalResult Result;
  if (!Arg.Value || Arg.Label == "static" || Arg.Label == "dim" ||
      !Arg.Value->EvaluateAsInt(Result, Context) ||
      Result.Val.getInt().isNegative())
    return 0;
  return Result.Val.getInt().getLimitedValue(INT_MAX);
}

static ExprRef lowerBound(Lowering &L, const Operand &Bound) {
  return Bound.Value
             ? L.Out.stable(ir::cast(ir::Type::I64, L.scalar(Bound.Value)))
             : ir::i64(0);
}

ExprRef firstOf(Lowering &L, const Range &Extent) {
  return lowerBound(L, Extent.First);
}

ExprRef lengthOf(Lowering &L, const Range &Extent, const ExprRef &First) {
  ExprRef Second = lowerBound(L, Extent.Second);
  return L.Site.Compute.Pragma.InclusiveRanges ? Second - First + 1 : Second;
}

} // namespace accc::frontend::lowering
