//===- ReadAhead.cpp - How much a touch of the host opens -----------------===//

#include "Residency/ReadAhead.h"
#include "Support/PageStates.h"

namespace accc::runtime {

Span ReadAhead::widen(Span Pages, Span Limits) {
  constexpr Int LeastBytes = 32 * KiB, MostBytes = 64 * MiB;
  // Scattered touches cost more than the data, and split the address space.
  constexpr Int TouchesPerDoubling = 32, MostDoublings = 11;
  Int Stretch =
      LeastBytes << std::min(Touches++ / TouchesPerDoubling, MostDoublings);
  Span Wanted = {alignDown(Pages.Begin, Stretch), alignUp(Pages.End, Stretch)};
  for (Span Earlier : Opened) {
    Int Ahead = std::min(Earlier.size(), MostBytes);
    if (Span{Earlier.End, Earlier.End + Stretch}.overlaps(Pages))
      Wanted = Wanted.hull({Earlier.End, Pages.End + Ahead});
    else if (Span{Earlier.Begin - Stretch, Earlier.Begin}.overlaps(Pages))
      Wanted = Wanted.hull({Pages.Begin - Ahead, Earlier.Begin});
  }
  Wanted = Wanted.clip(Limits);
  for (PageState First = stateOf(Pages.Begin);
       Pages.Begin > Wanted.Begin && stateOf(Pages.Begin - 1) == First;)
    Pages.Begin -= PageBytes;
  Pages.End = firstRunOf({Pages.End - PageBytes, Wanted.End}).Pages.End;
  Opened.push_back(Pages);
  Opened = coalesce(std::move(Opened));
  return Pages;
}

} // namespace accc::runtime
