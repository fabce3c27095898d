//===- Drafts.cpp - Undoing what the threads have written -----------------===//

#include "Region/Drafts.h"

#include <cstring>

namespace accc::runtime {

static bool needsDraft(const Use &Data) {
  return Data.hasGaps() || Data.isUnsure();
}

Int Drafts::bytesFor(std::span<const Use> Uses) {
  Int Bytes = 0;
  for (const Use &Data : Uses)
    if (!Data.Write.empty())
      Bytes += Data.Write.size() + (needsDraft(Data) ? Data.hull().size() : 0);
  return Bytes;
}

template <typename Function>
void Drafts::forEachPiece(std::span<const Entry> Wholes, Function Action) {
  constexpr Int PieceBytes = 64 * KiB;
  std::vector<Entry> Pieces;
  for (const Entry &Whole : Wholes)
    for (Span Bytes : alignedPiecesOf(Whole.Bytes, PieceBytes))
      Pieces.push_back({Bytes, Whole.StoreBytes, Whole.ToOld, Whole.ToDraft});
  Threads.forEach(std::ssize(Pieces),
                  [&](Int Index) { Action(Pieces[Index]); });
}

/// \p From and \p To are added to \p Bytes.
static void copy(Span Bytes, Int From, Int To) {
  std::memcpy(toPointer(Bytes.Begin + To), toPointer(Bytes.Begin + From),
              Bytes.size());
}

void Drafts::open(std::span<Use> Uses, bool ForAll, bool MayOverlap) {
  // Arrays that overlap share one draft.
  auto IsDrafted = [&](const Use &Data) {
    return MayOverlap || (!Data.Write.empty() && (ForAll || needsDraft(Data)));
  };
  std::vector<Span> Hulls;
  for (const Use &Data : Uses)
    if (IsDrafted(Data))
      Hulls.push_back(Data.hull());
  Hulls = coalesce(std::move(Hulls));

  // A copy keeps the alignment of its original. The shifts lack the start of
  // the memory, until that is known.
  Int End = 0;
  auto Reserve = [&](Span Bytes) {
    Int Start = alignUp(End, HostBuffer::Alignment) +
                Bytes.Begin % HostBuffer::Alignment;
    End = Start + Bytes.size();
    return Start - Bytes.Begin;
  };
  std::vector<Entry> Drafted;
  Drafted.reserve(Hulls.size());
  for (Span Hull : Hulls)
    Drafted.push_back({Hull, 1, 0, Reserve(Hull)});
  std::vector<Int> ToOld;
  for (const Use &Data : Uses)
    ToOld.push_back(Data.Write.empty() ? 0 : Reserve(Data.Write));
  Memory = HostBuffer(End);
  for (Entry &Each : Drafted)
    Each.ToDraft += Memory.address();

  for (auto Old = ToOld.begin(); Use &Data : Uses) {
    Int ToDraft = IsDrafted(Data) && !Data.hull().empty()
                      ? std::ranges::upper_bound(
                            Drafted, Data.hull().Begin, {},
                            [](const Entry &Each) { return Each.Bytes.End; })
                            ->ToDraft
                      : 0;
    Data.At = {nullptr, Data.Address + ToDraft};
    if (!Data.Write.empty())
      Entries.push_back(
          {Data.Write, Data.elementBytes(), *Old + Memory.address(), ToDraft});
    ++Old;
  }
  forEachPiece(Drafted,
               [](Entry Piece) { copy(Piece.Bytes, 0, Piece.ToDraft); });
  forEachPiece(Entries, [](Entry Piece) {
    copy(Piece.Bytes, Piece.ToDraft, Piece.ToOld);
  });
}

void Drafts::commit() {
  std::erase_if(Entries, [](const Entry &Each) { return !Each.ToDraft; });
  forEachPiece(Entries, [](Entry Piece) {
    char *Host = toPointer(Piece.Bytes.Begin);
    copyChanged(Host, Host + Piece.ToDraft, Host + Piece.ToOld,
                Piece.Bytes.size(), Piece.StoreBytes);
  });
  Entries.clear();
}

void Drafts::rollBack() {
  std::erase_if(Entries, [](const Entry &Each) { return Each.ToDraft; });
  forEachPiece(Entries, [](Entry Piece) {
    char *Host = toPointer(Piece.Bytes.Begin);
    copyChanged(Host, Host + Piece.ToOld, Host, Piece.Bytes.size(),
                Piece.StoreBytes);
  });
}

} // namespace accc::runtime
