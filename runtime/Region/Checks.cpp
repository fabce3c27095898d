//===- Checks.cpp - Ranges that are not proved ----------------------------===//

#include "Region/Checks.h"
#include "Heap/HeapBlocks.h"
#include "Residency/KeptBlock.h"

#include <bit>

namespace accc::runtime {

bool Checks::repeatsCleanRun() {
  const PresentTable &Table = tableOf(*Run.Target);
  bool IsKnown = Run.hasFlag(ACCC_REPEATS) && !Table.IsSharedWithUser &&
                 Placed.Rows.empty();
  Steering.push_back(Table.blindWrites());
  for (const Use &Data : Placed.Uses) {
    if (!IsKnown)
      break;
    Span Read = Data.Read.shifted(-Data.Address),
         Write = Data.Write.shifted(-Data.Address);
    Steering.insert(Steering.end(),
                    {Data.Array, Read.Begin, Read.End, Write.Begin, Write.End});
    if (!(Data.Flags & ACCC_STEERS))
      continue;
    if (Data.Kept) {
      Steering.insert(Steering.end(), {Data.Address, -Data.Kept->Serial,
                                       Data.Kept->Version.of(Data.hull())});
      continue;
    }
    if (!Data.Home && Data.Parts.empty() &&
        Data.hull().size() < LeastKeptBytes && Run.Async == ACCC_ASYNC_SYNC &&
        Placed.mayKeep() &&
        (!Data.mayBeUnreadable() || ReadablePages().holds(Data.hull()))) {
      appendWords(Data.hull(), Steering);
      continue;
    }
    // The host may change its own memory at any time.
    IsKnown = Data.Home && Data.At.Buffer && !Run.Target->Info.SharesMemory;
    if (IsKnown)
      Steering.insert(Steering.end(),
                      {Data.Address, Data.Home->Serial, Data.Home->Version});
  }
  if (!IsKnown || Placed.arraysOverlap())
    Steering.clear();
  return !Steering.empty() &&
         std::ranges::count(Run.Target->CleanRuns[&Run.construct()], Steering);
}

void Checks::noteCleanRun() {
  constexpr size_t MostKept = 32;
  if (!IsChecked || Steering.empty())
    return;
  std::deque<std::vector<Int>> &Runs = Run.Target->CleanRuns[&Run.construct()];
  Runs.push_front(std::move(Steering));
  Runs.resize(std::min(Runs.size(), MostKept));
}

bool Checks::choose() {
  const DeviceInfo &Info = Run.Target->Info;
  auto Worst = [&] {
    return Placed.Uses.empty()
               ? Basis::Proved
               : std::ranges::max(Placed.Uses, {}, &Use::Trust).Trust;
  };
  ReadablePages Pages;
  for (Use &Data : Placed.Uses) {
    bool RoundsOtherwise = Data.Flags & ACCC_ROUNDED &&
                           !(Info.RoundsDivision && Info.KeepsDenormals);
    bool MayFault = Data.Flags & ACCC_SPECULATED && Data.mayBeUnreadable() &&
                    !Data.At.Buffer && !Pages.holds(Data.hull());
    if (RoundsOtherwise || MayFault)
      Data.Trust = Basis::Guessed;
  }
  Trust = Worst();
  // An async `parallel` does not wait to see that it has kept to its clauses.
  bool MayWait =
      Run.Async == ACCC_ASYNC_SYNC || Run.Directive.flags & ACCC_KERNELS;
  IsChecked = mayFallBack() || (Trust == Basis::Stated && MayWait);
  if (!IsChecked)
    return true;
  if (repeatsCleanRun()) {
    Trust = Basis::Proved;
    IsChecked = false;
    return true;
  }
  for (Use &Data : Placed.Uses)
    if (Data.mayBeUnreadable() && !Data.At.Buffer)
      Data.keepReadable(Pages);
  Trust = Worst();
  if (Trust == Basis::Guessed && Placed.followsPointers())
    Run.declineFor(
        "a subscript may leave its range, and what attached pointers "
        "lead to could not be undone");
  return !Run.hasStopped();
}

void Checks::lookForMisses() {
  if (!MayHaveMissed || Run.hasStopped())
    return;
  std::uint32_t Bits = 0;
  MayHaveMissed->fetch(&Bits, {MayHaveMissed->missBuffer()}, sizeof Bits,
                       {Run.Where});
  if (!Bits) {
    MayHaveMissed = nullptr;
    return;
  }
  Int Wanted[ACCC_MISS_WANTED] = {};
  if (Bits & ACCC_MISS_LINK)
    MayHaveMissed->fetch(Wanted,
                         {MayHaveMissed->missBuffer(), ACCC_MISS_WANTED_OFFSET},
                         sizeof Wanted, {Run.Where});
  noteMisses(Bits, Wanted);
}

void Checks::noteMisses(std::uint32_t Bits, std::span<const Int> Wanted) {
  // Any other miss may come of these two.
  if (Bits & ACCC_MISS_LINK)
    return Linked.noteWanted(Wanted);
  if (Bits & ACCC_MISS_NO_ROOM && !(Bits & ACCC_MISS_ERROR_BRANCH))
    return Stacks.noteFull();
  // A miss gives zeros, which may lead to an error branch.
  if (Bits >= ACCC_MISS_ARRAY)
    Placed.Likely.noteMiss(Placed.Uses);
  if (Bits & ACCC_MISS_ERROR_BRANCH)
    return Run.declineFor("an error branch is taken", Outcome::ErrorBranch);
  if (Bits & ACCC_MISS_LONG_LOOP)
    return Run.declineFor("a long loop may lie past an error branch");
  int Index = std::countr_zero(Bits / ACCC_MISS_ARRAY);
  auto Data = std::ranges::find(Placed.Uses, Index, &Use::Array);
  bool IsNamed = Index < ACCC_MISS_ARRAYS && Data != Placed.Uses.end();
  noteMiss(IsNamed ? Data->Name : nullptr);
}

void Checks::noteMiss(const char *Name) {
  if (!Placed.Likely.mayHaveMissed())
    Run.construct().HasMissed = true;
  bool MayHaveSpoiled =
      !Run.hasFlag(ACCC_UNDOABLE) || Placed.writesThroughPointers();
  Run.decline(concat("it went outside the range of ", quote(Name),
                     Run.isOnThreads() ? "" : " that is on the device"),
              MayHaveSpoiled ? Outcome::Missed : Outcome::Declined);
}

bool Checks::mayTouch(const accc_array &Array, const Use *Streamed,
                      Span Offsets, bool Writes) {
  accc_span Bounds = Writes ? Array.writable : Array.readable;
  Span Valid = {Bounds.begin, Bounds.end};
  if (Streamed)
    Valid = (Writes ? Streamed->Write : Streamed->hull())
                .shifted(-Streamed->Address);
  if (IsChecked && !Run.hasStopped() && !Valid.contains(Offsets)) {
    Placed.Likely.noteMiss(Placed.Uses);
    noteMiss(Array.name);
  }
  return !Run.hasStopped();
}

void Checks::clearMisses() {
  if (MayHaveMissed)
    MayHaveMissed->zero({MayHaveMissed->missBuffer()}, ACCC_MISS_BUFFER_BYTES,
                        nullptr);
}

} // namespace accc::runtime
