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
// way need not be in stretches, if its stores agree; see Agreement.h. Arrays
// with a subscript in common share one stretch, which counts elements.
//
//===----------------------------------------------------------------------===//

#include "IR/Links.h"
#include "IR/Messages.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Agreement.h"
#include "Schedule/Transformations/Gauges.h"
#include "Schedule/Transformations/Transformation.h"

#include <numeric>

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
  /// Its arrays, each with the bytes that count as one.
  llvm::MapVector<const Array *, int64_t> Units;
  std::optional<Term> Row;
  unsigned Levels = 0;
  /// Half-open, for each iteration.
  const Array *Lows = nullptr, *Highs = nullptr;

  const Array *memory() const { return Units.front().first; }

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
    ExprRef Agree = Agreeing.empty() ? boolean(true)
                                     : storeAhead(Out, S, Agreeing, RereadsOwn);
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
  /// other tables, and read only where the iteration has written. Returns them.
  ArraySet sortOutTables() {
    std::vector<Access> Uses = usesIn(Loop.Stmts);
    ArraySet Placed, Agreeing;
    for (const Access &A : Uses)
      if (isPlacedByData(A))
        Placed.insert(A.memory());
    for (const Access &A : Uses)
      if (A.Writes && Placed.contains(A.memory()) && tableOf(A))
        Tables.insert(tableOf(A));
    for (const Array *Memory : Shared) {
      if (Tables.empty() || llvm::any_of(Uses, [&](const Access &A) {
            return A.memory() == Memory && A.Writes &&
                   (!tableOf(A) || Tables.contains(tableOf(A)));
          }))
        continue;
      if (std::optional<std::vector<Reread>> Own = findRereads(Loop, Memory)) {
        Agreeing.insert(Memory);
        llvm::append_range(Rereads, *Own);
      }
    }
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
      // The tables of a mesh name one chunk in many ways.
      return Read.Writes ||
             (!Tables.empty() && (tableOf(Read) || isPlacedByData(Read))) ||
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
          return Old.memory() == Memory && Old.Levels == Levels &&
                 same(SizeOf(Old.Row), SizeOf(Row));
        }))
      Views.emplace_back(View{.Row = Row, .Levels = Levels}).Units[Memory] = 1;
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
    if (!llvm::all_of(Shared, [&](auto *Memory) { return countViews(Memory); }))
      return false;
    shareViews(Uses);
    return Views.size() <= MaxViews;
  }

  int64_t countViews(const Array *Memory) const {
    return llvm::count_if(
        Views, [&](const View &V) { return V.Units.contains(Memory); });
  }

  /// The size of the elements of \p Memory, such that each access is to one.
  static int64_t unitOf(const Array *Memory, llvm::ArrayRef<Access> Uses) {
    int64_t Unit = 0;
    for (const Access &A : Uses)
      if (A.memory() == Memory)
        Unit = std::gcd(Unit, Polynomial(A.offset()).stride());
    auto IsWithin = [&](const Access &A) {
      return A.memory() != Memory ||
             llvm::mod(Polynomial(A.offset()).constantTerm(), Unit) +
                     A.bytes() <=
                 Unit;
    };
    return Unit && llvm::all_of(Uses, IsWithin) ? Unit : 1;
  }

  static ExprRef indexOf(const ExprRef &Offset, int64_t Unit) {
    Polynomial Start(Offset);
    Start.add({-llvm::mod(Start.constantTerm(), Unit), {}});
    return Start.dividedBy(Unit)->toExpr();
  }

  /// Whether some accesses to \p A and \p B go through the same elements.
  static bool haveCommonRange(const View &A, const View &B,
                              llvm::ArrayRef<Access> Uses) {
    auto RangesOf = [&](const View &V) {
      std::vector<std::array<ExprRef, 2>> Ranges;
      for (Access Use : Uses)
        if (int64_t Unit = V.Units.lookup(Use.memory()); Unit && Use.Writes) {
          Use.Place = withOffset(Use.Place, indexOf(Use.offset(), Unit));
          Ranges.push_back(
              {endOf(Use, &LoopRange::Begin), endOf(Use, &LoopRange::End)});
        }
      return Ranges;
    };
    auto Others = RangesOf(B);
    return llvm::any_of(RangesOf(A), [&](const auto &Own) {
      return llvm::any_of(Others, [&](const auto &Other) {
        return distance(Own[0], Other[0]) == 0 &&
               distance(Own[1], Other[1]) == 0;
      });
    });
  }

  void shareViews(llvm::ArrayRef<Access> Uses) {
    std::vector<View> Plain, Others;
    for (View V : Views) {
      if (V.Row || V.Levels || V.memory()->Parent ||
          countViews(V.memory()) > 1) {
        Others.push_back(std::move(V));
        continue;
      }
      V.Units.front().second = unitOf(V.memory(), Uses);
      auto Like = llvm::find_if(
          Plain, [&](auto &Old) { return haveCommonRange(Old, V, Uses); });
      if (Like == Plain.end())
        Plain.push_back(std::move(V));
      else
        Like->Units.insert(V.Units.front());
    }
    Views = std::move(Plain);
    llvm::append_range(Views, Others);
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

  std::optional<Reading> readingIn(const View &V, const Access &A) const {
    int64_t Unit = V.Units.lookup(A.memory());
    if (!Unit)
      return std::nullopt;
    return Unit > 1 ? Reading{indexOf(A.offset(), Unit), 1}
                    : Reading{offsetIn(V, A), through(A, V.Levels).bytes()};
  }

  static bool haveSameRange(const Reread &A, const Reread &B) {
    return same(A.Begin, B.Begin) && same(A.End, B.End);
  }

  /// The step that \p A rereads, if it is among those of \p Range.
  std::optional<Reading> stepIn(const Reread &Range, const Access &A) const {
    for (const Reread &Each : Rereads)
      if (!A.Writes && Each.Place == A.Place && haveSameRange(Each, Range))
        return Reading{Each.Step, 1};
    return std::nullopt;
  }

  const Array *table(const std::string &Name) {
    Array *Values = P.R.Names.makeArray(Name, Storage::Scratch);
    Values->ElementBytes = sizeof(int64_t);
    Values->Bytes = maxOf(Count, i64(1)) * Values->ElementBytes;
    Out.add(Declare{nullptr, Values});
    return Values;
  }

  bool noteStretches() {
    std::vector<Gauge> Gauges;
    Gauges.reserve(Views.size());
    for (const View &V : Views)
      Gauges.push_back({[&](const Access &A) { return readingIn(V, A); }});
    std::vector<const Reread *> Ranges;
    for (const Reread &Each : Rereads)
      if (llvm::none_of(Ranges,
                        [&](auto *Old) { return haveSameRange(*Old, Each); })) {
        Ranges.push_back(&Each);
        Gauges.push_back({[&](const Access &A) { return stepIn(Each, A); }});
      }
    std::optional<Stmt> Pass = readGauges(P, S, Gauges);
    if (!Pass)
      return false;
    For &Each = *Pass->as<For>();
    ExprRef Me = wide(use(Each.Counter)) - wide(Loop.Begin);
    for (auto [V, G] : llvm::zip(Views, Gauges)) {
      V.Lows = table("lows");
      V.Highs = table("highs");
      // Columns that leave their row show nothing.
      ExprRef Strays =
          V.Row ? exceeds(G, i64(0), V.Row->toExpr()) : boolean(false);
      append(
          Each.Stmts,
          {{Store{V.lowOf(Me), select(Strays, i64(INT64_MIN), use(G.Low))}},
           {Store{V.highOf(Me), select(Strays, i64(INT64_MAX), use(G.High))}}});
    }
    if (!Ranges.empty()) {
      const Var *Stray = Out.variable("reads_stray", i32(0));
      Substitution Own = {{Loop.Counter, use(Each.Counter)}};
      for (auto [Range, G] :
           llvm::zip(Ranges, llvm::drop_begin(Gauges, Views.size())))
        append(Each.Stmts, Out.nested([&] {
          raise(Stray, exceeds(G, substitute(Range->Begin, Own),
                               substitute(Range->End, Own)));
        }));
      RereadsOwn = eq(use(Stray), i32(0));
    }
    Out.append(*Pass);
    return true;
  }

  static ExprRef exceeds(const Gauge &G, const ExprRef &Begin,
                         const ExprRef &End) {
    return both(lt(use(G.Low), use(G.High)),
                either(lt(use(G.Low), Begin), lt(End, use(G.High))));
  }

  /// Holds if, for some array, \p Fails holds of all its views.
  ExprRef inAllViews(llvm::function_ref<ExprRef(const View &)> Fails) const {
    ExprRef Any = boolean(false);
    for (const Array *Memory : Shared) {
      // The first array of a view that is shared stands for the others.
      ExprRef All;
      for (const View &V : Views)
        if (V.memory() == Memory)
          All = All ? both(All, Fails(V)) : Fails(V);
      if (All)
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
      ExprRef Own =
          (First.highOf(I) - First.lowOf(I)) * First.Units.front().second;
      Out.add(
          Assign{Bytes, use(Bytes) + select(First.isEmpty(I), i64(0), Own)});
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
  /// Of the arrays whose stores must agree, and what holds if all are proper.
  std::vector<Reread> Rereads;
  ExprRef RereadsOwn = boolean(true);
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
