//===- ExplainLoops.cpp - A verdict for each loop -------------------------===//

#include "Schedule/Explain.h"

#include "IR/Print.h"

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

static unsigned lineOf(const Access &A) {
  return A.Place->Line ? A.Place->Line : A.Where.Line;
}

static std::string textOf(const Access &A) {
  return "'" +
         (A.Place->Spelling.empty() ? toString(A.Place) : A.Place->Spelling) +
         "' (" + (A.Writes ? "written" : "read") + " at line " +
         std::to_string(lineOf(A)) + ")";
}

static Remark refuseCollision(const Stmt &S, const Collision &C) {
  const For &Loop = *S.as<For>();
  const std::string &Name = C.memory()->Name;
  const Access &Write = C.First.Writes ? C.First : C.Second;
  VarSet Assigned = Knowledge::Scope(S).Vars;
  auto IsKnown = [&](const Access &A) {
    return !readsMemory(A.offset()) && !mentions(A.offset(), Assigned) &&
           Polynomial(A.offset()).slope(Loop.Counter);
  };
  bool Known = IsKnown(C.First) && IsKnown(C.Second);
  bool Reuse = Known && !mentions(Write.Place, Loop.Counter);
  std::string Remedy = "Only another algorithm would lift this: each iteration "
                       "needs an earlier one's result";
  if (!Known)
    Remedy = "If no two iterations meet at an element, add '#pragma acc loop "
             "independent'";
  else if (Reuse)
    Remedy = "If '" + Name + "' is scratch space, add 'private(" + Name +
             ")'; if it gathers a sum, an outer or inner loop can still run in "
             "parallel";
  else if (!C.First.Writes)
    Remedy = "Write the results to another array than '" + Name + "'";
  return refusal(
      S.Where,
      std::string("Loop carried ") + (Reuse ? "reuse" : "dependence") +
          " of '" + Name + "' prevents parallelization",
      textOf(C.First) + (Known ? " and" : " and perhaps") +
          " a later iteration's " + textOf(C.Second) + " are the same element",
      Remedy);
}

static Remark refuseScalar(const Planner &P, const Stmt &S, const Var *V) {
  unsigned Written = 0, Read = 0;
  forEachStmt(S, [&](const Stmt &Part) {
    if (varSetBy(Part) == V)
      Written = Part.Where.Line;
    if (!Read &&
        llvm::any_of(exprsOf(Part), [&](auto &E) { return mentions(E, V); }))
      Read = Part.Where.Line;
  });
  bool OnlyRounding =
      !P.Opts.ReorderFloats &&
      !llvm::is_contained(scalarsOf(*S.as<For>(), {}, true).Carried, V);
  return refusal(
      S.Where,
      "Loop carried dependence of '" + V->Name + "' prevents parallelization",
      "'" + V->Name + "' (written at line " + std::to_string(Written) +
          ") is read at line " + std::to_string(Read) + " in a later iteration",
      OnlyRounding ? "Add a reduction clause, or drop -Kieee, to allow another "
                     "order of rounding"
                   : "Set '" + V->Name +
                         "' at the start of each iteration, or compute it from "
                         "the counter");
}

static Remark refuseOutright(const Planner &P, const Stmt &S) {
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
    return refusal(S.Where, "Loop with an early exit prevents parallelization",
                   "Later iterations run only if earlier ones do not leave",
                   "Set a flag instead of leaving, and test it after the loop");
  return refusal(S.Where, "Output in the loop prevents parallelization",
                 "Its lines must keep their order",
                 "If any order will do, add '#pragma acc loop independent'");
}

static std::vector<Remark> verdictsOn(Planner &P, const Stmt &S,
                                      const Site &At) {
  if (const auto *Loop = S.as<While>())
    return {refusal(S.Where, "Loop is not countable, and runs sequentially",
                    Loop->Uncounted.empty()
                        ? "Its number of iterations is not known when it starts"
                        : Loop->Uncounted,
                    "To run it in parallel, give it a counter and a bound that "
                    "it does not change")};
  Verdict V = P.judge(S, At);
  if (V.Forbidden)
    return {refuseOutright(P, S)};
  std::vector<Remark> Said;
  Said.reserve(V.Collisions.size());
  for (const Collision &C : V.Collisions)
    Said.push_back(refuseCollision(S, C));
  for (const Var *Carried : V.Scalars.Carried)
    Said.push_back(refuseScalar(P, S, Carried));
  for (const Reduction &Scan : V.Scalars.Scans)
    Said.push_back(refuseScalar(P, S, Scan.Variable));
  return Said;
}

/// Whether kernels run the loop at \p Where, and no part of it sequentially.
static bool runsInParallel(const std::vector<Remark> &Kernels,
                           const Location &Where) {
  bool Mapped = false, Sequential = false;
  for (const Remark &Kernel : Kernels)
    for (const Remark &Loop : Kernel.Details)
      if (llvm::StringRef Text = Loop.Text;
          Loop.Where == Where && Text.consume_front("#pragma acc for "))
        (Text == "seq" ? Sequential : Mapped) = true;
  return Mapped && !Sequential;
}

static void explainList(Planner &P, Stmts List, const Site &At,
                        const std::vector<Remark> &Kernels,
                        std::vector<Remark> &Said) {
  for (auto [S, Here] : llvm::zip(List, At.ofEach(List))) {
    if (const auto *Blocked = S.as<Obstacle>())
      Said.push_back(Blocked->Why);
    if ((S.is<For>() || S.is<While>()) && S.Where.Line) {
      std::vector<Remark> Refusals = verdictsOn(P, S, Here);
      if (Refusals.empty())
        Said.push_back(
            {RemarkKind::Verdict, S.Where, "Loop is parallelizable"});
      else if (runsInParallel(Kernels, S.Where))
        Said.push_back({RemarkKind::Verdict, S.Where,
                        "Loop is parallelizable after a transformation"});
      else
        llvm::append_range(Said, Refusals);
    }
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      explainList(P, *Inner, Here.into(S, Index), Kernels, Said);
  }
}

std::vector<Remark> explainLoops(Planner &P,
                                 const std::vector<Remark> &Kernels) {
  std::vector<Remark> Said;
  explainList(P, P.R.Stmts, P.top(), Kernels, Said);
  return Said;
}

} // namespace accc::schedule
