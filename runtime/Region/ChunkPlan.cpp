//===- ChunkPlan.cpp - How a region's nests are cut -----------------------===//

#include "Region/ChunkPlan.h"
#include "Support/Settings.h"

#include <bit>
#include <cmath>

namespace accc::runtime {

namespace {

constexpr Int AllIterations = Int{1} << 48;

/// The offsets that \p Iterations touch, if iteration 0 touches \p Offsets.
Span sweep(Span Offsets, Int Stride, Span Iterations) {
  if (Offsets.empty() || Iterations.empty())
    return {};
  Int First = Stride * Iterations.Begin, Last = Stride * (Iterations.End - 1);
  return {Offsets.Begin + std::min(First, Last),
          Offsets.End + std::max(First, Last)};
}

/// Chunks may come back in any order, so what they write must not interleave.
bool canSlide(const Window &Part) {
  return Part.Stride != 0 && Part.Write.size() <= std::abs(Part.Stride) &&
         2 * Part.bytesFor(1) <= Part.Data->hull().size();
}

/// Whether two names for the same bytes would end up in different copies.
bool getTwoCopies(const Window &A, const Window &B) {
  if (!A.Data->hull().overlaps(B.Data->hull()) ||
      (A.Write.empty() && B.Write.empty()))
    return false;
  return A.Slides != B.Slides ||
         (A.Slides &&
          (A.Data->Address != B.Data->Address || A.Stride != B.Stride ||
           A.Write.hull(B.Write).size() > std::abs(A.Stride)));
}

void chooseSliding(std::vector<Window> &Windows) {
  for (Window &Part : Windows)
    Part.Slides = canSlide(Part);
  for (bool Changed = true; std::exchange(Changed, false);)
    for (Window &A : Windows)
      for (Window &B : Windows)
        if (&A != &B && getTwoCopies(A, B)) {
          A.Slides = B.Slides = false;
          Changed = true;
        }
}

/// What the device holds of \p Part for a chunk of \p Iterations.
Int heldBytes(const Window &Part, Int Iterations) {
  return Part.bytesFor(Part.Slides ? Iterations : AllIterations);
}

Int bytesNeeded(const NestPlan &Nest, Int Iterations) {
  Int Sum = 0;
  for (const Window &Part : Nest.Windows)
    Sum += deviceBytes(*Part.Data, heldBytes(Part, Iterations)) *
           (Part.Slides ? Nest.Lanes : 1);
  return Sum;
}

/// 0 if not even one iteration fits.
Int longestChunk(const NestPlan &Nest, const DeviceInfo &Info, Int Room) {
  // A buffer starts a little before its data.
  constexpr Int Slack = 256;
  auto Fits = [&](Int Iterations) {
    return (Info.SharesMemory || bytesNeeded(Nest, Iterations) <= Room) &&
           std::ranges::all_of(Nest.Windows, [&](const Window &Part) {
             return heldBytes(Part, Iterations) + Slack <= Info.LargestBuffer;
           });
  };
  Int Longest = 0;
  for (Int Step = AllIterations / 2; Step > 0; Step /= 2)
    if (Fits(Longest + Step))
      Longest += Step;
  return Longest;
}

bool fitNest(NestPlan &Nest, const DeviceInfo &Info, Int Room) {
  constexpr Int LeastPipelinedIterations = 4;
  chooseSliding(Nest.Windows);
  Nest.Lanes = Info.SharesMemory ? 1 : Device::LaneCount;
  Nest.MostIterations = longestChunk(Nest, Info, Room);
  if (Nest.MostIterations < LeastPipelinedIterations) {
    Nest.Lanes = 1;
    Nest.MostIterations = longestChunk(Nest, Info, Room);
  }
  Nest.Bytes = Info.SharesMemory ? 0 : bytesNeeded(Nest, Nest.MostIterations);
  // Devices could not merge what each has written to its own copy.
  Nest.Spreads &= std::ranges::all_of(Nest.Windows, [](const Window &Part) {
    return Part.Slides || Part.Write.empty();
  });
  return Nest.MostIterations > 0;
}

/// With n chunks, all but 1/n of the shorter of kernels and transfers is
/// hidden, and each transfer is started n times.
Int bestCount(const NestPlan &Nest, const DeviceInfo &Info, double Work) {
  constexpr double WorkPerUnit = 4e10, BytesPerSecond = 4e10;
  constexpr double SecondsToStart = 3e-4;
  double Bytes = 0, Starts = 0;
  for (const Window &Part : Nest.Windows) {
    int Directions = Part.Slides ? !Part.Read.empty() + !Part.Write.empty() : 0;
    Bytes += Directions * double(Part.Data->hull().size());
    Starts += Directions * SecondsToStart;
  }
  if (Info.SharesMemory || Starts == 0)
    return 1;
  double Hidden = std::min(Work / (WorkPerUnit * Info.ComputeUnits),
                           Bytes / BytesPerSecond);
  double Count = std::sqrt(Hidden / Starts);
  return Count >= 3 ? Int(Count) : 1;
}

} // namespace

bool mayBeCut(Int Bytes) {
  return Bytes >= 4 * MiB || settings().MemoryCap ||
         settings().SpreadDevices > 1;
}

Int deviceBytes(const Use &Data, Int Bytes) {
  Int Copy = MemoryPool::roundSize(Bytes + KeptAlignment);
  // To find what changed, there are a second copy and its marks.
  return Data.hasGaps() ? 2 * Copy + MemoryPool::roundSize(Bytes / 8 + 1)
                        : Copy;
}

bool canStream(const Use &Data, const DeviceInfo &Info) {
  return !Data.At.Buffer && !Data.hull().empty() &&
         (Data.Parts.empty() || Info.SharesMemory);
}

Int Window::bytesFor(Int Iterations) const {
  Int Whole = Data->hull().size(), Step = std::abs(Stride);
  if (Step && Iterations - 1 > Whole / Step)
    return Whole;
  return std::min(Whole, Read.hull(Write).size() + Step * (Iterations - 1));
}

bool NestPlan::slides() const {
  return std::ranges::any_of(Windows, &Window::Slides);
}

Int NestPlan::stepFor(Int Count, double Width, int Devices) const {
  if (!slides())
    return std::max<Int>(Count, 1);
  // A chunk should fill a GPU, and be long beside its halo.
  constexpr double LeastItems = 1 << 18;
  constexpr Int Halos = 16, Alignment = 256;
  Int Step = std::max((Count + BestCount - 1) / BestCount,
                      Int(LeastItems / std::max(Width, 1.0 / 64)));
  for (const Window &Part : Windows)
    if (Part.Slides)
      Step = std::max(Step, Halos * (Part.bytesFor(1) / std::abs(Part.Stride)));
  Step = std::max<Int>(std::min(Step, (Count + Devices - 1) / Devices), 1);
  // Whole tiles and aligned vectors in each chunk.
  auto GrainOf = [&](Int Length) {
    return std::clamp<Int>(Int(std::bit_floor(size_t(Length))) / 8, 1,
                           Alignment);
  };
  return std::min(alignUp(Step, GrainOf(Step)),
                  alignDown(MostIterations, GrainOf(MostIterations)));
}

const char *ChunkPlan::fit(std::span<Use> Uses, std::span<accc_array> Arrays,
                           const DeviceInfo &Info, Int Room,
                           const accc_cost &Cost) {
  double Work =
      Cost.parallel_work / (OnePass ? 1 : std::max(Cost.launches, 1.0));
  clear(Uses);
  for (Use &Data : Uses) {
    Data.IsStreamed = canStream(Data, Info);
    if (Data.IsStreamed)
      Streamed.emplace_back(&Arrays[Data.Array], &Data);
    else if (!Data.At.Buffer)
      Room -= deviceBytes(Data, Data.hull().size());
  }
  for (NestPlan &Nest : Nests) {
    for (Window &Part : Nest.Windows)
      Part.Data = streamed(*Part.Array);
    Nest.Spreads &= std::ranges::all_of(Uses, [](const Use &Data) {
      return Data.IsStreamed || Data.hull().empty();
    });
    std::erase_if(Nest.Windows, [](const Window &Part) { return !Part.Data; });
    if (fitNest(Nest, Info, Room)) {
      Nest.BestCount = bestCount(Nest, Info, Work);
      continue;
    }
    auto Size = [](const Window &Part) { return heldBytes(Part, 1); };
    const char *Name =
        Nest.Windows.empty()
            ? Uses.front().Name
            : std::ranges::max(Nest.Windows, {}, Size).Data->Name;
    clear(Uses);
    return Name;
  }
  return nullptr;
}

void ChunkPlan::clear(std::span<Use> Uses) {
  Streamed.clear();
  for (Use &Data : Uses)
    Data.IsStreamed = false;
}

const Use *ChunkPlan::streamed(const accc_array &Array) const {
  for (const auto &[Owner, Data] : Streamed)
    if (Owner == &Array)
      return Data;
  return nullptr;
}

Use ChunkPlan::narrow(const Window &Part, Span Iterations) const {
  Use Data = *Part.Data;
  auto Addresses = [&](Span Offsets) {
    return sweep(Offsets, Part.Stride, Iterations).shifted(Data.Address);
  };
  Data.IsStreamed = false;
  Data.Read = Addresses(Part.Read).clip(Data.hull());
  Data.Write = Addresses(Part.Write).clip(Data.Write);
  if (OnePass) {
    Data.Needed = Data.Needed.clip(Data.Read);
    Data.Preserved = Data.Preserved.clip(Data.Write);
    Data.Returned = Data.Returned.clip(Data.Write);
  } else {
    // What one nest writes reaches the next through the host.
    Data.Flags &= ~ACCC_OVERWRITTEN;
    Data.moveFootprint();
    Data.Needed = Data.hull();
  }
  return Data;
}

} // namespace accc::runtime
