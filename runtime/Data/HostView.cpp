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
constexpr Int SwapBytes = 16 * MiB;

static bool hasTwoCopies(const Mapping *Data) {
  return !Data->isOnHost() && !Data->InDeviceSpace;
}

static size_t hashOf(Span Bytes) {
  return std::hash<std::string_view>()(
      {toPointer(Bytes.Begin), size_t(Bytes.size())});
}

HostView::HostView(Queue &On, const Site &Where,
                   const std::vector<Mapping *> &Data, const Items &Clauses,
                   Reach Scope)
    : On(On), Where(Where), ShowsAll(Scope.IsGuess) {
  On.finish();
  for (const Item &Clause : Clauses)
    if (Clause.attaches() && On.Owner.Table.findOnHost(Clause.Slot))
      Pointers.push_back({Clause.Slot, pointerAt(Clause.Slot)});
  if (!Scope.ShowsAddresses && std::ranges::none_of(Data, hasTwoCopies))
    return;
  Lock = On.Owner.lock();
  On.Owner.finishAll();
  if (Scope.ShowsAddresses)
    Addresses.emplace(On, Where);
  ReadablePages Pages;
  Int Kept = 0;
  for (Mapping *Each : Data | std::views::filter(hasTwoCopies)) {
    // Programs do free data that they never took off the device.
    std::vector<Span> Parts = {Pages.prefix(Each->whole())};
    if (Scope.IsGuess && Each->Maker != std::this_thread::get_id())
      Parts = watch(*Each, Parts.front());
    // What is seen at its address too must stay on the device.
    bool MaySwap = !Addresses || !Each->DeviceAddress;
    for (Span Bytes : Parts) {
      if (MaySwap && Kept + Bytes.size() > MostKeptBytes) {
        Span Certain = Bytes.clip(Each->certain());
        Swapped.emplace_back(Each->shared_from_this(), Certain);
        Bytes = Bytes.above(Certain);
      }
      Kept += Bytes.size();
      open(*Each, Bytes);
    }
  }
}

std::vector<Span> HostView::watch(Mapping &Data, Span Bytes) {
  std::vector<Span> Shown = Data.unreturned(On);
  for (Span &Part : Shown)
    Part = Part.clip(Bytes);
  std::erase_if(Shown, std::mem_fn(&Span::empty));
  std::vector<WatchedPage> Pages;
  auto Add = [&](Span Part) {
    for (Int Start = alignDown(Part.Begin, PageBytes);
         !Part.empty() && Start < Part.End; Start += PageBytes) {
      Span Page = Span::at(Start, PageBytes).clip(Part);
      Pages.push_back({Page, hashOf(Page)});
    }
  };
  for (Span Part : Shown) {
    Add(Bytes.below(Part));
    Bytes = Bytes.above(Part);
  }
  Add(Bytes);
  Watched.emplace_back(Data.shared_from_this(), std::move(Pages));
  return Shown;
}

void HostView::sendWatchedChanges() {
  for (const auto &[Data, Pages] : Watched) {
    std::vector<Span> Changed;
    for (const WatchedPage &Page : Pages)
      if (hashOf(Page.Bytes) != Page.Hash)
        Changed.push_back(Page.Bytes);
    for (Span Bytes : coalesce(std::move(Changed)))
      Data->copyIn(On, Bytes, {Where, Data->Name.c_str()});
  }
}

void HostView::show() {
  if (!Lock || std::exchange(IsShown, true))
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
  On.Owner.Lent.open(ShowsAll);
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
  std::string Values(std::min(Bytes.size(), SwapBytes), 0);
  // Aligned pieces cut no attached pointer in two.
  for (Int Start = alignDown(Bytes.Begin, SwapBytes); Start < Bytes.End;
       Start += SwapBytes) {
    Span Piece = Span::at(Start, SwapBytes).clip(Bytes);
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
  Span Changed = Span{alignDown(Done.Bytes.Begin + First, sizeof(void *)),
                      alignUp(Done.Bytes.Begin + Last, sizeof(void *))}
                     .clip(Done.Bytes);
  Mapping &Data = *Done.Data;
  Origin For = {Where, Data.Name.c_str()};
  if (Span Own = Changed.clip(Data.Core); !Own.empty())
    Data.store(On, Own, toPointer(Own.Begin), For);
  Data.copyIn(On, Changed.above(Data.Core), For);
}

void HostView::close() {
  if (!Lock)
    return;
  // The constructor of a private copy may have thrown.
  show();
  On.Owner.Lent.close();
  if (Addresses)
    Addresses->close();
  sendWatchedChanges();
  for (const KeptPointer &Each : Pointers)
    replacePointer(toPointer(Each.Slot), Each.HostValue, Each.DeviceValue);
  for (const Exchange &Each : Exchanges)
    sendChanges(Each);
  for (const auto &[Each, Bytes] : Swapped)
    swap(*Each, Bytes);
  On.finish();
  // A tail may be another object, which keeps what was written to it.
  for (const Exchange &Each : Exchanges) {
    char *Host = toPointer(Each.Bytes.Begin);
    copyChanged(Host, Each.HostValues.data(), Host,
                Each.Bytes.clip(Each.Data->Core).size());
  }
  Exchanges.clear();
  Swapped.clear();
  Watched.clear();
  Addresses.reset();
  Lock.unlock();
}

} // namespace accc::runtime
