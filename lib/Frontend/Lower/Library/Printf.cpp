//===- Printf.cpp - Printing from a kernel --------------------------------===//

#include "Frontend/Lower/Library/Models.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"

#include "llvm/ADT/StringExtras.h"

namespace accc::frontend::lowering {

/// The text that \p E points to, if it is a literal, or a parameter that got
/// one, as in a wrapper of printf.
static std::optional<std::string> knownText(Lowering &L, const Expr *E) {
  if (E->HasSideEffects(L.Context))
    return std::nullopt;
  if (std::optional<std::string> Text = E->tryEvaluateString(L.Context))
    return Text;
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  auto Found = L.frame().Variables.find(Name ? Name->getDecl() : nullptr);
  const ExprRef Address =
      Found == L.frame().Variables.end() ? nullptr : Found->second.Known;
  const ir::Array *Table =
      Address && Address->Kind == ir::Op::AddressOf ? Address->Memory : nullptr;
  if (!Table || Table->Kind != ir::Storage::Constant)
    return std::nullopt;
  return llvm::toStringRef(Table->Contents).str();
}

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
deviceFormat(Lowering &L, StringRef Format, ArrayRef<const Expr *> Args,
             std::vector<const Expr *> &Numbers) {
  std::string Result;
  while (!Format.empty()) {
    if (!Format.consume_front("%") || Format.starts_with("%")) {
      Result += Format[0] == '%' ? "%%" : Format.take_front();
      Format = Format.drop_front();
      continue;
    }
    std::optional<std::string> Flags = takeFlags(L.Context, Format, Args);
    StringRef Length = Format.take_front(Format.find_first_not_of("hlzjt"));
    Format = Format.drop_front(Length.size());
    if (!Flags || Format.empty() || Args.empty())
      return std::nullopt;
    char Conversion = Format[0];
    Format = Format.drop_front();
    const Expr *Arg = Args.consume_front();
    if (Conversion == 's' && Length.empty()) {
      std::optional<std::string> Text = knownText(L, Arg);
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
  std::optional<std::string> Text = knownText(L, E->getArg(0));
  std::vector<const Expr *> Numbers;
  std::optional<std::string> Format;
  if (Text && E == L.frame().Discarded)
    Format = deviceFormat(L, StringRef(*Text).split('\0').first,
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
