//===- Tails.cpp - The last elements of inclusive ranges ------------------===//

#include "Data/Tails.h"
#include "Data/Environment.h"

namespace accc::runtime {

static bool pointsInto(Int Base, const Mapping &Data) {
  return Data.Base == Base || Data.Core.contains(Base);
}

Mapping *findOwnHolder(const PresentTable &Table, Int Address, Int Base) {
  Mapping *Home = Table.findHolder(Address);
  return Home && (Home->Core.contains(Address) || pointsInto(Base, *Home))
             ? Home
             : nullptr;
}

void confirmTail(const PresentTable &Table, Mapping &Data, Int End) {
  End = std::min(End, Data.End);
  if (Table.overlappingOnHost({Data.Core.End, End}).empty())
    Data.confirm(End);
}

Mapping *claimTail(const PresentTable &Table, Span Bytes, bool ToEnd) {
  Mapping *Home = Table.findTail(Bytes.Begin);
  if (!Home || !Home->whole().contains(Bytes))
    return nullptr;
  confirmTail(Table, *Home, ToEnd ? Home->End : Bytes.End);
  return Home;
}

void shareTail(Queue &On, Span Bytes, Int Base, bool Writes,
               const Location &Where) {
  PresentTable &Table = tableOf(On);
  Mapping *Before = Table.findTail(Bytes.Begin);
  if (!Before || Before->isOnHost() || pointsInto(Base, *Before))
    return;
  Bytes = Bytes.clip(Before->whole());
  if (std::ranges::any_of(Before->unreturned(On),
                          [&](Span Each) { return Each.overlaps(Bytes); }))
    Before->copyOut(On, Bytes, {Where, Before->Name.c_str()});
  if (Writes)
    Table.StaleTails.push_back({Before->weak_from_this(), Bytes, &On, Where});
}

void refreshTails(Device &Target) {
  for (const auto &[Data, Bytes, On, Where] :
       std::exchange(tableOf(Target).StaleTails, {}))
    if (MappingRef Home = Data.lock())
      orStop(Where, [&] {
        Home->copyIn(*On, Bytes.above(Home->certain()),
                     {Where, Home->Name.c_str()});
        On->finish();
      });
}

} // namespace accc::runtime
