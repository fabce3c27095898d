//===- Lockstep.cpp - A warp for each of a few long walks -----------------===//
//
//   for (k = 0; k < n; k++) {        k = lane; parts[lane] = costly(k);
//     d = costly(k);           =>    barrier;
//     if (d < best) best = d;        for (k = 0; k < n; k++)
//   }                                  if (parts[k] < best) best = parts[k];
//
// A point that has a warp to itself leaves 31 work-items idle. Here they all
// run it, with the same values. So they can share what a loop's iterations
// compute by themselves, and the rest of the loop keeps its order.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Accesses.h"
#include "Analysis/Liveness.h"
#include "Schedule/Kernels/Flat.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Unrolling.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {
namespace {

/// In operations: a barrier, and a value's way through local memory.
constexpr int64_t BarrierWork = 8, PartWork = 2;
constexpr size_t MostParts = 8;

/// The first statements of a loop's body, which need no earlier iteration.
struct Front {
  size_t Length = 0;
  /// What the others take from them.
  VarSet Parts;
  /// The operations that sharing them saves in one run of the loop.
  int64_t Saved = 0;
};

} // namespace

static bool onlyComputes(Stmts List) {
  return !leaves(List) && !anyStmt(List, [](const Stmt &S) {
    return placeAccessedBy(S) || S.is<Trap>() || S.is<While>() ||
           (S.is<Declare>() && S.as<Declare>()->Memory);
  });
}

static Front frontOf(const Stmt &S) {
  constexpr int64_t UsualTrips = 8;
  const auto *Loop = S.as<For>();
  if (!Loop || !onlyComputes(Loop->Stmts))
    return {};
  int64_t Trips = std::min(
      asInt(wide(Loop->End) - wide(Loop->Begin)).value_or(UsualTrips), Warp);
  VarSet Changed = varsWritten(Loop->Stmts), Own;
  Front Best;
  for (auto [Index, Last] : llvm::enumerate(Loop->Stmts)) {
    forEachStmt(Last, [&](const Stmt &Part) {
      Own.insert(Part.is<Declare>() ? Part.as<Declare>()->Variable
                                    : counterOf(Part));
    });
    auto IsCarried = [&](const Var *V) {
      return Changed.contains(V) && !Own.contains(V);
    };
    if (llvm::any_of(varsUsed(Last), IsCarried))
      break;
    Stmts First = Stmts(Loop->Stmts).take_front(Index + 1);
    VarSet Parts =
        outputsOf(First, exposedIn(Stmts(Loop->Stmts).drop_front(Index + 1)));
    int64_t Saved = (Trips - 1) * workOf(First) - 2 * BarrierWork -
                    Trips * PartWork * std::ssize(Parts);
    if (Saved > Best.Saved && Parts.size() <= MostParts)
      Best = {Index + 1, std::move(Parts), Saved};
  }
  return Best;
}

static bool isSharedStore(const Stmt &S) {
  return S.is<Store>() &&
         S.as<Store>()->Place->Memory->Kind != Storage::Private;
}

/// Whether all may do what a point does, but for its stores. A loop whose
/// bounds are in the data would end for each at its own miss.
static bool staysTogether(const ProgramWriter &W, const Nest &N) {
  VarSet Computed;
  forEachStmt(N.Point, [&](const Stmt &S) {
    if (S.is<Assign>())
      Computed.insert(varSetBy(S));
  });
  auto Varies = [&](const ExprRef &E) {
    return !W.isOnHost(E) || mentions(E, Computed);
  };
  return !Varies(N.Band[0].Begin) && !Varies(N.Band[0].End) &&
         !anyStmt(N.Point, [&](const Stmt &S) {
           return S.is<Atomic>() || S.is<Effect>() ||
                  (S.is<For>() && llvm::any_of(exprsOf(S), Varies));
         });
}

/// Whether \p List saves more than its barriers cost. That must hold for each
/// loop that has any, since nothing tells which of them runs most.
static bool repays(Stmts List) {
  bool InnerLoopsRepay = true;
  int64_t Saved = 0;
  forEachStmt(List, [&](const Stmt &S) {
    Saved = std::max(Saved, frontOf(S).Saved);
    if (isLoop(S) && (S.is<While>() || anyStmt(S, isSharedStore)))
      InnerLoopsRepay &= anyStmt(
          S, [](const Stmt &Inner) { return frontOf(Inner).Saved > 0; });
  });
  return InnerLoopsRepay && Saved > 16 * BarrierWork;
}

namespace {

class LockstepWriter {
public:
  LockstepWriter(ProgramWriter &W, const Nest &N)
      : W(W), N(N), Out(W.P.R.Names) {}

  void write() {
    Lane = Out.let("lane", workItem(Intrinsic::LocalId, 0, Type::I32));
    ExprRef Group = workItem(Intrinsic::GroupId);
    Body Point = N.Point;
    Slices Big;
    Big.take(W, Point, GpuPrivateBytes, Group);
    ExprRef Count = extentsOf(W, N).front();
    ExprRef Groups = minOf(Count, W.computeUnits() * WalksPerUnit);
    if (ExprRef Most = Big.maxOwners())
      Groups = minOf(Groups, Most);
    Groups = W.Host.let("groups", Groups);
    Big.allocate(W, Groups);
    Point = Out.nested([&] { emit(Point); });
    Out.append(W.catchTraps(Out.nested([&] {
      Out.loop(
             "point", Group, Count,
             [&](const ExprRef &Step) { emitPoint(Out, N.Band, Step, Point); })
          .Step = workItem(Intrinsic::Groups);
    })));
    W.launch(N.Source.front().Where, Out.take(), Grid::line(Groups, Warp),
             Warp);
  }

private:
  void emit(Stmts List) {
    forEachPart(
        List, [](const Stmt &S) { return !isSharedStore(S); },
        [&](Stmts Stores) {
          Out.add(Effect{Intrinsic::GlobalBarrier});
          Out.when(eq(Lane, i32(0)), [&] { Out.append(Stores); });
          Out.add(Effect{Intrinsic::GlobalBarrier});
        },
        [&](Stmt S) {
          if (Front Shared = frontOf(S); Shared.Length)
            return share(*S.as<For>(), Shared);
          for (Body *Inner : bodiesOf(S))
            *Inner = Out.nested([&] { emit(*Inner); });
          Out.append(S);
        });
  }

  void share(const For &Loop, const Front &Shared) {
    std::vector<const Array *> Places;
    for (const Var *V : Shared.Parts)
      Places.push_back(Out.array(V->Name, Storage::Group, V->Ty, Warp));
    auto Iteration = [&](const ExprRef &Value, Body List) {
      const Var *Counter = renewVar(List, Loop.Counter, Out.Names);
      Out.define(Counter, cast(Counter->Ty, Value));
      Out.append(List);
    };
    auto Round = [&](const ExprRef &First) {
      ExprRef Count =
          Out.let("count", minOf(wide(Loop.End) - First, i64(Warp)));
      Out.when(lt(wide(Lane), Count), [&] {
        Iteration(First + wide(Lane), Out.nested([&] {
          Out.append(Stmts(Loop.Stmts).take_front(Shared.Length));
          for (auto [V, Place] : llvm::zip(Shared.Parts, Places))
            Out.add(Store{element(Place, V->Ty, Lane), use(V)});
        }));
      });
      Out.add(Effect{Intrinsic::Barrier});
      Out.loop("part", i64(0), Count, [&](const ExprRef &Part) {
        Iteration(First + Part, Out.nested([&] {
          for (const Stmt &S : Stmts(Loop.Stmts).take_front(Shared.Length))
            if (S.is<Declare>())
              Out.append(S);
          for (auto [V, Place] : llvm::zip(Shared.Parts, Places))
            Out.add(Assign{V, element(Place, V->Ty, Part)});
          Out.append(Stmts(Loop.Stmts).drop_front(Shared.Length));
        }));
      });
      Out.add(Effect{Intrinsic::Barrier});
    };
    if (asInt(wide(Loop.End) - wide(Loop.Begin)).value_or(INT64_MAX) <= Warp)
      Round(wide(Loop.Begin));
    else
      Out.loop("first", wide(Loop.Begin), wide(Loop.End), Round).Step =
          i64(Warp);
  }

  ProgramWriter &W;
  const Nest &N;
  Builder Out;
  ExprRef Lane;
};

} // namespace

void addLockstepWay(ProgramWriter &W, const Nest &N, NestRemarks &,
                    std::vector<Way> &Ways) {
  if (!hasLoneWalks(N) || N.Band[0].Hints.VectorWidth || W.P.R.VectorLength ||
      !N.Reductions.empty() || !N.Updates.empty() || !staysTogether(W, N) ||
      !repays(N.Point))
    return;
  Ways.push_back(plainWay("lockstep", [&] { LockstepWriter(W, N).write(); }));
  Ways.back().Preferred = le(pointsOf(N), W.computeUnits() * WalksPerUnit);
}

} // namespace accc::schedule
