//===- Mirror.cpp - A copy of the memory that links lead to ---------------===//

#include "Data/Mirror.h"
#include "Data/Environment.h"
#include "Support/HostMemory.h"
#include "Threads/Workers.h"

#include <cstring>

namespace accc::runtime {

constexpr Int PieceBytes = 64 * KiB, PiecesPerThread = 8;
constexpr const char *Name = "linked data";

Mirror::Mirror(std::vector<Span> All, Int HeadBytes, Queue *On)
    : Pages(std::move(All)), HeadBytes(HeadBytes) {
  Int Bytes = 0;
  for (Span Run : Pages)
    for (Span Part : alignedPiecesOf(Run, PieceBytes))
      Pieces.push_back({Part, std::exchange(Bytes, Bytes + Part.size())});
  Image = HostBuffer(Bytes);
  if (On)
    Memory = On->Owner.Pool.allocate(HeadBytes + Bytes, Name);
  else
    Own = HostBuffer(HeadBytes + Bytes);
}

Int Mirror::offsetOf(Int Address) const {
  const Piece &Part = *std::ranges::upper_bound(
      Pieces, Address, {}, [](const Piece &Each) { return Each.Bytes.End; });
  return HeadBytes + Part.Offset + (Address - Part.Bytes.Begin);
}

void Mirror::read(Piece &Part, Queue *WithMappings, const Location &Where) {
  thread_local std::vector<char> Values(PieceBytes);
  Span Bytes = Part.Bytes;
  auto ValuesAt = [&](Int Address) { return &Values[Address - Bytes.Begin]; };
  if (tryToRead(Bytes, Values.data()))
    Part.Readable = {Bytes};
  else
    for (Span Page : piecesOf(Bytes, PageBytes))
      if (tryToRead(Page, ValuesAt(Page.Begin)))
        Part.Readable.push_back(Page);
  if (WithMappings)
    for (Mapping *Data : tableOf(*WithMappings).overlappingOnHost(Bytes))
      if (Span Shared = Data->Core.clip(Bytes);
          Data->Defined && !Data->isOnHost())
        Data->load(*WithMappings, Shared, ValuesAt(Shared.Begin),
                   {Where, Name});
  Part.HasChanged = !Part.Readable.empty() &&
                    (!Part.IsSent || std::memcmp(imageOf(Part), Values.data(),
                                                 Bytes.size()) != 0);
  if (Part.HasChanged) {
    Part.IsSent = false;
    std::memcpy(imageOf(Part), Values.data(), Bytes.size());
  }
}

void Mirror::send(Queue *On, const Location &Where) {
  std::vector<Span> Changed;
  for (const Piece &Part : Pieces)
    if (Part.HasChanged)
      Changed.push_back(Span::at(Part.Offset, Part.Bytes.size()));
  for (Span Run : coalesce(std::move(Changed))) {
    const char *From = toPointer(Image.address() + Run.Begin);
    Place To = head() + (HeadBytes + Run.Begin);
    if (On)
      On->upload(To, From, Run.size(), {Where, Name});
    else
      std::memcpy(toPointer(To.Offset), From, Run.size());
  }
  if (On)
    On->finish();
  for (Piece &Part : Pieces)
    Part.IsSent |= Part.HasChanged;
}

std::vector<Span> Mirror::refresh(const std::vector<Span> &Skipped, Queue *On,
                                  const Location &Where) {
  std::vector<Piece *> Plain;
  bool WasSpoiled = std::exchange(IsSpoiled, false);
  for (Piece &Part : Pieces) {
    Part.IsSent &= !WasSpoiled;
    Part.HasChanged = false;
    Part.Readable.clear();
    auto Gap =
        std::ranges::upper_bound(Skipped, Part.Bytes.Begin, {}, &Span::End);
    if (Gap != Skipped.end() && Gap->contains(Part.Bytes))
      continue;
    openForHost(Part.Bytes, false, &Where);
    if (On && isPartlyMapped(Part.Bytes, &tableOf(*On)))
      read(Part, On, Where);
    else
      Plain.push_back(&Part);
  }
  shareOut({0, std::ssize(Plain)}, PiecesPerThread, [&](Span Some) {
    for (Int Index = Some.Begin; Index < Some.End; ++Index)
      read(*Plain[Index], nullptr, Where);
  });
  send(On, Where);
  std::vector<Span> Held;
  for (const Piece &Part : Pieces)
    std::ranges::copy(Part.Readable, std::back_inserter(Held));
  return coalesce(std::move(Held));
}

void Mirror::fetchChanges(Queue *On, const Location &Where) {
  if (!On)
    return;
  if (Fetched.size() < 0)
    Fetched = HostBuffer(Image.size());
  On->fetch(toPointer(Fetched.address()), head() + HeadBytes, Image.size(),
            {Where, Name});
}

void Mirror::storeChanges(const Location &Where) {
  Int Results = Memory ? Fetched.address() : Own.address() + HeadBytes;
  std::vector<Piece *> Changed;
  for (Piece &Part : Pieces)
    if (!Part.Readable.empty() &&
        std::memcmp(imageOf(Part), toPointer(Results + Part.Offset),
                    Part.Bytes.size()) != 0) {
      openForHost(Part.Bytes, true, &Where);
      Changed.push_back(&Part);
    }
  shareOut({0, std::ssize(Changed)}, PiecesPerThread, [&](Span Some) {
    for (Int Index = Some.Begin; Index < Some.End; ++Index) {
      const Piece &Part = *Changed[Index];
      const char *Now = toPointer(Results + Part.Offset);
      copyChanged(toPointer(Part.Bytes.Begin), Now, imageOf(Part),
                  Part.Bytes.size());
      std::memcpy(imageOf(Part), Now, Part.Bytes.size());
    }
  });
  IsSpoiled = false;
}

} // namespace accc::runtime
