//===- Cost.cpp - Estimates of work and time ------------------------------===//

#include "Schedule/Loops/Cost.h"

#include "IR/Build.h"
#include "IR/Edit.h"
#include "IR/Intrinsics.h"
#include "Schedule/Loops/Contraction.h"
#include "Schedule/Loops/EarlyExits.h"
#include "Schedule/Loops/Lanes.h"
#include "Schedule/Loops/Shape.h"
#include "Schedule/Loops/TeamLevels.h"

#include <cmath>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

// In nanoseconds, on a GPU of the H100's class.
constexpr double LaunchTime = 5000;
/// For one operation of one work-item.
constexpr double Latency = 8;
/// For one operation of the usual mix, which waits for memory, with the device
/// full.
constexpr double Throughput = 0.001;
/// The same for one that does not wait: 17,000 lanes at 1.75 GHz.
constexpr double ArithmeticThroughput = 1.0 / 30000;
constexpr double AtomicTime = 0.1;
/// To start a loop in a team, and wait for its end.
constexpr double TeamLoopTime = 900;

constexpr double StridedPenalty = 3;
constexpr double TilingGain = 8;
constexpr double ResidentItems = 250000;
constexpr double ResidentGroups = 4000;
/// The work-items that the runtime's rates take to match a core of the host.
constexpr double ItemsPerCore = 100;

static ExprRef fold(Op Kind, const ExprRef &A, const ExprRef &B) {
  ExprRef Neutral = real(Kind == Op::Add ? 0 : 1);
  if (Kind == Op::Mul && (same(A, real(0)) || same(B, real(0))))
    return real(0);
  if (Kind != Op::Max && (same(A, Neutral) || same(B, Neutral)))
    return same(A, Neutral) ? B : A;
  ExprRef Whole = binary(Kind, A, B);
  return A->Kind == Op::Float && B->Kind == Op::Float ? real(evaluate(Whole, 0))
                                                      : Whole;
}
static ExprRef plus(const ExprRef &A, const ExprRef &B) {
  return fold(Op::Add, A, B);
}
static ExprRef times(const ExprRef &A, const ExprRef &B) {
  return fold(Op::Mul, A, B);
}
static ExprRef times(const ExprRef &A, double B) { return times(A, real(B)); }
static ExprRef larger(const ExprRef &A, const ExprRef &B) {
  return fold(Op::Max, A, B);
}

Cost::Cost()
    : Time(real(0)), ParallelWork(Time), SerialWork(Time), Launches(Time),
      ThreadsWork(Time), OneThreadWork(Time) {}

constexpr ExprRef Cost::*Parts[] = {&Cost::Time,        &Cost::ParallelWork,
                                    &Cost::SerialWork,  &Cost::Launches,
                                    &Cost::ThreadsWork, &Cost::OneThreadWork};

Cost Cost::operator+(const Cost &Other) const {
  Cost Sum;
  for (auto Part : Parts)
    Sum.*Part = plus(this->*Part, Other.*Part);
  return Sum;
}

Cost Cost::operator*(const ExprRef &Times) const {
  Cost Product;
  for (auto Part : Parts)
    Product.*Part = times(this->*Part, Times);
  return Product;
}

Cost Cost::choose(const ExprRef &Condition, const Cost &Then,
                  const Cost &Else) {
  Cost Chosen;
  for (auto Part : Parts)
    Chosen.*Part = select(Condition, Then.*Part, Else.*Part);
  return Chosen;
}

double evaluate(const ExprRef &E, double Size) {
  auto Operand = [&](unsigned I) { return evaluate(E->Ops[I], Size); };
  switch (E->Kind) {
  case Op::Int:
    return static_cast<double>(E->Int);
  case Op::Float:
    return E->Float;
  case Op::Cast:
    return Operand(0);
  case Op::Add:
    return Operand(0) + Operand(1);
  case Op::Sub:
    return Operand(0) - Operand(1);
  case Op::Mul:
    return Operand(0) * Operand(1);
  case Op::Div:
    return Operand(1) == 0 ? 0 : Operand(0) / Operand(1);
  case Op::Rem:
    return std::min(Operand(0), Operand(1)) / 2;
  case Op::Min:
    return std::min(Operand(0), Operand(1));
  case Op::Max:
    return std::max(Operand(0), Operand(1));
  case Op::Lt:
    return Operand(0) < Operand(1);
  case Op::Select:
    return Operand(0) != 0 ? Operand(1) : Operand(2);
  default:
    return Size;
  }
}

/// The iterations of a loop, with the loops around it halfway through.
static ExprRef tripsOf(const Planner &P, const Facts &Given,
                       const ExprRef &Begin, const ExprRef &Stop,
                       const Path &Around) {
  ExprRef End = rewrite(Stop, [&](const ExprRef &E) {
    bool Caps = (E->Kind == Op::Min || E->Kind == Op::Max) &&
                mentions(E->Ops[1], Given.Caps);
    return Caps ? E->Ops[0] : E;
  });
  ExprRef Most = tripsBetween(Begin, End), Count = halfway(Most, Around.Loops);
  for (const LoopRange &Outer : llvm::reverse(Around.Loops))
    if (Most && mentions(Most, Outer.Counter))
      Most = extreme(Most, Outer, true);
  // From a start that varies to a fixed end, most of the range is likely left.
  if (!P.Known.isFixed(Count) && P.Known.isFixed(End) && !readsMemory(Begin))
    Count = End;
  if (!P.Known.isFixed(Count))
    return real(UnknownTrips);
  // Between two counters, halfway would leave no iteration at all.
  bool Varies = Most && P.Known.isFixed(Most) && distance(Most, Count) != 0;
  return larger(cast(Type::F64, Varies ? maxOf(Count, Most / 4) : Count),
                real(0));
}

/// \p Estimate as one number, if it depends on no size.
static ExprRef folded(const ExprRef &Estimate) {
  bool IsConstant = !anyNode(Estimate, [](const Expr &E) {
    return !llvm::is_contained({Op::Float, Op::Mul, Op::Min, Op::Max}, E.Kind);
  });
  return IsConstant ? real(evaluate(Estimate, 0)) : Estimate;
}

static ExprRef tripsOf(const Planner &P, const Facts &Given, const Stmt &S,
                       const Path &Around) {
  if (S.is<While>()) {
    ExprRef Sweeps = tripsOfWhile(P, S);
    return Sweeps ? folded(Sweeps) : real(UnknownTrips);
  }
  const auto *Loop = S.as<For>();
  if (!Loop)
    return real(1);
  if (ExprRef Known = Given.Trips.lookup(Loop->Counter))
    return Known;
  ExprRef Trips = tripsOf(P, Given, Loop->Begin, Loop->End, Around);
  return leaves(S) ? folded(tripsBeforeLeaving(S, Trips)) : Trips;
}

ExprRef tripsOf(const Planner &P, const Stmt &S, const Position &At) {
  return tripsOf(P, At.Given, S, At.Around);
}

/// In additions, as the costs of Intrinsics.def are.
static double workOfDivision(const Expr &E) {
  constexpr double ByConstant = 2, OfFloats = 4, OfDoubles = 6, OfIntegers = 10;
  const ExprRef &Divisor = E.Ops[1];
  if (!isFloat(E.Ty))
    return asInt(Divisor) ? ByConstant : OfIntegers;
  // Only a power of two has an exact inverse to multiply by.
  int Exponent = 0;
  if (Divisor->Kind == Op::Float &&
      std::abs(std::frexp(Divisor->Float, &Exponent)) == 0.5)
    return 1;
  return E.Ty == Type::F32 ? OfFloats : OfDoubles;
}

double workOf(const ExprRef &E) {
  if (E->Kind == Op::Load)
    return readsMemory(E->Ops[0]) ? 3 : 1;
  double Work = E->Kind == Op::Call ? rowOf(E->Callee).Cost
                : E->Kind == Op::Div || E->Kind == Op::Rem ? workOfDivision(*E)
                : E->Ops.size() > 1                        ? 1
                                                           : 0;
  for (const ExprRef &Operand : E->Ops)
    Work += workOf(Operand);
  return Work;
}

/// The operations of \p List; or, given a team's size, those of one member.
static ExprRef workOf(const Planner &P, const Facts &Given, Stmts List,
                      const Path &Around, const Nest *Team = nullptr,
                      unsigned Members = 1) {
  ExprRef Total = real(0);
  double Straight = 0;
  for (const Stmt &S : List) {
    for (const ExprRef &E :
         S.is<For>() ? llvm::SmallVector<ExprRef, 2>() : exprsOf(S))
      Straight += workOf(E);
    ExprRef Trips = tripsOf(P, Given, S, Around);
    if (Team && Team->isTeamLoop(S)) {
      Trips = times(Trips, 1.0 / Members);
      if (levelsOf(*Team, *S.as<For>()).size() == 1)
        Trips = larger(Trips, real(1));
      Straight += TeamLoopTime / Latency;
    }
    for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S)))
      Total = plus(Total,
                   times(Trips, workOf(P, Given, *Inner, Around.into(S, Index),
                                       Team, Members)));
  }
  return plus(Total, real(Straight));
}

ExprRef teamTrips(const Planner &P, const Nest &N) {
  ExprRef Longest = real(0);
  forEachTeamLoop(
      N, N.Point, N.AtPoint.Around, [&](const Stmt &S, const Path &Around) {
        ExprRef Trips = tripsOf(P, N.At.Given, S, Around);
        auto Levels = levelsOf(N, *S.as<For>());
        for (const For *Level : llvm::drop_end(Levels))
          Trips =
              times(Trips, tripsOf(P, N.At.Given, Level->Stmts.back(), Around));
        Longest = larger(Longest, Trips);
      });
  return Longest->Kind == Op::Float ? i64(static_cast<int64_t>(Longest->Float))
                                    : cast(Type::I64, Longest);
}

static Cost costOfSort(const ExprRef &Keys) {
  constexpr double Launches = 12, TimePerKey = 0.04, HostWorkPerKey = 200;
  Cost Result;
  Result.Launches = real(Launches);
  Result.Time = plus(real(LaunchTime * Launches), times(Keys, TimePerKey));
  Result.ParallelWork = times(Keys, HostWorkPerKey);
  Result.ThreadsWork = times(Result.ParallelWork, 0.5);
  return Result;
}

/// The part of \p PointWork that goes at the pace of memory.
static ExprRef waitingWork(const Planner &P, const Nest &N, const Path &Around,
                           const ExprRef &PointWork) {
  const Facts &Given = N.At.Given;
  auto Known = N.Band.empty() ? Given.Traffic.end()
                              : Given.Traffic.find(N.Band[0].Counter);
  return Known == Given.Traffic.end() ? PointWork
                                      : workOf(P, Given, Known->second, Around);
}

/// Whether a CPU is likely to run \p N in tiles of whole vectors.
static bool fillsCpuTiles(const Planner &P, const Nest &N) {
  auto IsScalar = [](const Stmt &S) {
    const auto *Loop = S.as<For>();
    return Loop && callsScalarMath(*Loop);
  };
  return findProduct(P, N) && !anyStmt(N.Point, IsScalar) &&
         llvm::all_of(arraysUsed(N.Point), [](const Array *Memory) {
           return Memory->ElementBytes >= 4;
         });
}

/// What the CPU program does at a point of \p N, where the source does \p Work.
static ExprRef threadsWorkOf(const Planner &P, const Nest &N,
                             const ExprRef &Work) {
  constexpr double VectorGain = 0.9, SecondPass = 1.6, SecondRead = 3.5,
                   Checked = 1.6, AcrossRows = 2, AtomicWork = 30, SumWait = 2,
                   Tiled = 0.03;
  double Factor = fillsCpuTiles(P, N) ? Tiled : VectorGain, Atomics = 0;
  if (contains<Trap>(N.Point))
    Factor *= Checked;
  // A wavefront leaves the order in which the source walks memory.
  if (!N.MadeBy.empty() && N.Band.size() == 1 && !contains<For>(N.Point) &&
      stridedShare(N.Point, N.Band[0].Counter) > 0.5)
    Factor *= AcrossRows;
  forEachStmt(N.Point, [&](const Stmt &S) { Atomics += S.is<Atomic>(); });
  ExprRef Shared = times(Work, Factor);
  if (!N.Scans.empty())
    Shared = larger(times(Shared, SecondPass), plus(Shared, real(SecondRead)));
  // The source waits for each floating addition, and vector lanes do not.
  if (llvm::any_of(N.Reductions, std::mem_fn(&Reduction::rounds)))
    Shared = larger(plus(Shared, real(-SumWait)), times(Shared, 0.5));
  return plus(Shared, real(Atomics * AtomicWork));
}

/// The part of \p PointWork that goes at the pace of atomic updates.
static double shareOfUpdates(const Planner &P, const Nest &N,
                             const Path &Around, const ExprRef &PointWork) {
  constexpr double UsualSize = 1500, Least = 0.125;
  Body Updates = N.Point;
  eraseStmts(Updates, [&](const Stmt &S) {
    ExprRef Place = placeWrittenBy(S);
    return bodiesOf(S).empty() && !(Place && N.Updates.contains(Place->Memory));
  });
  // Updates of elements that data picks may all wait for one.
  VarSet Assigned = Knowledge::Scope(N.Point).Vars;
  if (llvm::any_of(accessesOf(Updates), [&](const Access &A) {
        return A.Writes &&
               (readsMemory(A.offset()) || mentions(A.offset(), Assigned));
      }))
    return 1;
  return std::clamp(
      evaluate(workOf(P, N.At.Given, Updates, Around), UsualSize) /
          std::max(evaluate(PointWork, UsualSize), 1.0),
      Least, 1.0);
}

Cost costOfKernel(const Planner &P, const Nest &N) {
  if (N.Band.empty() && N.TeamLoops.empty())
    return costOfSerial(P, N.Source, N.At);
  ExprRef Points = real(1);
  Path Around = N.At.Around;
  for (const Dim &D : N.Band) {
    Points = times(Points, tripsOf(P, N.At.Given, D.Begin, D.End, Around));
    Around.Loops.push_back({D.Counter, D.Begin, D.End});
  }
  if (N.asSort())
    return costOfSort(Points);
  ExprRef PointWork = workOf(P, N.At.Given, N.Point, Around);
  ExprRef Waiting = waitingWork(P, N, Around, PointWork);
  ExprRef Depth = times(Waiting, Latency);
  double Strided = 0, Rate = Throughput;
  if (!N.TeamLoops.empty()) {
    TeamShape Shape = teamShape(P, N);
    unsigned Members = Shape.Members;
    double Together =
        std::min(ResidentGroups * Shape.Points, ResidentItems / Members);
    Depth = times(
        times(workOf(P, N.At.Given, N.Point, Around, &N, Members), Latency),
        larger(times(Points, 1 / Together), real(1)));
    forEachTeamLoop(N, N.Point, Around, [&](const Stmt &S, const Path &) {
      const For &Loop = *S.as<For>();
      Strided = std::max(
          Strided, stridedShare(Loop.Stmts, levelsOf(N, Loop).back()->Counter));
    });
    if (Shape.Across)
      Strided = stridedShare(N.Point, N.Band[contiguousDim(N)].Counter);
    // A lone team has one compute unit's bandwidth.
    if (N.Band.empty())
      Rate *= 50;
  } else if (findContraction(P, N)) {
    Rate /= TilingGain;
  } else {
    Strided = stridedShare(N.Point, N.Band[contiguousDim(N)].Counter);
  }
  Rate *= N.HoldsProducts ? 1 / TilingGain : 1 + StridedPenalty * Strided;
  if (!N.Updates.empty())
    Rate += AtomicTime * shareOfUpdates(P, N, Around, PointWork);

  Cost Result;
  double Launches = !N.Scans.empty() ? 3 : N.Reductions.empty() ? 1 : 2;
  Result.Launches = real(Launches);
  Result.Time = plus(real(LaunchTime * Launches),
                     larger(Depth, times(times(Points, Waiting), Rate)));
  if (Waiting != PointWork)
    Result.Time = plus(Result.Time, times(times(Points, PointWork - Waiting),
                                          ArithmeticThroughput));
  Result.ParallelWork = times(Points, PointWork);
  // On a CPU, a team is one work-item.
  (N.Band.empty() ? Result.OneThreadWork : Result.ThreadsWork) =
      times(Points, threadsWorkOf(P, N, PointWork));
  // What the runtime calls serial is as slow as one work-item.
  Result.SerialWork = N.Band.empty() ? times(Depth, 1 / Latency) : PointWork;
  // One work-group is no faster than one of the host's cores.
  ExprRef OneGroup = times(PointWork, 1 / ItemsPerCore);
  if (N.Band.empty())
    Result.SerialWork = larger(Result.SerialWork, OneGroup);
  else if (!N.TeamLoops.empty())
    Result.SerialWork = teamShape(P, N).OneSum ? real(0) : OneGroup;
  return Result;
}

Cost costOfSerial(const Planner &P, Stmts List, const Position &At) {
  Cost Result;
  if (arraysUsed(List).empty())
    return Result;
  Result.SerialWork = workOf(P, At.Given, List, At.Around);
  Result.Launches = real(1);
  Result.Time = plus(real(LaunchTime), times(Result.SerialWork, Latency));
  return Result;
}

} // namespace accc::schedule
