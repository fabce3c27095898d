//===- Tails.cpp - The last elements of inclusive ranges ------------------===//

#include "Data/Tails.h"
#include "Data/Environment.h"

namespace accc::runtime {

Mapping *findOwnTail(const PresentTable &Table, Int Address, Int Base) {
  Mapping *Home = Table.findTail(Address);
  return Home && (Home->Base == Base || Home->Core.contains(Base)) ? Home
                                                                   : nullptr;
}

void shareTail(Queue &On, Span Bytes, Int Base, bool Writes,
               const Location &Where) {
  PresentTable &Table = tableOf(On);
  Mapping *Before = Table.findTail(Bytes.Begin);
  if (!Before || Before->isOnHost() || findOwnTail(Table, Bytes.Begin, Base))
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
