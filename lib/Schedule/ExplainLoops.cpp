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
  Remark Said = explained(S.Where, msg::NotCountable(),
                          Loop.Uncounted ? Loop.Uncounted : msg::TripsUnknown(),
                          msg::GiveCounter());
  if (Needless || (leaves(Loop.Stmts) && !asInt(Loop.Condition)))
    Said.Details.back() = refuseEarlyExit(S, Needless).Details.back();
  return Said;
}

namespace {

class LoopExplainer {
public:
  LoopExplainer(Planner &P, const std::vector<Remark> &Kernels) : P(P) {
    for (const Remark &Kernel : Kernels)
      for (const Remark &Loop : Kernel.Details)
        if (auto Clauses = msg::Mapped.match(Loop.Says))
          (std::get<Message>(*Clauses).is(msg::Seq) ? Sequential : Mapped)
              .push_back(Loop.Where);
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
  bool isMapped(const Stmt &S) const {
    return isLoop(S) && llvm::is_contained(Mapped, S.Where);
  }

  /// A parallel loop over three axes does not make up for a sequential one.
  bool fillsDevice(const Stmt &S) const {
    constexpr int64_t FewIterations = 32;
    const auto *Loop = S.as<For>();
    return isMapped(S) &&
           (!Loop || distance(Loop->End, Loop->Begin).value_or(FewIterations) >=
                         FewIterations);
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

  /// The remedy for a loop whose nest runs in parallel all the same.
  std::optional<Remark> needless(const Stmt &S, unsigned Line) const {
    forEachStmt(S, [&](const Stmt &Part) {
      if (!Line && &Part != &S && fillsDevice(Part))
        Line = Part.Where.Line;
    });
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
    return explainDependences(P, S, At, *V, Needless);
  }

  Planner &P;
  /// The loops that some kernel runs in parallel, and that some runs in order.
  std::vector<Location> Mapped, Sequential;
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
