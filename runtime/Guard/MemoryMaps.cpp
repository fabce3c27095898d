//===- MemoryMaps.cpp - The memory that the program has mapped ------------===//

#include "Guard/MemoryMaps.h"
#include "Guard/Guard.h"
#include "Guard/Routes.h"
#include "Heap/HeapBlocks.h"
#include "Support/Modules.h"
#include "Support/PageStates.h"

#include <cerrno>
#include <cstring>
#include <sys/mman.h>

namespace accc::runtime {

namespace {

constexpr int ReadAndWrite = PROT_READ | PROT_WRITE;

/// One that finds no slot stays unknown, and so moves with each region.
constinit SpanSlots<1024> Maps;

/// Empty if the call is going to fail.
Span pagesOf(Int Address, Int Bytes) {
  constexpr Int Most = Int{1} << 48;
  if (Address % PageBytes || Bytes > Most || !Span{0, Most}.contains(Address))
    return {};
  return pagesAround(Span::at(Address, Bytes));
}

void remember(Int Address, Int Bytes) {
  if (Address != toAddress(MAP_FAILED))
    Maps.add(pagesOf(Address, Bytes));
}

/// Before \p Pages become something else.
void forget(Span Pages, Request::Kind What) {
  Maps.forEach([&](Span Map, int Slot) {
    if (!Map.overlaps(Pages))
      return;
    Maps.remove(Slot);
    for (Span Rest : {Map.below(Pages), Map.above(Pages)})
      if (!Rest.empty())
        Maps.add(Rest);
  });
  askIfTracked({What, Pages});
}

/// No table tells what else has become of such pages.
void refuseChangeOfVariables(const Call &Made, Span Pages, bool OrHeap) {
  if (!Pages.empty() && (!findVariables(Pages.Begin).empty() ||
                         (OrHeap && !findHeapBlock(Pages.Begin).empty())))
    switchOff("the program changes the pages of its variables by ", Made.Name);
}

Int map(Call &Made) {
  int Flags = Made.integer(3);
  if (Flags & MAP_FIXED) {
    refuseChangeOfVariables(Made, pagesOf(Made[0], Made[1]), true);
    forget(pagesOf(Made[0], Made[1]), Request::Release);
  }
  Int Address = Made.forward();
  if (Made[1] >= LeastKeptBytes && Made.integer(2) == ReadAndWrite &&
      (Flags & ~(MAP_NORESERVE | MAP_POPULATE)) ==
          (MAP_PRIVATE | MAP_ANONYMOUS))
    remember(Address, Made[1]);
  return Address;
}

Int unmap(Call &Made) {
  forget(pagesOf(Made[0], Made[1]), Request::Discard);
  return Made.forward();
}

/// Linux remaps only within one area, and protection may have left \p Old in
/// several for good.
Int remapAreas(const Call &Made, Span Old) {
  Int Bytes = alignUp(Made[2], PageBytes);
  int Flags = Made.integer(3);
  if (!(Flags & MREMAP_FIXED) &&
      mremap(toPointer(Old.End - PageBytes), PageBytes,
             PageBytes + Bytes - Old.size(), 0) != MAP_FAILED)
    return Old.Begin;
  if (!(Flags & MREMAP_MAYMOVE))
    return toAddress(MAP_FAILED);
  void *New = mmap(
      Flags & MREMAP_FIXED ? toPointer(Made[4]) : nullptr, Bytes, ReadAndWrite,
      MAP_PRIVATE | MAP_ANONYMOUS | (Flags & MREMAP_FIXED ? MAP_FIXED : 0), -1,
      0);
  if (New != MAP_FAILED) {
    std::memcpy(New, toPointer(Old.Begin), std::min(Bytes, Old.size()));
    munmap(toPointer(Old.Begin), Old.size());
  }
  return toAddress(New);
}

Int remap(Call &Made) {
  Span Old = pagesOf(Made[0], Made[1]);
  bool WasKnown = !Old.empty() && findAnonymousMap(Old.Begin).contains(Old);
  forget(Old, Request::Release);
  if (Made.integer(3) & MREMAP_FIXED) {
    refuseChangeOfVariables(Made, pagesOf(Made[4], Made[2]), true);
    forget(pagesOf(Made[4], Made[2]), Request::Release);
  }
  Int Address = Made.forward();
  if (WasKnown && Address == toAddress(MAP_FAILED) && errno == EFAULT &&
      !(Made.integer(3) & MREMAP_DONTUNMAP))
    Address = remapAreas(Made, Old);
  if (WasKnown && Address == toAddress(MAP_FAILED))
    remember(Old.Begin, Old.size());
  else if (WasKnown)
    remember(Address, Made[2]);
  return Address;
}

/// libaccc-heap then forgets a block that has lost its rights.
Int protect(Call &Made) {
  Span Pages = pagesOf(Made[0], Made[1]);
  if (Made.integer(2) == ReadAndWrite) {
    Made.use(Pages.Begin, Pages.size(), true);
  } else {
    refuseChangeOfVariables(Made, Pages, false);
    forget(Pages, Request::Release);
  }
  return Made.forward();
}

Int advise(Call &Made) {
  int Advice = Made.integer(2);
  if (Advice > MADV_WILLNEED && Advice != MADV_HUGEPAGE &&
      Advice != MADV_NOHUGEPAGE)
    Made.use(Made[0], Made[1], true);
  return Made.forward();
}

constexpr Wrapper Wrappers[] = {{"mmap", "", map},
                                {"munmap", "", unmap},
                                {"mremap", "", remap},
                                {"mprotect", "", protect},
                                {"madvise", "", advise}};

} // namespace

Span findAnonymousMap(Int Address) { return Maps.find(Address); }

void addMemoryMapRoutes(Routes &All) {
  All.add(Wrappers);
  All.addHarmless("msync posix_madvise");
}

} // namespace accc::runtime
