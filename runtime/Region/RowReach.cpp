//===- RowReach.cpp - Where read rows lie, for the threads ----------------===//

#include "Region/RowReach.h"
#include "Data/Pointers.h"
#include "Residency/Allocations.h"
#include "Threads/Workers.h"

#include <cstring>

namespace accc::runtime {

/// Calls \p Visit with each pointer that is not null.
template <typename Function>
static void forEachPointer(Span Slots, Int Stride, Function Visit) {
  for (Int Slot = Slots.Begin; Slot < Slots.End; Slot += Stride) {
    Int Pointer;
    std::memcpy(&Pointer, toPointer(Slot), sizeof Pointer);
    if (Pointer)
      Visit(Pointer);
  }
}

/// From the least pointer to the greatest, inclusive.
static Span rangeOfPointers(Span Slots, Int Stride) {
  constexpr Int SlotsPerPiece = 8192;
  constexpr Span None = {AllAddresses.End, 0};
  auto Widen = [](Span &Range, Int Least, Int Greatest) {
    Range = {std::min(Range.Begin, Least), std::max(Range.End, Greatest)};
  };
  auto Pieces = piecesOf(Slots, SlotsPerPiece * Stride);
  std::vector<Span> Ranges(Pieces.size());
  Workers(int(std::min<size_t>(Pieces.size(), Workers::mostMembers())))
      .forEach(std::ssize(Pieces), [&](Int Index) {
        Span Range = None;
        forEachPointer(Pieces[Index], Stride,
                       [&](Int Pointer) { Widen(Range, Pointer, Pointer); });
        Ranges[Index] = Range;
      });
  Span All = None;
  for (Span Range : Ranges)
    Widen(All, Range.Begin, Range.End);
  return All;
}

Span findRowsAllocation(const accc_array &Rows, const Use &Table) {
  Span Slots = slotsOf(Rows, Table);
  Span Range = rangeOfPointers(Slots, Rows.slot_stride);
  Span First = findAllocation(Range.Begin);
  if (First.empty() || Range.End <= First.End)
    return First;
  // If they form a run, later calls find that at once.
  std::vector<Span> Blocks;
  forEachPointer(Slots, Rows.slot_stride, [&](Int Pointer) {
    if (Blocks.empty() || !Blocks.back().contains(Pointer))
      Blocks.push_back(findAllocation(Pointer));
  });
  if (std::ranges::any_of(Blocks, &Span::empty))
    return {};
  Blocks = joinAllocations(std::move(Blocks));
  return Blocks.size() == 1 ? Blocks.front() : Span{};
}

} // namespace accc::runtime
