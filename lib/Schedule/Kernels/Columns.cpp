//===- Columns.cpp - Loops down columns, a row at a time ------------------===//
//
//   for j:                           for j in block: s[j] = 0
//     s = 0                          for i:
//     for i: s += b[i][j]     =>       for j in block: s[j] += b[i][j]
//     a[j] = s                       for j in block: a[j] = s[j]
//
//===----------------------------------------------------------------------===//

#include "Analysis/Liveness.h"
#include "IR/Messages.h"
#include "Schedule/Kernels/Interior.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Loops/Lanes.h"
#include "Schedule/Loops/Shape.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// A block's variables stay in the first cache, and its rows fill a page.
constexpr int64_t MaxColumns = 1024;
constexpr size_t MaxKept = 8;
/// Blocks do not share cache lines.
constexpr int64_t ColumnStep = 16;

namespace {

class ColumnWriter {
public:
  ColumnWriter(ProgramWriter &W, const Nest &N)
      : W(W), N(N), X(contiguousDim(N)), D(N.Band[X]), Out(W.P.R.Names),
        Changing(N.Point) {
    forEachRun(N.Point, [&](Stmts Run) {
      for (const Var *V : exposedIn(Run))
        if (Changing.Vars.contains(V))
          Kept.insert(V);
    });
  }

  /// Whether the source walks down columns inside the loop that walks memory.
  bool pays() const {
    bool IsOutside = anyStmt(N.Source, [&](const Stmt &S) {
      return D.Merged.contains(varSetBy(S)) && S.is<For>() &&
             contains<For>(S.as<For>()->Stmts);
    });
    bool Strides = llvm::any_of(N.Point, [&](const Stmt &S) {
      return isCommon(S) && anyStmt(S, [&](const Stmt &Inner) {
               const auto *Loop = Inner.as<For>();
               return Loop && !contains<For>(Loop->Stmts) &&
                      stridedShare(Loop->Stmts, Loop->Counter) >
                          stridedShare(Loop->Stmts, D.Counter) + 0.25;
             });
    });
    return IsOutside && Strides && Kept.size() <= MaxKept;
  }

  void write() {
    std::vector<ExprRef> Counts = extentsOf(W, N);
    ExprRef Length = std::exchange(Counts[X], i64(1));
    ExprRef Wanted = maxOf(
        ceilDiv(W.computeUnits(), maxOf(productOf(Counts), i64(1))), i64(1));
    ExprRef Blocks =
        maxOf(ceilDiv(Length, Wanted * MaxColumns), i64(1)) * Wanted;
    ExprRef Width = W.Host.let(
        "columns",
        maxOf(ceilDiv(Length, Blocks * ColumnStep), i64(1)) * ColumnStep);
    Counts[X] = W.Host.let("blocks", ceilDiv(Length, Width));

    std::vector<ExprRef> Steps =
        splitIndex(workItem(Intrinsic::GlobalId), Counts);
    std::vector<Dim> Others = N.Band;
    ExprRef Start = wide(D.Begin) + Steps[X] * Width;
    Others.erase(Others.begin() + static_cast<int64_t>(X));
    Steps.erase(Steps.begin() + static_cast<int64_t>(X));
    From = Out.let(D.Counter->Name + "_from", cast(D.Counter->Ty, Start));
    Count = Out.let("count",
                    cast(Type::I32, minOf(Width, wide(D.End) - wide(From))));
    for (const Var *V : Kept)
      Rows.push_back(
          Out.array(V->Name + "_row", Storage::Private, V->Ty, MaxColumns));
    emitPoint(Out, Others, Steps, Out.nested([&] { jam(N.Point); }));
    W.launch(N.Source.front().Where, Out.take(),
             Grid::line(productOf(Counts), 1), 1);
  }

private:
  /// Whether \p S is a loop with the same iterations in all columns.
  bool isCommon(const Stmt &S) const {
    return S.is<For>() && !leaves(S.as<For>()->Stmts) &&
           llvm::none_of(exprsOf(S), [&](const ExprRef &Bound) {
             return mentions(Bound, D.Counter) ||
                    mentions(Bound, Changing.Vars) || readsMemory(Bound);
           });
  }

  /// Visits what lies between the common loops of \p List, and inside them.
  void forEachRun(Stmts List, llvm::function_ref<void(Stmts)> Visit) const {
    forEachPart(
        List, [&](const Stmt &S) { return isCommon(S); }, Visit,
        [&](const Stmt &S) { forEachRun(S.as<For>()->Stmts, Visit); });
  }

  void columnByColumn(Stmts Run) {
    Out.loop("column", i32(0), Count, [&](const ExprRef &Column) {
      Out.define(D.Counter, From + cast(From->Ty, Column));
      Substitution Places;
      for (auto [V, Row] : llvm::zip(Kept, Rows))
        Places[V] = element(Row, V->Ty, Column);
      Body Own = Run.vec();
      moveToMemory(Own, Places);
      Out.append(Own);
    });
  }

  void jam(Stmts List) {
    forEachPart(
        List, [&](const Stmt &S) { return isCommon(S); },
        [&](Stmts Run) { columnByColumn(Run); },
        [&](const Stmt &S) {
          For Loop = *S.as<For>();
          Loop.Stmts = Out.nested([&] { jam(S.as<For>()->Stmts); });
          Out.add(std::move(Loop));
        });
  }

  ProgramWriter &W;
  const Nest &N;
  size_t X;
  const Dim &D;
  Builder Out;
  Knowledge::Scope Changing;
  /// The variables that outlive a run, and an array for each.
  VarSet Kept;
  std::vector<const Array *> Rows;
  ExprRef From, Count;
};

} // namespace

bool writeColumns(ProgramWriter &W, const Nest &N, NestRemarks &Said) {
  if (!N.Reductions.empty() || !N.Updates.empty() || contains<Trap>(N.Point) ||
      contains<Effect>(N.Point) || !arraysDeclared(N.Point).empty() ||
      llvm::any_of(N.Band, [&](const Dim &D) {
        return !N.isRectangular(D) || readsMemory(D.Begin) ||
               readsMemory(D.End);
      }))
    return false;
  // The loop that decides is the innermost long one.
  Nest Flat = N;
  replaceStmts(Flat.Point, unrollIfTooShortForLanes);
  ColumnWriter Writer(W, Flat);
  if (!Writer.pays())
    return false;
  Writer.write();
  Said.OnCpu = msg::BlocksOfColumns();
  return true;
}

} // namespace accc::schedule
