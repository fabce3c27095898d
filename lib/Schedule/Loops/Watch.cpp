//===- Watch.cpp - Noticing when a reduction's order matters --------------===//

#include "Schedule/Loops/Watch.h"

#include "Analysis/Slice.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "Schedule/Explain.h"
#include "Schedule/Kernels/Kernels.h"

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

Watch::Watch(Planner &P, Stmts Source, llvm::ArrayRef<Reduction> Reductions,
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

bool Watch::hasOperandsToWatch() const {
  return llvm::any_of(Targets, [](const Target &T) {
    return T.Risks.inOperands() || T.Risks.LaterZero;
  });
}

std::string Watch::name() const {
  const Target &First = Targets.front();
  return First.Variable ? nameOf(First.Variable) : First.Memory->Name;
}

namespace {

/// Finds the stores that follow reads of a slice.
struct Overwrites {
  llvm::function_ref<bool(const Stmt &)> InSlice;
  const VarSet &Parallel;
  /// The slice sees these as the source did.
  ArraySet Exempt;
  ArraySet Read = {};
  bool OfSameArray = false, OfAnyArray = false;

  void list(Stmts List) {
    for (const Stmt &S : List) {
      if (anyStmt(S, InSlice))
        for (const ExprRef &E : exprsOf(S))
          forEachNode(E, [&](const ExprRef &Node) {
            if (Node->Memory && !Exempt.contains(Node->Memory))
              Read.insert(Node->Memory);
          });
      if (ExprRef Place = placeWrittenBy(S)) {
        OfSameArray |= Read.contains(Place->Memory);
        OfAnyArray |= !Read.empty() && Place->Memory->Kind != Storage::Private;
      }
      for (const Body *Inner : bodiesOf(S))
        list(*Inner);
      if (S.is<While>() || (S.is<For>() && !Parallel.contains(varSetBy(S))))
        nextIteration(S);
    }
  }

  /// Its stores also follow the reads of earlier iterations.
  void nextIteration(const Stmt &Loop) {
    for (const Array *Memory : arraysWritten(Loop)) {
      OfSameArray |= Read.contains(Memory);
      OfAnyArray |= !Read.empty() && Memory->Kind != Storage::Private;
    }
  }
};

} // namespace

/// Turns `t = f(x[i]); ..; x[i] = t` in \p List into `x[i] = f(x[i]); t = x[i];
/// ..`, so that a redo finds `t` in memory. Returns whether a store has passed
/// an access to another array.
static bool readBack(Body &List) {
  bool Passed = false;
  for (Stmt &S : List)
    for (Body *Inner : bodiesOf(S))
      Passed |= readBack(*Inner);
  for (auto Write = List.begin(); Write != List.end(); ++Write) {
    const Var *V =
        Write->is<Store>() ? asVar(Write->as<Store>()->Value) : nullptr;
    auto Earlier = llvm::reverse(llvm::make_range(List.begin(), Write));
    auto Set = llvm::find_if(
        Earlier, [&](const Stmt &S) { return varsWritten(S).contains(V); });
    if (Set == Earlier.end() || !Set->is<Assign>())
      continue;
    ExprRef Place = placeWrittenBy(*Write);
    Stmts Both(&*Set, &*Write + 1), Between = Both.drop_front().drop_back();
    Knowledge::Scope Changing(Both);
    if (leaves(Between) || Place->Memory->Kind == Storage::Private ||
        arraysUsed(Between).contains(Place->Memory) ||
        llvm::any_of(Place->Ops, [&](auto &E) { return Changing.changes(E); }))
      continue;
    Passed |= !arraysUsed(Between).empty();
    Write->as<Store>()->Value = std::exchange(Set->as<Assign>()->Value, Place);
    std::rotate(std::prev(Set.base()), Write, std::next(Write));
  }
  return Passed;
}

std::optional<Watch::Redo> Watch::redo(const VarSet &Parallel) const {
  std::optional<Redo> Plain = redoOf(Source, Parallel);
  if (Plain && !Plain->NeedsApart)
    return Plain;
  Body Form = Source;
  bool Passed = readBack(Form);
  std::optional<Redo> FromMemory = redoOf(Form, Parallel);
  if (!FromMemory)
    return Plain;
  FromMemory->NeedsApart |= Passed;
  return FromMemory;
}

std::optional<Watch::Redo> Watch::redoOf(Stmts Form,
                                         const VarSet &Parallel) const {
  VarSet Wanted;
  ArraySet Stored, Own = arraysDeclared(Form);
  for (const Target &T : Targets) {
    if (T.Memory && !T.Risks.HugeTerms)
      return std::nullopt;
    T.Memory ? Stored.insert(T.Memory) : Wanted.insert(T.Variable);
  }
  auto IsRoot = [&](const Stmt &S) {
    ExprRef Place = placeWrittenBy(S);
    const auto *Fresh = S.as<Declare>();
    return S.is<Trap>() || (Place && Stored.contains(Place->Memory)) ||
           (Fresh && Stored.contains(Fresh->Memory));
  };
  // The arrays of an iteration's own are filled again.
  Body Slice;
  for (bool Grew = true; std::exchange(Grew, false);) {
    Slice = sliceFor(Form, Wanted, IsRoot);
    for (const Array *Memory : arraysUsed(Slice))
      Grew |= Own.contains(Memory) && Stored.insert(Memory);
  }
  Wanted.set_union(varsRead(Slice));
  auto InSlice = [&](const Stmt &S) {
    return IsRoot(S) || S.is<Leave>() ||
           (!S.is<For>() && Wanted.contains(varSetBy(S)));
  };
  Overwrites Later = {InSlice, Parallel, Stored};
  Later.list(Form);
  if (Later.OfSameArray ||
      anyStmt(Slice,
              [&](const Stmt &S) { return S.is<Atomic>() && !IsRoot(S); }) ||
      llvm::any_of(arraysDeclared(Slice), [](const Array *Memory) {
        return asInt(Memory->Bytes).value_or(INT64_MAX) > GpuPrivateBytes;
      }))
    return std::nullopt;

  replaceStmts(Slice, [&](Stmt &S) -> Body {
    if (auto *Loop = S.as<For>())
      Loop->Hints = {.Unroll = 1};
    for (const Target &T : Targets)
      if (std::optional<RunningUpdate> Found = updateIn(S, nullptr, T.Memory))
        return {{If{mustWait(*Found), {S}, {}}}};
    return {std::move(S)};
  });
  return Redo{withoutLines(std::move(Slice)), Later.OfAnyArray};
}

void Watch::scaleSums() {
  for (Target &T : Targets)
    T.Scaled = T.Variable && T.Risks.HugeTerms;
}

void Watch::takeStartsAsOperands() {
  for (Target &T : Targets) {
    T.Risks.HugeTerms |= T.Risks.HugeStart;
    T.Risks.NegativeZero |= T.Risks.LaterZero;
  }
}

std::vector<Reduction> Watch::open(Builder &Out) {
  std::vector<Reduction> Doubts;
  for (Target &T : Targets) {
    if (T.Risks.Range) {
      const std::string &Name = T.Variable->Name;
      T.Rise = Out.variable(Name + "_rise#watch", constant(T.Variable->Ty, 1));
      T.Fall = Out.variable(Name + "_fall#watch", constant(T.Variable->Ty, 1));
      Doubts.push_back({T.Rise, {ReductionOp::Mul}});
      Doubts.push_back({T.Fall, {ReductionOp::Mul}});
    } else if (T.Risks.inOperands() && !T.Scaled && !Flag) {
      Flag = Out.variable("order#watch", i32(0));
      Doubts.push_back({Flag, {ReductionOp::BitOr}});
    }
  }
  return Doubts;
}

ExprRef Watch::doubtOf(const Target &T, Type Ty, const ExprRef &Operand) const {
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

ExprRef Watch::scaled(const RunningUpdate &Found) const {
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

void Watch::instrument(Builder &Out, Stmt S, const Target &T,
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
  } else {
    Note(Flag, Op::BitOr, i32(0),
         [&](const ExprRef &Operand) { return doubtOf(T, Ty, Operand); });
  }
  Out.append(S);
}

void Watch::instrument(Body &List, bool Defers) const {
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

Body Watch::halveTerms(Body &List, const Substitution &Starts) const {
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

void Watch::noteStarts(Builder &Out) const {
  for (const Target &T : Targets)
    Out.add(Assign{Flag, binary(Op::BitOr, use(Flag),
                                doubtOf(T, T.Variable->Ty, use(T.Variable)))});
}

Substitution Watch::start(Builder &Out, bool All) const {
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

ExprRef Watch::doubts(const Substitution &Starts) const {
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
    if (T.Scaled)
      Any = either(Any, negate(call(Type::Bool, Intrinsic::Isfinite, {Now})));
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

void Watch::settle(Builder &Out, const ExprRef &Doubts,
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

VarSet parallelLoopsOf(const Nest &N) {
  VarSet Counters;
  for (const Dim &D : N.Band)
    Counters.set_union(D.Merged);
  Counters.insert_range(llvm::make_first_range(N.TeamLoops));
  return Counters;
}

bool mayShare(Planner &P, const Stmt &Loop,
              llvm::ArrayRef<Reduction> Reductions) {
  Watch Watched(P, Loop, Reductions);
  VarSet Itself;
  Itself.insert(varSetBy(Loop));
  return !Watched.hasOperandsToWatch() || allowsAnyOrder(*Loop.as<For>()) ||
         Watched.redo(Itself);
}

Guard trapDoubts(Planner &P, Watch &Watched, const Location &Where) {
  Builder Out(P.R.Names);
  Guard Around;
  Around.Doubts = Watched.open(Out);
  Substitution Starts = Watched.start(Out, false);
  Around.Before = Out.take();
  Around.After = {{If{Watched.doubts(Starts), {{Trap{}, Where}}, {}}, Where}};
  Around.Note = msg::OrderOfReduction(Watched.name());
  return Around;
}

} // namespace accc::schedule
