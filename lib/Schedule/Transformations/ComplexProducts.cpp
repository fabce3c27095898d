//===- ComplexProducts.cpp - A product of complex numbers, in stretches ---===//
//
// Its two parts feed each other, so it is no reduction of one variable. Many
// stretches of the loop each make a product, and two more levels join those.
// Infinities have rules of their own, and a stretch may leave the range where
// the whole does not. So each also notes its least and greatest running size.
// If those come near the ends of the range, the loop is run again as it stands.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

constexpr int64_t Fan = 128;

namespace {

using Parts = std::array<const Var *, 2>;

/// The factors of the two parts in a sum of products.
struct Form {
  std::array<ExprRef, 2> Factor;
  std::array<bool, 2> Negated = {};

  bool add(const ExprRef &E, const Parts &Z, bool Minus) {
    if (E->Kind == Op::Add || E->Kind == Op::Sub)
      return add(E->Ops[0], Z, Minus) &&
             add(E->Ops[1], Z, Minus != (E->Kind == Op::Sub));
    for (unsigned Side = 0; Side < 2 && E->Kind == Op::Mul; ++Side)
      for (unsigned Part : {0, 1})
        if (const ExprRef &Other = E->Ops[!Side];
            asVar(E->Ops[Side]) == Z[Part] && !Factor[Part] &&
            !mentions(Other, Z[0]) && !mentions(Other, Z[1])) {
          Factor[Part] = Other;
          Negated[Part] = Minus;
          return true;
        }
    return false;
  }
};

/// A product, and the bounds of the sizes that it has had.
struct Running {
  Parts Z;
  const Var *Least, *Most;

  Running(Builder &Out, const ExprRef &Real, const ExprRef &Imag)
      : Z{Out.variable("re", Real), Out.variable("im", Imag)},
        Least(Out.variable("least", size())),
        Most(Out.variable("most", size())) {}

  std::array<const Var *, 4> all() const { return {Z[0], Z[1], Least, Most}; }

  ExprRef size() const {
    return call(Z[0]->Ty, Intrinsic::Fabs, {use(Z[0])}) +
           call(Z[0]->Ty, Intrinsic::Fabs, {use(Z[1])});
  }

  Body reach(const ExprRef &Low, const ExprRef &High) const {
    return {{Assign{Least, minOf(use(Least), Low)}},
            {Assign{Most, maxOf(use(Most), High)}}};
  }
};

} // namespace

static bool isProduct(const ExprRef &Real, const ExprRef &Imag,
                      const Parts &Z) {
  Form A, B;
  return Real && Imag && A.add(Real, Z, false) && B.add(Imag, Z, false) &&
         A.Factor[0] && A.Factor[1] && B.Factor[0] && B.Factor[1] &&
         same(A.Factor[0], B.Factor[1]) && A.Negated[0] == B.Negated[1] &&
         same(A.Factor[1], B.Factor[0]) && A.Negated[1] != B.Negated[0];
}

static bool touches(Stmts List, const VarSet &Vars) {
  VarSet All = varsUsed(List);
  return llvm::any_of(Vars, [&](const Var *V) { return All.contains(V); });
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

/// Whether the straight \p List multiplies \p Z once, and lets nothing else
/// depend on it. Drops the repair of a NaN.
static bool multipliesOnce(Body &List, const Parts &Z) {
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
      return false;
  }
  Tainted.set_subtract(Own);
  return Tainted.size() == Z.size() &&
         isProduct(Values.lookup(Z[0]), Values.lookup(Z[1]), Z);
}

/// The same, inside any loops and branches that do not depend on \p Z.
static bool onlyMultiplies(Body &List, const Parts &Z) {
  VarSet Both(Z.begin(), Z.end());
  auto Touches = [&](const Stmt &S) { return touches(S, Both); };
  if (llvm::count_if(List, Touches) != 1)
    return llvm::none_of(List, Touches) || multipliesOnce(List, Z);
  Stmt &S = *llvm::find_if(List, Touches);
  return !bodiesOf(S).empty() &&
         llvm::none_of(exprsOf(std::as_const(S)),
                       [&](const ExprRef &E) { return mentions(E, Both); }) &&
         llvm::all_of(bodiesOf(S),
                      [&](Body *Inner) { return onlyMultiplies(*Inner, Z); });
}

static ExprRef partOf(const Array *Products, Type Ty, const ExprRef &Index,
                      int64_t Part) {
  return element(Products, Ty, Index * 4 + Part);
}

/// Multiplies \p Own by \p Fan of \p Products, from \p First on.
static void multiplyBy(Builder &Out, const Running &Own, const Array *Products,
                       const ExprRef &First) {
  const Parts &Z = Own.Z;
  Out.loop("at", First, First + Fan,
           [&](const ExprRef &At) {
             ExprRef Low = partOf(Products, Z[0]->Ty, At, 2),
                     High = partOf(Products, Z[0]->Ty, At, 3);
             Out.append(Own.reach(minOf(Low, Low * Own.size()),
                                  maxOf(High, High * Own.size())));
             ExprRef X = Out.let("re", partOf(Products, Z[0]->Ty, At, 0)),
                     Y = Out.let("im", partOf(Products, Z[0]->Ty, At, 1)),
                     Real = Out.let("real", use(Z[0]) * X - use(Z[1]) * Y);
             Out.add(Assign{Z[1], use(Z[0]) * Y + use(Z[1]) * X});
             Out.add(Assign{Z[0], Real});
           })
      .Hints.Seq = true;
}

/// Returns an array of \p Count products, each made by \p Multiply from 1.
static const Array *productsOf(
    Builder &Out, Facts &Proved, Type Ty, int64_t Count, const Location &Where,
    llvm::function_ref<void(const ExprRef &, const Running &)> Multiply) {
  const Array *Products =
      Out.array("products", Storage::Scratch, Ty, 4 * Count);
  Body Level = Out.nested([&] {
    Out.loop("stretch", i64(0), i64(Count), [&](const ExprRef &Index) {
      Running Own(Out, constant(Ty, 1), constant(Ty, 0));
      Multiply(Index, Own);
      int64_t Part = 0;
      for (const Var *V : Own.all())
        Out.add(Store{partOf(Products, Ty, Index, Part++), use(V)});
    });
  });
  Level.front().Where = Where;
  Proved.Parallel.insert(varSetBy(Level.front()));
  Out.append(Level);
  return Products;
}

/// The stretch \p Index of \p Loop, multiplying \p Own in place of \p Z.
static Stmt stretchOf(For Loop, const ExprRef &Index, const Parts &Z,
                      const Running &Own) {
  ExprRef Begin = wide(Loop.Begin), End = maxOf(wide(Loop.End), Begin);
  ExprRef Length = ceilDiv(End - Begin, i64(Fan * Fan));
  Loop.Begin = cast(Loop.Counter->Ty, minOf(Begin + Index * Length, End));
  Loop.End = cast(Loop.Counter->Ty, minOf(Begin + (Index + 1) * Length, End));
  Loop.Hints = {.Seq = true};
  substitute(Loop.Stmts, {{Z[0], use(Own.Z[0])}, {Z[1], use(Own.Z[1])}});
  Body Stretch = {{std::move(Loop)}};
  replaceStmts(Stretch, [&](Stmt &S) {
    if (auto *Set = S.as<Assign>(); Set && llvm::is_contained(Z, Set->Target))
      Set->Target = Own.Z[Set->Target == Z[1]];
    for (Body *Inner : bodiesOf(S))
      if (llvm::any_of(*Inner, [&](const Stmt &Part) {
            return varSetBy(Part) == Own.Z[0];
          }))
        append(*Inner, Own.reach(Own.size(), Own.size()));
    return Body{std::move(S)};
  });
  return withoutLines(Stretch).front();
}

std::optional<Candidate> splitComplexProduct(Planner &P, const Stmt &S,
                                             const Position &At) {
  For Loop = *S.as<For>();
  Verdict V = P.judge(S, At);
  const std::vector<const Var *> &Carried = V.Scalars.Carried;
  bool Asked = !Loop.Hints.Reductions.empty();
  if (V.Forbidden || Carried.size() != 2 || !V.Scalars.Scans.empty() ||
      !V.Scalars.Reductions.empty() || hasEffects(S) || contains<Trap>(S) ||
      !isFloat(Carried[0]->Ty) || Carried[0]->Ty != Carried[1]->Ty ||
      (!P.Opts.ReorderFloats && !Asked) ||
      distance(Loop.End, Loop.Begin).value_or(INT64_MAX) < 4 * Fan)
    return std::nullopt;
  Parts Z = {Carried[0], Carried[1]};
  if (!onlyMultiplies(Loop.Stmts, Z))
    return std::nullopt;

  Builder Out(P.R.Names);
  Candidate New;
  Type Ty = Z[0]->Ty;
  const Array *Many = productsOf(Out, New.Proved, Ty, Fan * Fan, S.Where,
                                 [&](const ExprRef &Index, const Running &Own) {
                                   Out.append(stretchOf(Loop, Index, Z, Own));
                                 });
  const Array *Few = productsOf(Out, New.Proved, Ty, Fan, S.Where,
                                [&](const ExprRef &Index, const Running &Own) {
                                  multiplyBy(Out, Own, Many, Index * Fan);
                                });
  Running Whole(Out, use(Z[0]), use(Z[1]));
  multiplyBy(Out, Whole, Few, i64(0));
  // The margin covers the parts of a multiplication, and the rough sizes.
  ExprRef Limit = floating(Ty, Ty == Type::F32 ? 0x1p120 : 0x1p1016);
  ExprRef Sound = both(call(Type::Bool, Intrinsic::Isfinite, {Whole.size()}),
                       both(lt(constant(Ty, 1), use(Whole.Least) * Limit),
                            lt(use(Whole.Most), Limit)));
  // The sign of a part that is zero depends on the order.
  for (const Var *Part : Whole.Z)
    Sound = both(Sound, ne(use(Part), constant(Ty, 0)));
  New.Stmts = Out.take();
  Out.add(If{Sound,
             {{Assign{Z[0], use(Whole.Z[0])}}, {Assign{Z[1], use(Whole.Z[1])}}},
             withoutLines({S})});
  New.After = Out.take();
  return New;
}

} // namespace accc::schedule
