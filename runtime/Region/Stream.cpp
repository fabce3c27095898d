//===- Stream.cpp - Running nests chunk by chunk --------------------------===//

#include "Region/Stream.h"
#include "Support/Threads.h"
#include "Trace/Activity.h"

namespace accc::runtime {

Stream::Stream(const ChunkPlan &Plan, LaunchContext Own,
               std::vector<Peer> Others, const Location &Where)
    : Plan(Plan), Where(Where), Peers(std::move(Others)) {
  // The lanes do not wait for what this queue has yet to write to the host.
  Own.On.finish();
  Active = &Workers.emplace_back(Own);
  for (const Peer &Each : Peers)
    Workers.emplace_back(
        LaunchContext{*Each.On, Each.Kernels, PeersScratch.emplace_back()});
}

void Stream::startNest(int Number, Span Iterations, double Width) {
  Nest = &Plan.Nests.at(Number);
  All = Iterations;
  Started = 0;
  Devices = Nest->Spreads ? int(Workers.size()) : 1;
  // Peers may be busy, and that must not change the order of a sum.
  Step = Nest->stepFor(All.size(), Width, Nest->Carries ? 1 : Devices);
  Int Count = (All.size() + Step - 1) / Step;
  if (Count > 1)
    notifyChunks(Where, Count, Step, int(std::min<Int>(Devices, Count)));
}

std::unique_ptr<Stream::ChunkData> Stream::load(Queue &On, Span Iterations,
                                                bool Sliding) {
  auto New = std::make_unique<ChunkData>(On, Where);
  for (const Window &Part : Nest->Windows)
    if (Part.Slides == Sliding)
      New->Uses.push_back(Plan.narrow(Part, Iterations));
  New->Copies.bind(New->Uses);
  On.finish();
  return New;
}

void Stream::pointArrays(const ChunkData &Loaded, bool Sliding) const {
  auto Data = Loaded.Uses.begin();
  for (const Window &Part : Nest->Windows)
    if (Part.Slides == Sliding)
      pointAt(*Part.Array, *Data++);
}

void Stream::sendBack(Worker &From) {
  ChunkData &Last = *From.Moving.back();
  Last.Returned = runOnHelper([&Last, Ran = From.Here.On.mark()] {
    sleepUntil(Ran);
    Last.Copies.Results.run();
    Last.On.finish();
  });
}

void Stream::retireOldest(Worker &From) {
  std::unique_ptr<ChunkData> Oldest = std::move(From.Moving.front());
  From.Moving.pop_front();
  Oldest->Returned.wait();
  Lost.add(Oldest->Copies.Results.loss());
  Oldest->Returned.get();
}

void Stream::switchTo(Worker &Next, bool WithCells) {
  if (&Next == Active)
    return;
  std::string Values(WithCells ? Plan.CellBytes : 0, 0);
  if (!Values.empty())
    Active->Here.On.fetch(Values.data(), placeOf(*Plan.Cells, 0),
                          Plan.CellBytes, {Where});
  Active = &Next;
  Next.Here.Scratch.resume();
  if (Values.empty())
    return;
  Next.Here.Scratch.point(*Plan.Cells, Plan.CellBytes, Next.Here.On);
  Next.Here.On.put(placeOf(*Plan.Cells, 0), Values.data(), Plan.CellBytes,
                   {Where});
}

bool Stream::next() {
  if (Started > 0) {
    sendBack(*Active);
    if (Current.End >= All.End) {
      endNest();
      return false;
    }
  }
  Int Begin = All.Begin + Started * Step;
  Current = {Begin, std::min(Begin + Step, All.End)};
  Worker &Next = Workers[Started++ % Devices];
  bool IsNew = !Next.Kept;
  if (IsNew)
    Next.Kept = load(Next.Here.On, All, false);
  if (std::ssize(Next.Moving) >= Nest->Lanes)
    retireOldest(Next);
  Queue &Lane = Next.Here.On.Owner.laneQueue(int(Next.Turn++ % Nest->Lanes));
  Next.Moving.push_back(load(Lane, Current, true));
  switchTo(Next, IsNew || Nest->Carries);
  pointArrays(*Next.Kept, false);
  pointArrays(*Next.Moving.back(), true);
  return true;
}

void Stream::endNest() {
  switchTo(Workers.front(), Nest->Carries);
  for (Worker &Each : Workers) {
    while (!Each.Moving.empty())
      retireOldest(Each);
    if (!Each.Kept)
      continue;
    Each.Kept->Copies.Results.run();
    Each.Here.On.finish();
    Lost.add(std::exchange(Each.Kept, nullptr)->Copies.Results.loss());
  }
}

Loss Stream::abandon() noexcept {
  for (Worker &Each : Workers) {
    for (const std::unique_ptr<ChunkData> &Pending : Each.Moving) {
      if (Pending->Returned.valid())
        Pending->Returned.wait();
      Lost.add(Pending->Copies.Results.loss());
    }
    // Only a nest that failed is left open, and its fault is known already.
    if (Each.Kept) {
      Lost.add(Each.Kept->Copies.Results.loss());
      Each.Here.On.drain();
    }
  }
  return Lost;
}

} // namespace accc::runtime
