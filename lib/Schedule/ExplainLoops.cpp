//===- ExplainLoops.cpp - A verdict for each loop -------------------------===//

#include "Schedule/Explain.h"

#include "IR/Messages.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static Remark refuseEarlyExit(const Stmt &S, const Remark *Needless) {
  Remark Said = explained(S.Where, msg::EarlyExit(), msg::LaterIterationsWait(),
                          msg::FlagInsteadOfLeaving());
  if (Needless)
    Said.Details.back() = *Needless;
  return Said;
}

static Remark refuseOutright(const Planner &P, const Stmt &S,
                             const Remark *Needless) {
  const For &Loop = *S.as<For>();
  if (P.R.Kind == ConstructKind::Serial || isKeptSequential(Loop))
    return {S.Where,
            Loop.Hints.Host ? msg::OnHostAsAsked() : msg::SequentialAsAsked()};
  if (const Remark *Why = firstObstacle(Loop.Stmts))
    return explained(S.Where, msg::LoopHasObstacle(),
                     msg::SeeLine(Why->Where.Line), msg::MoveCodeOut());
  if (leaves(Loop.Stmts))
    return refuseEarlyExit(S, Needless);
  return explained(S.Where, msg::OutputInLoop(), msg::LinesKeepOrder(),
                   msg::VouchForOutput());
}

static Remark refuseUncounted(const Stmt &S, const Remark *Needless) {
  const While &Loop = *S.as<While>();
  Remark Said =
      explained(S.Where, msg::NotCountable(),
                Loop.Uncounted ? Loop.Uncounted : msg::TripsUnknown(),
                Loop.Uncounted.is(msg::RunsRecursion) ? msg::ChangeAlgorithm()
                                                      : msg::GiveCounter());
  if (Needless || (leaves(Loop.Stmts) && !asInt(Loop.Condition)))
    Said.Details.back() = refuseEarlyExit(S, Needless).Details.back();
  return Said;
}

namespace {

class LoopExplainer {
public:
  LoopExplainer(Planner &P, const std::vector<Remark> &Kernels) : P(P) {
    for (const Remark &Kernel : Kernels)
      if (!says(Kernel, msg::IfTestFails))
        noteLoops(Kernel);
  }

  /// \p Outer is the line of a parallel loop around \p List, or 0.
  void explain(Stmts List, const Position &At, unsigned Outer) {
    for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
      if (const auto *Blocked = S.as<Obstacle>())
        Said.push_back(Blocked->Why);
      size_t Around = Reductions.size();
      if (isLoop(S) && S.Where.Line)
        llvm::append_range(Said, verdictsOn(S, Here, Outer));
      for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
        explain(*Inner, Here.into(S, Index),
                !Outer && fillsDevice(S) ? S.Where.Line : Outer);
      Reductions.resize(Around);
    }
  }

  std::vector<Remark> Said;

private:
  static bool says(const Remark &Kernel, const MessageRow &Row) {
    return llvm::any_of(Kernel.Details, [&](auto &D) { return D.is(Row); });
  }

  void noteLoops(const Remark &Kernel) {
    bool HasGrid = false;
    std::vector<Location> Loops;
    for (const Remark &Loop : Kernel.Details)
      if (auto Clauses = msg::Mapped.match(Loop.Says)) {
        const Message &How = std::get<Message>(*Clauses);
        (How.is(msg::Seq) ? Sequential : Mapped).push_back(Loop.Where);
        HasGrid |= How.is(msg::Parallel) || How.is(msg::ParallelVector);
        Loops.push_back(Loop.Where);
      }
    if (!HasGrid && !says(Kernel, msg::ChosenAtLaunch))
      llvm::append_range(InOneGroup, Loops);
  }

  bool isMapped(const Stmt &S) const {
    return isLoop(S) && llvm::is_contained(Mapped, S.Where);
  }

  /// A parallel loop over three axes does not make up for a sequential one.
  static bool isLong(const Stmt &S) {
    constexpr int64_t FewIterations = 32;
    const auto *Loop = S.as<For>();
    return !Loop || distance(Loop->End, Loop->Begin).value_or(FewIterations) >=
                        FewIterations;
  }

  bool fillsDevice(const Stmt &S) const {
    return isMapped(S) && isLong(S) && !idlesDevice(S);
  }

  /// Whether it is the user who asks for the For \p S to run in parallel.
  bool isUsersLoop(const Stmt &S) const {
    return S.as<For>()->Hints.Independent ||
           (P.R.Kind == ConstructKind::Parallel && isMapped(S));
  }

  /// The loops of a nest share their reductions, and the outermost has the say.
  void noteImplicitReductions(const Stmt &S, const Verdict &V) {
    for (const Remark &New : explainImplicitReductions(S, V))
      if (!llvm::is_contained(Reductions, New.Says)) {
        Reductions.push_back(New.Says);
        Said.push_back(New);
      }
  }

  /// The line of the first loop inside \p S that passes \p Test, or 0.
  static unsigned findInside(const Stmt &S,
                             llvm::function_ref<bool(const Stmt &)> Test) {
    unsigned Line = 0;
    forEachStmt(S, [&](const Stmt &Part) {
      if (!Line && &Part != &S && Test(Part))
        Line = Part.Where.Line;
    });
    return Line;
  }

  /// Whether the loop \p S is long, and yet left to one work-group.
  bool idlesDevice(const Stmt &S) const {
    return isLoop(S) && llvm::is_contained(InOneGroup, S.Where) && isLong(S);
  }

  /// The remedy for a loop whose nest runs in parallel all the same. A parallel
  /// loop inside it does not make up for another that is left to one group.
  std::optional<Remark> needless(const Stmt &S, unsigned Line) const {
    if (!Line && !findInside(S, [&](auto &Part) { return idlesDevice(Part); }))
      Line = findInside(S, [&](auto &Part) { return fillsDevice(Part); });
    if (!Line)
      return std::nullopt;
    return Remark{S.Where, msg::NoChangeNeeded(Line)};
  }

  std::vector<Remark> verdictsOn(const Stmt &S, const Position &At,
                                 unsigned Outer) {
    if (S.is<Sort>())
      return {{S.Where, P.R.Kind == ConstructKind::Serial
                            ? msg::SequentialAsAsked()
                            : msg::Parallelizable()}};
    std::optional<Verdict> V;
    if (S.is<For>())
      V = P.judge(S, At);
    bool Reduces = V && isUsersLoop(S) && onlyReduces(S, *V);
    if (Reduces)
      noteImplicitReductions(S, *V);
    std::optional<Remark> Remedy = needless(S, Outer);
    if (V && (V->parallel() || (Reduces && Remedy)))
      return {{S.Where, msg::Parallelizable()}};
    if (isMapped(S) && !llvm::is_contained(Sequential, S.Where))
      return {{S.Where, msg::ParallelizableTransformed()}};
    const Remark *Needless = Remedy ? &*Remedy : nullptr;
    if (!V)
      return {refuseUncounted(S, Needless)};
    if (V->Forbidden)
      return {refuseOutright(P, S, Needless)};
    std::vector<Remark> Refusals = explainDependences(P, S, At, *V, Needless);
    unsigned Inner = findInside(S, [&](auto &Part) { return isMapped(Part); });
    if (Inner && !Needless && !Refusals.empty()) {
      std::vector<Remark> &Details = Refusals.back().Details;
      Details.insert(Details.begin() + 1,
                     {S.Where, msg::OnlyInnerParallel(Inner)});
    }
    return Refusals;
  }

  Planner &P;
  /// The loops that some kernel runs in parallel, and that some runs in order.
  std::vector<Location> Mapped, Sequential;
  /// Those in a kernel of one work-group, other than for small sizes.
  std::vector<Location> InOneGroup;
  /// What was said of the reductions of the loops around.
  std::vector<Message> Reductions;
};

} // namespace

std::vector<Remark> explainLoops(Planner &P,
                                 const std::vector<Remark> &Kernels) {
  LoopExplainer Explainer(P, Kernels);
  Explainer.explain(P.R.Stmts, P.top(), 0);
  return std::move(Explainer.Said);
}

} // namespace accc::schedule
