//===- TupleProducts.cpp - A product of tuples, in stretches --------------===//
//
// The parts of a complex number or a quaternion feed each other, so their
// product is no reduction of one variable. Many stretches of the loop each make
// a product, and two more levels join those, in order. Infinities have rules of
// their own, and a stretch may leave the range where the whole does not. So
// each also notes its least and greatest running size. If those come near the
// ends of the range, the loop is run again as it stands.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Builder.h"
#include "Schedule/Transformations/Multiplication.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

constexpr int64_t Fan = 128;

namespace {

/// A product, and the bounds of the sizes that it has had.
struct Running {
  std::vector<const Var *> Z;
  const Var *Least, *Most;

  /// Its parts are named after those of \p Like.
  Running(Builder &Out, Tuple Like, llvm::function_ref<ExprRef(size_t)> Start) {
    for (auto [Index, Part] : llvm::enumerate(Like))
      Z.push_back(Out.variable(Part->Name, Start(Index)));
    Least = Out.variable("least", size());
    Most = Out.variable("most", size());
  }

  ExprRef size() const {
    ExprRef Sum;
    for (const Var *Part : Z) {
      ExprRef Own = call(Part->Ty, Intrinsic::Fabs, {use(Part)});
      Sum = Sum ? Sum + Own : Own;
    }
    return Sum;
  }

  Body reach(const ExprRef &Low, const ExprRef &High) const {
    return {{Assign{Least, minOf(use(Least), Low)}},
            {Assign{Most, maxOf(use(Most), High)}}};
  }

  /// Whether the order of its factors has changed only its rounding.
  ExprRef isSound() const {
    Type Ty = Least->Ty;
    // The margin covers the parts of a multiplication, and the rough sizes.
    ExprRef Limit = floating(Ty, Ty == Type::F32 ? 0x1p120 : 0x1p1016);
    ExprRef Sound = both(
        call(Type::Bool, Intrinsic::Isfinite, {size()}),
        both(lt(constant(Ty, 1), use(Least) * Limit), lt(use(Most), Limit)));
    // The sign of a part that is zero depends on the order.
    for (const Var *Part : Z)
      Sound = both(Sound, ne(use(Part), constant(Ty, 0)));
    return Sound;
  }
};

class StretchWriter {
public:
  StretchWriter(Symbols &Names, Tuple Z, const Multiplication &Rule)
      : Out(Names), Z(Z), Rule(Rule), Ty(Z[0]->Ty) {}

  /// \p Loop is \p S without its repair of a NaN.
  Candidate write(const Stmt &S, const For &Loop) {
    const Array *Many =
        productsOf(Fan * Fan, S.Where, [&](const ExprRef &Index, auto &Own) {
          Out.append(stretchOf(Loop, Index, Own));
        });
    const Array *Few =
        productsOf(Fan, S.Where, [&](const ExprRef &Index, auto &Own) {
          multiplyBy(Own, Many, Index * Fan);
        });
    Running Whole(Out, Z, [&](size_t Part) { return use(Z[Part]); });
    multiplyBy(Whole, Few, i64(0));
    New.Stmts = Out.take();
    for (auto [Part, Value] : llvm::zip(Z, Whole.Z))
      Out.add(Assign{Part, use(Value)});
    New.After = {{If{Whole.isSound(), Out.take(), withoutLines({S})}}};
    return std::move(New);
  }

private:
  /// A product is stored as its parts, and then its least and greatest size.
  int64_t fields() const { return std::ssize(Z) + 2; }

  ExprRef fieldOf(const Array *Products, const ExprRef &Index,
                  size_t Field) const {
    return element(Products, Ty,
                   Index * fields() + static_cast<int64_t>(Field));
  }

  /// Multiplies \p Own by Fan of \p Products, from \p First on.
  void multiplyBy(const Running &Own, const Array *Products,
                  const ExprRef &First) {
    For &Loop = Out.loop("at", First, First + Fan, [&](const ExprRef &At) {
      ExprRef Low = fieldOf(Products, At, Z.size()),
              High = fieldOf(Products, At, Z.size() + 1);
      Out.append(Own.reach(minOf(Low, Low * Own.size()),
                           maxOf(High, High * Own.size())));
      std::vector<ExprRef> Factor, Next;
      for (size_t Part = 0; Part < Z.size(); ++Part)
        Factor.push_back(Out.let("factor", fieldOf(Products, At, Part)));
      for (size_t Part = 0; Part < Z.size(); ++Part)
        Next.push_back(Out.let("next", Rule.partOf(Part, Own.Z, Factor)));
      for (auto [Part, Value] : llvm::zip(Own.Z, Next))
        Out.add(Assign{Part, Value});
    });
    New.Proved.InOrder.insert(Loop.Counter);
  }

  /// Returns an array of \p Count products, each made by \p Multiply from 1.
  const Array *productsOf(
      int64_t Count, const Location &Where,
      llvm::function_ref<void(const ExprRef &, const Running &)> Multiply) {
    const Array *Products =
        Out.array("products", Storage::Scratch, Ty, fields() * Count);
    Body Level = Out.nested([&] {
      Out.loop("stretch", i64(0), i64(Count), [&](const ExprRef &Index) {
        Running Own(Out, Z,
                    [&](size_t Part) { return constant(Ty, Part == 0); });
        Multiply(Index, Own);
        std::vector<const Var *> All = Own.Z;
        llvm::append_values(All, Own.Least, Own.Most);
        for (auto [Field, V] : llvm::enumerate(All))
          Out.add(Store{fieldOf(Products, Index, Field), use(V)});
      });
    });
    Level.front().Where = Where;
    New.Proved.Parallel.insert(varSetBy(Level.front()));
    Out.append(Level);
    return Products;
  }

  /// The stretch \p Index of \p Loop, multiplying \p Own in place of Z.
  Stmt stretchOf(For Loop, const ExprRef &Index, const Running &Own) {
    ExprRef Begin = wide(Loop.Begin), End = maxOf(wide(Loop.End), Begin);
    ExprRef Length = ceilDiv(End - Begin, i64(Fan * Fan));
    Loop.Begin = cast(Loop.Counter->Ty, minOf(Begin + Index * Length, End));
    Loop.End = cast(Loop.Counter->Ty, minOf(Begin + (Index + 1) * Length, End));
    Loop.Hints = {};
    New.Proved.InOrder.insert(Loop.Counter);
    Substitution Parts;
    for (auto [Part, Copy] : llvm::zip(Z, Own.Z))
      Parts[Part] = use(Copy);
    substitute(Loop.Stmts, Parts);
    Body Stretch = {{std::move(Loop)}};
    replaceStmts(Stretch, [&](Stmt &S) {
      if (auto *Set = S.as<Assign>(); Set && Parts.contains(Set->Target))
        Set->Target = asVar(Parts[Set->Target]);
      for (Body *Inner : bodiesOf(S))
        if (llvm::any_of(*Inner, [&](const Stmt &Part) {
              return varSetBy(Part) == Own.Z[0];
            }))
          append(*Inner, Own.reach(Own.size(), Own.size()));
      return Body{std::move(S)};
    });
    return withoutLines(Stretch).front();
  }

  Builder Out;
  Tuple Z;
  const Multiplication &Rule;
  Type Ty;
  Candidate New;
};

} // namespace

std::optional<Candidate> reduceTuple(Planner &P, const Stmt &S,
                                     const Position &At) {
  For Loop = *S.as<For>();
  Verdict V = P.judge(S, At);
  bool Asked = !Loop.Hints.Reductions.empty();
  if (V.Forbidden || !V.Scalars.Scans.empty() ||
      !V.Scalars.Reductions.empty() || hasEffects(S) || contains<Trap>(S) ||
      (!P.Opts.ReorderFloats && !Asked) ||
      distance(Loop.End, Loop.Begin).value_or(INT64_MAX) < 4 * Fan)
    return std::nullopt;
  Tuple Z = V.Scalars.Carried;
  std::optional<Multiplication> Rule = findMultiplication(Loop.Stmts, Z);
  if (!Rule)
    return std::nullopt;
  return StretchWriter(P.R.Names, Z, *Rule).write(S, Loop);
}

} // namespace accc::schedule
