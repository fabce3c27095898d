//===- Lifetimes.cpp - What data clauses do -------------------------------===//

#include "Data/Lifetimes.h"
#include "Data/Environment.h"
#include "Data/Homes.h"
#include "Data/HostView.h"
#include "Data/Pointers.h"
#include "Device/Fork.h"
#include "Support/HostMemory.h"
#include "Support/Settings.h"
#include "Trace/Callbacks.h"
#include "Watch/HostCopyWatch.h"

namespace accc::runtime {

namespace {

Occasion occasionOf(Queue &On, const Location &Where, const Mapping &Data) {
  return {
      &On.Owner.driver(), {Where, Data.Name.c_str()}, On.Number, Data.whole()};
}

/// Regions that touch \p Data then run on the host.
void leaveOnHost(Mapping &Data, const Location &Where,
                 const std::exception &Error) {
  stopIfHeard(Where, asFault(Error));
  warn(Where, explain(Error) + "; the data stays on the host");
  Data.At = {nullptr, Data.Core.Begin};
}

// While the device is lent, the host's memory holds its values, and transfers
// wait for the end of the loan.

void upload(Queue &On, Mapping &Home, Span Bytes, const Origin &For) {
  if (HostView *View = viewOf(On))
    View->mergeFromHost(Home, Bytes);
  else
    Home.copyIn(On, Bytes, For);
}

void download(Queue &On, Mapping &Home, Span Bytes, const Origin &For) {
  if (Home.IsPointerVariable)
    return;
  if (HostView *View = viewOf(On))
    View->merge(Home, Bytes);
  else
    Home.copyOut(On, Bytes, For);
}

/// Maps \p Extent, which covers absent items that overlap.
Mapping *create(Queue &On, const Location &Where, Item Extent) {
  Device &Target = On.Owner;
  if (!Target.Info.SharesMemory) {
    if (Extent.Doubtful)
      Extent.Core = ReadablePages().prefix(Extent.Core);
    if (Extent.Core.empty())
      return nullptr;
    Extent.End = readableSequel({Extent.Core.End, Extent.End}).End;
  }
  auto New = std::make_shared<Mapping>();
  New->Name = Extent.Name ? Extent.Name : "";
  New->File = Where.File ? Where.File : Where.Function;
  New->Line = Where.Line;
  New->Core = Extent.Core;
  New->End = Extent.End;
  New->Base = Extent.Base;
  New->ElementBytes = Extent.ElementBytes;
  New->Inclusive = Extent.Flags & ACCC_INCLUSIVE;
  New->IsDoubtful = Extent.Doubtful;
  New->IsPointerVariable = Extent.Flags & ACCC_POINTER_VARIABLE;
  New->At = {nullptr, Extent.Core.Begin};
  if (!Target.Info.SharesMemory && !isForked()) {
    try {
      Int Skew = Extent.Core.Begin % KeptAlignment;
      Block Memory =
          Target.Pool.allocate(Skew + New->whole().size(), Extent.Name);
      New->At = *Memory + Skew;
      New->Storage = Memory;
      announce(acc_ev_alloc, occasionOf(On, Where, *New));
      New->startTail(On, Extent.Doubtful ? Extent.Core.Begin : Extent.Core.End,
                     {Where, Extent.Name});
    } catch (const std::exception &Error) {
      leaveOnHost(*New, Where, Error);
    }
  }
  if (settings().Verify)
    New->Watch = std::make_shared<HostCopyWatch>(New->Core);
  if (HostView *View = viewOf(On))
    View->merge(*New, New->whole());
  announce(acc_ev_create, occasionOf(On, Where, *New));
  return &tableOf(Target).insert(New);
}

void createAbsent(Queue &On, const Location &Where,
                  std::vector<Item *> Absent) {
  std::ranges::sort(Absent, {}, [](Item *Each) { return Each->Core.Begin; });
  for (auto First = Absent.begin(); First != Absent.end();) {
    Item Extent = **First;
    auto Last = std::next(First);
    for (; Last != Absent.end() && Extent.Core.overlaps((*Last)->Core);
         ++Last) {
      Extent.Core = Extent.Core.hull((*Last)->Core);
      Extent.End = std::max(Extent.End, (*Last)->End);
      Extent.Doubtful &= (*Last)->Doubtful;
    }
    Mapping *Home = create(On, Where, Extent);
    for (; First != Last; ++First)
      (*First)->setHome(Home);
  }
}

/// Calls \p Move for each run of the \p Chosen items' bytes in one mapping, so
/// that bytes under two names move once.
template <typename Function>
void forEachRun(std::vector<const Item *> Chosen, Span (Item::*Bytes)() const,
                Function Move) {
  std::ranges::sort(Chosen, {},
                    [](const Item *Each) { return Each->Core.Begin; });
  for (auto Next = Chosen.begin(); Next != Chosen.end();) {
    const Item &First = **Next;
    MappingRef Home = First.Home.lock();
    Span Run = (First.*Bytes)();
    for (++Next; Next != Chosen.end() && (*Next)->Home.lock() == Home &&
                 (*Next)->Core.Begin <= Run.End;
         ++Next)
      Run = Run.hull(((*Next)->*Bytes)());
    Move(*Home, Run.clip(Home->whole()), First.Name);
  }
}

void initialize(Queue &On, const Location &Where,
                const std::vector<Item *> &New) {
  std::vector<const Item *> Copied;
  for (const Item *Each : New) {
    MappingRef Home = Each->Home.lock();
    // CapturedData has the copy that is to be zeroed.
    if (Each->Flags & ACCC_CAPTURE && On.Owner.Info.SharesMemory)
      continue;
    if (Home && Each->zeroes()) {
      Span Bytes = Each->Core.clip(Home->whole());
      On.zero(viewOf(On) ? Place{nullptr, Bytes.Begin}
                         : Home->placeOf(Bytes.Begin),
              Bytes.size(), Each->Name);
      Home->noteWrite(On, Bytes);
    } else if (Home && Each->copiesIn()) {
      Copied.push_back(Each);
    }
  }
  forEachRun(Copied, &Item::core,
             [&](Mapping &Home, Span Run, const char *Name) {
               try {
                 upload(On, Home, Run, {Where, Name});
               } catch (const std::exception &Error) {
                 leaveOnHost(Home, Where, Error);
               }
             });
}

bool isUnused(const Mapping &Data) {
  return Data.StructuredCount == 0 && Data.DynamicCount == 0 &&
         !Data.UserMapped;
}

void release(Mapping &Data, Lifetime Kind) {
  if (Kind == Lifetime::Structured || Kind == Lifetime::Abandoned)
    --Data.StructuredCount;
  else if (Kind == Lifetime::AllDynamic)
    Data.DynamicCount = 0;
  else if (Data.DynamicCount > 0)
    --Data.DynamicCount;
}

/// The items whose mappings have lost their last reference. Programs often end
/// a data region without a wait for their queues, so this waits for them.
std::vector<Item *> awaitLeaving(Queue &On, Items &Data) {
  std::vector<Item *> Leaving;
  for (Item &Each : Data) {
    MappingRef Home = Each.Home.lock();
    if (!Home || !isUnused(*Home))
      continue;
    Home->awaitOtherUsers(On);
    if (!Each.isBounded()) {
      Each.Core = Home->Core;
      Each.End = Home->End;
    }
    Leaving.push_back(&Each);
  }
  return Leaving;
}

void copyBack(Queue &On, const Location &Where,
              const std::vector<Item *> &Leaving) {
  std::vector<const Item *> Copied;
  for (const Item *Each : Leaving) {
    if (!Each->copiesOut())
      continue;
    if (Each->Rows && !viewOf(On))
      Each->Home.lock()->copyRowsOut(On, Each->whole(), *Each->Rows,
                                     {Where, Each->Name});
    else
      Copied.push_back(Each);
  }
  forEachRun(Copied, &Item::whole,
             [&](Mapping &Home, Span Run, const char *Name) {
               download(On, Home, Run, {Where, Name});
             });
}

void destroy(Queue &On, const Location &Where, Mapping &Data) {
  announce(acc_ev_delete, occasionOf(On, Where, Data));
  if (Data.Storage)
    announce(acc_ev_free, occasionOf(On, Where, Data));
  if (HostView *View = viewOf(On))
    View->drop(Data);
  tableOf(On).erase(Data, On);
}

} // namespace

void enterData(Queue &On, const Location &Where, Items &Data, Lifetime Kind) {
  Announcement Announced(acc_ev_enter_data_start,
                         {&On.Owner.driver(), {Where}, On.Number});
  PresentTable &Table = tableOf(On);
  std::vector<Item *> Absent;
  for (Item &Each : Data) {
    if (Each.IsEmpty && Each.Action <= ACCC_CREATE)
      Table.EmptyRanges.insert(Each.Base);
    if (!Each.namesData())
      continue;
    Each.setHome(findHome(Table, Each, Where));
    if (Each.Home.expired() && Each.statesRange())
      Absent.push_back(&Each);
  }
  createAbsent(On, Where, Absent);
  initialize(On, Where, Absent);

  PointerChanges Pointers(On, Where);
  for (Item &Each : Data) {
    if (Each.Action == ACCC_PRESENT && Each.Home.expired())
      Each.setHome(requireHome(Table, Each, Where));
    MappingRef Home = Each.Home.lock();
    if (Home)
      ++(Kind == Lifetime::Dynamic ? Home->DynamicCount
                                   : Home->StructuredCount);
    if (Each.Slot && (Home || Each.Action == ACCC_ATTACH))
      Pointers.attach(Each.Slot, Home.get());
  }
  Pointers.send();
}

void exitData(Queue &On, const Location &Where, Items &Data, Lifetime Kind) {
  Announcement Announced(acc_ev_exit_data_start,
                         {&On.Owner.driver(), {Where}, On.Number});
  bool IsDynamic = Kind == Lifetime::Dynamic || Kind == Lifetime::AllDynamic;
  PointerChanges Pointers(On, Where);
  for (Item &Each : Data) {
    if (IsDynamic && Each.namesData())
      Each.setHome(findHome(tableOf(On), Each, Where));
    MappingRef Home = Each.Home.lock();
    if (IsDynamic ? Each.IsEmpty || (!Home && !Each.isBounded())
                  : Each.IsEmpty && Each.Action <= ACCC_CREATE)
      tableOf(On).forgetEmptyRange(Each.Base);
    if (Each.Slot &&
        (Home || Each.Action == ACCC_ATTACH || Each.Action == ACCC_DETACH))
      Pointers.detach(Each.Slot, Kind == Lifetime::AllDynamic);
    if (Home)
      release(*Home, Kind);
  }
  std::vector<Item *> Leaving = awaitLeaving(On, Data);
  // Only now, since the kernels just waited for may follow these pointers.
  Pointers.send();
  if (Kind != Lifetime::Abandoned)
    copyBack(On, Where, Leaving);
  for (const Item *Each : Leaving)
    if (MappingRef Home = Each->Home.lock())
      if (tableOf(On).findOnHost(Home->Core.Begin) == Home.get())
        destroy(On, Where, *Home);
}

void updateData(Queue &On, const Location &Where, const Items &Data,
                bool IfPresent) {
  Announcement Announced(acc_ev_update_start,
                         {&On.Owner.driver(), {Where}, On.Number});
  for (const Item &Each : Data) {
    Mapping *Home =
        (IfPresent ? findHome : requireHome)(tableOf(On), Each, Where);
    // Bytes in a tail have a copy to update, even if they are another object.
    if (!Home && Each.isBounded())
      Home = tableOf(On).findHolder(Each.Core.Begin);
    if (!Home)
      continue;
    Span Bytes =
        Each.isBounded() ? Each.whole().clip(Home->whole()) : Home->whole();
    if (Each.Action != ACCC_UPDATE_HOST)
      upload(On, *Home, Bytes, {Where, Each.Name});
    else if (!Each.isConstant())
      download(On, *Home, Bytes, {Where, Each.Name});
  }
}

} // namespace accc::runtime
