//===- ExplainDependences.cpp - What ties iterations together -------------===//
//
// Each refusal names the two ends of its dependence, and the change that would
// lift it. A clause is offered only where clauses can free the whole loop.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Explain.h"

#include "IR/Messages.h"
#include "IR/Print.h"
#include "Schedule/Formula.h"

#include "llvm/ADT/StringExtras.h"

using namespace accc::ir;
using namespace accc::analysis;
using llvm::StringRef;

namespace accc::schedule {
namespace {

/// The greatest distance that is looked for.
constexpr int64_t FarApart = 1 << 20;

struct Cure {
  Message Says;
  /// What to add to the loop's directive, if that is the cure.
  std::string Clause = {};
  /// It means another algorithm, which a parallel loop nearby makes needless.
  bool Drastic = false;
};

struct Blocker {
  Message Says;
  Remark Cause;
  Cure Remedy;
};

bool isIdentifier(StringRef Name) {
  return llvm::all_of(Name, [](char C) {
    return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
  });
}

/// The solver is exact about divisions by constants.
ExprRef undivided(const ExprRef &E) {
  bool Divides = E->Kind == Op::Div || E->Kind == Op::Rem || E->Kind == Op::Shr;
  return Divides && asInt(E->Ops[1]) ? E->Ops[0] : E;
}

Location placeOf(const Access &A) {
  if (A.Place->Line && A.Place->Line != A.Where.Line)
    return {A.Where.File, A.Place->Line};
  return A.Where;
}

std::string spellingOf(const Access &A) {
  return A.Place->Spelling.empty() ? toString(A.Place) : A.Place->Spelling;
}

Mark earlierEnd(const Location &Where, const std::string &Text, bool Writes) {
  return {Where, Text, Writes ? msg::WrittenHere(Text) : msg::ReadHere(Text),
          Writes};
}

Mark laterEnd(const Location &Where, const std::string &Text, bool Writes,
              const Message &When) {
  return {Where, Text,
          Writes ? msg::WrittenHereLater(Text, When)
                 : msg::ReadHereLater(Text, When),
          Writes};
}

Message phraseFor(const Mark &End) {
  return End.Written ? msg::WrittenAtLine(End.Spelling, End.Where.Line)
                     : msg::ReadAtLine(End.Spelling, End.Where.Line);
}

/// Explains one dependence of the For \p S.
class DependenceExplainer {
public:
  DependenceExplainer(Planner &P, const Stmt &S, const Position &At,
                      const Dependence &Dep)
      : P(P), S(S), Loop(*S.as<For>()), At(At), Memory(Dep.memory()),
        Name(Memory->Name), First(Dep.First), Second(Dep.Second) {
    All = accessesOf(S, Memory);
    VarSet Assigned = Knowledge::Scope(S).Vars;
    auto IsKnown = [&](const Access &A) {
      return !readsMemory(A.offset()) && !mentions(A.offset(), Assigned) &&
             Polynomial(rewrite(A.offset(), undivided)).slope(Loop.Counter);
    };
    Known = IsKnown(First) && IsKnown(Second);
    Reuse =
        Known && !mentions((First.Writes ? First : Second).Place, Loop.Counter);
    preferFlow();
  }

  Blocker explain() {
    unsigned Distance = Known && !Reuse ? distance() : 0;
    Known &= Reuse || Distance || !partedBySizes();
    Mark From = earlierEnd(placeOf(First), spellingOf(First), First.Writes);
    Mark To = laterEnd(placeOf(Second), spellingOf(Second), Second.Writes,
                       Distance ? msg::IterationsLater(Distance)
                       : Known  ? msg::InLaterIteration()
                                : msg::PerhapsInLaterIteration());
    Message One = phraseFor(From), Other = phraseFor(To);
    Message Cause = Distance ? msg::SameElementAtDistance(One, Other, Distance)
                    : Known  ? msg::SameElement(One, Other)
                             : msg::PerhapsSameElement(One, Other);
    return {Reuse ? msg::CarriedReuse(Name) : msg::CarriedDependence(Name),
            {S.Where, Cause, {}, {From, To}, Distance},
            cure()};
  }

private:
  /// Whether \p B reaches the place of \p A between so many iterations later.
  bool meet(const Access &A, const Access &B, int64_t Least, int64_t Most) {
    auto Is = [](const Access &One, const Access &Other) {
      return One.Writes == Other.Writes && same(One.Place, Other.Place);
    };
    ExprRef Gap = cast(Type::I64, use(P.Known.twinOf(Loop.Counter))) -
                  cast(Type::I64, use(Loop.Counter));
    ExprRef Within = both(le(i64(Least), Gap), le(Gap, i64(Most)));
    auto Related = [&](const Access &X, const Access &Y) {
      return Is(X, A) && Is(Y, B) && !X.Reach.Loops.empty() &&
                     !Y.Reach.Loops.empty()
                 ? Within
                 : nullptr;
    };
    Tests Unused;
    return !Dependences(P.Known, S, At.Around).find(Related, Unused).empty();
  }

  /// A gap such as `nx * ny` is beyond the solver, which then only fails to
  /// prove the accesses apart.
  bool partedBySizes() const {
    Polynomial Gap = Polynomial(First.offset()) - Polynomial(Second.offset());
    return llvm::any_of(Gap.terms(), [&](const Term &T) {
      return T.Product.size() > 1 && P.Known.isFixed(T.toExpr());
    });
  }

  /// A value that is handed on says more than two writes to one place.
  void preferFlow() {
    if (!First.Writes || !Second.Writes || All.empty() || All.front().Writes)
      return;
    const Access &Read = All.front();
    if (same(Read.Place, Second.Place) ||
        (Known && !readsMemory(Read.offset()) &&
         meet(First, Read, 1, FarApart)))
      Second = Read;
  }

  /// Zero unless all such pairs lie equally far apart.
  unsigned distance() {
    // The analysis lets a write stand for the reads of its place.
    auto AsAnalysed = [&](const Access &A) -> const Access & {
      auto Write = llvm::find_if(All, [&](const Access &Other) {
        return Other.Writes && same(Other.Place, A.Place);
      });
      return Write == All.end() ? A : *Write;
    };
    const Access &A = AsAnalysed(First), &B = AsAnalysed(Second);
    int64_t Low = 1, High = 1;
    for (; !meet(A, B, 1, High); High *= 4) {
      if (High >= FarApart)
        return 0;
      Low = High + 1;
    }
    while (Low < High) {
      int64_t Middle = (Low + High) / 2;
      if (meet(A, B, 1, Middle))
        High = Middle;
      else
        Low = Middle + 1;
    }
    return meet(A, B, Low + 1, INT32_MAX) ? 0 : Low;
  }

  Cure cure() {
    if (!P.Opts.ReorderFloats && onlyUpdates(Loop.Stmts, Memory))
      return {msg::DropIeee()};
    if (!Known)
      return {msg::VouchForSubscripts(), "independent"};
    if (Reuse && mayBeScratch())
      return privatize();
    if (!First.Writes)
      return {msg::WriteToOtherArray(Name)};
    if (Second.Writes)
      return {msg::GiveOwnElements(Name), "", true};
    return {msg::ChangeAlgorithm(), "", true};
  }

  /// It is written before it is read, and something else takes the results.
  bool mayBeScratch() const {
    return !All.empty() && All.front().Writes &&
           llvm::any_of(All, [](const Access &A) { return !A.Writes; }) &&
           llvm::any_of(accessesOf(S), [&](const Access &A) {
             return A.Writes && mentions(A.Place, Loop.Counter);
           });
  }

  /// The item of a private clause, where one can be written.
  std::optional<std::string> privateItem() {
    StringRef Subscripts = All.front().Place->Spelling;
    if (!isIdentifier(Memory->Name) ||
        !Subscripts.consume_front(Memory->Name + "["))
      return std::nullopt;
    if (Memory->Bytes && asInt(Memory->Bytes))
      return Memory->Name;
    if (Memory->Bytes || Subscripts.contains("]["))
      return std::nullopt;
    std::optional<ByteRange> Range = elementsOf(
        P, Memory, footprintOf(P.Known, S, At.Around, Memory, false));
    std::optional<Formula> End =
        Range ? indicesFor(Memory, Range->End) : std::nullopt;
    if (!End || !llvm::all_of(End->names(), isIdentifier))
      return std::nullopt;
    return Memory->Name + "[0:" + End->text() + "]";
  }

  Cure privatize() {
    if (std::optional<std::string> Item = privateItem())
      return {msg::AddPrivate(Name, *Item), "private(" + *Item + ")"};
    return {msg::DeclareScratchInside(Name)};
  }

  Planner &P;
  const Stmt &S;
  const For &Loop;
  const Position &At;
  const Array *Memory;
  std::string Name;
  Access First, Second;
  /// The loop's accesses to the array, in order.
  std::vector<Access> All;
  /// The subscripts do not depend on data.
  bool Known;
  /// Every iteration writes the same elements.
  bool Reuse;
};

Cure cureScalar(const Planner &P, const For &Loop, const Var *V,
                bool WrittenFirst) {
  std::string Name = nameOf(V);
  if (!P.Opts.ReorderFloats) {
    LoopScalars Freely = scalarsOf(Loop, {}, true);
    for (const Reduction &R : Freely.Reductions)
      if (R.Variable == V) {
        std::string Operator = clauseOperator(R.Step.Operator);
        return {msg::AddReduction(Operator, Name),
                "reduction(" + Operator + ":" + Name + ")"};
      }
    if (!llvm::is_contained(Freely.Carried, V))
      return {msg::DropIeee()};
  }
  For Vouched = Loop;
  Vouched.Hints.Independent = true;
  LoopScalars Unshielded = scalarsOf(Vouched, {}, P.Opts.ReorderFloats);
  if (llvm::any_of(Unshielded.Reductions,
                   [&](auto &R) { return R.Variable == V; }))
    return {msg::VouchForGuarded(Name), "independent"};
  if (WrittenFirst && isIdentifier(Name) && !picksArray(V))
    return {msg::AddPrivate(Name, Name), "private(" + Name + ")"};
  return {msg::SetInEachIteration(Name), "", true};
}

Blocker explainScalar(const Planner &P, const Stmt &S, const Var *V) {
  const For &Loop = *S.as<For>();
  std::optional<Location> Written, Read;
  bool WrittenFirst = false;
  forEachStmt(Loop.Stmts, [&](const Stmt &Part) {
    if (!Read && llvm::any_of(exprsOf(Part), [&](const ExprRef &E) {
          return E && mentions(E, V);
        })) {
      WrittenFirst = Written.has_value();
      Read = Part.Where.Line ? Part.Where : S.Where;
    }
    if (varSetBy(Part) == V)
      Written = Part.Where.Line ? Part.Where : S.Where;
  });
  // All of a library's code stands at the call, and its names are not the
  // user's.
  if (Written == S.Where && llvm::none_of(P.R.Entry, [&](const Input &In) {
        return In.Target->Name == V->Name;
      }))
    return {msg::RunningValue(),
            {S.Where, msg::StepTakesResult()},
            {msg::CombineAssociatively()}};
  std::string Name = nameOf(V);
  // The tests of a pointer's tag have no text, but its accesses do.
  if (picksArray(V))
    for (const Access &A : accessesOf(Loop.Stmts))
      if (StringRef(A.Place->Spelling).starts_with(Name + "[")) {
        Read = placeOf(A);
        break;
      }
  Mark From = earlierEnd(Written.value_or(S.Where), Name, true);
  Mark To =
      laterEnd(Read.value_or(S.Where), Name, false, msg::InLaterIteration());
  return {msg::CarriedDependence(Name),
          {S.Where,
           msg::ScalarReadLater(phraseFor(From), To.Where.Line),
           {},
           {From, To}},
          cureScalar(P, Loop, V, WrittenFirst)};
}

std::vector<Blocker> blockersOf(Planner &P, const Stmt &S, const Position &At,
                                const Verdict &V) {
  std::vector<Blocker> All;
  // Swapped pointers, and the parts of one variable, would each say the same.
  auto Add = [&](Blocker New) {
    if (llvm::none_of(All, [&](const Blocker &Old) {
          return Old.Says == New.Says || Old.Cause.Says == New.Cause.Says;
        }))
      All.push_back(std::move(New));
  };
  for (const Dependence &Dep : V.Dependences)
    Add(DependenceExplainer(P, S, At, Dep).explain());
  for (const Var *Carried : V.Scalars.Carried)
    Add(explainScalar(P, S, Carried));
  for (const Reduction &Scan : V.Scalars.Scans)
    Add(explainScalar(P, S, Scan.Variable));
  return All;
}

} // namespace

std::vector<Remark> explainDependences(Planner &P, const Stmt &S,
                                       const Position &At, const Verdict &V,
                                       const Remark *Needless) {
  std::vector<Blocker> Blockers = blockersOf(P, S, At, V);
  bool Drastic =
      llvm::any_of(Blockers, [](auto &B) { return B.Remedy.Drastic; });
  bool ByClauses =
      llvm::none_of(Blockers, [](auto &B) { return B.Remedy.Clause.empty(); });
  std::vector<Remark> Said;
  std::string Directive = "#pragma acc loop";
  for (const Blocker &B : Blockers) {
    Said.push_back({S.Where, B.Says, {B.Cause}});
    if (!Drastic || (!Needless && B.Remedy.Clause.empty()))
      Said.back().Details.push_back({S.Where, B.Remedy.Says});
    if (!StringRef(Directive).contains(B.Remedy.Clause))
      Directive += " " + B.Remedy.Clause;
  }
  if (Drastic && Needless)
    Said.back().Details.push_back(*Needless);
  else if (ByClauses && !Said.empty())
    Said.back().Details.back().Directive = Directive;
  return Said;
}

} // namespace accc::schedule
