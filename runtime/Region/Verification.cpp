//===- Verification.cpp - A region's part in ACCC_VERIFY ------------------===//

#include "Region/Verification.h"
#include "Watch/HostCopyWatch.h"

namespace accc::runtime {

/// Only a footprint that is exact can show that a range is too short.
static void checkRange(const Use &Data, const Items &Clauses,
                       const PresentTable *Table, const Location &Where) {
  if (Data.Flags &
      (ACCC_UNSURE | ACCC_UNKNOWN | ACCC_LOOSE | ACCC_FIRSTPRIVATE))
    return;
  std::vector<Span> Named;
  if (Table)
    for (const Mapping *Home : Table->withBase(Data.Address))
      Named.push_back(Home->whole());
  for (const Item &Clause : Clauses)
    if (Clause.Base == Data.Address && Clause.statesRange())
      Named.push_back(Clause.whole());
  if (Named.empty())
    return;
  // An array may be mapped piece by piece, through other pointers.
  if (Table)
    for (const Mapping *Piece : Table->overlapping(Data.hull()))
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

bool Verification::startReplay() {
  Replayed = std::make_unique<Replay>(Run.Plan, Run.startedQueue(), Run.Clauses,
                                      Run.Where);
  return !Replayed->isOver();
}

void Verification::replayScalar(Span Bytes) {
  for (const ScalarUse &Scalar : Run.Values.uses())
    if (Scalar.Bytes.Begin == Bytes.Begin)
      Replayed->readScalar(Scalar.Name, Bytes);
}

void Verification::start(std::span<const accc_array> Arrays) {
  bool SawAllAccesses = Replayed && !Replayed->isOver();
  if (Replayed)
    std::exchange(Replayed, nullptr)->report(Arrays);
  for (const Use &Data : listUses(Arrays, Placed.Rows))
    checkRange(Data, Run.Clauses, Run.table(), Run.Where);
  auto IsDeviceMemory = [](const Use &Data) {
    return Data.Home && Data.Home->InDeviceSpace;
  };
  const char *Obstacle =
      (Run.Target && Placed.followsPointers()) ||
              Placed.Addresses.isTranslating() ||
              std::ranges::any_of(Placed.Uses, IsDeviceMemory)
          ? "uses device addresses"
      : Run.Plan.cpu.effects & ACCC_ASKS_DEVICE_TYPE ? "asks where it runs"
      : Run.Plan.cpu.effects & ACCC_PRINTS           ? "prints"
                                                     : nullptr;
  if (Obstacle) {
    warn(Run.Where,
         concat(
             "ACCC_VERIFY does not run this region on the host too, since it ",
             Obstacle));
    return;
  }
  Verified = std::make_unique<Comparison>(Run.Where);
  for (Use &Data : Placed.Uses) {
    if (!SawAllAccesses && Data.Home && Data.Home->Watch)
      Data.Home->Watch->checkRead(Data, Data.Needed, Run.Where);
    // Both runs start from the same bytes, also where a clause says not to
    // copy.
    Data.Preserved = Data.Write;
  }
}

void Verification::putResultsAside() {
  for (const Use &Data : Placed.Uses)
    Verified->addArray(Run.startedQueue(), Data, Data.At, Data.Home);
  Run.Values.addResultsTo(*Verified);
  if (Run.Target)
    Verified->noteResidentScalars(tableOf(*Run.Target));
  Run.declineFor("ACCC_VERIFY runs it on the host too");
}

} // namespace accc::runtime
