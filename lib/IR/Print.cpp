//===- Print.cpp - The IR as text -----------------------------------------===//

#include "IR/Print.h"

#include "IR/Intrinsics.h"
#include "IR/Parts.h"
#include "IR/Printer.h"

#include "llvm/ADT/StringExtras.h"

#include <array>
#include <charconv>

using llvm::raw_ostream;
using llvm::StringRef;

namespace accc::ir {

StringRef toString(Type Ty) {
  static constexpr std::array<llvm::StringLiteral, 12> Names = {
      "bool", "i8",  "u8",  "i16", "u16", "i32",
      "u32",  "i64", "u64", "f32", "f64", "ptr"};
  return Names[static_cast<unsigned>(Ty)];
}

namespace {

struct Infix {
  Op Kind;
  llvm::StringLiteral Text;
  int Precedence;
};

constexpr int PrefixPrecedence = 11;
constexpr Infix Infixes[] = {
    {Op::Mul, "*", 10},   {Op::Div, "/", 10},  {Op::Rem, "%", 10},
    {Op::Add, "+", 9},    {Op::Sub, "-", 9},   {Op::Shl, "<<", 8},
    {Op::Shr, ">>", 8},   {Op::Lt, "<", 7},    {Op::Le, "<=", 7},
    {Op::Eq, "==", 6},    {Op::Ne, "!=", 6},   {Op::BitAnd, "&", 5},
    {Op::BitXor, "^", 4}, {Op::BitOr, "|", 3}, {Op::And, "&&", 2},
    {Op::Or, "||", 1}};

std::string floatText(const Expr &E) {
  std::array<char, 32> Digits;
  char *First = Digits.data(), *Limit = First + Digits.size();
  char *Last =
      E.Ty == Type::F32
          ? std::to_chars(First, Limit, static_cast<float>(E.Float)).ptr
          : std::to_chars(First, Limit, E.Float).ptr;
  std::string Text(First, Last);
  if (Text.find_first_of(".en") == std::string::npos)
    Text += ".0";
  return E.Ty == Type::F32 ? Text + "f" : Text;
}

} // namespace

std::string Printer::name(const void *Object, const std::string &Name,
                          llvm::StringMap<unsigned> &Uses) {
  if (Manner == ForUsers)
    return Name;
  auto [Entry, IsNew] = Names.try_emplace(Object, Name);
  if (IsNew && ++Uses[Name] > 1)
    Entry->second += "." + std::to_string(Uses[Name]);
  return Entry->second;
}

std::string Printer::callText(StringRef Callee, llvm::ArrayRef<ExprRef> Args) {
  std::vector<std::string> Texts;
  for (const ExprRef &Argument : Args)
    Texts.push_back(text(Argument));
  return Callee.str() + "(" + llvm::join(Texts, ", ") + ")";
}

/// `a[i]` for a whole element, and `a<f32>@(i * 12 + 4)` for other bytes.
std::string Printer::loadText(const Expr &E) {
  if (Manner == ForUsers && !E.Spelling.empty())
    return E.Spelling;
  std::string Typed = "<" + toString(E.Ty).str() + ">";
  if (!E.Memory)
    return callText("load" + Typed, E.Ops);
  std::string Whole = E.Ops.size() > 1 ? text(E.Ops[1]) : name(E.Memory);
  if (E.Memory->ElementBytes == sizeOf(E.Ty))
    if (ExprRef Index = inElements(E.Ops[0], sizeOf(E.Ty)))
      return Whole + "[" + text(Index) + "]";
  return Whole + Typed + "@(" + text(E.Ops[0]) + ")";
}

std::string Printer::castText(const Expr &E, int Context) {
  const ExprRef &Value = E.Ops[0];
  if (Manner == ForUsers && !isFloat(E.Ty) && !isFloat(Value->Ty))
    return text(Value, Context);
  return callText(toString(E.Ty), Value);
}

std::string Printer::text(const ExprRef &E, int Context) {
  auto Bound = [&](int Precedence, const std::string &Text) {
    return Precedence < Context ? "(" + Text + ")" : Text;
  };
  switch (E->Kind) {
  case Op::Int:
    if (E->Ty == Type::Bool)
      return E->Int ? "true" : "false";
    return E->Ty == Type::U64 ? llvm::utostr(E->Int) : llvm::itostr(E->Int);
  case Op::Float:
    return floatText(*E);
  case Op::Var:
    return name(E->Variable);
  case Op::Capture:
    return "$" + llvm::itostr(E->Int);
  case Op::Load:
    return loadText(*E);
  case Op::AddressOf:
    return "&" + name(E->Memory);
  case Op::Cast:
    return castText(*E, Context);
  case Op::Bitcast:
    return callText("as_" + toString(E->Ty).str(), E->Ops);
  case Op::Neg:
    return Bound(PrefixPrecedence, "-" + text(E->Ops[0], PrefixPrecedence + 1));
  case Op::Not:
    return "!" + text(E->Ops[0], PrefixPrecedence);
  case Op::Complement:
    return "~" + text(E->Ops[0], PrefixPrecedence);
  case Op::Min:
    return callText("min", E->Ops);
  case Op::Max:
    return callText("max", E->Ops);
  case Op::Call:
    return callText(rowOf(E->Callee).Name, E->Ops);
  case Op::Select:
    return Bound(0, text(E->Ops[0], 1) + " ? " + text(E->Ops[1], 1) + " : " +
                        text(E->Ops[2]));
  default:
    const Infix *Row = llvm::find_if(
        Infixes, [&](const Infix &Entry) { return Entry.Kind == E->Kind; });
    std::string Left = text(E->Ops[0], Row->Precedence);
    return Bound(Row->Precedence, Left + " " + Row->Text.str() + " " +
                                      text(E->Ops[1], Row->Precedence + 1));
  }
}

std::string Printer::hintsText(const LoopHints &Hints) {
  static constexpr std::array<llvm::StringLiteral, 9> Operators = {
      "+", "*", "min", "max", "&", "|", "^", "&&", "||"};
  std::string Text;
  for (auto [IsSet, Word] : {std::pair(Hints.Independent, " independent"),
                             {Hints.Seq, " seq"},
                             {Hints.Gang, " gang"},
                             {Hints.Worker, " worker"},
                             {Hints.Vector, " vector"},
                             {Hints.Host, " host"},
                             {Hints.Kernel, " kernel"}})
    if (IsSet)
      Text += Word;
  for (const ReductionClause &Clause : Hints.Reductions) {
    Text += " reduction(" +
            Operators[static_cast<unsigned>(Clause.Operator)].str() + ":";
    if (Clause.Variable)
      Text += name(Clause.Variable);
    else if (Clause.Memory)
      Text += name(Clause.Memory);
    else if (Clause.Address)
      Text += "*" + text(Clause.Address, PrefixPrecedence);
    Text += ")";
  }
  return Text;
}

void Printer::printNested(Stmts List) {
  OS << " {\n";
  Indent += 2;
  print(List);
  Indent -= 2;
  OS.indent(Indent) << "}";
}

void Printer::print(const Declare &S) {
  if (S.Variable) {
    OS << toString(S.Variable->Ty) << " " << name(S.Variable);
    return;
  }
  Storage Kind = S.Memory->Kind;
  OS << (Kind == Storage::Scratch ? "scratch "
         : Kind == Storage::Group ? "group "
                                  : "private ")
     << name(S.Memory);
  if (S.Memory->Bytes)
    OS << " of " << text(S.Memory->Bytes) << " bytes";
}

void Printer::print(const Atomic &S) {
  OS << "atomic " << name(S.Old) << " = " << text(S.Place);
  if (S.Value)
    OS << ", then " << text(S.Value);
}

void Printer::print(const If &S) {
  OS << "if (" << text(S.Condition) << ")";
  printNested(S.Then);
  if (S.Else.empty())
    return;
  OS << " else";
  printNested(S.Else);
}

void Printer::print(const For &S) {
  OS << "for " << name(S.Counter) << " in [" << text(S.Begin) << ", "
     << text(S.End) << ")" << (S.Step ? " step " + text(S.Step) : "")
     << hintsText(S.Hints);
  printNested(S.Stmts);
}

void Printer::print(const While &S) {
  OS << "while (" << text(S.Condition) << ")" << hintsText(S.Hints);
  if (S.Uncounted)
    OS << " /* " << S.Uncounted.text() << " */";
  printNested(S.Stmts);
}

void Printer::print(const Effect &S) {
  OS << callText(rowOf(S.Callee).Name, S.Args);
  if (!S.Text.empty())
    (OS << " \"").write_escaped(S.Text) << "\"";
}

void Printer::print(const Sort &S) {
  OS << "sort " << text(S.Key) << " for " << name(S.Index) << " < "
     << text(S.Count) << (S.Descends ? " descending" : "");
}

void Printer::printStmt(const Stmt &S) {
  std::visit([&](const auto &Node) { print(Node); }, S.Node);
}

void Printer::print(Stmts List) {
  for (const Stmt &S : List) {
    OS.indent(Indent);
    printStmt(S);
    OS << "\n";
  }
}

void Printer::printArray(const Array *Memory) {
  if (Memory->Kind == Storage::Private)
    return;
  OS << "  array " << name(Memory);
  if (Memory->Base)
    OS << " at " << text(Memory->Base);
  if (Memory->Parent)
    OS << " in the rows of " << name(Memory->Parent);
  if (Memory->Bytes)
    OS << " of " << text(Memory->Bytes) << " bytes";
  OS << "\n";
}

void Printer::print(const Region &R) {
  OS << "region in " << R.Function << " at line " << R.Where.Line << "\n";
  for (auto [Index, Captured] : llvm::enumerate(R.Captures))
    OS << "  capture $" << Index << " = "
       << (Captured.Kind == Capture::Address ? "&" : "") << Captured.Text
       << "\n";
  for (const Input &Step : R.Entry)
    OS << "  input " << toString(Step.Target->Ty) << " " << name(Step.Target)
       << " = " << text(Step.Value) << (Step.HostCopy ? " on the host" : "")
       << "\n";
  for (const Array *Memory : arraysUsed(R.Stmts))
    printArray(Memory);
  for (const Assumption &Fact : R.Assumptions)
    OS << "  assume " << text(Fact.Holds) << "\n";
  for (const Result &Last : R.Results)
    OS << "  result " << name(Last.Source) << " to " << text(Last.Address)
       << "\n";
  OS << "body";
  printNested(R.Stmts);
  OS << "\n";
}

void print(const Region &R, raw_ostream &OS) {
  Printer(OS, Printer::Exact).print(R);
}

void print(Stmts List, raw_ostream &OS) {
  Printer(OS, Printer::Exact).print(List);
}

std::string toString(const ExprRef &E) {
  return Printer(llvm::nulls(), Printer::ForUsers).text(E);
}

} // namespace accc::ir
