//===- Homes.cpp - Finding the mapping of a clause's data -----------------===//

#include "Data/Homes.h"
#include "Data/Tails.h"
#include "Heap/HeapBlocks.h"

namespace accc::runtime {

Mapping *findHome(const PresentTable &Table, const Item &Data,
                  const Location &Where) {
  if (Data.IsEmpty)
    return nullptr;
  if (!Data.isBounded())
    return Table.findTarget(Data.Base);
  Mapping *Home = findOwnHolder(Table, Data.Core.Begin, Data.Base);
  if (Home && (Home->whole().contains(Data.Core) || Data.Doubtful))
    return Home;
  if (!Home) {
    std::vector<Mapping *> Others = Table.overlapping(Data.Core);
    if (Others.empty() || Others.front()->InDeviceSpace)
      return nullptr;
    Home = Others.front();
  }
  if (!Data.Doubtful)
    stopPartlyPresent(Data.Name, Data.Core, *Home, Where);
  return Home;
}

Mapping *requireHome(const PresentTable &Table, const Item &Data,
                     const Location &Where) {
  if (Mapping *Home = findHome(Table, Data, Where))
    return Home;
  if (Mapping *Home = claimTail(Table, Data.Core, !Data.isBounded()))
    return Home;
  if (Data.IsEmpty ||
      (!Data.isBounded() && Table.EmptyRanges.contains(Data.Base)))
    return nullptr;
  // A managed block counts as present, and moves when a region needs it.
  if (!Data.Doubtful && !Table.findOnDevice(Data.Core.Begin) &&
      findManagedBlock(Data.Core.Begin).empty())
    stopAbsent(Data.Name, Data.Core, Where);
  return nullptr;
}

void stopAbsent(const char *Name, Span Bytes, const Location &Where) {
  stop(Where,
       concat(quote(Name), " (", Bytes, ") is not present on the device"),
       acc_error_not_present);
}

void stopPartlyPresent(const char *Name, Span Bytes, const Mapping &Other,
                       const Location &Where) {
  stop(Where,
       concat(quote(Name), " (", Bytes,
              ") is only partly present on the device: it collides with ",
              Other.describe()),
       acc_error_partly_present);
}

} // namespace accc::runtime
