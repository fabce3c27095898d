//===- Undo.cpp - Keeping a region's input for the host -------------------===//

#include "Region/Undo.h"
#include "Data/Lifetimes.h"

namespace accc::runtime {

bool Undo::needsOldValues(const Use &Data) const {
  return Placed.arraysOverlap() || !(Data.Flags & ACCC_OVERWRITTEN) ||
         Data.isUnsure() || Data.Needed.overlaps(Data.Write);
}

bool Undo::chooseBackups(bool RunsToo, bool IsCut) {
  HostRunsToo = RunsToo;
  if (Checked.trust() == Basis::Guessed && Run.Kernels->prints()) {
    Run.declineFor(
        "its output could not be undone if a subscript left its range");
    return false;
  }
  if (!Checked.areOn() && !RunsToo)
    return true;
  bool NeedsAll = Run.hasFlag(ACCC_UNDOABLE) || RunsToo;
  auto Needs = [&](const Use &Data) {
    return NeedsAll ? (Data.Kept ? Data.IsOnlyOnDevice : !Data.Write.empty())
                    : Placed.isWrittenInPlace(Data) && needsOldValues(Data);
  };
  Int BackedUp = 0, All = 0;
  for (const Use &Data : Placed.Uses) {
    BackedUp += Needs(Data) ? Data.hull().size() : 0;
    All += Data.hull().size();
  }
  bool Shared = Run.Target->Info.SharesMemory;
  bool Fits = BackedUp <=
              (Shared ? MostBackedUpOnCpu : Run.Target->Pool.freeBytes() / 2);
  if (isNeeded() && Shared && !Fits && !RunsToo) {
    Run.declineFor(
        Run.hasFlag(ACCC_UNDOABLE)
            ? WritesTooMuch
            : "a subscript may leave its range, and it writes too much "
              "to keep a copy of its input");
    return false;
  }
  // A clause that is too short is the program's fault, and mostly shows in the
  // first run. Later runs keep a copy only if it is small, and only for a
  // while, since even that costs about as much as a launch.
  constexpr Int RunsWithCheapCopies = 64;
  ConstructState &State = Run.construct();
  Int Earlier = State.CheckedRuns++;
  bool IsTried = Earlier > 0 && !State.HasMissed;
  bool IsCheap = Earlier < RunsWithCheapCopies &&
                 BackedUp <= std::max(256 * KiB, All / 64);
  if (isNeeded() || (!IsCut && Fits && (IsCheap || !IsTried)))
    for (Use &Data : Placed.Uses)
      Data.IsBackedUp = Needs(Data);
  return true;
}

void Undo::save() {
  Queue &On = Run.queue();
  for (const Use &Data : Placed.Uses) {
    if (!Data.IsBackedUp || !Data.At.Buffer)
      continue;
    // Restoring it must not undo another queue's work.
    if (Data.Home)
      Data.Home->awaitOtherUsers(On);
    Int Bytes = Data.Write.size();
    Backup Saved = {Data.placeOf(Data.Write.Begin),
                    Placed.Copies->Memory.allocate(Bytes, Data.Name), Bytes,
                    Data.Name};
    Saved.save(On);
    Backups.push_back(Saved);
  }
}

Loss Undo::lossInPlace() const {
  bool Missed = Run.outcome() == Outcome::Missed;
  if (!Run.hasLaunched() || Placed.followsPointers() ||
      (Missed && Run.Kernels->prints()))
    return {Run.hasLaunched()};
  for (const Use &Data : Placed.Uses) {
    // The host would write the same again where the region does not read.
    bool IsSpoiled =
        Missed ? needsOldValues(Data)
               : Placed.arraysOverlap() || Data.Needed.overlaps(Data.Write);
    if (Placed.isWrittenInPlace(Data) && !Data.IsBackedUp && IsSpoiled)
      return {true, Data.Name};
  }
  return {};
}

void Undo::requireInput() {
  bool Faulted = Run.outcome() == Outcome::Faulted;
  if (!Faulted && Run.outcome() != Outcome::Missed)
    return;
  Lost.add(lossInPlace());
  Lost.add(Placed.Copies ? Placed.Copies->Results.loss() : Loss());
  if (Lost.Happened)
    stop(Run.Where,
         concat(Run.cause(), InputIsLost,
                Lost.Name ? " in " + quote(Lost.Name) : ""),
         acc_error_execution);
  if (Faulted || Checked.trust() == Basis::Stated)
    warn(Run.Where, concat(Run.cause(), "; the host runs the region"));
}

void Undo::rollBack() {
  Queue &On = Run.queue();
  if (Run.outcome() == Outcome::Faulted)
    Environment::of(*Run.Target).forgetSent();
  Checked.clearMisses();
  if (Run.hasLaunched())
    for (const Backup &Saved : Backups)
      Saved.restore(On);
  Placed.noteWrites();
  if (Placed.ClausesEntered)
    exitData(On, Run.Where, Run.Clauses, Lifetime::Abandoned);
  try {
    On.finish();
  } catch (const Fault &) {
    // After a kernel has crashed, drivers fail every wait.
    if (!Backups.empty() || !Run.Target->giveUp())
      throw;
  }
}

} // namespace accc::runtime
