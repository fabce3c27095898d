//===- Work.cpp - What a kernel does, for the profile ---------------------===//
//
// Unlike the estimates of Cost.h, these figures are shown to users. So they use
// the real counters of the loops on the host, and are left out where a loop's
// length would be a guess.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Launcher/Work.h"

#include "IR/Build.h"

#include "IR/Intrinsics.h"
#include "llvm/ADT/StringSet.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static double flopsIn(const ExprRef &E) {
  bool Counts =
      isFloat(E->Ty) && llvm::is_contained({Op::Add, Op::Sub, Op::Mul, Op::Div,
                                            Op::Min, Op::Max, Op::Call},
                                           E->Kind);
  double Flops = !Counts ? 0 : E->Callee == Intrinsic::Fma ? 2 : 1;
  for (const ExprRef &Operand : E->Ops)
    Flops += flopsIn(Operand);
  return Flops;
}

/// Either may be null, for none.
static ExprRef sum(const ExprRef &A, const ExprRef &B) {
  return A && B ? A + B : A ? A : B;
}

namespace {

class WorkCounter {
public:
  WorkCounter(const Planner &P, const Nest &N) : P(P), N(N) {}

  ExprRef flops() { return ifKnown(flopsOf(N.Source, {})); }

  /// Each element counts once if it is read, and once if it is written.
  ExprRef bytes() {
    llvm::MapVector<std::pair<const Array *, unsigned>, std::vector<Access>>
        All;
    for (const Access &A : accessesOf(N.Source))
      if (A.memory()->Kind != Storage::Private && !isEmbedded(A.memory()))
        All[{A.memory(), A.Writes}].push_back(A);
    ExprRef Total;
    for (const auto &Alike : llvm::make_second_range(All))
      Total = sum(Total, bytesOf(Alike));
    return ifKnown(Total);
  }

private:
  ExprRef ifKnown(const ExprRef &Amount) {
    return std::exchange(IsKnown, true) && Amount ? Amount : real(0);
  }

  /// With the kernel's loops \p Outer halfway through.
  ExprRef tripsOf(const LoopRange &Loop, llvm::ArrayRef<LoopRange> Outer) {
    ExprRef Count = halfway(tripsBetween(Loop.Begin, Loop.End), Outer);
    Substitution OnHost;
    for (const LoopRange &Each : N.At.Around.Loops)
      OnHost[Each.Counter] = constant(Each.Counter->Ty, 1);
    IsKnown &= P.Known.isFixed(substitute(Count, OnHost));
    return cast(Type::F64, maxOf(Count, i64(0)));
  }

  /// A branch counts as taken; each of two arms, half of the time.
  ExprRef flopsOf(Stmts List, const Path &Around) {
    ExprRef Total;
    double Straight = 0;
    for (const Stmt &S : List) {
      for (const ExprRef &E : exprsOf(S))
        Straight += flopsIn(E);
      for (auto [Index, Inner] : llvm::enumerate(bodiesOf(S))) {
        ExprRef Part = flopsOf(*Inner, Around.into(S, Index));
        if (!Part)
          continue;
        IsKnown &= !S.is<While>();
        if (const auto *Loop = S.as<For>())
          Part = Part *
                 tripsOf({Loop->Counter, Loop->Begin, Loop->End}, Around.Loops);
        if (const auto *Branch = S.as<If>(); Branch && !Branch->Else.empty())
          Part = Part * real(0.5);
        Total = sum(Total, Part);
      }
    }
    return sum(Total, Straight != 0 ? real(Straight) : nullptr);
  }

  static bool variesWith(const Access &A, const LoopRange &Loop) {
    return mentions(A.Place, Loop.Counter) ||
           llvm::any_of(A.Reach.Loops, [&](const LoopRange &Inner) {
             return mentions(A.Place, Inner.Counter) &&
                    mentions(Inner.Begin, Loop.Counter);
           });
  }

  /// For the accesses of one array in one direction.
  ExprRef bytesOf(llvm::ArrayRef<Access> Alike) {
    ExprRef Elements;
    llvm::StringMap<int64_t> Places, Shapes;
    int64_t Stride = INT64_MAX;
    for (const Access &A : Alike) {
      Places[keyOf(A.Place)] = A.bytes();
      bool IsScattered = mentions(A.Place, Assigned);
      ExprRef Own = real(1);
      llvm::StringSet<> Slopes;
      for (auto [Depth, Loop] : llvm::enumerate(A.Reach.Loops)) {
        if (!IsScattered && !variesWith(A, Loop))
          continue;
        // In `x[i + k]`, the inner loop meets elements that the outer one does.
        std::optional<Polynomial> Step =
            Polynomial(A.offset()).slope(Loop.Counter);
        if (Step && Step->asConstant() != 0 &&
            !Slopes.insert(keyOf(Step->toExpr())).second)
          continue;
        Own = Own *
              tripsOf(Loop, llvm::ArrayRef(A.Reach.Loops).take_front(Depth));
        if (int64_t Slope = constantSlope(A.offset(), Loop.Counter).value_or(0))
          Stride = std::min(Stride, std::abs(Slope));
      }
      // A maximum prints its operands twice, so only the first few count.
      if (Shapes.try_emplace(keyOf(Own)).second && Shapes.size() <= 3)
        Elements = Elements ? maxOf(Elements, Own) : Own;
    }
    int64_t Fields = 0;
    for (const auto &Place : Places)
      Fields += Place.second;
    return Elements * real(static_cast<double>(std::min(Fields, Stride)));
  }

  const Planner &P;
  const Nest &N;
  const VarSet Assigned = Knowledge::Scope(N.Source).Vars;
  bool IsKnown = true;
};

} // namespace

Effect announceWork(const Planner &P, const Nest &N) {
  WorkCounter Count(P, N);
  return {Intrinsic::CountWork, {Count.flops(), Count.bytes()}};
}

} // namespace accc::schedule
