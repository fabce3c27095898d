//===- RegionChecks.cpp - Ranges that are not proved ----------------------===//
//
// Kernels check their accesses if some range is stated or guessed, or if they
// may run past an error branch. After a miss the host runs the region, and so
// needs the values that kernels have overwritten.
//
//===----------------------------------------------------------------------===//

#include "Region/Region.h"

#include <bit>

namespace accc::runtime {

/// What a CPU device copies, so that it can be undone, is the host's memory.
constexpr Int MostSparedOnCpu = 128 * MiB;

Span Region::probe(Span Bytes) {
  if (!Probed.contains(Bytes))
    Probed = Pages.around(Bytes);
  if (Probed.empty())
    declineFor("the pass over subscripts met memory that cannot be read");
  return Probed;
}

/// Cuts an upper bound to memory that exists.
static void keepReadable(Use &Data, ReadablePages &Pages) {
  std::vector<Span> Runs = Pages.within(Data.hull());
  auto Rank = [&](Span Run) {
    return std::pair(Run.contains(Data.Address), Run.size());
  };
  Span Best = Runs.empty() ? Span{} : std::ranges::max(Runs, {}, Rank);
  for (Span *Range :
       {&Data.Read, &Data.Write, &Data.Needed, &Data.Preserved, &Data.Returned})
    *Range = Range->clip(Best);
  if (Runs.size() > 1)
    Data.Trust = Basis::Guessed;
}

bool Region::repeatsCleanRun() {
  const PresentTable &Table = tableOf(*Target);
  bool IsKnown =
      hasFlag(ACCC_REPEATS) && !Table.IsSharedWithUser && Rows.empty();
  Course.push_back(Table.blindWrites());
  for (const Use &Data : Uses) {
    if (!IsKnown)
      break;
    Span Read = Data.Read.shifted(-Data.Address),
         Write = Data.Write.shifted(-Data.Address);
    Course.insert(Course.end(),
                  {Data.Array, Read.Begin, Read.End, Write.Begin, Write.End});
    if (!(Data.Flags & ACCC_STEERS))
      continue;
    // The host may change its own memory at any time.
    IsKnown = Data.Home && Data.At.Buffer && !Target->Info.SharesMemory;
    if (IsKnown)
      Course.insert(Course.end(),
                    {Data.Address, Data.Home->Serial, Data.Home->Version});
  }
  if (!IsKnown || ArraysOverlap)
    Course.clear();
  return !Course.empty() &&
         std::ranges::count(Target->CleanRuns[&stateOf(Plan)], Course);
}

void Region::noteCleanRun() {
  constexpr size_t MostKept = 32;
  if (!IsChecked || Course.empty())
    return;
  std::deque<std::vector<Int>> &Runs = Target->CleanRuns[&stateOf(Plan)];
  Runs.push_front(std::move(Course));
  Runs.resize(std::min(Runs.size(), MostKept));
}

bool Region::chooseChecks() {
  const DeviceInfo &Info = Target->Info;
  auto Worst = [&] {
    return Uses.empty() ? Basis::Proved
                        : std::ranges::max(Uses, {}, &Use::Trust).Trust;
  };
  for (Use &Data : Uses) {
    bool RoundsOtherwise = Data.Flags & ACCC_ROUNDED &&
                           !(Info.RoundsDivision && Info.KeepsDenormals);
    bool MayFault = Data.Flags & ACCC_SPECULATED && Data.isUnsure() &&
                    !Data.IsReadable && !Data.At.Buffer &&
                    Pages.around(Data.hull()).empty();
    if (RoundsOtherwise || MayFault)
      Data.Trust = Basis::Guessed;
  }
  Trust = Worst();
  // An async `parallel` does not wait to see that it has kept to its clauses.
  bool MayWait = Async == ACCC_ASYNC_SYNC || Directive.flags & ACCC_KERNELS;
  IsChecked = isUndoable() || (Trust == Basis::Stated && MayWait);
  if (!IsChecked)
    return true;
  if (repeatsCleanRun()) {
    Trust = Basis::Proved;
    IsChecked = false;
    return true;
  }
  for (Use &Data : Uses)
    if (Data.isUnsure() && !Data.IsReadable && !Data.At.Buffer)
      keepReadable(Data, Pages);
  Trust = Worst();
  if (Trust == Basis::Guessed && followsPointers())
    declineFor("a subscript may leave its range, and what attached pointers "
               "lead to could not be undone");
  return !hasStopped();
}

bool Region::needsOldValues(const Use &Data) const {
  return ArraysOverlap || !(Data.Flags & ACCC_OVERWRITTEN) || Data.isUnsure() ||
         Data.Needed.overlaps(Data.Write);
}

bool Region::chooseSpared() {
  if (Trust == Basis::Guessed && Kernels->prints()) {
    declineFor("its output could not be undone if a subscript left its range");
    return false;
  }
  if (!IsChecked && !Verified)
    return true;
  bool SparesAll = hasFlag(ACCC_UNDOABLE) || Verified;
  auto Needs = [&](const Use &Data) {
    return SparesAll ? !Data.Write.empty()
                     : isWrittenInPlace(Data) && needsOldValues(Data);
  };
  Int Spared = 0, All = 0;
  for (const Use &Data : Uses) {
    Spared += Needs(Data) ? Data.hull().size() : 0;
    All += Data.hull().size();
  }
  bool Shared = Target->Info.SharesMemory;
  bool Fits =
      Spared <= (Shared ? MostSparedOnCpu : Target->Pool.freeBytes() / 2);
  if (isUndoable() && Shared && !Fits && !Verified) {
    declineFor(hasFlag(ACCC_UNDOABLE)
                   ? "it has an error branch, and writes too much to keep a "
                     "copy of its input"
                   : "a subscript may leave its range, and it writes too much "
                     "to keep a copy of its input");
    return false;
  }
  // A clause that is too short is the program's fault, and mostly shows at
  // once. Even a small copy costs about as much as a launch.
  constexpr Int RunsWithCheapCopies = 64;
  ConstructState &State = stateOf(Plan);
  Int Earlier = State.CheckedRuns++;
  bool IsTried = Earlier > 0 && !State.HasMissed;
  bool IsCheap =
      Earlier < RunsWithCheapCopies && Spared <= std::max(256 * KiB, All / 64);
  if (isUndoable() || (!IsCut && Fits && (IsCheap || !IsTried)))
    for (Use &Data : Uses)
      Data.IsSpared = Needs(Data);
  return true;
}

void Region::lookForMisses() {
  if (!MayHaveMissed || hasStopped())
    return;
  std::uint32_t Bits = 0;
  MayHaveMissed->fetch(&Bits, {MayHaveMissed->missBuffer()}, sizeof Bits,
                       {Where});
  if (!Bits) {
    MayHaveMissed = nullptr;
    return;
  }
  TookErrorBranch = Bits & ACCC_MISS_ERROR_BRANCH;
  if (TookErrorBranch)
    return declineFor("an error branch is taken");
  if (Bits & ACCC_MISS_LONG_LOOP)
    return declineFor("a long loop may lie past an error branch");
  int Index = std::countr_zero(Bits / ACCC_MISS_ARRAY);
  auto Data = std::ranges::find(Uses, Index, &Use::Array);
  bool IsNamed = Index < ACCC_MISS_ARRAYS && Data != Uses.end();
  noteMiss(IsNamed ? Data->Name : nullptr);
}

void Region::noteMiss(const char *Name) {
  stateOf(Plan).HasMissed = true;
  Missed = !hasFlag(ACCC_UNDOABLE) || (followsPointers() && WritesRows);
  decline(concat("it went outside the range of ", quote(Name),
                 " that is on the device"));
}

bool Region::mayTouch(const accc_array &Array, Span Offsets, bool Writes) {
  accc_span Bounds = Writes ? Array.writable : Array.readable;
  Span Valid = {Bounds.begin, Bounds.end};
  if (const Use *Data = Shapes.streamed(Array))
    Valid = (Writes ? Data->Write : Data->hull()).shifted(-Data->Address);
  if (IsChecked && !hasStopped() && !Valid.contains(Offsets))
    noteMiss(Array.name);
  return !hasStopped();
}

} // namespace accc::runtime
