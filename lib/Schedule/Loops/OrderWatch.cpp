//===- OrderWatch.cpp - Noticing when a reduction's order shows -----------===//

#include "Schedule/Loops/OrderWatch.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "Schedule/VarNames.h"

#include <cmath>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// The bits of the flag. A negative zero matters only if an extreme is zero.
constexpr int64_t Surely = 1, IfZero = 2;

static int maxExponent(Type Ty) { return Ty == Type::F32 ? 128 : 1024; }

static ExprRef power(Type Ty, int Exponent) {
  return floating(Ty, std::ldexp(1.0, Exponent));
}

/// The difference of two sums that still fit after this is not huge.
static int scaleExponent(Type Ty) {
  return maxExponent(Ty) + 1 - hugeExponent(Ty);
}

static ExprRef magnitude(const ExprRef &E) {
  return call(E->Ty, Intrinsic::Fabs, {E});
}

static ExprRef isNegativeZero(const ExprRef &E) {
  return eq(bitsOf(E), E->Ty == Type::F32 ? constant(Type::U32, 1U << 31)
                                          : constant(Type::U64, INT64_MIN));
}

/// Whether \p Term is finite, and huge for a sum of type \p Ty.
static ExprRef isHuge(Type Ty, const ExprRef &Term) {
  int Most = maxExponent(Term->Ty), Fraction = Most == 128 ? 23 : 20;
  ExprRef Bits = bitsOf(magnitude(Term));
  if (Term->Ty == Type::F64)
    Bits = cast(Type::U32, binary(Op::Shr, Bits, constant(Type::U64, 32)));
  return lt(Bits - (int64_t{Most - 1 + hugeExponent(Ty)} << Fraction),
            constant(Type::U32, int64_t{Most - hugeExponent(Ty)} << Fraction));
}

static ExprRef isFarBelowZero(const ExprRef &E) {
  return le(E, unary(Op::Neg, power(E->Ty, hugeExponent(E->Ty))));
}

/// An infinite term waits too, for an overflow before it may make a NaN.
static ExprRef mustWait(const RunningUpdate &Found) {
  return foldOperands(Found, Op::Or, boolean(false), [&](const ExprRef &Term) {
    return le(power(Term->Ty, hugeExponent(Found.Old->Ty)), magnitude(Term));
  });
}

OrderWatch::OrderWatch(Planner &P, Stmts Source,
                       llvm::ArrayRef<Reduction> Reductions,
                       const Scatters &Updates)
    : P(P) {
  for (const Reduction &R : Reductions)
    if (Hazards Risks = hazardsOf(Source, R); Risks.any())
      Targets.push_back({R.Variable, nullptr, Risks});
  // Products of elements are made atomically only where the user asks for it.
  for (const auto &[Memory, Step] : Updates)
    if (Hazards Risks = hazardsOf(Source, Step, nullptr, Memory);
        Risks.any() && !Risks.Range)
      Targets.push_back({nullptr, Memory, Risks});
  if (!empty())
    this->Source = Source.vec();
}

bool OrderWatch::hasOperandsToWatch() const {
  return llvm::any_of(Targets, [](const Target &T) {
    return T.Risks.inOperands() || T.Risks.LaterZero;
  });
}

std::string OrderWatch::name() const {
  const Target &First = Targets.front();
  return First.Variable ? nameOf(First.Variable) : First.Memory->Name;
}

std::optional<Redo> OrderWatch::redo(const VarSet &Parallel) const {
  VarSet Results;
  ArraySet Arrays;
  for (const Target &T : Targets) {
    if (T.Memory && !T.Risks.HugeTerms)
      return std::nullopt;
    T.Memory ? Arrays.insert(T.Memory) : Results.insert(T.Variable);
  }
  std::optional<Redo> Again = findRedo(Source, Results, Arrays, Parallel);
  if (!Again)
    return std::nullopt;
  // The elements have had all their other terms.
  replaceStmts(Again->Stmts, [&](Stmt &S) -> Body {
    for (const Array *Memory : Arrays)
      if (std::optional<RunningUpdate> Found = updateIn(S, nullptr, Memory))
        return {{If{mustWait(*Found), {S}, {}}}};
    return {std::move(S)};
  });
  return Again;
}

void OrderWatch::scaleSums() {
  for (Target &T : Targets)
    T.Scaled = T.Variable && T.Risks.HugeTerms;
}

void OrderWatch::twinSums() {
  for (Target &T : Targets)
    T.HasTwin = T.Variable && T.Risks.HugeTerms;
}

void OrderWatch::takeStartsAsOperands() {
  for (Target &T : Targets) {
    T.Risks.HugeTerms |= T.Risks.HugeStart;
    T.Risks.NegativeZero |= T.Risks.LaterZero;
  }
}

std::vector<Reduction> OrderWatch::open(Builder &Out) {
  std::vector<Reduction> Doubts;
  for (Target &T : Targets) {
    if (T.Risks.Range) {
      const std::string &Name = T.Variable->Name;
      T.Rise = Out.variable(Name + "_rise#watch", constant(T.Variable->Ty, 1));
      T.Fall = Out.variable(Name + "_fall#watch", constant(T.Variable->Ty, 1));
      Doubts.push_back({T.Rise, {ReductionOp::Mul}});
      Doubts.push_back({T.Fall, {ReductionOp::Mul}});
    } else if (T.HasTwin) {
      T.Twin = Out.variable(T.Variable->Name + "_scaled#watch",
                            constant(T.Variable->Ty, 0));
      Doubts.push_back({T.Twin, {ReductionOp::Add}});
    } else if (T.Risks.inOperands() && !T.Scaled && !Flag) {
      Flag = Out.variable("order#watch", i32(0));
      Doubts.push_back({Flag, {ReductionOp::BitOr}});
    }
  }
  return Doubts;
}

ExprRef OrderWatch::doubtOf(const Target &T, Type Ty,
                            const ExprRef &Operand) const {
  ExprRef Bits = i32(0);
  auto Add = [&](const ExprRef &Test, int64_t Bit) {
    Bits = binary(Op::BitOr, Bits, cast(Type::I32, Test) * Bit);
  };
  if (T.Risks.HugeTerms)
    Add(isHuge(Ty, Operand), Surely);
  if (T.Risks.NaN)
    Add(call(Type::Bool, Intrinsic::Isnan, {Operand}), Surely);
  if (T.Risks.NegativeZero)
    Add(isNegativeZero(cast(Ty, Operand)), T.Memory ? Surely : IfZero);
  return Bits;
}

ExprRef OrderWatch::scaled(const RunningUpdate &Found) const {
  auto Uses = [&](const ExprRef &Factor) {
    return llvm::count_if(Targets, [&](const Target &T) {
      return T.Scaled && anyStmt(Source, [&](const Stmt &S) {
               return varSetBy(S) == T.Variable && asVar(Factor) &&
                      mentions(exprsOf(S).front(), asVar(Factor));
             });
    });
  };
  return rewriteOperands(Found, [&](const ExprRef &Term, bool) {
    ExprRef Scale = power(Term->Ty, scaleExponent(Found.Old->Ty));
    if (Term->Kind != Op::Mul)
      return Term * Scale;
    // A factor that several sums have in common is scaled only once.
    bool Side = Uses(Term->Ops[1]) >= Uses(Term->Ops[0]);
    return Term->Ops[!Side] * (Term->Ops[Side] * Scale);
  });
}

void OrderWatch::instrument(Builder &Out, Stmt S, const Target &T,
                            RunningUpdate Found, bool Defers) const {
  ExprRef &Step = *exprsOf(S).back();
  Type Ty = Found.Old->Ty;
  if (T.Scaled)
    Step = scaled(Found);
  if (T.Scaled || !T.Risks.inOperands())
    return Out.append(S);

  Step = Found.Step = rewriteOperands(Found, [&](auto &Operand, bool Always) {
    bool IsCostly = anyNode(Operand, [](const Expr &E) {
      return E.Kind == Op::Div ||
             (E.Kind == Op::Call && E.Callee != Intrinsic::Fabs);
    });
    return Always && IsCostly ? Out.let("operand", Operand) : Operand;
  });
  auto Note = [&](const Var *V, Op Join, const ExprRef &Neutral,
                  ExprRewriter Measure) {
    Out.add(Assign{
        V, binary(Join, use(V), foldOperands(Found, Join, Neutral, Measure))});
  };
  if (T.Memory && Defers) {
    Out.add(If{mustWait(Found),
               {{Assign{Flag, binary(Op::BitOr, use(Flag), i32(Surely))}}},
               {std::move(S)}});
    return;
  }
  if (T.Risks.Range) {
    ExprRef One = constant(Ty, 1);
    for (const Var *V : {T.Rise, T.Fall})
      Note(V, Op::Mul, One, [&](const ExprRef &Factor) {
        return binary(V == T.Rise ? Op::Max : Op::Min, One,
                      magnitude(cast(Ty, Factor)));
      });
  } else if (T.Twin) {
    Note(T.Twin, Op::Add, constant(Ty, 0), [&](const ExprRef &Term) {
      return cast(Ty, Term) * power(Ty, scaleExponent(Ty));
    });
  } else {
    Note(Flag, Op::BitOr, i32(0),
         [&](const ExprRef &Operand) { return doubtOf(T, Ty, Operand); });
  }
  Out.append(S);
}

void OrderWatch::instrument(Body &List, bool Defers) const {
  replaceStmts(List, [&](Stmt &S) -> Body {
    for (const Target &T : Targets)
      if (std::optional<RunningUpdate> Found =
              updateIn(S, T.Variable, T.Memory)) {
        Builder Out(P.R.Names);
        instrument(Out, std::move(S), T, *Found, Defers);
        return Out.take();
      }
    return {std::move(S)};
  });
}

Body OrderWatch::halveTerms(Body &List, const Substitution &Starts) const {
  Body After;
  for (const Target &T : Targets) {
    if (!T.Risks.HugeStart)
      continue;
    ExprRef Now = use(T.Variable), Start = Starts.lookup(T.Variable);
    ExprRef Halves = isFarBelowZero(Start);
    replaceStmts(List, [&](Stmt &S) {
      if (std::optional<RunningUpdate> Found = updateIn(S, T.Variable, nullptr))
        *exprsOf(S).back() = rewriteOperands(*Found, [&](auto &Term, bool) {
          return Term * select(Halves, power(Term->Ty, -1), power(Term->Ty, 0));
        });
      return Body{std::move(S)};
    });
    ExprRef IsFinite = call(Type::Bool, Intrinsic::Isfinite, {Start});
    After.push_back({Assign{
        T.Variable, select(both(Halves, IsFinite), Now + (Now - Start), Now)}});
  }
  return After;
}

void OrderWatch::noteStarts(Builder &Out) const {
  for (const Target &T : Targets)
    Out.add(Assign{Flag, binary(Op::BitOr, use(Flag),
                                doubtOf(T, T.Variable->Ty, use(T.Variable)))});
}

Substitution OrderWatch::start(Builder &Out, bool All) const {
  Substitution Starts;
  for (const Target &T : Targets) {
    const Var *V = T.Variable;
    if (V && (All || T.Risks.Range || T.Risks.NaN))
      Starts[V] = Out.let(V->Name + "_start", use(V));
    if (T.Scaled)
      Out.add(Assign{V, use(V) * power(V->Ty, scaleExponent(V->Ty))});
  }
  return Starts;
}

/// Whether a product from \p Start may have left its range in some order.
static ExprRef mayStray(const ExprRef &Start, const Var *Rise,
                        const Var *Fall) {
  Type Ty = Start->Ty;
  ExprRef One = constant(Ty, 1),
          Most = use(Rise) * maxOf(One, magnitude(Start)),
          Least = use(Fall) * minOf(One, magnitude(Start));
  ExprRef Stays = both(lt(Most, power(Ty, maxExponent(Ty) - 1)),
                       lt(power(Ty, 3 - maxExponent(Ty)), Least));
  // One that only rises, or only falls, leaves in every order or in none.
  return negate(either(Stays, either(eq(Most, One), eq(Least, One))));
}

ExprRef OrderWatch::doubts(const Substitution &Starts) const {
  auto Has = [&](int64_t Bit) {
    return Flag ? ne(binary(Op::BitAnd, use(Flag), i32(Bit)), i32(0))
                : boolean(false);
  };
  ExprRef Any = Has(Surely);
  for (const Target &T : Targets) {
    if (!T.Variable)
      continue;
    ExprRef Now = use(T.Variable), Start = Starts.lookup(T.Variable);
    Type Ty = Now->Ty;
    if (T.Scaled || T.Twin)
      Any = either(Any, negate(call(Type::Bool, Intrinsic::Isfinite,
                                    {T.Twin ? use(T.Twin) : Now})));
    if (T.Risks.HugeStart && Start)
      Any = either(Any, isFarBelowZero(Start));
    if (T.Risks.Range)
      Any = either(Any, mayStray(Start, T.Rise, T.Fall));
    // A part with no iterations keeps the start, which hides what joins it.
    if (T.Risks.NaN)
      Any = either(Any,
                   call(Type::Bool, Intrinsic::Isnan, {Start ? Start : Now}));
    if (T.Risks.LaterZero)
      Any = either(Any, isNegativeZero(Now));
    if (T.Risks.NegativeZero)
      Any = either(Any, both(Has(IfZero), eq(Now, constant(Ty, 0))));
  }
  return Any;
}

void OrderWatch::settle(Builder &Out, const ExprRef &Doubts,
                        const Substitution &Starts, Stmts Again) const {
  Out.when(
      Doubts,
      [&] {
        for (const Var *V : varsWritten(Again))
          if (ExprRef Start = Starts.lookup(V))
            Out.add(Assign{V, Start});
        Body Copy = Again.vec();
        renewCounters(Copy, P.R.Names);
        Out.append(Copy);
      },
      [&] {
        for (const Target &T : Targets)
          if (const Var *V = T.Variable; T.Scaled)
            Out.add(Assign{V, use(V) * power(V->Ty, -scaleExponent(V->Ty))});
      });
}

bool mayShare(Planner &P, const Stmt &Loop,
              llvm::ArrayRef<Reduction> Reductions) {
  OrderWatch Watched(P, Loop, Reductions);
  VarSet Itself;
  Itself.insert(varSetBy(Loop));
  return !Watched.hasOperandsToWatch() || allowsAnyOrder(*Loop.as<For>()) ||
         Watched.redo(Itself);
}

DoubtTrap trapDoubts(Planner &P, OrderWatch &Watched, const Location &Where) {
  Builder Out(P.R.Names);
  DoubtTrap Around;
  Around.Doubts = Watched.open(Out);
  Substitution Starts = Watched.start(Out, false);
  Around.Before = Out.take();
  Around.After = {{If{Watched.doubts(Starts), {{Trap{}, Where}}, {}}, Where}};
  Around.Note = msg::OrderOfReduction(Watched.name());
  return Around;
}

} // namespace accc::schedule
