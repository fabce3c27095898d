//===- Shape.cpp - How a nest lies on the work-items ----------------------===//

#include "Schedule/Loops/Shape.h"

#include "IR/Build.h"
#include "Schedule/Loops/Cost.h"
#include "Schedule/Loops/TeamLevels.h"

#include <cmath>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static double stridedShare(llvm::ArrayRef<Access> Accesses,
                           const Var *Counter) {
  double Strided = 0, All = 0;
  for (const Access &A : Accesses) {
    if (A.memory()->Kind == Storage::Private ||
        A.memory()->Kind == Storage::Constant)
      continue;
    double Weight =
        std::pow(UnknownTrips, A.Reach.Loops.size()) * (A.Writes ? 1.5 : 1);
    std::optional<int64_t> Slope = constantSlope(A.offset(), Counter);
    bool OtherRow =
        A.Place->Ops.size() > 1 && mentions(A.Place->Ops[1], Counter);
    bool OwnStretch = llvm::any_of(A.Reach.Loops, [&](const LoopRange &Loop) {
      return mentions(A.offset(), Loop.Counter) && readsMemory(Loop.Begin) &&
             mentions(Loop.Begin, Counter);
    });
    All += Weight;
    if (!Slope || OtherRow || OwnStretch)
      Strided += Weight;
    else if (std::abs(*Slope) > A.bytes())
      Strided +=
          Weight * std::min(1.0, static_cast<double>(std::abs(*Slope)) / 64);
  }
  return All == 0 ? 0 : Strided / All;
}

double stridedShare(Stmts List, const Var *Counter) {
  return stridedShare(accessesOf(List), Counter);
}

double stridedShareOfPlaces(Stmts List, const Var *Counter) {
  constexpr size_t MostCompared = 256;
  std::vector<Access> Distinct;
  for (const Access &A : accessesOf(List))
    if (llvm::none_of(llvm::ArrayRef(Distinct).take_back(MostCompared),
                      [&](const Access &Old) {
                        return Old.Writes == A.Writes &&
                               same(Old.Place, A.Place);
                      }))
      Distinct.push_back(A);
  return stridedShare(Distinct, Counter);
}

static bool isShort(const Dim &D) {
  return asInt(D.Extent).value_or(GroupItems) < 8;
}

size_t contiguousDim(const Nest &N) {
  size_t Best = N.Band.size() - 1;
  if (N.needsOrder())
    return Best;
  auto Score = [&](size_t I) {
    return stridedShare(N.Point, N.Band[I].Counter) +
           (isShort(N.Band[I]) ? 0.5 : 0);
  };
  for (size_t I = Best; I-- > 0;)
    if (Score(I) < Score(Best))
      Best = I;
  return Best;
}

size_t storedDim(const Nest &N) {
  Body Stores;
  forEachStmt(N.Point, [&](const Stmt &S) {
    if (ExprRef Place = placeWrittenBy(S))
      Stores.push_back({Store{Place, constant(Place->Ty, 0)}});
  });
  return contiguousDim({.Band = N.Band, .Point = Stores});
}

int64_t strideOfStores(Stmts List, const Var *Counter) {
  int64_t Widest = 0;
  for (const Access &A : accessesOf(List))
    if (A.Writes && A.memory()->Kind != Storage::Private) {
      std::optional<int64_t> Slope = constantSlope(A.offset(), Counter);
      bool IsKnown = Slope && A.memory()->Kind != Storage::Rows;
      Widest = std::max(Widest, IsKnown ? std::abs(*Slope) : INT64_MAX);
    }
  return Widest;
}

std::optional<size_t> shortStoredDim(const Nest &N) {
  constexpr int64_t SectorBytes = 32;
  if (N.Band.size() < 2 || llvm::none_of(N.Band, isShort))
    return std::nullopt;
  auto Stride = [&](const Dim &D) {
    return strideOfStores(N.Point, D.Counter);
  };
  auto Closest = std::ranges::min_element(N.Band, {}, Stride);
  if (!isShort(*Closest) || !Stride(*Closest) || Stride(*Closest) > SectorBytes)
    return std::nullopt;
  return Closest - N.Band.begin();
}

void forEachTeamLoop(
    const Nest &N, Stmts List, const Path &Around,
    llvm::function_ref<void(const Stmt &, const Path &)> Visit) {
  for (const Stmt &S : List) {
    if (N.isTeamLoop(S))
      Visit(S, Around);
    else
      for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
        forEachTeamLoop(N, *Inner, Around.into(S, Index), Visit);
  }
}

/// Whether \p List reaches one team loop through branches alone, and stores
/// only after it.
static bool isOneReduction(const Nest &N, Stmts List) {
  auto IsTeams = [&](const Stmt &S) { return N.isTeamLoop(S); };
  Stmts Before =
      List.take_until([&](const Stmt &S) { return anyStmt(S, IsTeams); });
  if (Before.size() == List.size() || hasEffects(Before) || leaves(List))
    return false;
  const Stmt &Next = List[Before.size()];
  if (const auto *Branch = Next.as<If>())
    return isOneReduction(N, Branch->Then);
  return IsTeams(Next) && !hasEffects(Next);
}

bool walksColumns(const Nest &N) {
  double Strided = 0;
  forEachTeamLoop(
      N, N.Point, N.AtPoint.Around, [&](const Stmt &S, const Path &) {
        const For &Loop = *S.as<For>();
        Strided = stridedShare(Loop.Stmts, levelsOf(N, Loop).back()->Counter);
      });
  return stridedShare(N.Point, N.Band[contiguousDim(N)].Counter) < Strided;
}

TeamShape teamShape(const Planner &P, const Nest &N) {
  if (N.Band.empty())
    return {GroupItems};
  constexpr double LargeSize = 4096;
  double Longest = evaluate(teamTrips(P, N), LargeSize);
  if (N.TeamLoops.size() == 1 && N.Reductions.empty() &&
      arraysDeclared(N.Point).empty() && isOneReduction(N, N.Point)) {
    if (walksColumns(N))
      return {16, GroupItems / 16, true, true};
    unsigned Members = Longest <= 32 ? 4 : Longest <= 1024 ? 32 : GroupItems;
    return {Members, GroupItems / Members, false, true};
  }
  return {Longest <= 48     ? 32
          : Longest <= 128  ? 64
          : Longest <= 1024 ? 128
                            : GroupItems};
}

} // namespace accc::schedule
