//===- KeptData.cpp - A region's arrays that stay on the device -----------===//

#include "Region/KeptData.h"
#include "Guard/Guard.h"
#include "Heap/HeapBlocks.h"
#include "Residency/Allocations.h"
#include "Trace/Activity.h"

namespace accc::runtime {

static bool hasCopyAlready(const Use &Data) {
  return Data.Home || !Data.Parts.empty();
}

static bool isLarge(const Use &Data) {
  return Data.hull().size() >= LeastKeptBytes && !hasCopyAlready(Data);
}

/// Null if nothing but its place could keep it from staying.
static const char *whyMoving(const Use &Data) {
  if (Data.isRow())
    return "it is reached through a table of pointers";
  if (!Data.isSure())
    return "its extent is only an upper bound";
  if (!Data.Write.empty() && Data.Returned != Data.Write)
    return "a clause keeps its writes from the host";
  return nullptr;
}

/// Why none of a region's data can stay; or null.
static const char *findObstacle(const Execution &Run) {
  // Commands in other queues may still be using the host's pages.
  if (Run.Async != ACCC_ASYNC_SYNC || !Run.Target->busyQueues().empty())
    return "async work is under way";
  // A thread that waits for the claim to end may hold the lock of stdout.
  return Run.Plan.gpu.effects & ACCC_PRINTS ? "its kernels print" : nullptr;
}

static Span blockOf(const Use &Data) {
  Span Block = findKeepableBlock(Data.hull().Begin);
  return Block.contains(Data.hull()) ? Block : Span{};
}

bool isKeepable(const Use &Data) {
  if (hasCopyAlready(Data) || whyMoving(Data))
    return false;
  return anyPageReaches(Data.hull(), PageState::OnHost) ||
         (isLarge(Data) && !blockOf(Data).empty());
}

void KeptData::notifyMoving(const Use &Data, const char *Cause) {
  if (isLarge(Data))
    notifyPerRegion({Run.Where, Data.Name}, Cause);
}

std::vector<Span> KeptData::chooseBlocks() {
  std::vector<Span> Blocks(Placed.Uses.size());
  // A small array stays only in a block that is kept for a large one.
  for (bool Large : {true, false})
    for (auto Block = Blocks.begin(); const Use &Data : Placed.Uses) {
      Span &Chosen = *Block++;
      Span Hull = Data.hull();
      if (isLarge(Data) != Large || hasCopyAlready(Data) || Hull.empty())
        continue;
      if (const char *Why = whyMoving(Data)) {
        notifyMoving(Data, Why);
      } else if (KeptBlock *Kept = Claimed->Owner.find(Hull)) {
        Chosen = Kept->Bytes;
      } else if (Large) {
        Chosen = blockOf(Data);
        if (Chosen.empty())
          notifyMoving(Data, "it is not in one heap block, private mapping or "
                             "static variable");
      } else if (auto Holder = std::ranges::find_if(
                     Blocks, [&](Span Each) { return Each.contains(Hull); });
                 Holder != Blocks.end()) {
        Chosen = *Holder;
      }
    }
  return Blocks;
}

/// An array that moves with the region must not share a byte or a protected
/// page with one that stays, if either is written.
void KeptData::leaveOutNeighbours(std::vector<Span> &Blocks) {
  const std::vector<Use> &Uses = Placed.Uses;
  std::vector<size_t> Staying, Moving;
  for (size_t Index = 0; Index < Uses.size(); ++Index)
    if (!Uses[Index].Home)
      (Blocks[Index].empty() ? Moving : Staying).push_back(Index);
  while (!Moving.empty() && !Staying.empty()) {
    const Use &Other = Uses[Moving.back()];
    Moving.pop_back();
    std::erase_if(Staying, [&](size_t Index) {
      const Use &Data = Uses[Index];
      Span Reach = Data.hull().hull(
          pagesAround(Data.hull()).clip(pagesWithin(Blocks[Index])));
      if (!Reach.overlaps(Other.hull()) ||
          (Data.Write.empty() && Other.Write.empty()))
        return false;
      notifyMoving(Data, "it shares memory with an array that moves");
      Blocks[Index] = {};
      Moving.push_back(Index);
      return true;
    });
  }
}

bool KeptData::hasRoomFor(const std::vector<Span> &Blocks) {
  std::vector<Span> New;
  Int Bytes = 0, Largest = 0;
  for (auto Next = Blocks.begin(); const Use &Data : Placed.Uses) {
    Span Block = *Next++;
    if (Block.empty() && !hasCopyAlready(Data) && Data.isSure())
      Bytes += Data.hull().size();
    if (Block.empty() || Claimed->Owner.find(Block) ||
        std::ranges::count(New, Block))
      continue;
    New.push_back(Block);
    Bytes += Block.size();
    Largest = std::max(Largest, Block.size());
  }
  return Bytes == 0 || Claimed->Owner.hasRoomFor(Bytes, Largest);
}

bool KeptData::claim() {
  Device &Target = *Run.Target;
  auto MayStay = [](const Use &Data) {
    return isLarge(Data) ||
           (!Data.Home && anyPageReaches(Data.hull(), PageState::OnHost));
  };
  if (Target.Info.SharesMemory || std::ranges::none_of(Placed.Uses, MayStay))
    return true;
  const char *Obstacle = findObstacle(Run);
  Keeper *Owner = Obstacle ? nullptr : Keeper::of(Target);
  if (Owner)
    Claimed.emplace(*Owner, Run.queue(), Run.Where, Run.construct().Pulled);
  if (!isGuarded()) {
    Claimed.reset();
    notifyNotKeeping();
    return Placed.testWideBounds();
  }
  std::vector<Span> Blocks;
  if (Claimed) {
    Blocks = chooseBlocks();
    leaveOutNeighbours(Blocks);
  }
  if (!Claimed || !hasRoomFor(Blocks)) {
    for (const Use &Data : Placed.Uses)
      notifyMoving(Data, Claimed ? "the device has no room for its whole block"
                                 : Obstacle);
    Claimed.reset();
    return Placed.testWideBounds();
  }
  for (auto Next = Blocks.begin(); Use &Data : Placed.Uses) {
    Span Block = *Next++;
    if (Block.empty()) {
      // Helpers may move it, and their requests would wait for this claim.
      if (!Data.At.Buffer) {
        openForHost(Data.hull(), false, &Run.Where);
        openForHost(Data.Write, true, &Run.Where);
      }
      continue;
    }
    KeptBlock *Kept = Owner->find(Block);
    Data.Kept = Kept ? Kept : &Owner->make(Block, Data.Name);
    Data.At = Data.Kept->placeOf(Data.Address);
    Data.IsOnlyOnDevice = anyPageReaches(Data.Write, PageState::OnDevice);
    Claimed->add(*Data.Kept, {Data.Name, Data.Needed,
                              Data.hasGaps() ? Data.Write : Data.Preserved,
                              Data.Write, Data.elementBytes()});
  }
  Claimed->send();
  return true;
}

bool KeptData::commit() {
  if (!Claimed)
    return false;
  Claimed->commit();
  Claimed.reset();
  return std::ranges::any_of(Placed.Uses, [](const Use &Data) {
    return Data.Kept && !Data.Write.empty();
  });
}

void KeptData::abandon() {
  if (Claimed)
    Claimed->abandon(Run.hasLaunched(), Run.outcome() == Outcome::Faulted);
  Claimed.reset();
}

} // namespace accc::runtime
