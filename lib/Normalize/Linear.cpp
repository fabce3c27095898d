//===- Linear.cpp - Integer expressions as sums of terms ------------------===//

#include "Normalize/Linear.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>

namespace accc::norm {

static int64_t negated(int64_t Value) {
  return static_cast<int64_t>(-static_cast<uint64_t>(Value));
}

int64_t Linear::multiplyAdd(int64_t A, int64_t B, int64_t Addend) const {
  uint64_t Bits = static_cast<uint64_t>(A) * static_cast<uint64_t>(B) +
                  static_cast<uint64_t>(Addend);
  return llvm::SignExtend64(Bits, isSigned(Ty) ? 64 : 8 * sizeOf(Ty));
}

void Linear::add(const ExprRef &E, int64_t Factor) {
  switch (E->Kind) {
  case Op::Int:
    Constant = multiplyAdd(E->Int, Factor, Constant);
    return;
  case Op::Add:
  case Op::Sub:
    add(E->Ops[0], Factor);
    add(E->Ops[1], E->Kind == Op::Add ? Factor : negated(Factor));
    return;
  case Op::Neg:
    add(E->Ops[0], negated(Factor));
    return;
  case Op::Mul:
    for (unsigned Side : {0U, 1U})
      if (std::optional<int64_t> Scale = asInt(E->Ops[Side])) {
        add(E->Ops[1 - Side], multiplyAdd(*Scale, Factor, 0));
        return;
      }
    break;
  case Op::Cast:
    if (E->Ty == Type::I64 && E->Ops[0]->Ty == Type::I32) {
      add(E->Ops[0], Factor);
      return;
    }
    break;
  default:
    break;
  }
  ExprRef Atom = cast(Ty, E);
  Term *Known =
      llvm::find_if(Terms, [&](const Term &T) { return same(T.Atom, Atom); });
  if (Known == Terms.end())
    Known = &Terms.emplace_back(Term{Atom, 0});
  Known->Factor = multiplyAdd(Factor, 1, Known->Factor);
  if (Known->Factor == 0)
    Terms.erase(Known);
}

ExprRef Linear::toExpr() const {
  ExprRef Sum = constant(Ty, 0);
  for (const Term &T : Terms)
    if (T.Factor > 0)
      Sum = Sum + T.Atom * T.Factor;
  bool ConstantLeads = asInt(Sum).has_value();
  if (ConstantLeads)
    Sum = Sum + Constant;
  for (const Term &T : Terms)
    if (T.Factor < 0)
      Sum = Sum - T.Atom * negated(T.Factor);
  if (ConstantLeads)
    return Sum;
  return Constant < 0 ? Sum - negated(Constant) : Sum + Constant;
}

int64_t Linear::stride() const {
  uint64_t Stride = 0;
  for (const Term &T : Terms)
    Stride = std::gcd(Stride, llvm::AbsoluteValue(T.Factor));
  return static_cast<int64_t>(Stride);
}

int64_t Linear::extract(const Var *V) {
  auto Mentions = [&](const Term &T) { return mentions(T.Atom, V); };
  if (llvm::count_if(Terms, Mentions) != 1)
    return 0;
  Term *Found = llvm::find_if(Terms, Mentions);
  ExprRef Atom = Found->Atom;
  if (Atom->Kind == Op::Cast && sizeOf(Ty) >= sizeOf(V->Ty))
    Atom = Atom->Ops[0];
  if (asVar(Atom) != V)
    return 0;
  int64_t Factor = Found->Factor;
  Terms.erase(Found);
  return Factor;
}

bool Linear::divide(int64_t Divisor) {
  if (Divisor <= 0 || stride() % Divisor != 0 || Constant % Divisor != 0)
    return false;
  Constant /= Divisor;
  for (Term &T : Terms)
    T.Factor /= Divisor;
  return true;
}

ExprRef asOffset(const ExprRef &E) {
  if (sizeOf(E->Ty) != 8 || !isInteger(E->Ty))
    return cast(Type::I64, E);
  if (E->Kind == Op::Add || E->Kind == Op::Sub || E->Kind == Op::Mul) {
    std::vector<ExprRef> Ops = {asOffset(E->Ops[0]), asOffset(E->Ops[1])};
    return withOps(E, std::move(Ops));
  }
  if (E->Kind == Op::Neg)
    return withOps(E, {asOffset(E->Ops[0])});
  if (E->Kind == Op::Cast && isInteger(E->Ops[0]->Ty))
    return asOffset(E->Ops[0]);
  return cast(Type::I64, E);
}

bool isTermOf(const ExprRef &E, const Var *V) {
  if (!llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Cast}, E->Kind))
    return asVar(E) == V;
  return llvm::any_of(E->Ops, [&](auto &Part) { return isTermOf(Part, V); });
}

} // namespace accc::norm
