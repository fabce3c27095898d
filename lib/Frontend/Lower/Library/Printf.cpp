//===- Printf.cpp - Printing from a kernel --------------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"

namespace accc::frontend::lowering {

/// Respells a format for OpenCL, which has no `ll` or `z` and no strings but
/// literals. Moves the arguments that are left to \p Numbers.
static std::optional<std::string>
deviceFormat(StringRef Format, ArrayRef<const Expr *> Args,
             std::vector<const Expr *> &Numbers) {
  std::string Result;
  while (!Format.empty()) {
    if (!Format.consume_front("%") || Format.starts_with("%")) {
      Result += Format[0] == '%' ? "%%" : Format.take_front();
      Format = Format.drop_front();
      continue;
    }
    StringRef Flags =
        Format.take_front(Format.find_first_not_of("-+ #.0123456789"));
    Format = Format.drop_front(Flags.size());
    StringRef Length = Format.take_front(Format.find_first_not_of("hlzjt"));
    Format = Format.drop_front(Length.size());
    if (Format.empty() || Args.empty())
      return std::nullopt;
    char Conversion = Format[0];
    Format = Format.drop_front();
    const Expr *Arg = Args.consume_front();
    const auto *Text = dyn_cast<StringLiteral>(Arg->IgnoreParenImpCasts());
    if (Conversion == 's' && Flags.empty() && Text && Text->isOrdinary() &&
        !Text->getString().contains('%')) {
      Result += Text->getString();
      continue;
    }
    if (StringRef("fFeEgGaAc").contains(Conversion))
      Length = "";
    else if (!StringRef("diouxX").contains(Conversion))
      return std::nullopt;
    else if (!Length.empty() && Length[0] != 'h')
      Length = "l";
    Result += ("%" + Flags + Length + Twine(Conversion)).str();
    // OpenCL takes a float as it is, on a device without doubles too.
    if (const auto *Promotion = dyn_cast<ImplicitCastExpr>(Arg);
        Promotion && Promotion->getCastKind() == CK_FloatingCast)
      Arg = Promotion->getSubExpr();
    Numbers.push_back(Arg);
  }
  return Args.empty() ? std::optional(Result) : std::nullopt;
}

std::optional<Value> print(Lowering &L, const CallExpr *E,
                           const FunctionDecl *Callee) {
  if (!L.Loops.isInIndependentLoop() &&
      L.Region.Kind != ir::ConstructKind::Parallel) {
    L.Obstacles.refuseCall(Callee, msg::WritesOutput, msg::PrintAfterOrVouch());
    return L.Obstacles.unknown(E);
  }
  const auto *Text =
      dyn_cast<StringLiteral>(E->getArg(0)->IgnoreParenImpCasts());
  std::vector<const Expr *> Numbers;
  std::optional<std::string> Format;
  if (Text && E == L.frame().Discarded)
    Format = deviceFormat(Text->getString(),
                          {E->getArgs() + 1, E->getNumArgs() - 1}, Numbers);
  if (!Format) {
    L.Obstacles.refuseCall(Callee, msg::PrintsOnlyNumbers,
                           msg::UseLiteralFormat());
    return L.Obstacles.unknown(E);
  }
  ir::Effect Print{ir::Intrinsic::Printf, {}, std::move(*Format)};
  for (const Value &Number : L.arguments(Numbers))
    Print.Args.push_back(Number.Real ? Number.Real : ir::i32(0));
  L.Out.add(std::move(Print));
  return Value();
}

} // namespace accc::frontend::lowering
