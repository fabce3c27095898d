//===- ExplainKernels.cpp - How each kernel runs its loops ----------------===//

#include "Schedule/Explain.h"

#include "Schedule/Loops/Watch.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static void noteReductions(llvm::ArrayRef<Reduction> Reductions,
                           const char *What, const Location &Where,
                           std::vector<Remark> &Into) {
  for (const Reduction &R : Reductions) {
    if (R.Variable && !belongsToWatch(R.Variable))
      Into.push_back({RemarkKind::Schedule, Where,
                      std::string(R.Step.name()) + " " + What +
                          " generated for '" + nameOf(R.Variable) + "'"});
    for (const Var *Rider : R.Riders)
      Into.push_back({RemarkKind::Schedule, Where,
                      R.Variable
                          ? "'" + nameOf(Rider) + "' follows the " +
                                (R.LastWins ? "last" : "first") +
                                " extreme of '" + nameOf(R.Variable) + "'"
                          : "Last value kept for '" + nameOf(Rider) + "'"});
  }
}

static void noteUpdates(const Nest &N, const Location &Where,
                        std::vector<Remark> &Into) {
  for (const auto &[Memory, Step] : N.Updates) {
    bool Rounds = anyStmt(N.Source, [&](const Stmt &S) {
      ExprRef Place = placeWrittenBy(S);
      return Place && Place->Memory == Memory && Step.rounds(Place->Ty);
    });
    Into.push_back({RemarkKind::Schedule, Where,
                    "Atomic updates generated for '" + Memory->Name + "'" +
                        (Rounds ? "; their rounding may differ from run to run "
                                  "(-Kieee forbids this)"
                                : "")});
  }
}

/// Local memory is used where reuse repays it, asked for or not.
static void noteCaches(const For &Loop, const Mapping &Map,
                       const Location &Where, std::vector<Remark> &Into) {
  for (const std::string &Name : Loop.Hints.Cached)
    if (llvm::none_of(Map.Notes, [&](const auto &Entry) {
          return llvm::any_of(Entry.second, [&](llvm::StringRef Note) {
            return Note.ends_with("'" + Name + "'");
          });
        }))
      Into.push_back({RemarkKind::Schedule, Where,
                      "'" + Name + "' is left to the device's own cache"});
}

static Remark explainKernel(const Nest &N, const Mapping &Map) {
  Remark Kernel = {RemarkKind::Kernel, N.Source.front().Where,
                   "Accelerator kernel generated"};
  std::vector<Remark> &Details = Kernel.Details;
  forEachStmt(N.Source, [&](const Stmt &S) {
    if ((!S.is<For>() && !S.is<While>()) || !S.Where.Line)
      return;
    const Var *Counter = varSetBy(S);
    std::string Clauses = Map.Clauses.lookup(Counter);
    if (!Clauses.empty())
      Kernel.Where = S.Where;
    Details.push_back(
        {RemarkKind::Schedule, S.Where,
         "#pragma acc for " + (Clauses.empty() ? "seq" : Clauses)});
    for (const std::string &Note : Map.Notes.lookup(Counter))
      Details.push_back({RemarkKind::Schedule, S.Where, Note});
    if (const auto *Loop = S.as<For>())
      noteCaches(*Loop, Map, S.Where, Details);
    noteReductions(N.TeamLoops.lookup(Counter), "reduction", S.Where, Details);
  });
  Location Last = Details.empty() ? Kernel.Where : Details.back().Where;
  for (const Array *Memory : N.InRegisters)
    Details.push_back({RemarkKind::Schedule, Last,
                       "Using register for '" + Memory->Name + "'"});
  noteReductions(N.Reductions, "reduction", Last, Details);
  noteReductions(N.Scans, "scan", Last, Details);
  noteUpdates(N, Last, Details);
  for (const Remark &Note : N.Notes)
    Details.push_back({Note.Kind, Last, Note.Text});
  // The copies of a loop under two branches say the same.
  Details.erase(llvm::unique(Details,
                             [](const Remark &A, const Remark &B) {
                               return A.Where == B.Where && A.Text == B.Text;
                             }),
                Details.end());
  if (N.Band.empty() && N.TeamLoops.empty())
    Kernel.Text = "Sequential kernel generated";
  else
    Details.push_back({RemarkKind::Schedule, Last, "On a CPU: " + Map.OnCpu});
  return Kernel;
}

std::vector<Remark> explainKernels(const Outline &Cut, const Mappings &Maps) {
  std::vector<Remark> Kernels;
  forEachStmt(Cut.Stmts, [&](const Stmt &S) {
    if (const Nest *N = Cut.kernelAt(S))
      Kernels.push_back(explainKernel(*N, Maps.at(S.as<Block>()->Label)));
  });
  return Kernels;
}

} // namespace accc::schedule
