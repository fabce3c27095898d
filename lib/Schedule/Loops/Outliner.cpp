//===- Outliner.cpp - Cutting a region into kernels -----------------------===//
//
// A loop can become one kernel, run inside one work-group, stay on the host
// around the kernels of its body, or be replaced by a transformation's
// candidate. Each of these is estimated, and the fastest is kept.
//
//===----------------------------------------------------------------------===//

#include "IR/Sorts.h"
#include "Schedule/Loops/Outline.h"

#include "IR/Messages.h"
#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Loops/Choice.h"
#include "Schedule/Loops/Contraction.h"
#include "Schedule/Loops/FewChunks.h"
#include "Schedule/Loops/InnerLoops.h"
#include "Schedule/Loops/Shape.h"
#include "Schedule/Transformations/Transformation.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

constexpr size_t MaxFused = 4;
/// Past so many loops weighed, the rest take the first choice that is legal.
constexpr unsigned MaxWeighings = 400;

static const Nest *fusableKernel(const Outline &Choice) {
  const Nest *N =
      Choice.Stmts.size() == 1 ? Choice.kernelAt(Choice.Stmts[0]) : nullptr;
  return N && !N->asSort() ? N : nullptr;
}

namespace {

class Outliner {
public:
  explicit Outliner(Planner &P) : P(P) {}

  /// With \p Whole, loops are not cut: they are pieces already.
  Outline list(Stmts List, const Position &At, bool Whole = false) {
    Outline Result, Pending;
    Body Plain;
    auto Flush = [&] {
      Result.append(std::exchange(Pending, {}));
      Result.append(serial(std::exchange(Plain, {}), At));
    };
    for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
      Outline Next = anyStmt(S, isLoop) ? stmt(S, Here, Whole) : Outline();
      if (Next.Kernels.empty()) {
        Plain.push_back(S);
        continue;
      }
      if (Plain.empty() && fuse(Pending, Next, Here))
        continue;
      Flush();
      Pending = std::move(Next);
    }
    Flush();
    return Result;
  }

private:
  Outline serial(Body List, const Position &At) {
    List = withMergeSorts(std::move(List), P.R.Names);
    Cost Estimate = costOfSerial(P, List, At);
    return {.Stmts = std::move(List), .Estimate = Estimate};
  }

  Outline kernel(Nest N) {
    unsigned Label = P.R.Names.makeLabel();
    Outline Choice = {
        .Stmts = {{Block{Label, N.Source}, N.Source.front().Where}},
        .Estimate = withLongChunks(P, N, costOfKernel(P, N)),
        .Owed = N.Owed};
    Choice.Kernels.emplace(Label, std::move(N));
    return Choice;
  }

  /// \p N with a work-item at each point, or a work-group if that is faster.
  std::optional<Outline> bestKernel(Nest N) {
    if (!N.Scans.empty())
      return kernel(std::move(N));
    Body Promoted = N.Point;
    Tests Needed = N.Owed.Tests;
    auto Homes = promoteElements(P, Promoted, N.AtPoint.Around, Needed, true);
    // A register would miss the updates of other work-items.
    if (llvm::none_of(llvm::make_second_range(Homes),
                      [&](const Array *A) { return N.Updates.contains(A); })) {
      N.Point = std::move(Promoted);
      N.Owed.Tests = std::move(Needed);
      N.AtPoint.Given.Homes.insert_range(Homes);
      N.InRegisters.insert_range(llvm::make_second_range(Homes));
    }
    if (llvm::any_of(N.InRegisters,
                     [&](const Array *A) { return N.Updates.contains(A); }))
      return std::nullopt;
    bool Tiles = findContraction(P, N).has_value();
    N.Owed.ArraysApart |= Tiles || llvm::any_of(N.InRegisters, [](auto *A) {
                            return A->Kind != Storage::Private;
                          });
    N.HoldsProducts = !Tiles && !cutAroundProducts(P, N).empty();
    Nest Team = N;
    if (!Tiles && !N.needsOrder() &&
        (N.Band.empty() || !N.Band.back().Hints.Kernel))
      findTeamLoops(P, Team);
    // No estimate sees the long rows that would hold up a lone work-item.
    TeamShape Shape = teamShape(P, Team);
    bool Balances = Shape.Points > 1 && !Shape.Across && hasLengthInData(Team);
    std::vector<Outline> Choices;
    if (!N.Band.empty() && !Balances)
      Choices.push_back(kernel(std::move(N)));
    if (!Team.TeamLoops.empty())
      Choices.push_back(kernel(std::move(Team)));
    if (Choices.empty())
      return std::nullopt;
    return fastest(std::move(Choices));
  }

  bool fuse(Outline &First, const Outline &Second, const Position &At) {
    const Nest *A = fusableKernel(First), *B = fusableKernel(Second);
    if (!A || !B || A->Band.empty() || A->Band.size() != B->Band.size() ||
        A->Source.size() >= MaxFused || !A->Updates.empty() ||
        !B->Updates.empty() ||
        distance(A->Band[0].Extent, B->Band[0].Extent).value_or(INT32_MAX) > 8)
      return false;
    // The launch needs the sizes of private arrays.
    if (llvm::any_of(arraysDeclared(B->Source), [&](const Array *Own) {
          return mentions(Own->Bytes, varsWritten(A->Source));
        }))
      return false;
    Body Both = A->Source;
    append(Both, B->Source);
    Nest N = findBand(P, Both, At, false);
    if (N.Band.size() != A->Band.size())
      return false;
    std::optional<Outline> Fused = bestKernel(std::move(N));
    if (!Fused || usualTime(*Fused) > usualTime(First) + usualTime(Second))
      return false;
    Fused->Owed.add(First.Owed);
    Fused->Owed.add(Second.Owed);
    First = std::move(*Fused);
    return true;
  }

  /// \p S on the host around the kernels of its bodies, with the estimate of
  /// one run through those.
  Outline aroundOnce(const Stmt &S, const Position &At) {
    Outline Choice;
    if (llvm::any_of(exprsOf(S), readsRows))
      return Choice;
    Stmt Copy = S;
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(Copy))) {
      Outline Part = list(*Inner, At.into(S, Index));
      *Inner = std::exchange(Part.Stmts, {});
      Choice.append(std::move(Part));
    }
    Choice.Stmts = {std::move(Copy)};
    return Choice;
  }

  Outline around(const Stmt &S, const Position &At) {
    Outline Choice = aroundOnce(S, At);
    Choice.Estimate = Choice.Estimate * tripsOf(P, S, At);
    return Choice;
  }

  /// The choices for the statements of \p New alone.
  std::vector<Outline> layOut(const Candidate &New, const Position &At) {
    std::vector<Outline> Choices;
    std::optional<Nest> Kernel = New.Kernel;
    if (!Kernel)
      Choices.push_back(New.Form == Layout::Open ? list(New.Stmts, At, true)
                                                 : around(New.Stmts[0], At));
    if (New.Form == Layout::OnHostOrTeam)
      Kernel = lone(New.Stmts[0], At);
    if (std::optional<Outline> One =
            Kernel ? bestKernel(std::move(*Kernel)) : std::nullopt)
      Choices.push_back(std::move(*One));
    return Choices;
  }

  /// The choices for \p New, which \p T has made of \p S.
  std::vector<Outline> weigh(const Transformation &T, const Candidate &New,
                             const Stmt &S, const Position &At) {
    Position Inner = At.before(New.After);
    std::vector<Outline> Choices = layOut(New, Inner.given(New.Proved));
    for (Outline &Choice : Choices) {
      Choice.Owed.add(New.Owed);
      for (Nest &N : llvm::make_second_range(Choice.Kernels)) {
        N.MadeBy.push_back(T.Name);
        llvm::append_range(N.Notes, New.Notes);
        if (T.Remark)
          N.Notes.push_back((*T.Remark)());
      }
      if (asInt(New.Holds) != 1)
        Choice.Stmts = {
            {If{New.Holds, std::move(Choice.Stmts), withoutLines({S})}}};
      Outline Whole = list(New.Before, Inner.before(Choice.Stmts), true);
      Whole.append(std::move(Choice));
      append(Whole.Stmts, New.After);
      Whole.Estimate = Cost::choose(New.Gains, Whole.Estimate, {});
      Choice = std::move(Whole);
    }
    return Choices;
  }

  void forEachCandidate(
      Stage When, const Stmt &S, const Position &At,
      llvm::function_ref<void(Outline &, const Candidate &)> Visit) {
    for (const Transformation &T : transformations())
      if (std::optional<Candidate> New =
              T.When == When ? T.Apply(P, S, At) : std::nullopt)
        for (Outline &Choice : weigh(T, *New, S, At))
          Visit(Choice, *New);
  }

  void addCandidates(std::vector<Outline> &Choices, Stage When, const Stmt &S,
                     const Position &At) {
    forEachCandidate(When, S, At, [&](Outline &Choice, const Candidate &) {
      Choices.push_back(std::move(Choice));
    });
  }

  /// Whether the region has changed nothing when it reaches the For \p S.
  bool comesFirst(const Stmt &S) const {
    Stmts Before = Stmts(P.R.Stmts).take_until(
        [&](const Stmt &Part) { return counterOf(Part) == counterOf(S); });
    return Before.size() < P.R.Stmts.size() && !hasEffects(Before) &&
           Nesting == 1;
  }

  static bool anyKernel(const Outline &Choice,
                        llvm::function_ref<bool(const Nest &)> Test) {
    return llvm::any_of(llvm::make_second_range(Choice.Kernels), Test);
  }

  /// Whether \p Choice is a few launches of whole grids, without atomics.
  static bool isPlainlyParallel(const Outline &Choice) {
    auto IsSlow = [](const Nest &N) {
      return N.Band.empty() || !N.Updates.empty();
    };
    auto IsKernel = [&](const Stmt &S) { return Choice.kernelAt(S); };
    return !Choice.Kernels.empty() && !anyKernel(Choice, IsSlow) &&
           !anyStmt(Choice.Stmts, [&](const Stmt &S) {
             return isLoop(S) && anyStmt(S, IsKernel);
           });
  }

  /// \p Best, the outline of the For \p S, behind a tested candidate that is
  /// better. The host takes the place of one that has no grid.
  Outline behindTest(Outline Best, const Stmt &S, const Position &At) {
    std::vector<Outline> Choices;
    addCandidates(Choices, Stage::Tested, S, At);
    if (Choices.empty())
      return Best;
    Outline Tested = fastest(std::move(Choices));
    if (isPlainlyParallel(Best) &&
        !isEverFaster(Tested.Estimate, Best.Estimate))
      return Best;
    Body &Else = Tested.Stmts.back().as<If>()->Else;
    if (!anyKernel(Best, [](const Nest &N) { return !N.Band.empty(); }) &&
        comesFirst(S)) {
      Else = {{Effect{Intrinsic::Decline,
                      {},
                      "a launch test failed: the iterations of the loop at "
                      "line " +
                          std::to_string(S.Where.Line) + " are apart"}}};
    } else if (!Best.Kernels.empty()) {
      Else = std::exchange(Best.Stmts, {});
      Best.Estimate = {};
      markAsFallback(Best);
      Tested.append(std::move(Best));
    }
    return Tested;
  }

  /// The For \p S on the host, after the fastest candidate that speeds it up.
  /// The estimate stays that of the loop alone, as some launches run it so.
  /// \p Source is the same loop with its sorts whole.
  Outline hostLoop(const Stmt &S, const Stmt &Source, const Position &At) {
    Outline Plain = aroundOnce(Source, At), Ahead;
    if (Plain.Kernels.empty())
      return Plain;
    Cost Once = Plain.Estimate;
    Cost Best = Plain.Estimate = Once * tripsOf(P, S, At);
    forEachCandidate(Stage::HostLoop, S, At,
                     [&](Outline &Choice, const Candidate &New) {
                       Cost Both = std::exchange(Choice.Estimate, {}) +
                                   Once * tripsOf(P, S, At.given(New.Proved));
                       if (!isAlwaysFaster(Both, Best))
                         return;
                       Best = Both;
                       Ahead = std::move(Choice);
                       Plain.Stmts[0].as<For>()->Begin = New.Resumes;
                     });
    Ahead.append(std::move(Plain));
    return Ahead;
  }

  static Nest lone(const Stmt &S, const Position &At) {
    return {.Source = {S}, .At = At, .Point = {S}, .AtPoint = At};
  }

  Outline radixSort(const Stmt &S, const Position &At) {
    const Sort &Keys = *S.as<Sort>();
    Nest N = {.Source = {S}, .At = At};
    N.Band = {
        {Keys.Index, i64(0), Keys.Count, Keys.Count, {.Independent = true}}};
    N.Notes = {msg::RadixSort()};
    return kernel(std::move(N));
  }

  /// The band of the For \p S. The same loop with its sorts whole, \p Source,
  /// is easier to prove parallel.
  Nest bandOf(const Stmt &S, const Stmt &Source, const Position &At) {
    std::optional<Verdict> Whole;
    if (contains<Sort>(Source))
      Whole = P.judge(Source, At);
    if (!Whole || !Whole->parallel())
      return findBand(P, S, At, false);
    Position Proved = At;
    Proved.Given.Parallel.insert(counterOf(S));
    Nest N = findBand(P, S, Proved, false);
    N.Owed.add(Whole->Owed);
    // The proof does not hold for what later steps may make of the nest.
    N.At = At;
    return N;
  }

  Outline stmt(const Stmt &Source, const Position &At, bool Whole) {
    llvm::SaveAndRestore Deeper(Nesting, Nesting + 1);
    if (Source.is<Sort>())
      return P.R.Kind == ConstructKind::Serial ? Outline()
                                               : radixSort(Source, At);
    // Only the host can run a radix sort, so all other choices see loops.
    const Stmt S = std::move(withMergeSorts({Source}, P.R.Names).front());
    std::vector<Outline> Choices;
    // A loop that may be left early is only ever kept around its body.
    const For *Loop = leaves(S) ? nullptr : S.as<For>();
    bool OnHost = Loop && Loop->Hints.Host && isKeptSequential(*Loop);
    bool Thorough = ++Weighings <= MaxWeighings && !OnHost;
    if (Loop && !OnHost) {
      Nest N = bandOf(S, Source, At);
      size_t Depth = N.Band.size();
      bool IsOutermost = Depth && N.Band[0].Counter == Loop->Counter;
      bool Settled =
          IsOutermost && (!contains<For>(N.Point) || findsAllLoops(N));
      if (Depth)
        Choices.push_back(*bestKernel(std::move(N)));
      if (Settled || (Depth && !Thorough))
        return std::move(Choices[0]);
      if (Thorough && !Whole)
        addCandidates(Choices, Stage::Nest, S, At);
      // A loop that was meant to be parallel is not left to the host.
      if (IsOutermost &&
          (Loop->Hints.Independent || Loop->Hints.Gang ||
           At.Given.Parallel.contains(Loop->Counter) || Depth > 1))
        return choose(std::move(Choices), S.Where);
      if (Thorough && !IsOutermost)
        addCandidates(Choices, Stage::Sequential, S, At);
    }
    if (Thorough && S.is<While>())
      addCandidates(Choices, Stage::Search, S, At);
    Choices.push_back(Loop ? hostLoop(S, Source, At) : around(Source, At));
    bool IsLoop = Loop || S.is<While>() ||
                  (S.is<Block>() && S.as<Block>()->Stmts.size() == 1);
    if (Thorough && IsLoop && !leaves(S)) {
      if (std::optional<Outline> Team = bestKernel(lone(S, At)))
        Choices.push_back(std::move(*Team));
      if (Loop && !P.judge(Source, At).parallel())
        addCandidates(Choices, Stage::Reorder, S, At);
    }
    Outline Best = choose(std::move(Choices), S.Where);
    if (IsLoop && isBetterAlone(S, Best, At))
      return {};
    return Thorough && Loop && !Whole ? behindTest(std::move(Best), S, At)
                                      : std::move(Best);
  }

  /// Whether one work-item beats \p Best, as for a long loop around tiny ones.
  /// `kernels` has the host for that.
  bool isBetterAlone(const Stmt &S, const Outline &Best, const Position &At) {
    return P.R.Kind != ConstructKind::Kernels &&
           !anyStmt(S,
                    [](const Stmt &Inner) {
                      const For *Loop = Inner.as<For>();
                      return Loop && Loop->Hints.Independent;
                    }) &&
           isAlwaysFaster(costOfSerial(P, S, At), Best.Estimate);
  }

  /// Whether nothing could be gained by cutting the nest.
  static bool findsAllLoops(const Nest &N) {
    auto Loops = llvm::make_filter_range(
        N.Point, [](const Stmt &S) { return contains<For>(S); });
    if (N.Band.size() < 2 || !llvm::hasSingleElement(Loops))
      return false;
    unsigned Stores = 0;
    forEachStmt(*Loops.begin(), [&](const Stmt &S) {
      Stores += S.is<Store>() && isProgramMemory(placeWrittenBy(S)->Memory);
    });
    return Stores < 2;
  }

  Planner &P;
  unsigned Weighings = 0;
  /// How many statements are being weighed; 1 for one of the region's own.
  unsigned Nesting = 0;
};

} // namespace

Outline outline(Planner &P) {
  Outline Bold = Outliner(P).list(P.R.Stmts, P.top());
  P.Known.MayGuess = false;
  if (llvm::none_of(Bold.Owed.Tests, [&](const Assumption &Test) {
        return llvm::any_of(P.Known.Guesses, [&](const ExprRef &Guess) {
          return same(Guess, Test.Holds);
        });
      }))
    return Bold;
  Planner Cautious(P.R, P.Opts);
  Cautious.Known.MayGuess = false;
  return chooseByTests(std::move(Bold),
                       Outliner(Cautious).list(P.R.Stmts, P.top()));
}

} // namespace accc::schedule
