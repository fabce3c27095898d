//===- Intrinsics.cpp - What a call or an effect may name -----------------===//

#include "IR/Intrinsics.h"

#include "IR/Walk.h"

#include "llvm/ADT/STLExtras.h"

namespace accc::ir {

using namespace trait;

constexpr IntrinsicRow Rows[] = {
    {},
#define INTRINSIC(Id, Name, Signature, Cost, Traits, ...)                      \
  {Name, (Signature)[0], &(Signature)[2], Cost, Traits},
#include "IR/Intrinsics.def"
};

const IntrinsicRow &rowOf(Intrinsic Callee) {
  return Rows[static_cast<size_t>(Callee)];
}

std::optional<Intrinsic> findIntrinsic(llvm::StringRef Name) {
  const IntrinsicRow *Found =
      std::ranges::find(Rows, Name, &IntrinsicRow::Name);
  if (Found == std::end(Rows))
    return std::nullopt;
  return static_cast<Intrinsic>(Found - Rows);
}

std::optional<Intrinsic> findMathFunction(llvm::StringRef Name) {
  std::optional<Intrinsic> Found = findIntrinsic(Name);
  return Found && has(*Found, Math) ? Found : std::nullopt;
}

/// \p Common is the type of the call's earlier `f`, `n` or `t`.
static bool fitsLetter(char Letter, Type Ty, std::optional<Type> &Common) {
  auto IsCommon = [&] { return std::exchange(Common, Ty).value_or(Ty) == Ty; };
  switch (Letter) {
  case 'f':
    return isFloat(Ty) && IsCommon();
  case 'n':
    return (Ty == Type::U32 || Ty == Type::U64) && IsCommon();
  case 't':
    return IsCommon();
  case 'b':
    return Ty == Type::Bool;
  case 'i':
    return !isFloat(Ty);
  default:
    return Letter == 'x';
  }
}

static bool fitsLetter(char Letter, const Expr &Operand,
                       std::optional<Type> &Common) {
  switch (Letter) {
  case 'c':
    return Operand.Kind == Op::Int;
  case 'a':
    return Operand.Kind == Op::AddressOf;
  case 'r':
  case 'w':
    return Operand.Kind == Op::Load;
  default:
    return fitsLetter(Letter, Operand.Ty, Common);
  }
}

bool fitsSignature(Intrinsic Callee, std::optional<Type> Result,
                   llvm::ArrayRef<ExprRef> Args) {
  const IntrinsicRow &Row = rowOf(Callee);
  std::optional<Type> Common;
  if (Result ? !fitsLetter(Row.Result, *Result, Common) : Row.Result != '-')
    return false;
  llvm::StringRef Letters = Row.Operands;
  if (Letters.consume_back("*") ? Args.size() < Letters.size() - 1
                                : Args.size() != Letters.size())
    return false;
  return llvm::all_of(llvm::enumerate(Args), [&](const auto &Arg) {
    return fitsLetter(Letters[std::min(Arg.index(), Letters.size() - 1)],
                      *Arg.value(), Common);
  });
}

bool hasEffect(Stmts List, Intrinsic Callee) {
  return anyStmt(List, [&](const Stmt &S) { return asEffect(S, Callee); });
}

bool anyCall(Stmts List, Trait Wanted) {
  bool Found = anyStmt(List, [&](const Stmt &S) {
    return S.is<Effect>() && has(S.as<Effect>()->Callee, Wanted);
  });
  forEachNode(List, [&](const ExprRef &E) { Found |= has(E->Callee, Wanted); });
  return Found;
}

bool roundsOrRaises(const Expr &E) {
  if (E.Ops.empty() ||
      llvm::is_contained({Op::Load, Op::Bitcast, Op::Neg, Op::Select}, E.Kind))
    return false;
  return isFloat(E.Ty) || isFloat(E.Ops[0]->Ty);
}

} // namespace accc::ir
