//===- Links.cpp - The data that a region's pointers lead to --------------===//

#include "Region/Links.h"
#include "Data/Mirror.h"
#include "Heap/HeapBlocks.h"
#include "Region/Bindings.h"
#include "Residency/Allocations.h"
#include "Support/Areas.h"

#include <sys/mman.h>

namespace accc::runtime {

/// As \p Used, with no field of a kind that is not touched.
static accc_fields fieldsOf(accc_fields Used, bool Reads, bool Writes) {
  if (!Used.stride)
    Used.read = Used.written = ~std::uint64_t{0};
  return {Used.stride, Reads ? Used.read : 0, Writes ? Used.written : 0};
}

void Links::listNamed(std::span<const accc_array> Arrays) {
  Named.clear();
  auto Add = [&](const char *Name, Span Bytes, Int Address, accc_fields Used) {
    if (!Bytes.empty() && (Used.written || (Used.read && writes())))
      Named.push_back({Name, Bytes, Address, Used});
  };
  for (const Use &Data : Placed.Uses) {
    if (Data.isFirstPrivate())
      continue;
    accc_fields Used =
        Data.IsRowTarget ? accc_fields{} : Arrays[Data.Array].fields;
    Add(Data.Name, Data.Write, Data.Address, fieldsOf(Used, true, true));
    Add(Data.Name, Data.Read, Data.Address, fieldsOf(Used, true, false));
  }
  for (const ScalarUse &Scalar : Run.Values.uses())
    Add(Scalar.Name, Scalar.Bytes, 0,
        fieldsOf({}, true, Scalar.Flags & ACCC_WRITTEN));
  // A mirror's changes go to the host, which is not where these are.
  if (const PresentTable *Present = Run.table())
    for (const Mapping *Data : Present->allOnHost())
      if (!Data->isOnHost())
        Add(Data->Name.c_str(), Data->Core, 0, fieldsOf({}, true, false));
}

/// Large data on the device that only happens to lie near linked data.
std::vector<Span> Links::listBystanders() const {
  std::vector<Span> OnDevice, Rest;
  for (Span Pages : Known.Pages) {
    forEachRun(Pages, [&](PageRun Each) {
      if (Each.State == PageState::OnDevice)
        OnDevice.push_back(Each.Pages);
    });
    if (const PresentTable *Present = Run.table())
      for (const Mapping *Data : Present->overlappingOnHost(Pages))
        OnDevice.push_back(Data->Core);
  }
  for (Span Each : coalesce(std::move(OnDevice)))
    std::ranges::copy(subtract(Each, Known.Blocks), std::back_inserter(Rest));
  return Rest;
}

bool Links::takeMirror() {
  // Each piece of named data, and each gap in the pages, adds stretches.
  Int Bytes = 0;
  for (Span Pages : Known.Pages)
    Bytes += Pages.size();
  Int Stretches =
      2 * std::ssize(Named) + std::ssize(Known.Pages) + Bytes / PageBytes / 2;
  Int HeadBytes =
      std::bit_ceil(size_t(PageBytes + Stretches * sizeof(accc_stretch)));
  if (Run.isOnThreads()) {
    Copy = std::make_shared<Mirror>(Known.Pages, HeadBytes, nullptr);
    return true;
  }
  auto &Mirrors = Environment::of(*Run.Target).Mirrors;
  if (auto *Found = Mirrors.find(Known.Pages);
      Found && (*Found)->HeadBytes >= HeadBytes) {
    Copy = *Found;
    return true;
  }
  const DeviceInfo &Info = Run.Target->Info;
  if (HeadBytes + Bytes >
      std::min(Info.LargestBuffer, Run.Target->Pool.freeBytes() / 2)) {
    Mirrors.clear();
    Run.declineFor("the device has no room for its linked data");
    return false;
  }
  Copy = std::make_shared<Mirror>(Known.Pages, HeadBytes, queue());
  Mirrors.add(Known.Pages, Copy, Bytes, Info.MemoryBytes / 4);
  return true;
}

/// What is left of \p Pages, which the program may have unmapped since.
static std::vector<Span> stillMapped(const std::vector<Span> &Pages) {
  if (std::ranges::all_of(Pages, [](Span Each) {
        return msync(toPointer(Each.Begin), Each.size(), MS_ASYNC) == 0;
      }))
    return Pages;
  std::vector<Span> Left;
  for (Span Readable : listReadableRuns())
    for (Span Each : Pages)
      Left.push_back(Each.clip(Readable));
  return coalesce(std::move(Left));
}

bool Links::prepare(std::span<const accc_array> Arrays) {
  if (!Run.hasFlag(ACCC_FOLLOWS_LINKS))
    return true;
  Run.construct().Found.use([&](Findings &All) {
    Findings::Reach &Shared = All.Linked[isMirrored()];
    Shared.Pages = stillMapped(Shared.Pages);
    Known = Shared;
  });
  listNamed(Arrays);
  // Earlier regions of this queue may have yet to write what links lead to.
  if (Queue *On = queue())
    On->awaitHostWrites(AllAddresses);
  if (isMirrored() && !takeMirror())
    return false;
  std::vector<accc_stretch> Stretches = makeStretches(
      Copy ? Copy->refresh(listBystanders(), queue(), Run.Where) : Known.Pages,
      Named);
  if (Copy) {
    Int Start = Run.isOnThreads() ? Copy->head().Offset : 0;
    for (accc_stretch &Each : Stretches)
      if (Each.begin < Each.end)
        Each.shift = Start + Copy->offsetOf(Each.begin) - Each.begin;
    if (writes())
      Copy->spoil();
  }
  Table = makeLinkTable(Stretches);
  if (Queue *On = queue())
    On->put(Copy->head(), Table.data(), std::ssize(Table) * Int{sizeof(Int)},
            {Run.Where, "links"});
  return true;
}

void Links::bind(accc_array &Array) {
  Bound = &Array;
  if (Run.isOnThreads())
    Array.offset = toAddress(Table.data());
  else
    pointAt(Array, Copy->head());
}

std::optional<Place> Links::placeOf(Span Bytes, bool Writes) {
  const accc_stretch *Found =
      accc_stretch_of(&table(), Bytes.Begin, Bytes.size(), Writes);
  if (!Found) {
    noteWanted({&Bytes.Begin, 1});
    return std::nullopt;
  }
  return (Run.isOnThreads() ? Place{} : Copy->head()) +
         (Bytes.Begin + Found->shift);
}

void Links::noteWanted(std::span<const Int> Addresses) {
  // Else the launcher would start again, for a device.
  if (Run.isOnThreads())
    Run.ruleOutDevice();
  std::ranges::copy_if(Addresses, std::back_inserter(Wanted),
                       [](Int Address) { return Address > 0; });
  for (const NamedData &Data : Named)
    for (Int Address : Wanted)
      if (Data.Bytes.contains(Address))
        Run.decline(concat("a pointer that it follows leads into ",
                           quote(Data.Name),
                           ", and one of the two is written"));
  Run.declineFor("a pointer that it follows leads to no memory of the host's");
}

bool Links::reachFurther(int Attempt) {
  if (Wanted.empty())
    return false;
  // In place, more pages cost nothing.
  constexpr Int Nearest = MiB, Farthest = Int{1} << 47;
  Int Radius =
      isMirrored() ? std::min(Nearest << 2 * Attempt, Farthest) : Farthest;
  std::vector<Span> Readable = listReadableRuns();
  Findings::Reach More = Known;
  for (Int Address : Wanted) {
    auto Around = std::ranges::upper_bound(Readable, Address, {}, &Span::End);
    if (Around == Readable.end() || !Around->contains(Address))
      continue;
    Span Near =
        Around->clip(Span::at(alignDown(Address, Radius) - Radius, 3 * Radius));
    auto Holds = [&](Span Each) { return Each.contains(Address); };
    if (std::ranges::none_of(Known.Pages, Holds))
      More.Pages.push_back(Near);
    const Mapping *Home =
        Run.Target ? Run.table()->findOnHost(Address) : nullptr;
    if (isMirrored() && std::ranges::none_of(Known.Blocks, Holds))
      More.Blocks.push_back(
          (Home ? Home->Core : findKeepableBlock(Address)).clip(Near));
  }
  More.Pages = coalesce(std::move(More.Pages));
  More.Blocks = coalesce(std::move(More.Blocks));
  Run.construct().Found.use(
      [&](Findings &All) { All.Linked[isMirrored()] = More; });
  return More.Pages != Known.Pages || More.Blocks != Known.Blocks;
}

void Links::fetchChanges() {
  if (Copy && writes())
    Copy->fetchChanges(queue(), Run.Where);
}

void Links::storeChanges() {
  if (Copy && writes())
    Copy->storeChanges(Run.Where);
}

} // namespace accc::runtime
