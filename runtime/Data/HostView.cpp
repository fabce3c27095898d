//===- HostView.cpp - The device's values, for host code ------------------===//

#include "Data/HostView.h"
#include "Data/Pointers.h"
#include "Support/HostMemory.h"

#include <cstring>
#include <ranges>
#include <utility>

namespace accc::runtime {

/// The host's values are kept on the host up to this size, and twice at most.
constexpr Int MostKeptBytes = 32 * MiB;

static bool hasTwoCopies(const Mapping *Data) {
  return !Data->isOnHost() && !Data->InDeviceSpace && !Data->IsPointerVariable;
}

/// Those of \p Data that have two copies, each with what is left of the host's.
/// Programs do free data that they never took off the device.
static std::vector<std::pair<Mapping *, Span>>
findHostCopies(const std::vector<Mapping *> &Data) {
  std::vector<std::pair<Mapping *, Span>> Found;
  Found.reserve(Data.size());
  ReadablePages Pages;
  for (Mapping *Each : Data | std::views::filter(hasTwoCopies))
    Found.emplace_back(Each, Pages.prefix(Each->whole()));
  return Found;
}

static size_t hashOf(Span Bytes) {
  return std::hash<std::string_view>()(
      {toPointer(Bytes.Begin), size_t(Bytes.size())});
}

HostView::HostView(Queue &On, const Location &Where,
                   const std::vector<Mapping *> &Data, const Items &Clauses,
                   Coverage Scope)
    : On(On), Where(Where), ShowsAll(Scope.IsGuess) {
  On.finish();
  for (const Item &Clause : Clauses)
    if (Clause.attaches() && tableOf(On).findOnHost(Clause.Slot))
      Pointers.push_back({Clause.Slot, pointerAt(Clause.Slot)});
  if (!Scope.ShowsAddresses && std::ranges::none_of(Data, hasTwoCopies))
    return;
  Lock = On.Owner.lock();
  On.Owner.finishAll();
  if (Scope.ShowsAddresses)
    Addresses.emplace(On, Where);
  Int Kept = 0;
  for (auto [Each, Readable] : findHostCopies(Data)) {
    std::vector<Span> Parts = {Readable};
    if (isOthers(*Each))
      Parts = watchReturned(*Each, Readable);
    // Data that AddressView shows too must keep its values on the device.
    bool MaySwap = !Addresses || !Each->DeviceAddress;
    for (Span Bytes : Parts) {
      if (MaySwap && Kept + Bytes.size() > MostKeptBytes) {
        Span Certain = Bytes.clip(Each->certain());
        Swapped.push_back({Each->shared_from_this(), Certain});
        Bytes = Bytes.above(Certain);
      }
      Kept += Bytes.size();
      open(*Each, Bytes);
    }
  }
}

std::vector<Span> HostView::watchReturned(Mapping &Data, Span Bytes) {
  std::vector<Span> Shown = Data.unreturned(On);
  for (Span &Each : Shown)
    Each = Each.clip(Bytes);
  std::erase_if(Shown, std::mem_fn(&Span::empty));
  for (Span Each : subtract(Bytes, Shown))
    watch(Data, Each);
  return Shown;
}

void HostView::watch(Mapping &Data, Span Bytes) {
  for (Span Page : alignedPiecesOf(Bytes, PageBytes))
    Watched.push_back({{Data.shared_from_this(), Page}, hashOf(Page)});
}

void HostView::show() {
  if (!Lock.mutex() || std::exchange(IsShown, true))
    return;
  // Tails overlap their neighbours, so all were saved before any is changed.
  // Constant data is the same on both sides, and so is never written.
  for (const auto &[Each, Bytes] : Swapped)
    if (Each->Defined || Each->DeviceAddress)
      swap(*Each, Bytes);
    else
      Each->copyIn(On, Bytes, {Where, Each->Name.c_str()});
  On.finish();
  for (const Exchange &Each : Exchanges)
    copyChanged(toPointer(Each.Bytes.Begin), Each.DeviceValues.data(),
                Each.HostValues.data(), Int(Each.DeviceValues.size()));
  for (KeptPointer &Each : Pointers) {
    Each.DeviceValue = pointerAt(Each.Slot);
    if (Each.DeviceValue != Each.HostValue)
      replacePointer(toPointer(Each.Slot), Each.DeviceValue, Each.HostValue);
  }
  std::erase_if(Pointers, [](const KeptPointer &Each) {
    return Each.DeviceValue == Each.HostValue;
  });
  for (const auto &[Each, Bytes] : Swapped)
    if (isOthers(*Each))
      watch(*Each, Bytes);
  Environment::of(On.Owner).View = this;
  On.Owner.Lent.open(ShowsAll);
  Lock.unlock();
}

void HostView::open(Mapping &Data, Span Bytes) {
  if (Bytes.empty())
    return;
  Exchange &New = Exchanges.emplace_back(
      Exchange{Data.shared_from_this(), Bytes,
               std::string(toPointer(Bytes.Begin), Bytes.size())});
  Origin For = {Where, Data.Name.c_str()};
  if (!Data.Defined && !Data.DeviceAddress) {
    // Only changes go back, so both sides must start out equal.
    Data.store(On, Bytes, New.HostValues.data(), For);
    return;
  }
  New.DeviceValues = New.HostValues;
  Data.load(On, Bytes, New.DeviceValues.data(), For);
  if (New.DeviceValues == New.HostValues)
    New.DeviceValues = std::string();
}

void HostView::swap(Mapping &Data, Span Bytes) {
  Origin For = {Where, Data.Name.c_str()};
  std::string Values(std::min(Bytes.size(), StagedBytes), 0);
  // Aligned pieces cut no attached pointer in two.
  for (Span Piece : alignedPiecesOf(Bytes, StagedBytes)) {
    char *Host = toPointer(Piece.Begin);
    Data.load(On, Piece, Values.data(), For);
    if (std::memcmp(Host, Values.data(), Piece.size()) == 0)
      continue;
    Data.store(On, Piece, Host, For);
    std::memcpy(Host, Values.data(), Piece.size());
  }
}

void HostView::sendChanges(const Exchange &Done) {
  const std::string &Before =
      Done.DeviceValues.empty() ? Done.HostValues : Done.DeviceValues;
  std::string_view Now(toPointer(Done.Bytes.Begin), Done.Bytes.size());
  Int First = std::ranges::mismatch(Now, Before).in1 - Now.begin();
  if (First == Done.Bytes.size())
    return;
  Int Last = Now.rend() -
             std::mismatch(Now.rbegin(), Now.rend(), Before.rbegin()).first;
  // Whole pointers, so that attached ones are recognized.
  Span Changed = Span{alignDown(Done.Bytes.Begin + First, PointerBytes),
                      alignUp(Done.Bytes.Begin + Last, PointerBytes)}
                     .clip(Done.Bytes);
  Mapping &Data = *Done.Data;
  Origin For = {Where, Data.Name.c_str()};
  if (Span Own = Changed.clip(Data.Core); !Own.empty())
    Data.store(On, Own, toPointer(Own.Begin), For);
  Data.copyIn(On, Changed.above(Data.Core), For);
}

void HostView::merge(Mapping &Data, Span Bytes) {
  if (!hasTwoCopies(&Data))
    return;
  std::vector<Span> &Parts = Merged[Data.shared_from_this()];
  Parts.push_back(Bytes);
  Parts = coalesce(std::move(Parts));
}

void HostView::mergeFromHost(Mapping &Data, Span Bytes) {
  for (const Exchange &Each : Exchanges)
    if (Each.Data.get() == &Data)
      restore(Each, Bytes, true);
  merge(Data, Bytes);
}

std::vector<Span> HostView::unmerged(const MappingRef &Data, Span Bytes) const {
  auto Found = Merged.find(Data);
  return Found == Merged.end() ? std::vector{Bytes}
                               : subtract(Bytes, Found->second);
}

void HostView::restore(const Exchange &Done, Span Bytes,
                       bool KeepsChanges) const {
  const Mapping &Data = *Done.Data;
  // A tail may be another object, which keeps what was written to it.
  for (Span Own : unmerged(Done.Data, Bytes.clip(Done.Bytes).clip(Data.Core))) {
    Int Offset = Own.Begin - Done.Bytes.Begin;
    char *Host = toPointer(Own.Begin);
    const char *Old = Done.HostValues.data() + Offset;
    if (!KeepsChanges) {
      copyChanged(Host, Old, Host, Own.size());
      continue;
    }
    if (Done.DeviceValues.empty())
      return;
    for (Span Stored : alignedPiecesOf(Own, Data.StoreBytes)) {
      Span Element = Stored.shifted(-Own.Begin);
      const char *Shown = Done.DeviceValues.data() + Offset + Element.Begin;
      if (std::memcmp(Host + Element.Begin, Shown, Element.size()) == 0 &&
          std::memcmp(Old + Element.Begin, Shown, Element.size()) != 0)
        std::memcpy(Host + Element.Begin, Old + Element.Begin, Element.size());
    }
  }
}

void HostView::giveBack(const Mapping *Only) {
  auto IsChosen = [&](const auto &Each) {
    return !Only || Each.Data.get() == Only;
  };
  auto Chosen = std::views::filter(IsChosen);
  // Data that is leaving the device needs no upload of what was merged.
  std::map<MappingRef, std::vector<Span>> Written;
  if (!Only)
    Written = Merged;
  for (const WatchedPage &Page : Watched | Chosen)
    if (hashOf(Page.Bytes) != Page.Hash)
      Written[Page.Data].push_back(Page.Bytes);
  for (const Exchange &Each : Exchanges | Chosen)
    sendChanges(Each);
  for (const auto &[Data, Parts] : Written)
    for (Span Bytes : coalesce(Parts))
      Data->copyIn(On, Bytes, {Where, Data->Name.c_str()});
  for (const auto &[Data, Bytes] : Swapped | Chosen)
    for (Span Own : unmerged(Data, Bytes))
      swap(*Data, Own);
  On.finish();
  for (const Exchange &Each : Exchanges | Chosen)
    restore(Each, Each.Bytes, isOthers(*Each.Data));
  std::erase_if(Exchanges, IsChosen);
  std::erase_if(Swapped, IsChosen);
  std::erase_if(Watched, IsChosen);
  std::erase_if(Merged, [&](const auto &Entry) {
    return !Only || Entry.first.get() == Only;
  });
}

void HostView::close() {
  if (!Lock.mutex())
    return;
  // The constructor of a private copy may have thrown.
  show();
  Lock.lock();
  On.Owner.Lent.close(Lock);
  Environment::of(On.Owner).View = nullptr;
  if (Addresses)
    Addresses->close();
  for (const KeptPointer &Each : Pointers)
    replacePointer(toPointer(Each.Slot), Each.HostValue, Each.DeviceValue);
  giveBack(nullptr);
  Addresses.reset();
  Lock = {};
}

} // namespace accc::runtime
