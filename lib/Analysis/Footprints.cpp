//===- Footprints.cpp - The bytes that a region touches -------------------===//

#include "Analysis/Footprints.h"

#include "Analysis/Dependences.h"
#include "IR/Build.h"
#include "IR/Links.h"

#include "llvm/ADT/STLExtras.h"

using namespace accc::ir;

namespace accc::analysis {

/// Adds \p New, or widens a range whose ends differ from its by constants.
static void cover(std::vector<ByteRange> &Ranges, const ByteRange &New) {
  for (ByteRange &Old : Ranges) {
    std::optional<int64_t> Lower = distance(Old.Begin, New.Begin),
                           Higher = distance(New.End, Old.End);
    if (!Lower || !Higher || !same(Old.Reached, New.Reached))
      continue;
    if (*Lower > 0)
      Old.Begin = New.Begin;
    if (*Higher > 0)
      Old.End = New.End;
    return;
  }
  Ranges.push_back(New);
}

/// Holds where \p Write leaves no gap: each loop's step is as long as all that
/// the finer loops write. Null if it is not known to.
static ExprRef densityOf(const Knowledge &Known, const Access &Write) {
  if (!llvm::all_of(Write.Reach.Guards,
                    [&](auto &G) { return Known.isFixed(G); }))
    return nullptr;
  Polynomial Offset(Write.offset());
  std::vector<std::pair<ExprRef, ExprRef>> StepsAndCounts;
  for (const LoopRange &Loop : llvm::reverse(Write.Reach.Loops)) {
    std::optional<Polynomial> Slope = Offset.slope(Loop.Counter);
    if (!Slope || !Known.isFixed(Slope->toExpr()) ||
        !Known.isFixed(Loop.Begin) || !Known.isFixed(Loop.End))
      return nullptr;
    if (Slope->terms().empty())
      continue;
    bool Falls = Slope->terms().front().Coefficient < 0;
    StepsAndCounts.emplace_back(
        (Falls ? Polynomial() - *Slope : *Slope).toExpr(),
        tripsBetween(Loop.Begin, Loop.End));
  }
  ExprRef Dense = boolean(true), Length = i64(Write.bytes());
  while (!StepsAndCounts.empty()) {
    auto Next = llvm::find_if(StepsAndCounts, [&](auto &Loop) {
      return distance(Loop.first, Length) == 0;
    });
    if (Next == StepsAndCounts.end()) {
      Next = StepsAndCounts.begin();
      Dense = both(Dense, eq(Next->first, expanded(Length)));
    }
    Length = Length * Next->second;
    StepsAndCounts.erase(Next);
  }
  return asInt(Dense) == 0 ? nullptr : Dense;
}

static bool areWithin(llvm::ArrayRef<ByteRange> Inner,
                      llvm::ArrayRef<ByteRange> Outer) {
  return llvm::all_of(Inner, [&](const ByteRange &Part) {
    return llvm::any_of(Outer, [&](const ByteRange &Whole) {
      return distance(Part.Begin, Whole.Begin) >= 0 &&
             distance(Whole.End, Part.End) >= 0 &&
             same(Part.Reached, Whole.Reached);
    });
  });
}

/// Whether data gives the subscript of \p A, or the start of a loop in it.
static bool followsData(const Access &A) {
  return readsMemory(A.offset()) ||
         llvm::any_of(A.Reach.Loops, [&](const LoopRange &Loop) {
           return mentions(A.offset(), Loop.Counter) &&
                  readsMemory(Loop.Begin) && readsMemory(Loop.End);
         });
}

Footprint footprintOf(Knowledge &Known, Stmts List, const Path &Around,
                      const Array *Memory, bool BoundData) {
  Footprint Result;
  for (Access &A : accessesOf(List, Memory)) {
    Path Reach = Around;
    Reach.Loops.append(A.Reach.Loops);
    Reach.Guards.append(A.Reach.Guards);
    Reach.Certain &= A.Reach.Certain;
    std::optional<Interval> Range;
    if (!isScattered(Memory) && (BoundData || !followsData(A)))
      Range = Known.rangeOf(A.offset(), Reach);
    if (!Range) {
      Result.Unbounded.push_back(A);
      continue;
    }
    ByteRange Touched = {Range->Min, expanded(Range->Max + A.bytes()),
                         Range->Reached};
    cover(A.Writes ? Result.Writes : Result.Reads, Touched);
    if (Range->Exact)
      cover(A.Writes ? Result.ExactWrites : Result.ExactReads, Touched);
    if (A.Writes && Range->Exact)
      if (ExprRef Dense = densityOf(Known, A))
        Result.Fills.push_back({Touched, Dense});
  }
  Result.Exact = areWithin(Result.Reads, Result.ExactReads) &&
                 areWithin(Result.Writes, Result.ExactWrites);
  Result.WritesFirst =
      !Result.Fills.empty() &&
      Dependences(Known, List, Around).writesBeforeReading(Memory);
  return Result;
}

} // namespace accc::analysis
