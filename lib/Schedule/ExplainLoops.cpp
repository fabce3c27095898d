//===- ExplainLoops.cpp - A verdict for each loop -------------------------===//

#include "Schedule/Explain.h"

#include "llvm/ADT/StringExtras.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static Remark refusal(const Location &Where, std::string Text,
                      std::string Cause, std::string Remedy) {
  return {RemarkKind::Refusal,
          Where,
          std::move(Text),
          {{RemarkKind::Cause, Where, std::move(Cause)},
           {RemarkKind::Remedy, Where, std::move(Remedy)}}};
}

static Remark refuseEarlyExit(const Stmt &S, const Remark *Needless) {
  Remark Said =
      refusal(S.Where, "Loop with an early exit prevents parallelization",
              "Later iterations run only if earlier ones do not leave",
              "If they would do no harm, set a flag instead of leaving, and "
              "test it after the loop");
  if (Needless)
    Said.Details.back() = *Needless;
  return Said;
}

static Remark refuseOutright(const Planner &P, const Stmt &S,
                             const Remark *Needless) {
  const For &Loop = *S.as<For>();
  if (P.R.Kind == ConstructKind::Serial || isKeptSequential(Loop))
    return {RemarkKind::Verdict, S.Where,
            Loop.Hints.Host ? "Loop runs on the host, as asked"
                            : "Loop runs sequentially, as asked"};
  const Remark *Why = nullptr;
  forEachStmt(S, [&](const Stmt &Part) {
    if (!Why && Part.is<Obstacle>())
      Why = &Part.as<Obstacle>()->Why;
  });
  if (Why)
    return refusal(
        S.Where,
        "Loop not parallelized: it holds code that cannot run on a device",
        "See line " + std::to_string(Why->Where.Line),
        "Move that code out of the region");
  if (leaves(Loop.Stmts))
    return refuseEarlyExit(S, Needless);
  return refusal(S.Where, "Output in the loop prevents parallelization",
                 "Its lines must keep their order",
                 "If any order will do, add '#pragma acc loop independent'");
}

static Remark refuseUncounted(const Stmt &S, const Remark *Needless) {
  const While &Loop = *S.as<While>();
  std::string Cause = Loop.Uncounted;
  if (Cause.empty())
    Cause = "its number of iterations is not known when it starts";
  Cause[0] = llvm::toUpper(Cause[0]);
  Remark Said =
      refusal(S.Where, "Loop is not countable, and runs sequentially", Cause,
              "To run it in parallel, give it a counter and a bound that it "
              "does not change");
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
        if (llvm::StringRef Text = Loop.Text;
            Text.consume_front("#pragma acc for "))
          (Text == "seq" ? Sequential : Mapped).push_back(Loop.Where);
  }

  /// \p Outer is the line of a parallel loop around \p List, or 0.
  void explain(Stmts List, const Position &At, unsigned Outer) {
    for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
      if (const auto *Blocked = S.as<Obstacle>())
        Said.push_back(Blocked->Why);
      size_t Around = Reductions.size();
      if ((S.is<For>() || S.is<While>()) && S.Where.Line)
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
    return (S.is<For>() || S.is<While>()) &&
           llvm::is_contained(Mapped, S.Where);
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
      if (llvm::none_of(Reductions,
                        [&](auto &Old) { return Old == New.Text; })) {
        Reductions.push_back(New.Text);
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
    return Remark{RemarkKind::Remedy, S.Where,
                  "No change is needed: the loop at line " +
                      std::to_string(Line) + " runs in parallel"};
  }

  std::vector<Remark> verdictsOn(const Stmt &S, const Position &At,
                                 unsigned Outer) {
    std::optional<Verdict> V;
    if (S.is<For>())
      V = P.judge(S, At);
    bool Reduces = V && isUsersLoop(S) && onlyReduces(S, *V);
    if (Reduces)
      noteImplicitReductions(S, *V);
    std::optional<Remark> Remedy = needless(S, Outer);
    if (V && (V->parallel() || (Reduces && Remedy)))
      return {{RemarkKind::Verdict, S.Where, "Loop is parallelizable"}};
    if (isMapped(S) && !llvm::is_contained(Sequential, S.Where))
      return {{RemarkKind::Verdict, S.Where,
               "Loop is parallelizable after a transformation"}};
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
  std::vector<std::string> Reductions;
};

} // namespace

std::vector<Remark> explainLoops(Planner &P,
                                 const std::vector<Remark> &Kernels) {
  LoopExplainer Explainer(P, Kernels);
  Explainer.explain(P.R.Stmts, P.top(), 0);
  return std::move(Explainer.Said);
}

} // namespace accc::schedule
