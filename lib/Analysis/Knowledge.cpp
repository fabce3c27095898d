//===- Knowledge.cpp - What a launch knows about its region ---------------===//

#include "Analysis/Knowledge.h"

#include "Analysis/Boxes.h"
#include "IR/Build.h"
#include "IR/Intrinsics.h"

#include "llvm/ADT/STLExtras.h"

#include <numeric>

using namespace accc::ir;

namespace accc::analysis {

Knowledge::Scope::Scope(Stmts List) : Arrays(arraysWritten(List)) {
  forEachStmt(List, [&](const Stmt &S) {
    if (const Var *V = varSetBy(S); V && !counterOf(S))
      Vars.insert(V);
  });
}

Knowledge::Knowledge(const Region &R)
    : SteadyVars(varsUsed(R.Stmts)), SteadyArrays(arraysUsed(R.Stmts)) {
  Scope Whole(R.Stmts);
  for (const Input &In : R.Entry)
    if (!Whole.Vars.contains(In.Target))
      Fixed.insert(In.Target);
  SteadyVars.set_union(Fixed);
  SteadyVars.remove_if([&](auto *V) { return Whole.Vars.contains(V); });
  SteadyArrays.remove_if([&](auto *A) { return Whole.Arrays.contains(A); });
}

bool Knowledge::Scope::changes(const ExprRef &E) const {
  return anyNode(E, [&](const Expr &Node) {
    return Vars.contains(Node.Variable) || Arrays.contains(Node.Memory);
  });
}

bool Knowledge::isFixed(const ExprRef &E) const {
  return !anyNode(E, [&](const Expr &Node) {
    return Node.Kind == Op::Load || has(Node.Callee, trait::AsksDevice) ||
           (Node.Variable && !Fixed.contains(Node.Variable));
  });
}

/// Whether \p Test is a disjunction for the solver, yet tells nothing of the
/// counters. Each such test would double the solver's work.
static bool isUselessDisjunction(const ExprRef &Test) {
  auto IsOpaque = [](const Expr &Node) {
    return Node.Callee == Intrinsic::Opaque;
  };
  if (Test->Kind == Op::And || Test->Kind == Op::Or)
    return IsOpaque(*Test->Ops[0]) && IsOpaque(*Test->Ops[1]);
  return (Test->Kind == Op::Eq || Test->Kind == Op::Ne) &&
         anyNode(Test, IsOpaque);
}

/// Whether \p E combines an unknown with a made-up address, or with the most
/// that a container may hold. The solver would work long, and learn nothing.
static bool isAstronomical(const Expr &E) {
  auto IsHuge = [](const ExprRef &Operand) {
    return asInt(Operand) >= int64_t{1} << 48 && Operand->Int < int64_t{1}
                                                                    << 62;
  };
  return llvm::any_of(E.Ops, IsHuge) &&
         llvm::any_of(E.Ops, [](const ExprRef &Operand) {
           return anyNode(Operand, [](const Expr &Node) {
             return Node.Callee == Intrinsic::Opaque;
           });
         });
}

ExprRef Knowledge::atOneMoment(const ExprRef &E, const Scope &Changing) {
  // Nothing is known of what is computed from these, either.
  std::vector<ExprRef> Wild;
  return rewrite(E, [&](const ExprRef &Node) {
    bool IsWild =
        !Node->Memory && (isAstronomical(*Node) ||
                          llvm::any_of(Node->Ops, [&](const ExprRef &Operand) {
                            return llvm::is_contained(Wild, Operand);
                          }));
    bool Changes = Node->Variable ? Changing.Vars.contains(Node->Variable)
                                  : Changing.Arrays.contains(Node->Memory);
    if (!Changes && !IsWild && !isUselessDisjunction(Node))
      return Node;
    ExprRef Unknown = call(Node->Ty, Intrinsic::Opaque,
                           {use(Unknowns.makeVar("", Node->Ty))});
    if (IsWild && Node->Ty != Type::Bool)
      Wild.push_back(Unknown);
    return Unknown;
  });
}

ExprRef Knowledge::atOneMoment(const ExprRef &E, const Path &Reach) {
  Scope Changing(Stmts{});
  forEachNode(E, [&](const ExprRef &Node) {
    const Var *V = Node->Variable;
    if (V && !SteadyVars.contains(V) &&
        llvm::none_of(Reach.Loops, [&](auto &L) { return L.Counter == V; }))
      Changing.Vars.insert(V);
    if (Node->Memory && !SteadyArrays.contains(Node->Memory))
      Changing.Arrays.insert(Node->Memory);
  });
  return atOneMoment(E, Changing);
}

Conditions Knowledge::conditionsOf(const Path &Reach) {
  Conditions Result;
  for (const ExprRef &Condition : Reach.conditions())
    Result.push_back(atOneMoment(Condition, Reach));
  return Result;
}

const Var *Knowledge::twinOf(const Var *Counter) {
  const Var *&Twin = Twins[Counter];
  if (!Twin)
    Twin = Unknowns.makeVar(Counter->Name + "'", Counter->Ty);
  return Twin;
}

static void collectFactors(const ExprRef &E, std::vector<ExprRef> &Into) {
  if (E->Kind == Op::Mul || (E->Kind == Op::Cast && sizeOf(E->Ty) == 8))
    for (const ExprRef &Operand : E->Ops)
      collectFactors(Operand, Into);
  else if (E->Kind == Op::Add || E->Kind == Op::Sub)
    Into.push_back(cast(Type::I64, E));
}

Polynomial Knowledge::expand(const ExprRef &E, const ExprRef &Peer) const {
  std::vector<ExprRef> Sums;
  auto Search = [&](const ExprRef &Node) {
    if (Node->Kind != Op::Mul || isFloat(Node->Ty) || isFixed(Node))
      return;
    for (const ExprRef &Operand : Node->Ops)
      if (isFixed(Operand))
        collectFactors(Operand, Sums);
  };
  forEachNode(E, Search);
  if (Peer)
    forEachNode(Peer, Search);
  return Polynomial(E, Sums);
}

std::optional<Factors> Knowledge::strideOf(const Term &T) const {
  Factors Stride;
  llvm::copy_if(T.Product, std::back_inserter(Stride),
                [&](const ExprRef &F) { return isFixed(F); });
  return Stride.size() < T.Product.size() ? std::optional(Stride)
                                          : std::nullopt;
}

/// Equal for questions that differ only in the variables of opaque values,
/// which are fresh each time.
static std::string keyOfQuestion(const ExprRef &Value, Conditions Given) {
  Given.push_back(Value);
  VarSet Fresh;
  for (ExprRef &E : Given)
    E = rewrite(E, [&](const ExprRef &Node) {
      if (Node->Callee != Intrinsic::Opaque || !asVar(Node->Ops[0]))
        return Node;
      const Var *Own = asVar(Node->Ops[0]);
      Fresh.insert(Own);
      return withOps(Node, {i64(llvm::find(Fresh, Own) - Fresh.begin())});
    });
  return keyOf(Given);
}

/// Whether a term of \p P may have any value: a word of data, which neither the
/// other terms nor \p Given speak of.
static bool hasFreeTerm(const Polynomial &P, const Conditions &Given) {
  return llvm::any_of(P.variableTerms(), [&](const Term &T) {
    const ExprRef &Data =
        T.atom()->Kind == Op::Cast ? T.atom()->Ops[0] : T.atom();
    if (T.Product.size() > 1 || isFloat(Data->Ty) || sizeOf(Data->Ty) < 4 ||
        (Data->Kind != Op::Load && Data->Callee != Intrinsic::Opaque))
      return false;
    unsigned Uses = 0;
    auto Count = [&](const ExprRef &Node) { Uses += same(Node, Data); };
    forEachNode(P.toExpr(), Count);
    for (const ExprRef &Condition : Given)
      forEachNode(Condition, Count);
    return Uses == 1;
  });
}

std::optional<Interval> Knowledge::affineRange(const Polynomial &P,
                                               const Conditions &Given) {
  int64_t Scale = 0;
  for (const Term &T : P.terms())
    Scale = std::gcd(Scale, T.Coefficient);
  Scale = std::max<int64_t>(Scale, 1);
  ExprRef Value = P.dividedBy(Scale)->toExpr();
  auto [Entry, IsNew] = Ranges.try_emplace(keyOfQuestion(Value, Given));
  if (IsNew && !(hasFreeTerm(P, Given) && Integers.mayHold(Given)))
    Entry->second = Integers.rangeOf(
        Value, Given, [&](const ExprRef &E) { return isFixed(E); });
  std::optional<Interval> Range = Entry->second;
  if (Range) {
    Range->Min = Range->Min * Scale;
    Range->Max = Range->Max * Scale;
  }
  return Range;
}

/// Whether the points that \p Given admits form a box.
static bool isBox(const Conditions &Given, const Knowledge &Known) {
  return llvm::all_of(Given, [&](const ExprRef &Condition) {
    return Known.isFixed(Condition) ||
           ((Condition->Kind == Op::Lt || Condition->Kind == Op::Le) &&
            llvm::all_of(
                Condition->Ops,
                [&](auto &E) { return asVar(E) || Known.isFixed(E); }) &&
            llvm::any_of(Condition->Ops,
                         [&](auto &E) { return Known.isFixed(E); }));
  });
}

std::optional<Interval> Knowledge::rangeOf(const Polynomial &P,
                                           const Conditions &Given) {
  // P is a fixed part, plus affine subscripts that fixed strides scale.
  Polynomial Base;
  std::vector<std::pair<Factors, Polynomial>> Subscripts = {{}};
  for (const Term &T : P.terms()) {
    std::optional<Factors> Stride = strideOf(T);
    if (!Stride) {
      Base.add(T);
      continue;
    }
    auto It = llvm::find_if(
        Subscripts, [&](auto &Old) { return sameFactors(Old.first, *Stride); });
    if (It == Subscripts.end())
      It = Subscripts.insert(It, {*Stride, {}});
    It->second.add({T.Coefficient, *divideFactors(T.Product, *Stride)});
  }

  Interval Total = {Base.toExpr(), Base.toExpr(), nullptr,
                    Subscripts.size() == 1 || isBox(Given, *this)};
  // Exact subscripts are not worth much work if their sum is not exact anyway.
  auto IsFixed = [&](const ExprRef &E) { return isFixed(E); };
  std::optional<Box> Stated;
  if (!Total.Exact && hasManyPieces(Given, IsFixed))
    Stated.emplace(Given, IsFixed);
  for (const auto &[Product, Subscript] : Subscripts) {
    std::optional<Interval> Range =
        Stated ? Stated->rangeOf(Subscript) : std::nullopt;
    if (!Range)
      Range = affineRange(Subscript, Given);
    if (!Range)
      return std::nullopt;
    ExprRef Stride = Term{1, Product}.toExpr();
    ExprRef Low = Range->Min * Stride, High = Range->Max * Stride;
    Conditions Backwards = Given;
    Backwards.push_back(lt(Stride, i64(0)));
    bool Forwards = Product.empty() || llvm::all_of(Product, [&](auto &Factor) {
                      Backwards.back() = lt(Factor, i64(0));
                      return !Integers.mayHold(Backwards);
                    });
    Total.Min = Total.Min + (Forwards ? Low : minOf(Low, High));
    Total.Max = Total.Max + (Forwards ? High : maxOf(Low, High));
    // A box's condition is weaker than the one within which isl's bounds hold.
    Total.Reached = Stated && Total.Reached
                        ? both(Total.Reached, Range->Reached)
                        : Range->Reached;
    Total.Exact &= Range->Exact;
  }
  Total.Min = expanded(Total.Min);
  Total.Max = expanded(Total.Max);
  return Total;
}

std::optional<Interval> Knowledge::rangeOf(const ExprRef &E,
                                           const Path &Reach) {
  Conditions Given = conditionsOf(Reach);
  std::optional<Interval> Range = rangeOf(expand(atOneMoment(E, Reach)), Given);
  bool HasAllGuards =
      Given.size() == 2 * Reach.Loops.size() + Reach.Guards.size();
  if (Range)
    Range->Exact &= Reach.Certain && HasAllGuards;
  return Range;
}

} // namespace accc::analysis
