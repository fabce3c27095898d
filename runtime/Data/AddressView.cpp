//===- AddressView.cpp - A device's addresses, for host code --------------===//

#include "Data/AddressView.h"
#include "Data/Environment.h"
#include "Device/Fork.h"
#include "Support/HostMemory.h"

#include <cstring>

namespace accc::runtime {

/// Calls \p Visit with each piece of \p Data that the host has other bytes for,
/// until it returns false. Returns whether it never did.
template <typename Function>
static bool forEachDifference(Queue &On, const Mapping &Data,
                              const Location &Where, Function Visit) {
  std::string Values(std::min(Data.Core.size(), StagedBytes), 0);
  for (Span Piece : piecesOf(Data.Core, StagedBytes)) {
    On.fetch(Values.data(), Data.placeOf(Piece.Begin), Piece.size(), {Where});
    if (std::memcmp(Values.data(), toPointer(Piece.Begin), Piece.size()) != 0 &&
        !Visit(Piece))
      return false;
  }
  return true;
}

AddressView::AddressView(Queue &On, const Location &Where)
    : On(On), Where(Where) {
  std::vector<Mapping *> All = tableOf(On).all();
  std::erase_if(All, [](const Mapping *Each) {
    return !Each->InDeviceSpace || Each->isOnHost();
  });
  std::vector<Span> Wanted;
  Wanted.reserve(All.size());
  for (const Mapping *Each : All)
    Wanted.push_back(Each->Core);
  Pages.borrow(Wanted);
  ReadablePages Readable;
  for (Mapping *Each : All) {
    Span Bytes = Each->Core;
    bool IsThere = Readable.holds(Bytes);
    // A child of fork has a CPU device's buffers, but no use for them.
    if (IsThere && (Pages.holds(Bytes) || isForked())) {
      On.fetch(toPointer(Bytes.Begin), Each->At, Bytes.size(), {Where});
      Copied.push_back(Each->shared_from_this());
    } else if (IsThere && isInPlace(*Each)) {
      InPlace.push_back(Each->shared_from_this());
    } else {
      IsComplete = false;
    }
  }
}

bool AddressView::isInPlace(Mapping &Data) {
  return forEachDifference(On, Data, Where, [](Span) { return false; });
}

void AddressView::close() {
  for (const MappingRef &Each : Copied)
    forEachDifference(On, *Each, Where, [&](Span Piece) {
      Each->write(On, Piece, toPointer(Piece.Begin), {Where});
      return true;
    });
  for (const MappingRef &Each : InPlace)
    Each->noteWrite(On, Each->Core);
  On.finish();
}

} // namespace accc::runtime
