//===- Multiplication.cpp - Variables that multiply as one number ---------===//

#include "Schedule/Transformations/Multiplication.h"

#include "IR/Build.h"
#include "IR/Intrinsics.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetOperations.h"

using namespace accc::ir;

namespace accc::schedule {

ExprRef Multiplication::partOf(size_t Part, Tuple Z,
                               llvm::ArrayRef<ExprRef> Factor) const {
  ExprRef Sum = use(Z[0]) * Factor[Part];
  for (size_t C = 1; C < Z.size(); ++C)
    Sum = binary(Minus[Part][C] ? Op::Sub : Op::Add, Sum,
                 use(Z[C]) * Factor[Part ^ C]);
  return Sum;
}

namespace {

/// A sum in which each part of a tuple has one factor.
struct Row {
  explicit Row(Tuple Z) : Z(Z), Factor(Z.size()), Minus(Z.size()) {}

  Tuple Z;
  std::vector<ExprRef> Factor;
  llvm::SmallBitVector Minus;

  bool add(const ExprRef &E, bool Negated) {
    if (E->Kind == Op::Neg)
      return add(E->Ops[0], !Negated);
    if (E->Kind == Op::Add || E->Kind == Op::Sub)
      return add(E->Ops[0], Negated) &&
             add(E->Ops[1], Negated != (E->Kind == Op::Sub));
    return E->Kind == Op::Mul && (addTerm(E->Ops[0], E->Ops[1], Negated) ||
                                  addTerm(E->Ops[1], E->Ops[0], Negated));
  }

  bool addTerm(const ExprRef &Part, const ExprRef &By, bool Negated) {
    if (Part->Kind == Op::Neg)
      return addTerm(Part->Ops[0], By, !Negated);
    if (By->Kind == Op::Neg)
      return addTerm(Part, By->Ops[0], !Negated);
    size_t C = llvm::find(Z, asVar(Part)) - Z.begin();
    if (C == Z.size() || Factor[C] || mentions(By, VarSet(Z.begin(), Z.end())))
      return false;
    Factor[C] = By;
    Minus[C] = Negated;
    return true;
  }
};

} // namespace

/// Whether \p Rule is associative, and each unit but 1 turns by a right angle.
static bool keepsLengths(const Multiplication &Rule) {
  const auto &Minus = Rule.Minus;
  auto Parts = llvm::seq(Minus.size());
  for (size_t A : Parts)
    for (size_t B : Parts) {
      if (A == B ? Minus[A][A] : Minus[A][B] == Minus[B][A])
        return false;
      for (size_t C : Parts)
        if ((Minus[A ^ B ^ C][B ^ C] != Minus[B ^ C][C]) !=
            (Minus[A ^ B][B] != Minus[A ^ B ^ C][C]))
          return false;
    }
  return true;
}

/// The rule by which \p Z gets its new \p Values, if they are a product.
static std::optional<Multiplication> ruleOf(const Substitution &Values,
                                            Tuple Z) {
  std::vector<Row> Rows(Z.size(), Row(Z));
  for (auto [Sum, Part] : llvm::zip(Rows, Z))
    if (!Values.contains(Part) || !Sum.add(Values.at(Part), false) ||
        llvm::is_contained(Sum.Factor, nullptr))
      return std::nullopt;
  // The factors of the first part are the parts of the other number.
  Multiplication Rule;
  for (auto [R, Sum] : llvm::enumerate(Rows)) {
    llvm::SmallBitVector &Minus = Rule.Minus.emplace_back(Z.size());
    for (size_t C : llvm::seq(Z.size())) {
      if (!same(Sum.Factor[C], Rows[R ^ C].Factor[0]))
        return std::nullopt;
      Minus[C] = Sum.Minus.test(C) != Rows[R ^ C].Minus.test(0);
    }
  }
  return keepsLengths(Rule) ? std::optional(Rule) : std::nullopt;
}

static bool touches(Stmts List, const VarSet &Vars) {
  return llvm::set_intersects(Vars, varsUsed(List));
}

/// Whether \p S is a branch that only a NaN in one of \p Vars takes.
static bool repairsNaN(const Stmt &S, const VarSet &Vars) {
  const auto *Branch = S.as<If>();
  if (!Branch || !Branch->Else.empty() || Branch->Condition->Kind != Op::And)
    return false;
  return llvm::all_of(Branch->Condition->Ops, [&](const ExprRef &E) {
    return E->Callee == Intrinsic::Isnan && Vars.contains(asVar(E->Ops[0]));
  });
}

/// The rule, if the straight \p List multiplies \p Z once.
static std::optional<Multiplication> multiplicationIn(Body &List, Tuple Z) {
  VarSet Tainted(Z.begin(), Z.end()), Own;
  Substitution Values;
  for (Stmt &S : List) {
    if (repairsNaN(S, Tainted))
      S.as<If>()->Then.clear();
    else if (const auto *Fresh = S.as<Declare>())
      Own.insert(Fresh->Variable);
    else if (const auto *Set = S.as<Assign>(); Set && touches(S, Tainted)) {
      ExprRef Value = substitute(Set->Value, Values);
      Values[Set->Target] = Value;
      Tainted.insert(Set->Target);
    } else if (touches(S, Tainted) || (!Values.empty() && leaves(S)) ||
               llvm::any_of(Values, [&](auto &Entry) {
                 return mentions(Entry.second, varsWritten(S));
               }))
      return std::nullopt;
  }
  Tainted.set_subtract(Own);
  return Tainted.size() == Z.size() ? ruleOf(Values, Z) : std::nullopt;
}

/// Whether each multiplication in \p List follows \p Rule, which the first one
/// sets. They may lie in any loops and branches that do not depend on \p Z.
static bool onlyMultiplies(Body &List, Tuple Z,
                           std::optional<Multiplication> &Rule) {
  VarSet All(Z.begin(), Z.end());
  auto Touches = [&](const Stmt &S) { return touches(S, All); };
  auto Count = llvm::count_if(List, Touches);
  if (Count == 0)
    return true;
  if (Count > 1) {
    std::optional<Multiplication> Own = multiplicationIn(List, Z);
    return Own && std::exchange(Rule, Own).value_or(*Own) == *Own;
  }
  Stmt &S = *llvm::find_if(List, Touches);
  return !bodiesOf(S).empty() &&
         llvm::none_of(exprsOf(std::as_const(S)),
                       [&](const ExprRef &E) { return mentions(E, All); }) &&
         llvm::all_of(bodiesOf(S), [&](Body *Inner) {
           return onlyMultiplies(*Inner, Z, Rule);
         });
}

std::optional<Multiplication> findMultiplication(Body &List, Tuple Z) {
  std::optional<Multiplication> Rule;
  if (Z.size() < 2 || !llvm::has_single_bit(Z.size()) ||
      llvm::any_of(Z,
                   [&](const Var *Part) {
                     return !isFloat(Part->Ty) || Part->Ty != Z[0]->Ty;
                   }) ||
      !onlyMultiplies(List, Z, Rule))
    return std::nullopt;
  return Rule;
}

} // namespace accc::schedule
