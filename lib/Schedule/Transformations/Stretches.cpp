//===- Stretches.cpp - Chunks, after a test that they are apart -----------===//
//
//   for c:                              for c: low[c], high[c] = what c touches
//     for z in [first[c], last[c]):  => if no two of those meet:
//       out[z] = ..                       the loop, in parallel
//
// Stretches that rise are compared with their neighbours, and others pair by
// pair. The stretches of tiles run through each other, so each iteration also
// notes its columns. So it does for the planes of `q[v * n + z]`.
//
// A chunk may also reach its stretch through a table, as in `out[zone[s]]`. The
// pass then goes through those subscripts. An array that is only written that
// way need not be in stretches, if its stores agree; see Agreement.h.
//
//===----------------------------------------------------------------------===//

#include "IR/Links.h"
#include "IR/Messages.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Agreement.h"
#include "Schedule/Transformations/Survey.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Each costs two arrays, and a comparison for each pair.
constexpr size_t MaxViews = 12;
/// More iterations are compared in pairs only if they touch as much memory.
constexpr int64_t FewIterations = 4096;
/// Stores so many bytes apart are taken to lie in different planes.
constexpr int64_t LeastPlane = 1024;

/// The access to the pointer that leads to \p A, through so many \p Levels.
static Access through(Access A, unsigned Levels) {
  for (; Levels; --Levels)
    A.Place = A.Place->Ops[1];
  return A;
}

namespace {

/// The offsets into one array, their remainders by the size of a row, or the
/// offsets of its row pointers. Two iterations are apart in that array if any
/// of its views shows it.
struct View {
  const Array *Memory;
  std::optional<Term> Row;
  unsigned Levels = 0;
  /// Half-open, for the iteration at hand; and for each.
  const Var *Low = nullptr, *High = nullptr;
  const Array *Lows = nullptr, *Highs = nullptr;

  ExprRef lowOf(const ExprRef &I) const { return element(Lows, Type::I64, I); }
  ExprRef highOf(const ExprRef &I) const {
    return element(Highs, Type::I64, I);
  }
  ExprRef isEmpty(const ExprRef &I) const { return le(highOf(I), lowOf(I)); }
};

class StretchTester {
public:
  StretchTester(Planner &P, const Stmt &S, const ArraySet &Shared)
      : P(P), S(S), Loop(*S.as<For>()), Shared(Shared), Out(P.R.Names),
        Count(wide(Loop.End) - wide(Loop.Begin)) {}

  std::optional<Candidate> run() {
    ArraySet Agreeing = sortOutTables();
    if (!findViews() || !readsOwnStretches() || !noteStretches())
      return std::nullopt;
    ExprRef Apart = compare();
    ExprRef Agree =
        Agreeing.empty() ? boolean(true) : storeAhead(Out, S, Agreeing);
    if (!Agree)
      return std::nullopt;
    Candidate New = {
        .Stmts = {S}, .Before = Out.take(), .Holds = both(Apart, Agree)};
    dropStores(New.Stmts, Agreeing);
    for (const Array *Memory : Agreeing)
      New.Notes.push_back(msg::StoresAgree(Memory->Name));
    New.Proved.Parallel.insert(Loop.Counter);
    noteLengths(New.Proved);
    return New;
  }

private:
  std::vector<Access> usesIn(Stmts List) const {
    std::vector<Access> All = accessesOf(List);
    llvm::erase_if(All, [&](auto &A) { return !Shared.contains(A.memory()); });
    return All;
  }

  /// Whether \p E is read from memory anew in each iteration.
  bool isData(const ExprRef &E) const {
    return mentions(E, Assigned) || anyNode(E, [&](const Expr &Node) {
             return Node.Memory && (mentions(Node.Ops[0], Loop.Counter) ||
                                    mentions(Node.Ops[0], Assigned));
           });
  }

  /// Whether the solver cannot follow \p E from one iteration to the next.
  bool isIrregular(const ExprRef &E) const {
    return isData(E) || anyNode(E, [&](const Expr &Node) {
             return Node.Kind == Op::Div && !asInt(Node.Ops[1]) &&
                    mentions(Node.Ops[0], Loop.Counter);
           });
  }

  /// Whether \p E starts from another value in each iteration.
  bool moves(const ExprRef &E) const {
    VarSet Moving(&Loop.Counter, &Loop.Counter + 1);
    forEachStmt(Loop.Stmts, [&](const Stmt &Part) {
      if (const auto *Set = Part.as<Assign>();
          Set && mentions(Set->Value, Moving))
        Moving.insert(Set->Target);
    });
    return mentions(E, Moving);
  }

  /// Whether \p A is at a variable that counts, as in `out[next++]`.
  bool isAtCursor(const Access &A) const {
    return !A.Reach.Loops.empty() && !readsMemory(A.offset()) &&
           anyStmt(Loop.Stmts, [&](const Stmt &Part) {
             const auto *Set = Part.as<Assign>();
             return Set && mentions(A.offset(), Set->Target) &&
                    distance(Set->Value, use(Set->Target));
           });
  }

  /// Whether each iteration seems to have a stretch of its own for \p A, and
  /// data decides where that lies or how long it is.
  bool isPlacedByData(const Access &A) const {
    bool Spans = isAtCursor(A), Irregular = isIrregular(A.offset());
    for (const LoopRange &Inner : A.Reach.Loops) {
      if (!Polynomial(A.offset()).slope(Inner.Counter))
        return false;
      Spans |= mentions(A.offset(), Inner.Counter);
      Irregular |=
          Spans && (isIrregular(Inner.Begin) || isIrregular(Inner.End));
    }
    return Spans && Irregular && moves(endOf(A, &LoopRange::Begin)) &&
           moves(endOf(A, &LoopRange::End));
  }

  /// The table from which \p A takes a subscript for each step of a chunk, or
  /// null.
  const Array *tableOf(const Access &A) const {
    const Array *Table = nullptr;
    for (const LoopRange &Inner : A.Reach.Loops)
      if (isData(Inner.Begin) && !isScattered(A.memory()))
        forEachNode(A.offset(), [&](const ExprRef &Node) {
          if (!Table && Node->Memory && mentions(Node, Inner.Counter))
            Table = Node->Memory;
        });
    return Table;
  }

  /// Fills in Tables. Takes the arrays out of Shared that are written through
  /// other tables and never read, and returns them.
  ArraySet sortOutTables() {
    std::vector<Access> Uses = usesIn(Loop.Stmts);
    ArraySet Placed, Agreeing;
    for (const Access &A : Uses)
      if (isPlacedByData(A))
        Placed.insert(A.memory());
    for (const Access &A : Uses)
      if (A.Writes && Placed.contains(A.memory()) && tableOf(A))
        Tables.insert(tableOf(A));
    for (const Array *Memory : Shared)
      if (!Tables.empty() && llvm::all_of(Uses, [&](const Access &A) {
            return A.memory() != Memory ||
                   (A.Writes && tableOf(A) && !Tables.contains(tableOf(A)));
          }))
        Agreeing.insert(Memory);
    Shared.set_subtract(Agreeing);
    return Agreeing;
  }

  /// The offset of \p A, with each of its loops at \p Bound.
  static ExprRef endOf(const Access &A, ExprRef LoopRange::*Bound) {
    ExprRef Offset = A.offset();
    for (const LoopRange &Inner : llvm::reverse(A.Reach.Loops))
      Offset = substitute(Offset, {{Inner.Counter, Inner.*Bound}});
    return Offset;
  }

  /// The bytes between the planes of \p A and \p B, if they differ in no more.
  std::optional<Term> planeBetween(const Access &A, const Access &B) const {
    Polynomial Gap = P.Known.expand(endOf(A, &LoopRange::Begin)) -
                     P.Known.expand(endOf(B, &LoopRange::Begin));
    if (A.memory() != B.memory() || Gap.terms().size() != 1 ||
        !P.Known.isFixed(Gap.toExpr()))
      return std::nullopt;
    Term Plane = Gap.terms()[0];
    Plane.Coefficient = std::abs(Plane.Coefficient);
    return Plane.Product.empty() && Plane.Coefficient < LeastPlane
               ? std::nullopt
               : std::optional(Plane);
  }

  /// Whether the loop seems to read only where it writes. Otherwise, iterations
  /// are likely meant to hand on their results.
  bool readsOwnStretches() const {
    std::vector<Access> Uses = usesIn(Loop.Stmts);
    auto AreNear = [&](Access Read, Access Write) {
      for (;; Read = through(Read, 1), Write = through(Write, 1)) {
        if (!distance(endOf(Read, &LoopRange::Begin),
                      endOf(Write, &LoopRange::Begin)) &&
            !planeBetween(Read, Write))
          return false;
        if (Read.Place->Ops.size() == 1)
          return true;
      }
    };
    return llvm::all_of(Uses, [&](const Access &Read) {
      return Read.Writes || Tables.contains(tableOf(Read)) ||
             llvm::any_of(Uses, [&](const Access &Write) {
               return Write.Writes && Write.memory() == Read.memory() &&
                      (AreNear(Read, Write) || Tables.contains(tableOf(Write)));
             });
    });
  }

  /// Chunks are long, where the rows that estimates take for granted are not.
  void noteLengths(Facts &Known) const {
    constexpr double Usual = 256, Least = 64;
    for (const Access &A : usesIn(Loop.Stmts)) {
      if (A.Reach.Loops.empty() || !isData(A.Reach.Loops.front().End))
        continue;
      const LoopRange &Inner = A.Reach.Loops.front();
      int64_t Step = constantSlope(A.offset(), Inner.Counter).value_or(0);
      if (!Step || distance(Inner.End, Inner.Begin))
        continue;
      ExprRef Bytes = A.memory()->Bytes;
      Known.Trips[Inner.Counter] =
          Bytes && P.Known.isFixed(Count) && P.Known.isFixed(Bytes)
              ? maxOf(cast(Type::F64,
                           Bytes / (maxOf(Count, i64(1)) * std::abs(Step))),
                      real(Least))
              : real(Usual);
    }
  }

  void addView(const Array *Memory, const std::optional<Term> &Row,
               unsigned Levels = 0) {
    auto SizeOf = [](auto &Some) { return Some ? Some->toExpr() : i64(0); };
    if (llvm::none_of(Views, [&](const View &Old) {
          return Old.Memory == Memory && Old.Levels == Levels &&
                 same(SizeOf(Old.Row), SizeOf(Row));
        }))
      Views.push_back({Memory, Row, Levels});
  }

  /// Adds a view for each stride of \p A that leaps over other stretches.
  void addRows(const Access &A) {
    Polynomial Offset = P.Known.expand(A.offset());
    for (const LoopRange &Across : A.Reach.Loops) {
      Polynomial Step = *Offset.slope(Across.Counter);
      if (Step.terms().size() != 1 || !P.Known.isFixed(Step.toExpr()) ||
          Step.terms()[0].Coefficient <= 0)
        continue;
      if (llvm::any_of(A.Reach.Loops, [&](const LoopRange &Along) {
            Access Alone = A;
            Alone.Reach.Loops = {Along};
            int64_t Bytes =
                constantSlope(A.offset(), Along.Counter).value_or(INT64_MAX);
            return std::abs(Bytes) < Step.asConstant().value_or(INT64_MAX) &&
                   isPlacedByData(Alone);
          }))
        addView(A.memory(), Step.terms()[0]);
    }
  }

  /// Adds a view for the nearest plane beside that of \p A.
  void addPlane(const Access &A, llvm::ArrayRef<Access> Uses) {
    std::optional<Term> Nearest;
    for (const Access &Other : Uses)
      if (std::optional<Term> Plane = planeBetween(A, Other);
          Plane && (!Nearest || Plane->Coefficient < Nearest->Coefficient))
        Nearest = Plane;
    if (Nearest)
      addView(A.memory(), Nearest);
  }

  bool findViews() {
    std::vector<Access> Uses = usesIn(Loop.Stmts);
    for (const Access &A : Uses) {
      if (!A.Writes)
        continue;
      if (isPlacedByData(A)) {
        addView(A.memory(), std::nullopt);
        addRows(A);
        addPlane(A, Uses);
      } else if (Tables.contains(tableOf(A))) {
        addView(A.memory(), std::nullopt);
      }
      for (unsigned Up = 1; through(A, Up - 1).Place->Ops.size() > 1; ++Up)
        if (isPlacedByData(through(A, Up)))
          addView(A.memory(), std::nullopt, Up);
    }
    return Views.size() <= MaxViews && llvm::all_of(Shared, [&](auto *Memory) {
             return llvm::any_of(
                 Views, [&](const View &V) { return V.Memory == Memory; });
           });
  }

  ExprRef offsetIn(const View &V, const Access &A) const {
    if (!V.Row)
      return through(A, V.Levels).offset();
    Polynomial Whole = P.Known.expand(A.offset()), Column;
    for (Term T : Whole.terms()) {
      // Any number of whole rows may be taken off.
      if (divideFactors(T.Product, V.Row->Product) &&
          (T.Product.empty() || T.Coefficient % V.Row->Coefficient == 0))
        T.Coefficient -=
            llvm::divideFloorSigned(T.Coefficient + V.Row->Coefficient / 8,
                                    V.Row->Coefficient) *
            V.Row->Coefficient;
      Column.add(T);
    }
    return Column.toExpr();
  }

  /// Statements that widen the views by all that \p Part touches, and may run
  /// in its place. None if that takes its loops.
  std::optional<Body> hullOf(const Stmt &Part) const {
    VarSet Inside = varsWritten(Part);
    auto IsReadAnyway = [&](const Expr &Node) {
      return llvm::any_of(exprsOf(Part), [&](const ExprRef &Own) {
        return llvm::any_of(unguardedLoads(Own), [&](const ExprRef &Read) {
          return same(Read, std::make_shared<Expr>(Node));
        });
      });
    };
    auto IsRisky = [&](const Expr &Node) {
      return (Node.Memory && !IsReadAnyway(Node)) || mayDivideBadly(Node);
    };
    Body Steps;
    for (const Access &A : usesIn(Part)) {
      bool IsSure = A.Reach.Certain && A.Reach.Guards.empty();
      ExprRef Runs = boolean(true);
      for (const LoopRange &Inner : A.Reach.Loops) {
        ExprRef Starts = lt(Inner.Begin, Inner.End);
        if (mentions(Starts, Inside))
          IsSure = false;
        else if (IsSure || !anyNode(Starts, IsRisky))
          Runs = both(Runs, Starts);
      }
      for (const View &V : Views) {
        if (V.Memory != A.memory())
          continue;
        ExprRef Low = offsetIn(V, A), High = Low;
        for (const LoopRange &Inner : llvm::reverse(A.Reach.Loops)) {
          Low = extremeAtEitherEnd(Low, Inner, false);
          High = extremeAtEitherEnd(High, Inner, true);
          if (!Low || !High)
            return std::nullopt;
        }
        if (ExprRef Both = minOf(Low, High);
            mentions(Both, Inside) || (!IsSure && anyNode(Both, IsRisky)))
          return std::nullopt;
        Steps.push_back(
            {If{Runs,
                {{Assign{V.Low, minOf(use(V.Low), Low)}},
                 {Assign{V.High, maxOf(use(V.High),
                                       High + through(A, V.Levels).bytes())}}},
                {}}});
      }
    }
    return Steps;
  }

  /// Adds to \p List the statements that widen the views.
  bool mark(Body &List) const {
    Body Marked;
    for (Stmt &Part : List) {
      bool Branches = !Part.is<For>() && !bodiesOf(Part).empty();
      if (std::optional<Body> Steps = Branches ? std::nullopt : hullOf(Part)) {
        append(Marked, *Steps);
      } else {
        Stmt Head = Part;
        for (Body *Inner : bodiesOf(Head))
          Inner->clear();
        if (!usesIn(Head).empty() ||
            !llvm::all_of(bodiesOf(Part), [&](Body *In) { return mark(*In); }))
          return false;
      }
      Marked.push_back(std::move(Part));
    }
    List = std::move(Marked);
    return true;
  }

  const Array *table(const std::string &Name) {
    Array *Values = P.R.Names.makeArray(Name, Storage::Scratch);
    Values->ElementBytes = sizeof(int64_t);
    Values->Bytes = maxOf(Count, i64(1)) * Values->ElementBytes;
    Out.add(Declare{nullptr, Values});
    return Values;
  }

  bool noteStretches() {
    VarSet Ends;
    Body Start = Out.nested([&] {
      for (View &V : Views) {
        Ends.insert(V.Low = Out.variable("low", i64(INT64_MAX)));
        Ends.insert(V.High = Out.variable("high", i64(INT64_MIN)));
      }
    });
    For Marked = {Loop.Counter, Loop.Begin, Loop.End, Loop.Stmts};
    if (!mark(Marked.Stmts))
      return false;
    Marked.Stmts.insert(Marked.Stmts.begin(), Start.begin(), Start.end());
    std::optional<Body> Pass = survey(P, Stmt{Marked}, Ends, arraysWritten(S));
    if (!Pass)
      return false;
    *Pass = withoutLines(std::move(*Pass));
    Pass->front().Where = S.Where;
    For &Each = *Pass->front().as<For>();
    ExprRef Me = wide(use(Each.Counter)) - wide(Loop.Begin);
    for (View &V : Views) {
      V.Lows = table("lows");
      V.Highs = table("highs");
      // Columns that leave their row show nothing.
      ExprRef Strays = V.Row ? both(lt(use(V.Low), use(V.High)),
                                    either(lt(use(V.Low), i64(0)),
                                           lt(V.Row->toExpr(), use(V.High))))
                             : boolean(false);
      append(
          Each.Stmts,
          {{Store{V.lowOf(Me), select(Strays, i64(INT64_MIN), use(V.Low))}},
           {Store{V.highOf(Me), select(Strays, i64(INT64_MAX), use(V.High))}}});
    }
    Out.append(*Pass);
    return true;
  }

  /// Holds if, for some array, \p Fails holds of all its views.
  ExprRef inAllViews(llvm::function_ref<ExprRef(const View &)> Fails) const {
    ExprRef Any = boolean(false);
    for (const Array *Memory : Shared) {
      ExprRef All = boolean(true);
      for (const View &V : Views)
        if (V.Memory == Memory)
          All = both(All, Fails(V));
      Any = either(Any, All);
    }
    return Any;
  }

  void raise(const Var *Flag, const ExprRef &Condition) {
    Out.add(Assign{Flag, maxOf(use(Flag), cast(Type::I32, Condition))});
  }

  void addLoop(const ExprRef &End, Builder::LoopBody Inside) {
    Body Pass =
        Out.nested([&] { Out.loop(Loop.Counter->Name, i64(0), End, Inside); });
    Pass.back().Where = S.Where;
    Out.append(Pass);
  }

  /// Raises \p Falls if stretch \p I begins before the end of the last one that
  /// is not empty.
  void compareWithPrevious(const View &V, const ExprRef &I, const Var *Falls) {
    const Var *Previous =
        Out.variable("previous", select(V.isEmpty(I), i64(-1), I - 1));
    ExprRef Exists = le(i64(0), use(Previous));
    Out.add(While{both(Exists, V.isEmpty(use(Previous))),
                  {{Assign{Previous, use(Previous) - 1}}}});
    raise(Falls, both(Exists, lt(V.lowOf(I), V.highOf(use(Previous)))));
  }

  /// Returns what holds afterwards if no two iterations meet.
  ExprRef compare() {
    std::map<const View *, const Var *> Falls;
    for (const View &V : Views)
      Falls[&V] = Out.variable("stretches_fall", i32(0));
    const Var *Bytes = Out.variable("bytes_in_stretches", i64(0));
    addLoop(Count, [&](const ExprRef &I) {
      for (const View &V : Views)
        compareWithPrevious(V, I, Falls[&V]);
      const View &First = Views.front();
      Out.add(
          Assign{Bytes, use(Bytes) + select(First.isEmpty(I), i64(0),
                                            First.highOf(I) - First.lowOf(I))});
    });
    ExprRef Unordered =
        inAllViews([&](const View &V) { return ne(use(Falls[&V]), i32(0)); });
    ExprRef Affordable = either(le(Count, i64(FewIterations)),
                                le(Count, use(Bytes) / maxOf(Count, i64(1))));

    const Var *Meet = Out.variable("stretches_meet", i32(0));
    // This pass is rare. As a variable, its length is not estimated.
    const Var *Pairs = Out.variable("compared", i64(0));
    Out.when(both(Unordered, Affordable), [&] {
      Out.add(Assign{Pairs, Count});
      addLoop(use(Pairs), [&](const ExprRef &I) {
        Out.loop("other", i64(0), use(Pairs), [&](const ExprRef &J) {
          raise(Meet, both(lt(J, I), inAllViews([&](const View &V) {
                             return both(lt(V.lowOf(I), V.highOf(J)),
                                         lt(V.lowOf(J), V.highOf(I)));
                           })));
        });
      });
    });
    return either(negate(Unordered), both(Affordable, eq(use(Meet), i32(0))));
  }

  Planner &P;
  const Stmt &S;
  const For &Loop;
  /// The arrays in which iterations may meet.
  ArraySet Shared;
  /// Those that seem to lead each chunk into its own stretches.
  ArraySet Tables;
  const VarSet Assigned = Knowledge::Scope(Loop.Stmts).Vars;
  Builder Out;
  ExprRef Count;
  std::vector<View> Views;
};

} // namespace

std::optional<Candidate> testStretches(Planner &P, const Stmt &S,
                                       const Position &At) {
  Verdict V = P.judge(S, At);
  if (!V.onlyMemoryOrders() || V.Dependences.empty() || contains<Atomic>(S) ||
      contains<Effect>(S) || llvm::any_of(exprsOf(S), readsMemory))
    return std::nullopt;
  ArraySet Shared;
  for (const Dependence &Dep : V.Dependences)
    Shared.insert(Dep.memory());
  // Rows of one length that are only updated are likely meant to meet.
  if (V.parallelWithAtomics() && !anyStmt(S, [&](const Stmt &Part) {
        return Part.is<For>() &&
               (readsMemory(Part.as<For>()->End) ||
                mentions(Part.as<For>()->End, Knowledge::Scope(S).Vars));
      }))
    return std::nullopt;
  std::optional<Candidate> New = StretchTester(P, S, Shared).run();
  if (New)
    New->Owed.Tests = V.Owed.Tests;
  return New;
}

} // namespace accc::schedule
