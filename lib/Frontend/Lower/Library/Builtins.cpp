//===- Builtins.cpp - The compiler's own functions ------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "Frontend/Lower/Core/Overflow.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

/// The other arguments are hints.
std::optional<Value> firstArgument(Lowering &L, const CallExpr *E,
                                   const FunctionDecl *) {
  Value First = L.valueOf(E->getArg(0));
  size_t Mark = L.Out.mark();
  for (const Expr *Hint : llvm::drop_begin(E->arguments()))
    if (Hint->HasSideEffects(L.Context))
      L.discard(Hint);
  return convertTo(L.Context, E->getType(), L.Out.keep(First, Mark));
}

std::optional<Value> doNothing(Lowering &, const CallExpr *,
                               const FunctionDecl *) {
  return Value();
}

std::optional<Value> prefetch(Lowering &L, const CallExpr *E,
                              const FunctionDecl *) {
  L.discard(E->getArg(0));
  return Value();
}

std::optional<Value> takeAddress(Lowering &L, const CallExpr *E,
                                 const FunctionDecl *) {
  return Value{L.Mem.addressOf(L.place(E->getArg(0)))};
}

/// Folding has taken the calls whose answer is yes.
std::optional<Value> notConstant(Lowering &L, const CallExpr *E,
                                 const FunctionDecl *) {
  return convertTo(L.Context, E->getType(), {ir::i32(0)});
}

std::optional<Value> checkedArithmetic(Lowering &L, const CallExpr *E,
                                       const FunctionDecl *Callee) {
  if (E->getNumArgs() != 3 || !E->getArg(2)->getType()->isPointerType() ||
      isAggregate(E->getArg(2)->getType()->getPointeeType()))
    return std::nullopt;
  StringRef Name = Callee->getName();
  ir::Op Kind = Name.contains("add")   ? ir::Op::Add
                : Name.contains("sub") ? ir::Op::Sub
                                       : ir::Op::Mul;
  std::vector<Value> Args = L.arguments({E->getArgs(), 2});
  Place Target = L.pointee(E->getArg(2));
  CheckedResult Result = checked(L.Out, Kind, typeOf(L.Context, Target.Ty),
                                 Args[0].Real, Args[1].Real);
  L.Mem.write(Target, {Result.Wrapped});
  return convertTo(L.Context, E->getType(), {Result.Overflows});
}

/// Each kernel counts as a device's code, so that what is reserved for the host
/// is no part of it.
std::optional<Value> askDevice(Lowering &L, const CallExpr *E,
                               const FunctionDecl *) {
  constexpr int64_t Host = 2, NotHost = 3;
  ExprRef Kind = ir::cast(ir::Type::I32, L.scalar(E->getArg(0)));
  std::optional<int64_t> Known = ir::asInt(Kind);
  if (Known != Host && Known != NotHost)
    return Value{ir::call(ir::Type::I32, ir::Intrinsic::OnDevice, {Kind})};
  L.Out.add(ir::Effect{ir::Intrinsic::DeviceCode});
  return Value{ir::i32(Known == NotHost)};
}

} // namespace accc::frontend::lowering
