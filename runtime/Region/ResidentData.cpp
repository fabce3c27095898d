//===- ResidentData.cpp - Finding a region's arrays among the mappings ----===//

#include "Region/ResidentData.h"
#include "Data/Homes.h"
#include "Data/Tails.h"

namespace accc::runtime {

namespace {

/// Whether the region is sure to write beyond \p Home.
bool overruns(const Use &Data, const Mapping &Home) {
  return Data.Flags & ACCC_OVERWRITTEN && !Home.IsDoubtful &&
         !Home.whole().contains(Data.Write);
}

/// Whether the upper bound \p Data may as well be of a short array that lies
/// beside \p Near, as of a pointer that is offset from it.
bool mayBeBeside(const Use &Data, const Mapping &Near) {
  if (!Data.isUnsure() || Data.isUnknown() || Near.InDeviceSpace ||
      Near.Base == Data.Address || Near.Core.contains(Data.Address))
    return false;
  Span Outside = Data.Address < Near.Core.Begin
                     ? Data.hull().below(Near.whole())
                     : Data.hull().above(Near.whole());
  return Outside.size() > Data.ElementBytes;
}

std::vector<Mapping *> mappingsOf(const Use &Data, const PresentTable &Table) {
  if (!Data.isSure())
    return guessMappings(Data, Table);
  std::vector<Mapping *> Found = Table.overlapping(Data.hull());
  if (!Found.empty())
    return Found;
  if (Mapping *Before = findOwnHolder(Table, Data.hull().Begin, Data.Address))
    Found.push_back(Before);
  return Found;
}

void settleIn(Use &Data, Mapping &Home, const PresentTable &Table,
              const Location &Where) {
  if (Data.isSure()) {
    if (overruns(Data, Home))
      stopPartlyPresent(Data.Name, Data.Write, Home, Where);
    if (Data.hull().overlaps({Home.Core.End, Home.End}))
      confirmTail(Table, Home, Data.hull().End);
  }
  Data.clipTo(Home.whole());
  Data.Home = &Home;
  Data.At = Home.placeOf(Data.Address);
}

} // namespace

/// An upper bound may cover other arrays' mappings, so the pointer decides.
std::vector<Mapping *> guessMappings(const Use &Data,
                                     const PresentTable &Table) {
  auto Misses = [&](const Mapping *Each) {
    return !Each || (!Data.isUnknown() && !Each->whole().overlaps(Data.hull()));
  };
  std::vector<Mapping *> Found = Table.withBase(Data.Address);
  std::erase_if(Found, Misses);
  if (!Found.empty())
    return Found;
  if (Mapping *Holder = Table.find(Data.Address); !Misses(Holder))
    return {Holder};
  // A pointer to the end of a device array, or one before its start.
  Span Hull = Data.hull();
  Mapping *Near = Data.isUnknown() ? Table.findOnDevice(Data.Address - 1)
                                   : Table.find(Hull.Begin + Hull.size() / 2);
  if (Near && (Near->InDeviceSpace || Hull.size() <= 2 * Near->Core.size()))
    return {Near};
  return {};
}

bool locateResident(Use &Data, const std::vector<const Item *> &Clauses,
                    const PresentTable &Table, const Location &Where) {
  for (const Item *Clause : Clauses) {
    MappingRef Home = Clause->Home.lock();
    auto IsElsewhere = [&](const Item *Other) {
      return !Other->Home.expired() && Other->Home.lock() != Home;
    };
    if (Home && Clause->Base == Data.Address &&
        ((Data.isUnknown() ? std::ranges::none_of(Clauses, IsElsewhere)
                           : Home->whole().contains(Data.hull())) ||
         (Clauses.size() == 1 && !Data.isExact()))) {
      settleIn(Data, *Home, Table, Where);
      return true;
    }
  }
  auto BoundsIt = [&](const Item *Clause) {
    return Clause->Home.expired() && Clause->statesRange();
  };
  if (!Data.isSure() && std::ranges::any_of(Clauses, BoundsIt))
    return false;
  if (Mapping *Holder = Table.find(Data.hull().Begin);
      Holder && Data.isSure() && Holder->Core.contains(Data.hull())) {
    settleIn(Data, *Holder, Table, Where);
    return true;
  }
  std::vector<Mapping *> Found = mappingsOf(Data, Table);
  if (Found.empty())
    return false;
  Mapping &First = *Found.front();
  if (mayBeBeside(Data, First)) {
    // With one copy of the data, it does not matter which.
    Data.Flags |= First.isOnHost() ? 0 : ACCC_UNKNOWN;
    return false;
  }
  bool Fits = !Data.isSure() || First.whole().contains(Data.hull()) ||
              overruns(Data, First) ||
              (!Data.isExact() && First.Base == Data.Address);
  if (First.InDeviceSpace || (Found.size() == 1 && Fits)) {
    settleIn(Data, First, Table, Where);
    return true;
  }
  if (!Data.isSure()) {
    Span Bounds;
    for (const Mapping *Each : Found)
      Bounds = Bounds.hull(Each->Core);
    Data.clipTo(Bounds);
    Found = Table.overlapping(Data.hull());
  }
  Data.Parts = std::move(Found);
  return true;
}

void avoidResident(Use &Data, const PresentTable &Table) {
  Span Hull = Data.hull();
  if (std::ranges::all_of(Table.overlappingOnHost(Hull), &Mapping::isOnHost))
    return;
  Data.clipTo(
      Table.gapAround(std::clamp(Data.Address, Hull.Begin, Hull.End - 1)));
  Data.Flags |= ACCC_UNSURE;
  Data.IsBesideResident = true;
  Data.moveFootprint();
}

} // namespace accc::runtime
