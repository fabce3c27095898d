//===- Call.cpp - One call of a wrapped function --------------------------===//

#include "Guard/Call.h"
#include "Guard/Guard.h"
#include "Support/PageStates.h"

#include <climits>
#include <span>
#include <sys/uio.h>

// Since glibc 2.32.
// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] char __libc_single_threaded;

namespace accc::runtime {

/// Empty unless the program could have memory there.
static Span spanOf(Int Address, std::uint64_t Bytes) {
  constexpr Span Usable = {PageBytes, Int{1} << 48};
  if (!Usable.contains(Address))
    return {};
  return Span::at(Address, Int(std::min<std::uint64_t>(Bytes, Usable.End)));
}

int Call::useFromNowOn(Int Address, std::uint64_t Bytes, bool Writes) {
  Span Used = spanOf(Address, Bytes);
  return Used.empty() ? NoPin : pin(Used, Writes);
}

bool Call::needsPins() {
  return !(&__libc_single_threaded && __libc_single_threaded) && !AcccIsAllHome;
}

void Call::use(Int Address, std::uint64_t Bytes, bool Writes) {
  if (!needsPins())
    return;
  if (int Pin = useFromNowOn(Address, Bytes, Writes); Pin != NoPin)
    Pins.at(PinCount++) = Pin;
}

void Call::useList(Int List, Int Count, bool Writes) {
  constexpr Int MostApart = 4;
  if (!needsPins() || spanOf(List, 1).empty() || Count <= 0 || Count > IOV_MAX)
    return;
  use(List, Count * sizeof(iovec), false);
  // Those of a long list are pinned as one range.
  Span Rest;
  for (Int Index = 0; Index < Count; ++Index) {
    auto [Base, Bytes] = reinterpret_cast<const iovec *>(List)[Index];
    if (Index < MostApart)
      use(toAddress(Base), Bytes, Writes);
    else
      Rest = Rest.hull(spanOf(toAddress(Base), Bytes));
  }
  use(Rest.Begin, Rest.size(), Writes);
}

void Call::unpinAll(void *Self) {
  Call &Ended = *static_cast<Call *>(Self);
  while (Ended.PinCount > 0)
    unpin(Ended.Pins[--Ended.PinCount]);
}

Int Call::make(const Wrapper &How) {
  // The largest is utsname.
  constexpr Int SmallBytes = 512;
  for (int Index = 0; How.Arguments[Index]; ++Index) {
    char Letter = How.Arguments[Index];
    if (Letter == 'p')
      use(Values[Index], PATH_MAX, false);
    else if (Letter == 's')
      use(Values[Index], SmallBytes, true);
    else if (Letter == 'r' || Letter == 'w')
      use(Values[Index], Values[Index + 1], Letter == 'w');
    else if (Letter == 'R' || Letter == 'W')
      useList(Values[Index], integer(Index + 1), Letter == 'W');
  }
  return How.Make ? How.Make(*this) : forward();
}

} // namespace accc::runtime
