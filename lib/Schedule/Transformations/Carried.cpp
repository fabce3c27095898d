//===- Carried.cpp - Values that pass from one iteration to the next ------===//
//
// An element that a loop updates becomes a variable, and so perhaps a
// reduction. A running value becomes a scan. Updates of scattered elements
// become atomic.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Loops/ScanLoops.h"
#include "Schedule/Transformations/Transformation.h"

using namespace accc::ir;

namespace accc::schedule {

std::optional<Candidate> keepInRegisters(Planner &P, const Stmt &S,
                                         const Position &At) {
  Candidate New = {{S}};
  New.Proved.Homes.insert_range(
      promoteElements(P, New.Stmts, At.Around, New.Owed.Tests, false));
  if (New.Proved.Homes.empty())
    return std::nullopt;
  return New;
}

std::optional<Candidate> scan(Planner &P, const Stmt &S, const Position &At) {
  std::optional<Nest> N = findScan(P, S, At);
  if (!N)
    return std::nullopt;
  return Candidate{.Kernel = std::move(N)};
}

std::optional<Candidate> updateAtomically(Planner &P, const Stmt &S,
                                          const Position &At) {
  Nest N = findBand(P, S, At, true);
  if (N.Updates.empty())
    return std::nullopt;
  return Candidate{.Owed = N.Owed, .Kernel = std::move(N)};
}

} // namespace accc::schedule
