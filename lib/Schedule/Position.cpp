//===- Position.cpp - Where statements stand ------------------------------===//

#include "Schedule/Position.h"

#include "Analysis/Liveness.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

void Facts::add(const Facts &More) {
  Parallel.set_union(More.Parallel);
  InOrder.set_union(More.InOrder);
  Caps.set_union(More.Caps);
  Trips.insert_range(More.Trips);
  Traffic.insert_range(More.Traffic);
  Homes.insert_range(More.Homes);
}

Position Position::into(const Stmt &S, unsigned Index) const {
  return {Around.into(S, Index), liveInside(S, Live), Given};
}

std::vector<Position> Position::ofEach(Stmts List) const {
  std::vector<Position> Positions;
  for (VarSet &After : liveAfterEach(List, Live))
    Positions.push_back({Around, std::move(After), Given});
  return Positions;
}

Position Position::before(Stmts List) const {
  Body All = {{Declare{}}};
  append(All, List);
  return {Around, liveAfterEach(All, Live).front(), Given};
}

Position Position::given(const Facts &More) const {
  Position Result = *this;
  Result.Given.add(More);
  return Result;
}

} // namespace accc::schedule
