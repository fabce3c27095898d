//===- RegionVerify.cpp - A region's part in ACCC_VERIFY ------------------===//

#include "Region/Region.h"
#include "Support/Settings.h"
#include "Verify/HostCopyWatch.h"

namespace accc::runtime {

/// Only a footprint that is exact can show that a range is too short.
static void checkRange(const Use &Data, const Items &Clauses,
                       const PresentTable &Table, const Site &Where) {
  if (Data.Flags & (ACCC_UNSURE | ACCC_UNKNOWN | ACCC_LOOSE))
    return;
  std::vector<Span> Named;
  for (const Mapping *Home : Table.withBase(Data.Address))
    Named.push_back(Home->whole());
  for (const Item &Clause : Clauses)
    if (Clause.Base == Data.Address && Clause.creates() && Clause.isBounded())
      Named.push_back(Clause.whole());
  Span Missed = Data.hull();
  for (Span Bytes : coalesce(Named))
    if (Bytes.contains(Missed.Begin))
      Missed.Begin = Bytes.End;
  if (!Named.empty() && !Missed.empty())
    stop(Where, concat("ACCC_VERIFY: the region touches ",
                       nameElement(Data, Missed.Begin),
                       ", which is outside the range in its data clause"));
}

void Region::startVerifying(std::span<const accc_array> Arrays) {
  for (const Use &Data : listUses(Arrays, Rows))
    checkRange(Data, Clauses, Target->Table, Where);
  auto IsDeviceMemory = [](const Use &Data) {
    return Data.Home && Data.Home->InDeviceSpace;
  };
  if (followsPointers() || std::ranges::any_of(Uses, IsDeviceMemory)) {
    warn(Where,
         "ACCC_VERIFY skips this region, since it uses device addresses");
    return;
  }
  Verified = std::make_unique<Comparison>(Where);
  for (Use &Data : Uses) {
    if (Data.Home && Data.Home->Watch)
      Data.Home->Watch->checkRead(Data, Where);
    // Both runs start from the same bytes, also where a clause says not to
    // copy.
    Data.Preserved = Data.Write;
  }
}

void Region::putResultsAside() {
  for (const Use &Data : Uses)
    Verified->addArray(queue(), Data);
  Values.addResultsTo(*Verified);
  declineFor("ACCC_VERIFY runs it on the host too");
}

} // namespace accc::runtime
