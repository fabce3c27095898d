//===- Mapping.cpp - Data that has a copy on a device ---------------------===//

#include "Data/Mapping.h"
#include "Data/Environment.h"
#include "Data/Pointers.h"
#include "Data/Tails.h"
#include "Support/HostMemory.h"
#include "Watch/HostCopyWatch.h"

#include <cstring>

namespace accc::runtime {

namespace {

/// Data up to this size is shadowed as it is uploaded.
constexpr Int LargestEagerShadow = KiB;
/// Beyond this, more counts as unreturned than is.
constexpr size_t MostUnreturnedParts = 32;

/// The host's \p Bytes may be read-only.
void storeIfChanged(Span Bytes, const char *Values) {
  if (std::memcmp(toPointer(Bytes.Begin), Values, Bytes.size()) != 0)
    std::memcpy(toPointer(Bytes.Begin), Values, Bytes.size());
}

/// Those of \p Queues, a set of bits, that have work; but never \p Own.
std::vector<Queue *> busyAmong(std::uint32_t Queues, const Queue &Own) {
  Queues &= ~Own.bit();
  if (!Queues)
    return {};
  std::vector<Queue *> Busy = Own.Owner.busyQueues();
  std::erase_if(Busy,
                [&](const Queue *Each) { return !(Queues & Each->bit()); });
  return Busy;
}

} // namespace

std::string Mapping::describe() const {
  return concat(Name.empty() ? "the data" : quote(Name.c_str()), " (", whole(),
                ", mapped ", Line ? "at " : "by ", File,
                Line ? concat(":", Line) : "", ")");
}

void Mapping::startTail(Queue &On, Int Begin, const Origin &For) {
  if (Begin >= End || isOnHost())
    return;
  TailBegin = Begin;
  TailSent.resize(End - Begin);
  copyIn(On, tail(), For);
}

void Mapping::confirm(Int Address) {
  Address = std::min(Address, End);
  Core.End = std::max(Core.End, Address);
  if (TailSent.empty() || Address <= TailBegin)
    return;
  TailSent.erase(0, Address - TailBegin);
  TailBegin = Address;
}

std::ranges::subrange<std::map<Int, Attachment>::const_iterator>
Mapping::attachmentsIn(Span Bytes) const {
  auto First = Attached.lower_bound(Bytes.Begin);
  return {First, Bytes.size() < PointerBytes
                     ? First
                     : Attached.upper_bound(Bytes.End - PointerBytes)};
}

bool Mapping::hasAttachments(Span Bytes) const {
  return !attachmentsIn(Bytes).empty();
}

void Mapping::copyIn(Queue &On, Span Bytes, const Origin &For) {
  if (isOnHost() || Bytes.empty())
    return;
  if (Watch)
    Watch->noteTransfer(Bytes);
  const char *Host = toPointer(Bytes.Begin);
  Span Tail = Bytes.clip(tail());
  if (!Tail.empty()) {
    On.awaitHostWrites(Tail);
    char *Sent = &TailSent[Tail.Begin - TailBegin];
    std::memcpy(Sent, toPointer(Tail.Begin), Tail.size());
    store(On, Tail, Sent, For);
  }
  Span Rest = Bytes.below(Tail);
  if (hasAttachments(Rest)) {
    On.awaitHostWrites(Rest);
    store(On, Rest, Host, For);
  } else if (!Rest.empty()) {
    On.upload(placeOf(Rest.Begin), Host, Rest.size(), For);
    noteWrite(On, Rest);
    if (Rest.contains(whole()) && Rest.size() <= LargestEagerShadow &&
        !On.writesHost(Rest) && !Shadow::areFull())
      shadow(On).fill({0, Rest.size()}, Host);
  }
  noteMoved(Bytes);
}

void Mapping::copyOut(Queue &On, Span Bytes, const Origin &For) {
  if (isOnHost() || Bytes.empty())
    return;
  noteUse(On);
  Span Tail = Bytes.clip(tail());
  Span Rest = Bytes.below(Tail);
  if (hasAttachments(Rest))
    copyOutAroundPointers(On, Rest, For);
  else
    On.download(toPointer(Rest.Begin), placeOf(Rest.Begin), Rest.size(), For);
  if (Watch)
    Watch->noteTransfer(Rest);
  if (!Tail.empty())
    copyTailOut(On, Tail, For);
  noteMoved(Bytes);
}

void Mapping::copyOutAroundPointers(Queue &On, Span Bytes, const Origin &For) {
  std::string Values(std::min(Bytes.size(), StagedBytes), 0);
  for (Span Piece : piecesOf(Bytes, StagedBytes)) {
    On.fetch(Values.data(), placeOf(Piece.Begin), Piece.size(), For);
    Span Around = {Piece.Begin - PointerBytes, Piece.End + PointerBytes};
    for (const auto &Entry : attachmentsIn(Around))
      if (Span Own = Span::at(Entry.first, PointerBytes).clip(Piece);
          !Own.empty())
        std::memcpy(&Values[Own.Begin - Piece.Begin], toPointer(Own.Begin),
                    Own.size());
    storeIfChanged(Piece, Values.data());
  }
}

void Mapping::copyRowsOut(Queue &On, Span Hull, const SubBlock &Rows,
                          const Origin &For) {
  if (isOnHost())
    return;
  noteUse(On);
  // A transfer for each short row would be slow, so many are fetched at once.
  Span Plain = Hull.clip(whole()).below(tail()), Fetched;
  std::string Values;
  Rows.forEachRow(Hull.Begin, [&](Span Row) {
    Row = Row.clip(whole());
    if (Row.empty() || Row.size() >= PinnedTransfers::LeastBytes ||
        !Plain.contains(Row) || hasAttachments(Row))
      return copyOut(On, Row, For);
    if (!Fetched.contains(Row)) {
      Fetched = Span::at(Row.Begin, StagedBytes).clip(Plain);
      Values.resize(Fetched.size());
      On.fetch(Values.data(), placeOf(Fetched.Begin), Fetched.size(), For);
    }
    storeIfChanged(Row, &Values[Row.Begin - Fetched.Begin]);
    if (Watch)
      Watch->noteTransfer(Row);
  });
}

void Mapping::copyTailOut(Queue &On, Span Bytes, const Origin &For) {
  std::string Now(Bytes.size(), 0);
  On.fetch(Now.data(), placeOf(Bytes.Begin), Bytes.size(), For);
  copyChangedTail(Bytes, Now.data(), toPointer(Bytes.Begin));
  char *Sent = &TailSent[Bytes.Begin - TailBegin];
  Int Changed = Bytes.size();
  while (Changed > 0 && Now[Changed - 1] == Sent[Changed - 1])
    --Changed;
  std::ranges::copy(Now, Sent);
  if (Changed == 0 || hasAttachments(Bytes))
    return;
  // The elements up to one that a kernel changed are the array's own.
  Int Elements = (Bytes.Begin + Changed - 1 - Core.Begin) / ElementBytes + 1;
  Span Own = Bytes.clip(Span::at(Core.Begin, Elements * ElementBytes));
  std::memcpy(toPointer(Own.Begin), Now.data(), Own.size());
  confirmTail(tableOf(On), *this, Own.End);
}

void Mapping::copyChangedTail(Span Bytes, const char *Values, char *To) const {
  if (!Bytes.empty() && tail().contains(Bytes))
    copyChanged(To, Values, &TailSent[Bytes.Begin - TailBegin], Bytes.size());
}

void Mapping::load(Queue &On, Span Bytes, char *To, const Origin &For) {
  Span Tail = Bytes.clip(tail());
  Span Rest = Bytes.below(Tail);
  On.fetch(To, placeOf(Rest.Begin), Rest.size(), For);
  std::string Now(Tail.size(), 0);
  On.fetch(Now.data(), placeOf(Tail.Begin), Tail.size(), For);
  copyChangedTail(Tail, Now.data(), To + Rest.size());
  useHostPointers(Bytes, To);
}

void Mapping::useHostPointers(Span Bytes, char *Values) const {
  for (const auto &[Slot, Pointer] : attachmentsIn(Bytes))
    replacePointer(Values + (Slot - Bytes.Begin), Pointer.DeviceValue,
                   Pointer.HostValue);
}

void Mapping::store(Queue &On, Span Bytes, const char *From,
                    const Origin &For) {
  if (!hasAttachments(Bytes)) {
    write(On, Bytes, From, For);
    return;
  }
  for (Span Piece : alignedPiecesOf(Bytes, StagedBytes)) {
    std::string Patched(From + (Piece.Begin - Bytes.Begin), Piece.size());
    for (const auto &[Slot, Pointer] : attachmentsIn(Piece)) {
      char *Value = &Patched[Slot - Piece.Begin];
      if (pointerAt(toAddress(Value)) != Pointer.HostValue)
        noteHostPointers(On);
      replacePointer(Value, Pointer.HostValue, Pointer.DeviceValue);
    }
    write(On, Piece, Patched.data(), For);
  }
}

Shadow &Mapping::shadow(const Queue &On) {
  if (Int Now = tableOf(On).blindWrites(); KnownAt != Now) {
    Known = {};
    KnownAt = Now;
  }
  return Known;
}

void Mapping::read(Queue &On, Span Bytes, char *To, bool MayRemember,
                   const Origin &For) {
  if (!At.Buffer) {
    Span There = Span::at(placeOf(Bytes.Begin).Offset, Bytes.size());
    On.awaitHostWrites(There);
    std::memcpy(To, toPointer(There.Begin), There.size());
    return;
  }
  Span Offsets = Bytes.shifted(-Core.Begin);
  MayRemember &= !tableOf(On).IsSharedWithUser;
  if (MayRemember && shadow(On).read(Offsets, To))
    return;
  // Another queue's kernel may be yet to write what would be remembered.
  if (!MayRemember ||
      !busyAmong(Writers | tableOf(On).blindWriters(), On).empty()) {
    On.fetch(To, placeOf(Bytes.Begin), Bytes.size(), For);
    return;
  }
  Span Lines = Known.linesFor(Offsets).clip({0, whole().size()});
  std::string Values(Lines.size(), 0);
  On.fetch(Values.data(), At + Lines.Begin, Lines.size(), For);
  Known.fill(Lines, Values.data());
  std::memcpy(To, &Values[Offsets.Begin - Lines.Begin], Bytes.size());
}

void Mapping::write(Queue &On, Span Bytes, const char *From,
                    const Origin &For) {
  On.put(placeOf(Bytes.Begin), From, Bytes.size(), For);
  Known.patch(Bytes.shifted(-Core.Begin), From);
  noteWriteElsewhere(On, Bytes.shifted(-Core.Begin));
}

void Mapping::noteHostPointers(const Queue &On) {
  if (!std::exchange(HasHostPointers, true))
    ++tableOf(On).PointerVersion;
}

void Mapping::noteUse(const Queue &On) {
  (Original ? Original : this)->Users |= On.bit();
}

void Mapping::noteWrite(Queue &On, Span Bytes) {
  Known.forget(Bytes.shifted(-Core.Begin));
  noteWriteElsewhere(On, Bytes.shifted(-Core.Begin));
}

void Mapping::noteWriteElsewhere(Queue &On, Span Offsets) {
  noteUse(On);
  Defined = true;
  ++Version;
  Writers |= On.bit();
  Mapping &OnHost = Original ? *Original : *this;
  OnHost.noteUnreturned(Offsets.shifted(OnHost.Core.Begin));
  if (Mapping *Twin = Original ? Original : DeviceEntry) {
    Twin->Known.forget(Offsets);
    ++Twin->Version;
    Twin->Writers |= On.bit();
  }
  PresentTable &Table = tableOf(On);
  if ((InDeviceSpace || DeviceAddress) && Table.hasUserMappings())
    Table.noteBlindWrite(On);
}

void Mapping::noteUnreturned(Span Bytes) {
  if (std::ranges::any_of(Unreturned,
                          [&](Span Each) { return Each.contains(Bytes); }))
    return;
  Unreturned.push_back(Bytes);
  Unreturned = coalesce(std::move(Unreturned));
  if (Unreturned.size() > MostUnreturnedParts)
    Unreturned = {Unreturned.front().hull(Unreturned.back())};
}

void Mapping::noteMoved(Span Bytes) {
  std::vector<Span> Rest;
  for (Span Each : Unreturned)
    for (Span Part : {Each.below(Bytes), Each.above(Bytes)})
      if (!Part.empty())
        Rest.push_back(Part);
  if (Rest.size() <= MostUnreturnedParts)
    Unreturned = std::move(Rest);
}

std::vector<Span> Mapping::unreturned(const Queue &On) const {
  const PresentTable &Table = tableOf(On);
  if (Table.IsSharedWithUser || UserMapped ||
      (DeviceAddress && Table.blindWrites()))
    return {whole()};
  return Unreturned;
}

std::vector<Queue *> Mapping::otherUsers(const Queue &On) const {
  // Kernels that follow pointers may be using any data that has an address.
  return busyAmong(Users | (DeviceAddress ? tableOf(On).blindWriters() : 0),
                   On);
}

} // namespace accc::runtime
