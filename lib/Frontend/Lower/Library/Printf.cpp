//===- Printf.cpp - Printing from a kernel --------------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"

#include "llvm/ADT/StringExtras.h"

namespace accc::frontend::lowering {

/// Takes the flags, the width and the precision off \p Format, with the
/// constant from \p Args for each `*`.
static std::optional<std::string> takeFlags(ASTContext &Context,
                                            StringRef &Format,
                                            ArrayRef<const Expr *> &Args) {
  std::string Flags;
  for (; !Format.empty() && StringRef("-+ #.*0123456789").contains(Format[0]);
       Format = Format.drop_front()) {
    if (Format[0] != '*') {
      Flags += Format[0];
      continue;
    }
    Expr::EvalResult Count;
    if (Args.empty() || !Args.consume_front()->EvaluateAsInt(Count, Context))
      return std::nullopt;
    int64_t Number = Count.Val.getInt().getExtValue();
    // A negative precision is none, and a negative width has the flag `-`.
    if (Flags.ends_with('.') && Number < 0)
      Flags.pop_back();
    else if (Number != 0)
      Flags += std::to_string(Number);
  }
  return Flags;
}

/// A format that prints what `%s` with \p Flags prints of \p Text.
static std::string formatOfText(StringRef Flags, StringRef Text) {
  auto [Front, Precision] = Flags.split('.');
  size_t Width = 0, Most = 0;
  Front.ltrim("-+ #0").consumeInteger(10, Width);
  Precision.consumeInteger(10, Most);
  if (Flags.contains('.'))
    Text = Text.take_front(Most);
  std::string Padding(Width - std::min(Width, Text.size()), ' ');
  std::string Escaped = llvm::join(llvm::split(Text, '%'), "%%");
  return Front.contains('-') ? Escaped + Padding : Padding + Escaped;
}

/// Respells a format for OpenCL, which has no `ll`, `z` or `*`, and no strings
/// but literals. Moves the arguments that are left to \p Numbers.
static std::optional<std::string>
deviceFormat(ASTContext &Context, StringRef Format, ArrayRef<const Expr *> Args,
             std::vector<const Expr *> &Numbers) {
  std::string Result;
  while (!Format.empty()) {
    if (!Format.consume_front("%") || Format.starts_with("%")) {
      Result += Format[0] == '%' ? "%%" : Format.take_front();
      Format = Format.drop_front();
      continue;
    }
    std::optional<std::string> Flags = takeFlags(Context, Format, Args);
    StringRef Length = Format.take_front(Format.find_first_not_of("hlzjt"));
    Format = Format.drop_front(Length.size());
    if (!Flags || Format.empty() || Args.empty())
      return std::nullopt;
    char Conversion = Format[0];
    Format = Format.drop_front();
    const Expr *Arg = Args.consume_front();
    if (Conversion == 's' && Length.empty() && !Arg->HasSideEffects(Context)) {
      std::optional<std::string> Text = Arg->tryEvaluateString(Context);
      if (!Text)
        return std::nullopt;
      Result += formatOfText(*Flags, StringRef(*Text).split('\0').first);
      continue;
    }
    if (StringRef("fFeEgGaAc").contains(Conversion))
      Length = "";
    else if (!StringRef("diouxX").contains(Conversion))
      return std::nullopt;
    else if (!Length.empty() && Length[0] != 'h')
      Length = "l";
    Result += ("%" + *Flags + Length + Twine(Conversion)).str();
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
    Format = deviceFormat(L.Context, Text->getString(),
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
