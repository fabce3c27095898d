//===- LinkTable.cpp - The addresses that kernels may follow --------------===//

#include "Region/LinkTable.h"
#include "Support/Stack.h"

#include <bit>
#include <cstring>

namespace accc::runtime {

constexpr std::uint64_t AllFields = ~std::uint64_t{0};

/// Keeps links in \p Stretch from what \p Data uses.
static void deny(accc_stretch &Stretch, const NamedData &Data) {
  Int Stride = std::max<Int>(Data.Fields.stride, 1);
  Int Origin = Stretch.begin -
               ((Stretch.begin - Data.Address) % Stride + Stride) % Stride;
  if (!Stretch.denied[true]) {
    Stretch.origin = Origin;
    Stretch.stride = Stride;
    Stretch.unit_log = std::bit_width(std::uint64_t(Stride - 1) / 64);
  }
  bool IsAlike = Stretch.origin == Origin && Stretch.stride == Stride;
  auto Widened = [&](std::uint64_t Bits) {
    return Bits && !IsAlike ? AllFields : Bits;
  };
  Stretch.denied[false] |= Widened(Data.Fields.written);
  Stretch.denied[true] |= Widened(Data.Fields.written | Data.Fields.read);
}

std::vector<accc_stretch> makeStretches(const std::vector<Span> &Reachable,
                                        std::vector<NamedData> Named) {
  std::ranges::sort(Named, {}, [](auto &Data) { return Data.Bytes.Begin; });
  std::vector<accc_stretch> Stretches;
  std::vector<const NamedData *> Open;
  auto Next = Named.begin();
  for (Span Rest : Reachable)
    while (!Rest.empty()) {
      for (; Next != Named.end() && Next->Bytes.Begin <= Rest.Begin; ++Next)
        Open.push_back(&*Next);
      std::erase_if(Open,
                    [&](auto *Data) { return Data->Bytes.End <= Rest.Begin; });
      accc_stretch &New = Stretches.emplace_back();
      New.begin = Rest.Begin;
      New.end = Next == Named.end() ? Rest.End
                                    : std::min(Rest.End, Next->Bytes.Begin);
      for (const NamedData *Data : Open) {
        New.end = std::min(New.end, Data->Bytes.End);
        deny(New, *Data);
      }
      Rest.Begin = New.end;
    }
  if (Stretches.empty())
    Stretches.emplace_back();
  return Stretches;
}

/// The largest run of stretches that needs no test of fields. Only the roots
/// of linked data are likely to be on the stack.
static accc_window usualWindow(std::span<const accc_stretch> Stretches,
                               bool Writes) {
  Span Stack = ownStack();
  accc_window Best = {}, Run = {};
  for (const accc_stretch &Each : Stretches) {
    if (Each.denied[Writes] || Stack.overlaps({Each.begin, Each.end}))
      continue;
    if (Run.begin + Run.bytes != Each.begin || Run.shift != Each.shift)
      Run = {Each.begin, 0, Each.shift};
    Run.bytes = Each.end - Run.begin;
    if (Run.bytes > Best.bytes)
      Best = Run;
  }
  Best.bytes = std::max<Int>(Best.bytes - ACCC_LINK_MARGIN, 0);
  return Best;
}

std::vector<Int> makeLinkTable(std::span<const accc_stretch> Stretches) {
  accc_links Head = {
      {usualWindow(Stretches, false), usualWindow(Stretches, true)},
      std::ssize(Stretches),
      0};
  std::vector<Int> Words((sizeof Head + Stretches.size_bytes()) / sizeof(Int));
  std::memcpy(Words.data(), &Head, sizeof Head);
  std::memcpy(&Words[sizeof Head / sizeof(Int)], Stretches.data(),
              Stretches.size_bytes());
  return Words;
}

} // namespace accc::runtime
