//===- Printer.cpp - Statements and expressions as text -------------------===//

#include "CodeGen/Printer.h"

#include "IR/Build.h"
#include "IR/Intrinsics.h"

#include "llvm/ADT/StringExtras.h"

#include <charconv>
#include <cmath>

using namespace accc::ir;
using llvm::formatv;

namespace accc::codegen {

constexpr unsigned MaxNestedMacros = 4;

std::string Printer::typeName(Type Ty) const {
  static constexpr const char *Names[] = {
      "unsigned char",   "signed char", "unsigned char", "short",
      "unsigned short",  "int",         "unsigned",      "accc_int",
      "__UINT64_TYPE__", "float",       "double",        "accc_int"};
  return Names[static_cast<int>(Ty)];
}

std::string Printer::nonFinite(Type Ty, double Value) const {
  return formatv("({0}){1}{2}", typeName(Ty), std::signbit(Value) ? "-" : "",
                 std::isnan(Value) ? "__builtin_nan(\"\")" : "__builtin_inf()");
}

Printer::Text Printer::deepExtremum(const ExprRef &E) {
  return {formatv("({{ {0} accc_a = {1}, accc_b = {2}; {3}(accc_a, accc_b); })",
                  typeName(E->Ty), expr(E->Ops[0]), expr(E->Ops[1]),
                  macroOf(E))};
}

Printer::Text Printer::reinterpreted(const ExprRef &Bitcast) {
  return {formatv("ACCC_BITCAST({0}, {1}, {2})", typeName(Bitcast->Ty),
                  typeName(Bitcast->Ops[0]->Ty), expr(Bitcast->Ops[0]))};
}

std::string Printer::expr(const ExprRef &E, Level Within) {
  Text Inner = text(E);
  return Inner.Binds < Within ? "(" + Inner.Code + ")" : Inner.Code;
}

std::string Printer::arguments(llvm::ArrayRef<ExprRef> Args) {
  std::vector<std::string> Parts;
  for (const ExprRef &Arg : Args)
    Parts.push_back(expr(Arg));
  return llvm::join(Parts, ", ");
}

std::string Printer::operand(char Letter, const Use &Call, size_t Index) {
  const ExprRef &E = Call.Args[Index];
  return Letter == 't' ? typeName(E->Ty)
                       : expr(E, Letter == 'p' ? Primary : Any);
}

Printer::Text Printer::spell(const char *Form, const Use &Call) {
  if (!Form)
    llvm::report_fatal_error("'" + rowOf(Call.Callee).Name +
                             "' has no spelling here");
  std::string Code;
  for (llvm::StringRef Rest = Form; !Rest.empty();) {
    if (!Rest.consume_front("$")) {
      Code += Rest.front();
      Rest = Rest.drop_front();
    } else if (Rest.consume_front("T")) {
      Code += typeName(Call.Result);
    } else if (Rest.consume_front("f")) {
      if (Call.Args[0]->Ty == Type::F32 && Call.Result != Type::Bool)
        Code += 'f';
    } else if (Rest.consume_front("s")) {
      Code += quoted(Call.Literal);
    } else if (Rest.consume_front(",")) {
      Code += Call.Args.empty() ? "" : ", ";
    } else {
      llvm::StringRef Letter = Rest.take_while(llvm::isAlpha);
      size_t Index = Rest[Letter.size()] - '0';
      Rest = Rest.drop_front(Letter.size() + 1);
      size_t End = Rest.consume_front("*") ? Call.Args.size() : Index + 1;
      for (llvm::ListSeparator Comma; Index < End; ++Index)
        Code += llvm::StringRef(Comma).str() +
                operand(Letter.empty() ? ' ' : Letter[0], Call, Index);
    }
  }
  return {Code, Form[0] == '(' || Form[0] == '*' ? Prefix : Primary};
}

Printer::Text Printer::literal(const ExprRef &E) const {
  std::string Code;
  if (E->Kind == Op::Float) {
    if (!std::isfinite(E->Float))
      return {nonFinite(E->Ty, E->Float), Prefix};
    char Digits[32];
    char *End = E->Ty == Type::F32
                    ? std::to_chars(Digits, std::end(Digits),
                                    static_cast<float>(E->Float))
                          .ptr
                    : std::to_chars(Digits, std::end(Digits), E->Float).ptr;
    Code.assign(Digits, End);
    if (Code.find_first_of(".e") == std::string::npos)
      Code += ".0";
    Code += E->Ty == Type::F32 ? "f" : "";
  } else if (E->Ty == Type::U64 || E->Ty == Type::U32) {
    Code = std::to_string(static_cast<uint64_t>(E->Int)) +
           (E->Ty == Type::U64 ? "UL" : "U");
  } else {
    std::string Suffix = sizeOf(E->Ty) == 8 ? "L" : "";
    // The least integer has no literal.
    if (E->Int == INT64_MIN || (E->Ty == Type::I32 && E->Int == INT32_MIN))
      return {std::to_string(E->Int + 1) + Suffix + " - 1", Sum};
    Code = std::to_string(E->Int) + Suffix;
  }
  return {Code, Code.front() == '-' ? Prefix : Primary};
}

Printer::Text Printer::infix(const ExprRef &E) {
  struct Row {
    Op Kind;
    const char *Sign;
    Level Binds;
  };
  static constexpr Row Rows[] = {
      {Op::Add, "+", Sum},         {Op::Sub, "-", Sum},
      {Op::Mul, "*", Product},     {Op::Div, "/", Product},
      {Op::Rem, "%", Product},     {Op::Shl, "<<", Shift},
      {Op::Shr, ">>", Shift},      {Op::BitAnd, "&", Bitwise},
      {Op::BitOr, "|", Bitwise},   {Op::BitXor, "^", Bitwise},
      {Op::Eq, "==", Comparison},  {Op::Ne, "!=", Comparison},
      {Op::Lt, "<", Comparison},   {Op::Le, "<=", Comparison},
      {Op::And, "&&", LogicalAnd}, {Op::Or, "||", LogicalOr}};
  const Row &R = *llvm::find_if(
      Rows, [&](const Row &Other) { return Other.Kind == E->Kind; });
  // Parentheses also go where readers and compilers expect them.
  Level Right = R.Binds == Bitwise || R.Binds == Shift ? Product
                : R.Binds == LogicalOr ? Bitwise
                                       : static_cast<Level>(R.Binds + 1);
  Level Left = R.Binds >= Sum || E->Ops[0]->Kind == E->Kind ? R.Binds : Right;
  if (R.Binds == Comparison)
    Left = Right;
  return {expr(E->Ops[0], Left) + " " + R.Sign + " " + expr(E->Ops[1], Right),
          R.Binds};
}

static unsigned nestedExtrema(const ExprRef &E) {
  unsigned Inner = 0;
  for (const ExprRef &Operand : E->Ops)
    Inner = std::max(Inner, nestedExtrema(Operand));
  return Inner + (E->Kind == Op::Min || E->Kind == Op::Max);
}

Printer::Text Printer::text(const ExprRef &E) {
  const std::vector<ExprRef> &Ops = E->Ops;
  Text Result;
  switch (E->Kind) {
  case Op::Int:
  case Op::Float:
    return literal(E);
  case Op::Var:
    return {nameOf(E->Variable)};
  case Op::Cast:
    if (E->Ty == Type::Bool)
      return {expr(Ops[0], Shift) + " != 0", Comparison};
    return {"(" + typeName(E->Ty) + ")" + expr(Ops[0], Prefix), Prefix};
  case Op::Select:
    return {expr(Ops[0], LogicalOr) + " ? " + expr(Ops[1], LogicalOr) + " : " +
                expr(Ops[2], Ternary),
            Ternary};
  case Op::Min:
  case Op::Max:
    if (nestedExtrema(E) > MaxNestedMacros)
      return deepExtremum(E);
    return {macroOf(E) + "(" + arguments(Ops) + ")"};
  case Op::Capture:
  case Op::Load:
  case Op::AddressOf:
  case Op::Call:
    return special(E);
  case Op::Bitcast:
    return reinterpreted(E);
  case Op::Not:
    return {"!" + expr(Ops[0], Prefix), Prefix};
  case Op::Neg:
  case Op::Complement:
    Result = {(E->Kind == Op::Neg ? "-" : "~") + expr(Ops[0], Primary), Prefix};
    break;
  default:
    Result = infix(E);
  }
  // C does narrow arithmetic in int.
  if (sizeOf(E->Ty) < 4 && E->Ty != Type::Bool)
    return {"(" + typeName(E->Ty) + ")(" + Result.Code + ")", Prefix};
  return Result;
}

void Printer::braces(const std::string &Head, llvm::function_ref<void()> Inside,
                     const std::string &Tail) {
  line("{0}{{", Head.empty() ? "" : Head + " ");
  ++Depth;
  Inside();
  --Depth;
  if (!Tail.empty())
    line("{0}", Tail);
}

void Printer::bytes(const std::string &Declaration,
                    llvm::ArrayRef<uint8_t> Contents) {
  constexpr size_t PerLine = 16;
  braces(
      Declaration + " __attribute__((aligned(16))) =",
      [&] {
        for (; !Contents.empty();
             Contents = Contents.drop_front(std::min(PerLine, Contents.size())))
          line("{0:$[, ]},",
               llvm::make_range(Contents.begin(),
                                Contents.take_front(PerLine).end()));
        line("0");
      },
      "};");
}

void Printer::assign(const Assign &Set) {
  line("{0} = {1};", nameOf(Set.Target), expr(Set.Value));
}

void Printer::list(Stmts List) {
  for (const Stmt &S : List)
    stmt(S);
}

void Printer::branch(const If &Branch) {
  braces(
      "if (" + expr(Branch.Condition) + ")", [&] { list(Branch.Then); },
      Branch.Else.empty() ? "}" : "");
  if (!Branch.Else.empty())
    braces("} else", [&] { list(Branch.Else); });
}

void Printer::stmt(const Stmt &S) {
  auto Iterate = [&](const std::string &Head) {
    braces(Head, [&] {
      startIteration();
      list(*bodiesOf(S)[0]);
    });
  };
  if (const auto *Set = S.as<Assign>()) {
    assign(*Set);
  } else if (const auto *Branch = S.as<If>()) {
    branch(*Branch);
  } else if (const auto *Loop = S.as<For>()) {
    const std::string &Counter = nameOf(Loop->Counter);
    std::string Declaration = beforeLoop(S);
    Iterate(formatv("for ({0}{1} = {2}; {1} < {3}; {4})", Declaration, Counter,
                    expr(Loop->Begin), expr(Loop->End, Shift),
                    Loop->Step ? Counter + " += " + expr(Loop->Step)
                               : "++" + Counter));
  } else if (const auto *Loop = S.as<While>()) {
    Iterate("while (" + expr(Loop->Condition) + ")");
  } else if (const auto *Labelled = S.as<Block>()) {
    // A block may have been copied, so each printing has a label of its own.
    std::string Label = Labels[Labelled->Label] = Identifiers.fresh("done");
    braces("", [&] { list(Labelled->Stmts); });
    line("{0}:;", Label);
  } else if (const auto *Jump = S.as<Leave>()) {
    line("goto {0};", Labels.at(Jump->Label));
  } else {
    special(S);
  }
}

} // namespace accc::codegen
