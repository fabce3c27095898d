//===- RegionVerify.cpp - A region's part in ACCC_VERIFY ------------------===//

#include "Region/Region.h"
#include "Support/Settings.h"
#include "Watch/HostCopyWatch.h"

namespace accc::runtime {

/// Only a footprint that is exact can show that a range is too short.
static void checkRange(const Use &Data, const Items &Clauses,
                       const PresentTable &Table, const Site &Where) {
  if (Data.Flags &
      (ACCC_UNSURE | ACCC_UNKNOWN | ACCC_LOOSE | ACCC_FIRSTPRIVATE))
    return;
  std::vector<Span> Named;
  for (const Mapping *Home : Table.withBase(Data.Address))
    Named.push_back(Home->whole());
  for (const Item &Clause : Clauses)
    if (Clause.Base == Data.Address && Clause.creates() && Clause.isBounded())
      Named.push_back(Clause.whole());
  if (Named.empty())
    return;
  // An array may be mapped piece by piece, through other pointers.
  for (const Mapping *Piece : Table.overlapping(Data.hull()))
    Named.push_back(Piece->whole());
  Span Missed = Data.hull();
  for (Span Bytes : coalesce(Named))
    if (Bytes.contains(Missed.Begin))
      Missed.Begin = Bytes.End;
  if (!Missed.empty())
    stop(Where, concat("ACCC_VERIFY: the region touches ",
                       nameElement(Data, Missed.Begin),
                       ", which is outside the range in its data clause"));
}

bool Region::startReplay() {
  Replayed = std::make_unique<Replay>(Plan, startedQueue(), Clauses, Where);
  return !Replayed->isOver();
}

void Region::replayScalar(Span Bytes) {
  for (const ScalarUse &Scalar : Values.uses())
    if (Scalar.Bytes.Begin == Bytes.Begin)
      Replayed->readScalar(Scalar.Name, Bytes);
}

void Region::startVerifying(std::span<const accc_array> Arrays) {
  bool SawAllAccesses = Replayed && !Replayed->isOver();
  if (Replayed)
    std::exchange(Replayed, nullptr)->report(Arrays);
  for (const Use &Data : listUses(Arrays, Rows))
    checkRange(Data, Clauses, tableOf(*Target), Where);
  auto IsDeviceMemory = [](const Use &Data) {
    return Data.Home && Data.Home->InDeviceSpace;
  };
  const char *Obstacle = followsPointers() || Addresses.isTranslating() ||
                                 std::ranges::any_of(Uses, IsDeviceMemory)
                             ? "uses device addresses"
                         : Plan.cpu.effects & ACCC_ASKS_DEVICE_TYPE
                             ? "asks where it runs"
                         : Kernels->prints() ? "prints"
                                             : nullptr;
  if (Obstacle) {
    warn(Where,
         concat(
             "ACCC_VERIFY does not run this region on the host too, since it ",
             Obstacle));
    return;
  }
  Verified = std::make_unique<Comparison>(Where);
  for (Use &Data : Uses) {
    if (!SawAllAccesses && Data.Home && Data.Home->Watch)
      Data.Home->Watch->checkRead(Data, Data.Needed, Where);
    // Both runs start from the same bytes, also where a clause says not to
    // copy.
    Data.Preserved = Data.Write;
  }
}

void Region::putResultsAside() {
  for (const Use &Data : Uses)
    Verified->addArray(queue(), Data, Data.At, Data.Home);
  Values.addResultsTo(*Verified);
  Verified->noteResidentScalars(tableOf(*Target));
  declineFor("ACCC_VERIFY runs it on the host too");
}

} // namespace accc::runtime
