//===- Gauges.cpp - What each iteration of a loop spans -------------------===//

#include "Schedule/Transformations/Gauges.h"

#include "IR/Parts.h"
#include "Schedule/Builder.h"
#include "Schedule/Transformations/Survey.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {
namespace {

/// If Runs holds, the gauge is to cover [Low, High).
struct Widening {
  const Gauge *Of;
  ExprRef Runs, Low, High;
};

class Marker {
public:
  Marker(Symbols &Names, const For &Loop, llvm::ArrayRef<Gauge> Gauges)
      : Names(Names), Gauges(Gauges),
        Assigned(Knowledge::Scope(Loop.Stmts).Vars),
        RunsThrough(!contains<Leave>(Loop.Stmts)) {}

  /// Adds to \p List the statements that widen the gauges.
  bool mark(Body &List, const Path &Reach) {
    Body Marked;
    for (Stmt &Part : List) {
      bool Branches = !Part.is<For>() && !bodiesOf(Part).empty();
      if (auto Steps = Branches ? std::nullopt : hullOf(Part, Reach)) {
        for (const Widening &Step : *Steps)
          if (!isMade(Step, Reach)) {
            Marked.push_back(statementFor(Step));
            if (Reach.Certain && Reach.Guards.empty())
              Made.push_back(keyOf(Step, Reach));
          }
      } else if (!markInside(Part, Reach)) {
        return false;
      }
      Marked.push_back(std::move(Part));
    }
    List = std::move(Marked);
    return true;
  }

private:
  bool markInside(Stmt &Part, const Path &Reach) {
    Stmt Head = Part;
    for (Body *Inner : bodiesOf(Head))
      Inner->clear();
    for (const Access &A : accessesOf(Head))
      if (llvm::any_of(Gauges, [&](auto &G) { return G.Read(A).has_value(); }))
        return false;
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(Part)))
      if (!mark(*Inner, Reach.into(Part, Index)))
        return false;
    return true;
  }

  static Stmt statementFor(const Widening &Step) {
    const Gauge &G = *Step.Of;
    return {If{Step.Runs,
               {{Assign{G.Low, minOf(use(G.Low), Step.Low)}},
                {Assign{G.High, maxOf(use(G.High), Step.High)}}},
               {}}};
  }

  std::vector<ExprRef> keyOf(const Widening &Step, const Path &Reach) {
    std::vector<ExprRef> Key = {use(Step.Of->Low), Step.Runs, Step.Low,
                                Step.High};
    Substitution ByDepth;
    for (auto [Depth, Inner] : llvm::enumerate(Reach.Loops)) {
      if (Depth == Counters.size())
        Counters.push_back(Names.makeVar("counter", Type::I64));
      ByDepth[Inner.Counter] = cast(Inner.Counter->Ty, use(Counters[Depth]));
      Key.insert(Key.end(), {Inner.Begin, Inner.End});
    }
    for (ExprRef &Part : Key)
      Part = substitute(Part, ByDepth);
    return Key;
  }

  /// Many loops of a chunk go through the same subscripts, and one pass over
  /// those is enough.
  bool isMade(const Widening &Step, const Path &Reach) {
    std::vector<ExprRef> Key = keyOf(Step, Reach);
    return RunsThrough &&
           llvm::none_of(Key, [&](auto &E) { return mentions(E, Assigned); }) &&
           llvm::any_of(Made,
                        [&](auto &Old) { return llvm::equal(Old, Key, same); });
  }

  /// Steps that cover all that \p Part touches, and may run in its place. None
  /// if that takes its loops.
  std::optional<std::vector<Widening>> hullOf(const Stmt &Part,
                                              const Path &Reach) {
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
    std::vector<Widening> Steps;
    for (const Access &A : accessesOf(Part)) {
      bool IsSure = A.Reach.Certain && A.Reach.Guards.empty();
      ExprRef Runs = boolean(true);
      for (const LoopRange &Inner : A.Reach.Loops) {
        ExprRef Starts = lt(Inner.Begin, Inner.End);
        if (mentions(Starts, Inside))
          IsSure = false;
        else if (IsSure || !anyNode(Starts, IsRisky))
          Runs = both(Runs, Starts);
      }
      for (const Gauge &G : Gauges) {
        std::optional<Reading> Found = G.Read(A);
        if (!Found)
          continue;
        ExprRef Low = Found->At, High = Low;
        for (const LoopRange &Inner : llvm::reverse(A.Reach.Loops)) {
          Low = extremeAtEitherEnd(Low, Inner, false);
          High = extremeAtEitherEnd(High, Inner, true);
          if (!Low || !High)
            return std::nullopt;
        }
        Widening Step = {&G, Runs, Low, High + Found->Length};
        if (ExprRef Both = minOf(Low, High);
            mentions(Both, Inside) ||
            (!IsSure && anyNode(Both, IsRisky) && !isMade(Step, Reach)))
          return std::nullopt;
        Steps.push_back(Step);
      }
    }
    return Steps;
  }

  Symbols &Names;
  llvm::ArrayRef<Gauge> Gauges;
  const VarSet Assigned;
  /// No jump passes over a step that was made.
  const bool RunsThrough;
  /// These stand for the counters at each depth, in the keys of Made.
  std::vector<const Var *> Counters;
  std::vector<std::vector<ExprRef>> Made;
};

} // namespace

std::optional<Stmt> readGauges(Planner &P, const Stmt &Loop,
                               llvm::MutableArrayRef<Gauge> Gauges) {
  Builder Out(P.R.Names);
  VarSet Ends;
  for (Gauge &G : Gauges) {
    Ends.insert(G.Low = Out.variable("low", i64(INT64_MAX)));
    Ends.insert(G.High = Out.variable("high", i64(INT64_MIN)));
  }
  const For &Each = *Loop.as<For>();
  Body Marked = Each.Stmts;
  if (!Marker(P.R.Names, Each, Gauges).mark(Marked, {}))
    return std::nullopt;
  Out.append(Marked);
  std::optional<Body> Pass =
      survey(P, Stmt{For{Each.Counter, Each.Begin, Each.End, Out.take()}}, Ends,
             arraysWritten(Loop));
  if (!Pass)
    return std::nullopt;
  Stmt Found = std::move(withoutLines(std::move(*Pass)).front());
  Found.Where = Loop.Where;
  return Found;
}

} // namespace accc::schedule
