//===- Keeper.cpp - The blocks that stay on a device ----------------------===//

#include "Residency/Keeper.h"
#include "Device/DriverSetup.h"
#include "Guard/Children.h"
#include "Guard/Descriptors.h"
#include "Guard/Faults.h"
#include "Guard/Guard.h"
#include "Guard/Pins.h"
#include "Support/Settings.h"
#include "Trace/Activity.h"

#include <bit>

namespace accc::runtime {

static Int deviceBytesOf(Span Bytes) {
  return Bytes.End - alignDown(Bytes.Begin, KeptAlignment);
}

bool mayKeepData(const Device *Target) {
  if (Target && Target->Info.SharesMemory)
    return false;
  if (settings().Verify)
    switchOff("ACCC_VERIFY is set");
  else if (settings().SpreadDevices > 1)
    switchOff("ACCC_DEVICES spreads regions over several devices");
  else if (hasListeners())
    switchOff("a tool has registered for the events of acc_callback.h");
  return isGuarded();
}

void notifyNotKeeping() {
  static std::atomic<bool> WasSaid = false;
  if (!WasSaid.exchange(true))
    notifyResidencyOff(whyNotGuarded());
}

Keeper::Keeper(Device &Owner) : Owner(Owner) {
  Commands = setUpDriver([&] { return Owner.driver().createQueue(false); });
  Desk = RequestDesk::open(std::bind_front(&Keeper::serve, this));
}

Keeper *Keeper::of(Device &Target) {
  if (!mayKeepData(&Target))
    return nullptr;
  if (Target.Kept)
    return static_cast<Keeper *>(Target.Kept);
  Target.startedDriver();
  checkProcess();
  if (isGuarded())
    listenToChildren();
  if (!isGuarded())
    return nullptr;
  std::unique_ptr<Keeper> New(new Keeper(Target));
  if (!New->Desk) {
    switchOff("this system does not let a process write /proc/self/mem");
    return nullptr;
  }
  guardDescriptors();
  catchFaults();
  // That handler is the one to come back, after a driver has set its own.
  reclaimSignalHandlers();
  Target.Kept = New.get();
  return New.release();
}

std::vector<Int> Keeper::stampOf(Device &Target, Span Pages) {
  auto *Self = static_cast<Keeper *>(Target.Kept);
  if (!Self || Pages.empty())
    return {};
  std::lock_guard Turn(*Self->Desk);
  std::vector<KeptBlock *> Holders = Self->overlapping(Pages);
  PageRun Run = firstRunOf(Pages);
  if (Holders.size() != 1 || Run.Pages != Pages ||
      Run.State != PageState::OnBoth)
    return {};
  return {-Holders.front()->Serial, Holders.front()->Version.of(Pages)};
}

std::vector<KeptBlock *> Keeper::overlapping(Span Bytes) {
  std::vector<KeptBlock *> Found;
  for (auto Next = Blocks.upper_bound(Bytes.Begin);
       Next != Blocks.end() && Next->second.Bytes.overlaps(Bytes); ++Next)
    Found.push_back(&Next->second);
  return Found;
}

void Keeper::pull(KeptBlock &Kept, Span Pages, const Asker &For) {
  Kept.forEachPart(Pages, PageState::OnDevice, [&](Span Part, auto Array) {
    Transfer Down = {.ToDevice = false,
                     .Host = toPointer(Part.Begin),
                     .At = Kept.placeOf(Part.Begin),
                     .Bytes = Part.size(),
                     .Name = Array.Name,
                     .IsProtected = true};
    PullActivity Traced(Owner.driver(), Part, Array.Name, For.Where, For.From);
    try {
      if (std::atomic<Int> Landings = 0;
          Down.Bytes >= PinnedTransfers::LeastBytes)
        Owner.Pinned.run(Commands, Down, Landings);
      else
        Down.enqueue(Commands, true, nullptr);
    } catch (const Fault &Error) {
      throw Fault(concat("the device has failed, and holds the only copy of ",
                         quote(Array.Name), ": ", explain(Error)),
                  acc_error_execution, Error.Status);
    }
    setState(Part, PageState::OnBoth);
    if (Array.Pulled)
      *Array.Pulled += Down.Bytes;
  });
}

void Keeper::open(KeptBlock &Kept, Span Bytes, bool Writes, const Asker &For) {
  Span Pages = pagesAround(Bytes.clip(Kept.pages()));
  if (!anyPageReaches(Pages, Writes ? PageState::OnBoth : PageState::OnDevice))
    return;
  // A directive asks for all that it needs.
  if (!For.Where)
    Pages = Kept.Touched[Writes].widen(Pages, Kept.pages());
  pull(Kept, Pages, For);
  if (!Writes)
    return;
  LostBytes += countReaching(Pages, PageState::OnBoth);
  setState(Pages, PageState::OnHost);
}

void Keeper::release(KeptBlock &Kept, Span Dead, const Asker &For) {
  for (Span Alive : {Kept.pages().below(Dead), Kept.pages().above(Dead)})
    pull(Kept, pagesAround(Alive), For);
  LostBytes += countReaching(Kept.pages(), PageState::OnBoth);
  setState(Kept.pages(), PageState::Untracked);
  Retired.emplace_back(std::move(Kept.Memory), deviceBytesOf(Kept.Bytes));
  Blocks.erase(Int{Kept.Bytes.End});
  --BlockCount;
}

void Keeper::releaseAll(const Asker &For) {
  for (KeptBlock *Kept : overlapping(AllAddresses))
    release(*Kept, {}, For);
}

void Keeper::serve(const Request &Wanted, const CallChain &From) {
  Asker For = {Wanted.Where, From};
  if (Wanted.What == Request::SwitchOff) {
    notifyNotKeeping();
    // The region that asks still has its blocks, and releases them at its end.
    for (KeptBlock *Kept : overlapping(AllAddresses))
      IsClaimed ? pull(*Kept, Kept->pages(), For) : release(*Kept, {}, For);
    return;
  }
  for (KeptBlock *Kept : overlapping(Wanted.Bytes)) {
    if (Wanted.What == Request::Read || Wanted.What == Request::Write)
      open(*Kept, Wanted.Bytes, Wanted.What == Request::Write, For);
    else
      release(*Kept, Wanted.What == Request::Discard ? Wanted.Bytes : Span{},
              For);
  }
}

Int Keeper::freeRetired() {
  Int Freed = 0;
  for (const auto &[Memory, Bytes] : std::exchange(Retired, {}))
    Freed += Bytes;
  HeldBytes -= Freed;
  return Freed;
}

/// Each run of pages is an area of the address space, of which Linux allows a
/// process about 65,000.
void Keeper::limitFragments() {
  constexpr Int MostRuns = 16000, OpeningsPerCount = 2000;
  if (countOpenings() - OpeningsAtLastCount < OpeningsPerCount)
    return;
  OpeningsAtLastCount = countOpenings();
  Int Runs = 0;
  for (const auto &[End, Kept] : Blocks)
    forEachRun(Kept.pages(), [&](PageRun) { ++Runs; });
  constexpr Location Where = {.Function = "too many stretches"};
  if (Runs > MostRuns)
    releaseAll({&Where});
}

void Keeper::beginClaim() {
  limitFragments();
  freeRetired();
  ++Claims;
  IsClaimed = true;
  openClaim();
}

void Keeper::endClaim() {
  IsClaimed = false;
  ClaimedBytes = 0;
  constexpr Location Where = {.Function = "the end of residency"};
  if (!isGuarded())
    orStop({}, [&] { releaseAll({&Where}); });
  closeClaim();
}

void Keeper::abandonClaim(Device &Target) {
  auto *Self = static_cast<Keeper *>(Target.Kept);
  if (!Self || !Self->Desk->hasTurn())
    return;
  // Its kernels may have spoiled the copies that seem to be on both sides.
  noteSwitchedOff("a region has failed");
  Self->IsClaimed = false;
  Self->ClaimedBytes = 0;
  closeClaim();
  Self->Desk->abandonTurn();
}

void Keeper::claim(KeptBlock &Kept) {
  if (std::exchange(Kept.LastClaim, Claims) != Claims)
    ClaimedBytes += deviceBytesOf(Kept.Bytes);
}

KeptBlock *Keeper::find(Span Bytes) {
  auto Found = Blocks.upper_bound(Bytes.Begin);
  if (Found == Blocks.end() || !Found->second.Bytes.contains(Bytes))
    return nullptr;
  claim(Found->second);
  return &Found->second;
}

/// Other processes may use the device too, and its driver needs some room.
static Int mostKeptOn(const Device &Owner) {
  return Owner.Info.MemoryBytes / 4 * 3;
}

bool Keeper::hasRoomFor(Int Bytes, Int Largest) const {
  constexpr Int MostBlocks = 4096;
  return ClaimedBytes + Bytes <= mostKeptOn(Owner) &&
         Bytes + Bytes / 8 <= Owner.Pool.freeBytes() &&
         Largest + KeptAlignment <= Owner.Info.LargestBuffer &&
         BlockCount < MostBlocks;
}

KeptBlock &Keeper::make(Span Bytes, const char *Name) {
  Int Size = deviceBytesOf(Bytes);
  if (HeldBytes + Size > mostKeptOn(Owner))
    makeRoom(HeldBytes + Size - mostKeptOn(Owner));
  Block Memory = Owner.Pool.allocate(Size, Name);
  KeptBlock &New = Blocks[Bytes.End];
  New.Bytes = Bytes;
  New.Memory = std::move(Memory);
  New.Serial = ++BlocksMade;
  ++BlockCount;
  HeldBytes += Size;
  claim(New);
  setState(New.pages(), PageState::OnHost);
  return New;
}

char *Keeper::staging(Int Bytes) {
  if (Bytes > StagingBytes) {
    Int Size = Int(std::bit_ceil(size_t(std::max(Bytes, 64 * KiB))));
    Staging = Owner.driver().pin(Commands, Size);
    StagingBytes = Size;
  }
  return Staging.Memory;
}

void Keeper::makeRoom(Int Bytes) {
  constexpr Location Where = {.Function = "making room"};
  std::lock_guard Turn(*Desk);
  Bytes -= freeRetired();
  std::vector<KeptBlock *> Oldest = overlapping(AllAddresses);
  std::ranges::stable_sort(Oldest, {}, &KeptBlock::LastClaim);
  for (KeptBlock *Kept : Oldest) {
    if (Bytes <= 0 || (IsClaimed && Kept->LastClaim == Claims))
      break;
    release(*Kept, {}, {&Where});
    Bytes -= freeRetired();
  }
}

void Keeper::updateHost() {
  constexpr Location Where = {.Function = "fork"};
  std::lock_guard Turn(*Desk);
  for (auto &[End, Kept] : Blocks)
    pull(Kept, Kept.pages(), {&Where});
}

void Keeper::leave() {
  constexpr Location Where = {.Function = "exit"};
  std::lock_guard Turn(*Desk);
  noteSwitchedOff("the program is exiting");
  try {
    releaseAll({&Where});
  } catch (const Fault &) {
    // That is an error only if the host still touches the data.
    return;
  }
}

} // namespace accc::runtime
