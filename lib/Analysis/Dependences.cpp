//===- Dependences.cpp - Which accesses must keep their order -------------===//

#include "Analysis/Dependences.h"

#include "Analysis/Subscripts.h"
#include "Analysis/Summaries.h"
#include "IR/Build.h"
#include "IR/Links.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace accc::ir;

namespace accc::analysis {

/// Up to so many accesses are compared pair by pair, since a summary may need a
/// stricter launch test.
constexpr size_t MaxUnsummarized = 24;

void addTests(Tests &To, const Tests &More) {
  for (const Assumption &Test : More)
    if (asInt(Test.Holds) != 1 && llvm::none_of(To, [&](auto &Old) {
          return same(Old.Holds, Test.Holds);
        }))
      To.push_back(Test);
}

Dependences::Dependences(Knowledge &Known, Stmts List, const Path &Around)
    : Known(Known), Changing(List), Outside(Known.conditionsOf(Around)),
      Accesses(accessesOf(List)) {}

Dependences::Instance Dependences::instantiate(const Access &A, bool AsTwin) {
  Substitution Twins;
  if (AsTwin)
    for (const LoopRange &Loop : A.Reach.Loops)
      Twins[Loop.Counter] = use(Known.twinOf(Loop.Counter));
  auto Now = [&](const ExprRef &E) {
    return substitute(Known.atOneMoment(E, Changing), Twins);
  };
  std::vector<ExprRef> Operands;
  llvm::transform(A.Place->Ops, std::back_inserter(Operands), Now);
  Instance Result = {withOps(A.Place, Operands), {}};
  llvm::transform(A.Reach.conditions(), std::back_inserter(Result.Given), Now);
  return Result;
}

/// The offsets of two places, and those of the pointers that lead to them.
static std::vector<OffsetPair> offsetPairs(Knowledge &Known, ExprRef A,
                                           ExprRef B) {
  std::vector<OffsetPair> Pairs;
  while (A->Memory && A->Memory == B->Memory) {
    Pairs.emplace_back(Known, A, B);
    if (A->Ops.size() < 2)
      break;
    A = A->Ops[1];
    B = B->Ops[1];
  }
  return Pairs;
}

/// A test that two accesses keep to different stretches of their array. It is
/// offered only where an offset of the user's parts them, as in `a[to + i]` and
/// `a[from + i]`; a gap made of the loops' own sizes is a true dependence.
static ExprRef testApart(Knowledge &Known, const ExprRef &A, const ExprRef &B,
                         const Conditions &Given) {
  Polynomial First = Known.expand(A->Ops[0]), Second = Known.expand(B->Ops[0]);
  Conditions Shape = Given;
  for (const Polynomial *Side : {&First, &Second})
    for (const Term &T : Side->terms())
      if (!Known.isFixed(T.toExpr()))
        Shape.push_back(T.toExpr());
  Polynomial Gap = First - Second;
  bool HasOffset = llvm::any_of(Gap.terms(), [&](const Term &T) {
    return Known.isFixed(T.toExpr()) &&
           anyNode(T.toExpr(), [&](const Expr &Node) {
             return Node.Variable && llvm::none_of(Shape, [&](auto &E) {
                      return mentions(E, Node.Variable);
                    });
           });
  });
  auto Varying = [&](const Polynomial &P) {
    return llvm::count_if(
        P.terms(), [&](const Term &T) { return !Known.isFixed(T.toExpr()); });
  };
  if (!HasOffset || Varying(First) != Varying(Second) || A->Ops.size() > 1)
    return nullptr;
  std::optional<Interval> One = Known.rangeOf(First, Given),
                          Other = Known.rangeOf(Second, Given);
  if (!One || !Other)
    return nullptr;
  return either(negate(One->Reached),
                either(atMost(One->Max + sizeOf(A->Ty), Other->Min),
                       atMost(Other->Max + sizeOf(B->Ty), One->Min)));
}

/// A test that two accesses lie in different planes, as `a[i]` and
/// `a[m * n + i]` do. It is offered only where the gap between them is a
/// product of more sizes than the loops can span.
static ExprRef testPlanes(Knowledge &Known, const ExprRef &A, const ExprRef &B,
                          const Conditions &Given) {
  auto DegreeOf = [](const Polynomial &P) {
    size_t Degree = 0;
    for (const Term &T : P.terms())
      Degree = std::max(Degree, T.Product.size());
    return Degree;
  };
  Polynomial Gap = Polynomial(A->Ops[0]) - Polynomial(B->Ops[0]), Varying;
  for (const Term &T : Gap.terms())
    if (!Known.isFixed(T.toExpr()))
      Varying.add(T);
  size_t Degree = DegreeOf(Gap - Varying);
  std::optional<Interval> Range =
      Degree > 1 ? Known.rangeOf(Gap, Given) : std::nullopt;
  if (!Range || A->Ops.size() > 1 || DegreeOf(Varying) >= Degree ||
      DegreeOf(Polynomial(Range->Max) - Polynomial(Range->Min)) >= Degree)
    return nullptr;
  return either(negate(Range->Reached),
                either(atMost(Range->Max + sizeOf(A->Ty), i64(0)),
                       atMost(i64(sizeOf(B->Ty)), Range->Min)));
}

/// A test that fixed subscripts keep \p Pair in different declared rows.
static ExprRef testRows(const OffsetPair &Pair, const Conditions &Given) {
  ExprRef Differ = Pair.inOtherRows();
  ExprRef Fit = Differ ? Pair.test(Given) : nullptr;
  return Fit ? both(Differ, Fit) : nullptr;
}

/// Whether \p Gap names a variable on which \p Bounds do not depend. A gap made
/// of the loops' own sizes is likely a true dependence.
static bool isForeign(const ExprRef &Gap, const Conditions &Bounds) {
  return anyNode(Gap, [&](const Expr &Node) {
    return Node.Variable && llvm::none_of(Bounds, [&](const ExprRef &E) {
             return mentions(E, Node.Variable);
           });
  });
}

bool Dependences::mayDepend(const Access &First, const Access &Second,
                            const ExprRef &Related, Tests &Needed) {
  // An offset that is one changing variable may be anything, so the solver
  // need not be asked. A multiple of one may still miss the other members of
  // a struct.
  auto IsArbitrary = [&](const Access &Side) {
    Polynomial Offset(Side.offset());
    return Side.Place->Ops.size() == 1 && Offset.terms().size() == 1 &&
           std::abs(Offset.terms()[0].Coefficient) <= Side.bytes() &&
           mentions(Side.offset(), Changing.Vars);
  };
  if (IsArbitrary(First) || IsArbitrary(Second))
    return true;
  Instance A = instantiate(First, false), B = instantiate(Second, true);
  Conditions Given = Outside;
  Given.append(A.Given);
  Given.append(B.Given);
  auto Meet = [&](const OffsetPair &Pair) {
    Conditions All = Pair.overlap();
    if (llvm::any_of(All, [](auto &Part) { return asInt(Part) == 0; }))
      return false;
    All.push_back(Related);
    All.append(Given);
    return Known.solver().mayHold(All);
  };

  auto InOtherFields = [&] {
    return OffsetPair(Known, A.Place, B.Place).inOtherFields(Given);
  };
  auto OrInOtherFields = [&](const ExprRef &Test) {
    ExprRef Parted = asInt(Test) == 1 ? nullptr : InOtherFields();
    return Parted ? either(Test, Parted) : Test;
  };

  // Places are apart if their offsets are, or the rows that they lie in.
  for (OffsetPair &Pair : offsetPairs(Known, A.Place, B.Place)) {
    Pair.settleByRows();
    if (Meet(Pair))
      continue;
    // Each stride costs a test that may fail, so keep only those that matter.
    for (size_t I = Pair.Strides.size(); I-- > 0;) {
      OffsetPair::Stride Dropped = Pair.Strides[I];
      if (Dropped.Required)
        continue;
      Pair.Strides.erase(Pair.Strides.begin() + I);
      if (Meet(Pair))
        Pair.Strides.insert(Pair.Strides.begin() + I, Dropped);
    }
    if (ExprRef Test = Pair.test(Given)) {
      addTests(Needed, {{OrInOtherFields(Test),
                         "the rows of '" + First.memory()->Name +
                             "' do not run into each other",
                         First.Where}});
      return false;
    }
    // `3 * x + 1` never meets `3 * y`, wherever the rows lie.
    Pair.Strides.clear();
    if (!Meet(Pair))
      return false;
  }
  // Stretches are compared over the whole region, so not inside another loop.
  ExprRef Test =
      Outside.empty() ? testApart(Known, A.Place, B.Place, Given) : nullptr;
  if (!Test)
    Test = testPlanes(Known, A.Place, B.Place, Given);
  if (!Test)
    Test = testRows(OffsetPair(Known, A.Place, B.Place), Given);
  if (Test) {
    Test = OrInOtherFields(Test);
  } else if (Known.MayGuess) {
    OffsetPair Pair(Known, A.Place, B.Place);
    ExprRef Gap = Pair.walkRowsAlike() ? Pair.fieldGap() : nullptr;
    if (Gap && (isForeign(Gap, A.Given) || isForeign(Gap, B.Given)))
      Test = InOtherFields();
    if (Test)
      Known.Guesses.push_back(Test);
  }
  if (Test)
    addTests(Needed, {{Test,
                       "the parts of '" + First.memory()->Name +
                           "' that a loop reads and writes are apart",
                       First.Where}});
  return !Test;
}

std::optional<Dependence> Dependences::findAmong(llvm::ArrayRef<Access> OfArray,
                                                 Relation Related,
                                                 Tests &Needed) {
  Tests ForAll;
  for (const Access &First : OfArray)
    for (const Access &Second : OfArray) {
      // The writes come first.
      if (!First.Writes && !Second.Writes)
        break;
      if (First.commutesWith(Second))
        continue;
      ExprRef Condition = Related(First, Second);
      if (Condition && mayDepend(First, Second, Condition, ForAll))
        return Dependence{First, Second};
    }
  addTests(Needed, ForAll);
  return std::nullopt;
}

const Dependences::Groups &Dependences::byArray() {
  if (!ByArray.empty())
    return ByArray;
  llvm::StringSet<> Seen;
  // Writes come first, and stand for the reads of the same place.
  for (bool Writes : {true, false})
    for (const Access &A : Accesses)
      if (A.Writes == Writes && Changing.Arrays.contains(A.memory()) &&
          Seen.insert(std::to_string(A.Item) + ":" + keyOf(A.Commutes) + ":" +
                      keyOf(A))
              .second)
        ByArray[A.memory()].push_back(A);
  return ByArray;
}

bool Dependences::isAlone(const ExprRef &Place, Tests &Needed) {
  auto OneIsPlace = [&](const Access &A, const Access &B) {
    return same(A.Place, Place) && !same(B.Place, Place) ? boolean(true)
                                                         : nullptr;
  };
  const auto *Group = byArray().find(Place->Memory);
  return Group == ByArray.end() ||
         !findAmong(Group->second, OneIsPlace, Needed);
}

std::vector<Dependence> Dependences::find(Relation Related, Tests &Needed,
                                          bool OnlyOutermost) {
  std::vector<Dependence> Found;
  for (const std::vector<Access> &OfArray :
       llvm::make_second_range(byArray())) {
    if (OnlyOutermost && OfArray.size() > MaxUnsummarized &&
        !findAmong(summarize(Known, Changing, OfArray), Related, Needed))
      continue;
    if (std::optional<Dependence> One = findAmong(OfArray, Related, Needed))
      Found.push_back(*One);
  }
  return Found;
}

ExprRef runsBefore(Knowledge &Known, const Access &First, const Access &Second,
                   bool EarlierInText, unsigned Within) {
  ExprRef Before = boolean(false), Together = boolean(true);
  unsigned Depth = 0;
  for (auto [A, B] : llvm::zip(First.Reach.Loops, Second.Reach.Loops)) {
    if (A.Counter != B.Counter)
      break;
    ExprRef Twin = use(Known.twinOf(A.Counter));
    if (Depth++ >= Within)
      Before = either(Before, both(Together, lt(Twin, use(B.Counter))));
    Together = both(Together, eq(Twin, use(B.Counter)));
  }
  return EarlierInText ? either(Before, Together) : Before;
}

bool Dependences::writesBeforeReading(const Array *Memory, unsigned Within) {
  if (isScattered(Memory))
    return false;
  // A value that is not known must not be taken as free to choose.
  auto IsUnknown = [&](const ExprRef &E) { return Changing.changes(E); };
  auto IsKnown = [&](const Access &A) {
    return !IsUnknown(A.offset()) &&
           llvm::none_of(A.Reach.conditions(), IsUnknown);
  };
  // What holds of an access holds of the later ones that repeat it.
  llvm::StringSet<> Seen;
  auto IsFirst = [&](const Access &A) {
    return Seen.insert((A.Writes ? "w" : "r") + keyOf(A)).second;
  };
  std::vector<std::pair<const Access &, Instance>> Writes;
  for (const Access &Write : Accesses)
    if (Write.memory() == Memory && Write.Writes && Write.Reach.Certain &&
        IsKnown(Write) && IsFirst(Write))
      Writes.emplace_back(Write, instantiate(Write, true));

  for (const Access &Read : Accesses) {
    if (Read.memory() != Memory || Read.Writes || !IsFirst(Read))
      continue;
    Instance Later = instantiate(Read, false);
    Later.Given.append(Outside);
    // Whatever its subscript is, a valid read lies within the array.
    if (const ExprRef &Offset = Later.Place->Ops[0]; Memory->Bytes)
      Later.Given.append(
          {le(i64(0), Offset), le(Offset + Read.bytes(), Memory->Bytes)});
    std::vector<Conditions> Sources;
    VarSet Twins;
    for (const auto &[Write, Earlier] : Writes) {
      if (Write.bytes() != Read.bytes())
        continue;
      OffsetPair Pair(Known, Earlier.Place, Later.Place);
      if (Pair.interleave())
        continue;
      llvm::erase_if(Pair.Strides, [](auto &S) { return !S.Required; });
      Conditions Source = Pair.overlap();
      Source.append(Earlier.Given);
      Source.push_back(runsBefore(Known, Write, Read, &Write < &Read, Within));
      Sources.push_back(Source);
      for (const LoopRange &Loop : Write.Reach.Loops)
        Twins.insert(Known.twinOf(Loop.Counter));
    }
    if (Sources.empty() ||
        !Known.solver().impliesAny(Later.Given, Sources, [&](const ExprRef &E) {
          return !mentions(E, Twins);
        }))
      return false;
  }
  return true;
}

/// Whether both accesses are to one element that each iteration has for itself,
/// as `out[i]` is. That needs no solver, whose quota other loops may have
/// spent.
static bool isOwnElement(Knowledge &Known, const Access &First,
                         const Access &Second, const Var *Counter) {
  return First.Place->Ops.size() == 1 && same(First.Place, Second.Place) &&
         std::abs(constantSlope(First.offset(), Counter).value_or(0)) >=
             First.bytes() &&
         Known.isFixed(
             substitute(First.offset(), {{Counter, constant(Counter->Ty, 0)}}));
}

std::vector<Dependence> carriedBy(Knowledge &Known, const Stmt &Loop,
                                  const Path &Around, Tests &Needed) {
  const Var *Counter = Loop.as<For>()->Counter;
  ArraySet Own = arraysDeclared(Loop);
  ExprRef Twin = use(Known.twinOf(Counter)), Earlier = lt(use(Counter), Twin);
  // The solver cannot see that blocks of a run-time size follow each other.
  forEachStmt(Loop, [&](const Stmt &S) {
    if (S.is<For>())
      forEachNode(S.as<For>()->Begin, [&](const ExprRef &E) {
        if (E->Kind != Op::Mul || !mentions(E, Counter))
          return;
        std::optional<Polynomial> Slope = Polynomial(E).slope(Counter);
        if (!Slope || Slope->asConstant() || !Known.isFixed(Slope->toExpr()))
          return;
        ExprRef Size = Slope->toExpr();
        ExprRef Advance = cast(Type::I64, substitute(E, {{Counter, Twin}})) -
                          cast(Type::I64, E);
        Earlier =
            both(Earlier, either(both(le(i64(0), Size), le(Size, Advance)),
                                 both(lt(Size, i64(0)), le(Advance, Size))));
      });
  });
  return Dependences(Known, Loop, Around)
      .find(
          [&](const Access &First, const Access &Second) {
            // The loop's bounds are read before it starts.
            bool Inside =
                !First.Reach.Loops.empty() && !Second.Reach.Loops.empty();
            return Inside && !Own.contains(First.memory()) &&
                           !isOwnElement(Known, First, Second, Counter)
                       ? Earlier
                       : nullptr;
          },
          Needed, /*OnlyOutermost=*/true);
}

} // namespace accc::analysis
