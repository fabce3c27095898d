//===- Expand.cpp - Cutting a loop across its temporaries -----------------===//
//
//   for i:                        for i: t = f(x[i]); a[i] = t; ts[i] = t
//     t = f(x[i]); a[i] = t  =>   for i: b[i] = a[i - 1] + ts[i]
//     b[i] = a[i - 1] + t
//
// An element that is read before a later iteration overwrites it is made such a
// temporary first.
//
//===----------------------------------------------------------------------===//

#include "IR/Links.h"
#include "Schedule/Builder.h"
#include "Schedule/Loops/ScanLoops.h"
#include "Schedule/Transformations/Distribute.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// Each cut that is tried costs three analyses.
constexpr size_t MaxStatements = 16;

/// The two halves of \p S, each parallel or a scan, after the arrays that carry
/// values between them.
static std::optional<Body> cutAt(Planner &P, const Stmt &S, size_t Cut,
                                 const Position &At) {
  const For &Loop = *S.as<For>();
  For First = Loop, Second = Loop;
  First.Stmts.resize(Cut);
  Second.Stmts = Stmts(Loop.Stmts).drop_front(Cut).vec();
  VarSet Early = varsUsed(First.Stmts), Late = varsWritten(Second.Stmts);
  if (llvm::any_of(Late, [&](auto *V) { return Early.contains(V); }))
    return std::nullopt;

  Builder Out(P.R.Names);
  ExprRef Trips = maxOf(wide(Loop.End) - wide(Loop.Begin), i64(1));
  Substitution Saved;
  for (const Var *V : varsWritten(First.Stmts)) {
    if (!varsRead(Second.Stmts).contains(V))
      continue;
    Array *Values = P.R.Names.makeArray(V->Name + "_values", Storage::Scratch);
    Values->Bytes = Trips * sizeOf(V->Ty);
    Out.add(Declare{nullptr, Values});
    Saved[V] =
        element(Values, V->Ty, wide(use(Loop.Counter)) - wide(Loop.Begin));
    First.Stmts.push_back({Store{Saved[V], use(V)}});
  }
  substitute(Second.Stmts, Saved);
  Body Halves = {{First, S.Where}, {Second, S.Where}};
  renewCounters(Halves, P.R.Names);
  for (auto [Half, Here] : llvm::zip(Halves, At.ofEach(Halves)))
    if (!P.judge(Half, Here).parallel() && !findScan(P, Half, Here))
      return std::nullopt;
  Out.append(Halves);
  return Saved.empty() ? std::nullopt : std::optional(Out.take());
}

/// Makes \p Loop begin by reading what it needs of \p Memory into variables, if
/// it reads all of that in each iteration, and before it writes any.
static bool readFirst(Planner &P, For &Loop, const Array *Memory) {
  std::vector<Access> Uses = accessesOf(Loop.Stmts, Memory);
  if (!std::ranges::is_partitioned(Uses, std::not_fn(&Access::Writes)) ||
      isScattered(Memory))
    return false;
  Builder Out(P.R.Names);
  std::vector<std::pair<ExprRef, ExprRef>> Values;
  auto ValueOf = [&](const ExprRef &Place) {
    auto Found =
        llvm::find_if(Values, [&](auto &V) { return same(V.first, Place); });
    return Found == Values.end() ? nullptr : Found->second;
  };
  for (const Access &A : Uses)
    if (!A.Writes && A.Reach.Certain && A.Reach.Guards.empty() &&
        !readsMemory(A.offset()) && !ValueOf(A.Place) &&
        !mentions(A.offset(), varsWritten(Loop.Stmts)))
      Values.emplace_back(A.Place, Out.let(Memory->Name, A.Place));
  replaceStmts(Loop.Stmts, [&](Stmt &S) {
    auto Exprs = exprsOf(S);
    for (ExprRef *E : llvm::drop_begin(Exprs, S.is<Store>()))
      *E = rewrite(*E, [&](const ExprRef &Node) {
        return ValueOf(Node) ? ValueOf(Node) : Node;
      });
    return Body{std::move(S)};
  });
  bool Done = llvm::all_of(accessesOf(Loop.Stmts, Memory),
                           [](auto &A) { return A.Writes; });
  Out.append(Loop.Stmts);
  Loop.Stmts = Out.take();
  return Done;
}

/// For `x[count++] = x[i]`: what must hold ahead of \p Loop for its one store
/// to \p Memory never to overtake its reads. Null if nothing would do.
static ExprRef staysBehind(const For &Loop, const Array *Memory) {
  std::vector<Access> Uses = accessesOf(Loop.Stmts, Memory);
  const Access &Write = Uses.back();
  VarSet Counts = varsWritten(Loop.Stmts);
  Counts.remove_if([&](auto *V) { return !mentions(Write.offset(), V); });
  if (Counts.size() != 1 || readsMemory(Write.offset()) ||
      mentions(Write.offset(), Loop.Counter) || sizeOf(Counts[0]->Ty) < 4)
    return nullptr;
  // The count goes up once, after the store.
  std::optional<int64_t> Step;
  bool Stored = false;
  if (anyStmt(Loop.Stmts, [&](const Stmt &S) {
        Stored |= placeWrittenBy(S) == Write.Place;
        if (varSetBy(S) != Counts[0])
          return false;
        const ExprRef &Sum = S.as<Assign>()->Value;
        bool Fits = Stored && !Step && Sum->Kind == Op::Add &&
                    asVar(Sum->Ops[0]) == Counts[0];
        Step = Fits ? asInt(Sum->Ops[1]) : std::nullopt;
        return !Step;
      }))
    return nullptr;
  int64_t Advance =
      constantSlope(Write.offset(), Counts[0]).value_or(0) * *Step;
  ExprRef Behind = boolean(true);
  for (const Access &Read : llvm::ArrayRef(Uses).drop_back()) {
    if (Read.Writes || Advance <= 0 ||
        constantSlope(Read.offset(), Loop.Counter) < Advance)
      return nullptr;
    Behind =
        both(Behind,
             le(Write.offset() + Write.bytes(),
                substitute(Read.offset(), {{Loop.Counter, Loop.Begin + 1}})));
  }
  return Behind;
}

static std::optional<Candidate> readAhead(Planner &P, const Stmt &S,
                                          const Verdict &V, const Position &At,
                                          Tests &Needed) {
  Stmt Changed = S;
  For &Loop = *Changed.as<For>();
  if (!llvm::all_of(V.Dependences, [&](const Dependence &Dep) {
        return readFirst(P, Loop, Dep.memory());
      }))
    return std::nullopt;
  size_t Cut = Loop.Stmts.size() - S.as<For>()->Stmts.size();
  ExprRef Holds = boolean(true);
  if (Cut && flowsBack(P, Loop, Cut, At.Around, Needed))
    for (const Dependence &Dep : V.Dependences) {
      ExprRef Behind = staysBehind(*S.as<For>(), Dep.memory());
      if (!Behind)
        return std::nullopt;
      Holds = both(Holds, Behind);
    }
  std::optional<Body> Halves = Cut ? cutAt(P, Changed, Cut, At) : std::nullopt;
  if (!Halves)
    return std::nullopt;
  return Candidate{
      .Stmts = std::move(*Halves), .Owed = {Needed, true}, .Holds = Holds};
}

std::optional<Candidate> expandScalars(Planner &P, const Stmt &S,
                                       const Position &At) {
  const For &Loop = *S.as<For>();
  Verdict V = P.judge(S, At);
  if (V.Forbidden || V.Dependences.empty() || !V.Scalars.Carried.empty() ||
      Loop.Stmts.size() > MaxStatements || !arraysDeclared(S).empty() ||
      llvm::any_of(exprsOf(S), readsMemory) ||
      anyStmt(Loop.Stmts, [](const Stmt &Part) {
        return Part.is<For>() || Part.is<While>() || Part.is<Trap>() ||
               Part.is<Atomic>() || Part.is<Effect>();
      }))
    return std::nullopt;
  Tests Needed = V.Owed.Tests;
  if (std::optional<Candidate> Halves = readAhead(P, S, V, At, Needed))
    return Halves;
  for (size_t Cut = 1; Cut < Loop.Stmts.size(); ++Cut)
    if (hasEffects(Loop.Stmts[Cut - 1]) &&
        !flowsBack(P, Loop, Cut, At.Around, Needed))
      if (std::optional<Body> Halves = cutAt(P, S, Cut, At))
        return Candidate{std::move(*Halves), {Needed, true}};
  return std::nullopt;
}

} // namespace accc::schedule
