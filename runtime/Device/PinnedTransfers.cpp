//===- PinnedTransfers.cpp - Fast copies of pageable memory ---------------===//

#include "Device/PinnedTransfers.h"
#include "Support/Cores.h"
#include "Support/HostMemory.h"
#include "Support/NewPages.h"

#include <cstring>

namespace accc::runtime {

namespace {

constexpr Int SlotBytes = 2 * MiB;
/// Threads take turns at the driver, for some microseconds a piece.
constexpr Int LeastPieceBytes = 512 * KiB;
constexpr Int MostMarksBytes = 16 * MiB;

/// The driver's threads and the program's need some cores too.
int threadCount() {
  static const int Cores = usableCores();
  return std::min(Cores - Cores / 8, PinnedTransfers::MostThreads);
}

void await(OwnedEvent &Done, const char *Name) {
  if (OwnedEvent Last = std::exchange(Done, {}); Last)
    Last.driver().wait(Last, Name);
}

} // namespace

/// One transfer, from which threads take pieces.
struct PinnedTransfers::Job {
  const OwnedQueue &Commands;
  const Transfer &Whole;
  std::atomic<Int> &Landings;
  Int PieceBytes;
  /// The host has yet to touch the pages that it fills.
  bool FillsNewPages;
  std::atomic<Int> Taken = 0;

  /// Has no bytes once all are taken.
  Transfer take() {
    return Whole.part(std::min(Taken.fetch_add(PieceBytes), Whole.Bytes),
                      PieceBytes);
  }
};

bool PinnedTransfers::SlotPair::pin(const OwnedQueue &Commands) {
  try {
    if (!Slots.Memory)
      Slots = Commands.driver().pin(Commands, 2 * SlotBytes);
    return true;
  } catch (const Fault &) {
    return false;
  }
}

void PinnedTransfers::SlotPair::move(Job &Shared) {
  const OwnedQueue &Commands = Shared.Commands;
  if (!pin(Commands)) {
    for (Transfer Piece; (Piece = Shared.take()).Bytes; ++Shared.Landings)
      Piece.enqueue(Commands, true, nullptr);
    return;
  }
  Transfer Arriving[2] = {};
  auto Empty = [&](int Slot) {
    await(Done[Slot], Shared.Whole.Name);
    if (Transfer Piece = std::exchange(Arriving[Slot], {}); Piece.Bytes) {
      ++Shared.Landings;
      Piece.land(Slots.Memory + Slot * SlotBytes);
    }
  };
  for (Transfer Piece; (Piece = Shared.take()).Bytes; Turn ^= 1) {
    Empty(Turn);
    Transfer Staged = Piece.through(Slots.Memory + Turn * SlotBytes);
    if (Piece.ToDevice)
      std::memcpy(Staged.Host, Piece.Host, Piece.Bytes);
    else
      Arriving[Turn] = Piece;
    Staged.enqueue(Commands, false, &Done[Turn]);
    Commands.driver().flush(Commands);
    if (Shared.FillsNewPages && !Piece.IsProtected)
      populate(Piece.onHost());
  }
  for (int Slot : {Turn, Turn ^ 1})
    if (Arriving[Slot].Bytes)
      Empty(Slot);
}

void PinnedTransfers::run(const OwnedQueue &Commands, const Transfer &Whole,
                          std::atomic<Int> &Landings) {
  if (!Whole.Only)
    return moveInPieces(Commands, Whole, Landings);
  // A command for the marks of each piece would hold up the bus.
  std::lock_guard Lock(MarksInUse);
  if (!FetchedMarks)
    FetchedMarks = std::make_unique_for_overwrite<char[]>(MostMarksBytes);
  Int Step = MostMarksBytes * CHAR_BIT * Whole.Only.ElementBytes;
  for (Span Piece : piecesOf({0, Whole.Bytes}, Step)) {
    Transfer Part = Whole.part(Piece.Begin, Step);
    std::atomic<Int> Uncounted = 0;
    moveInPieces(Commands, Part.marksTo(FetchedMarks.get()), Uncounted);
    Part.Bits = FetchedMarks.get();
    moveInPieces(Commands, Part, Landings);
  }
}

void PinnedTransfers::moveInPieces(const OwnedQueue &Commands,
                                   const Transfer &Whole,
                                   std::atomic<Int> &Landings) {
  Int Piece = std::clamp(alignUp(Whole.Bytes / (2 * threadCount()), PageBytes),
                         LeastPieceBytes, SlotBytes);
  Job Shared = {Commands, Whole, Landings, Piece,
                !Whole.ToDevice && prepareNewPages(Whole.onHost())};
  int Members = int(std::clamp<Int>(Whole.Bytes / Piece, 1, threadCount()));
  std::array<std::exception_ptr, MostThreads> Failures;
  std::lock_guard Lock(SlotsInUse);
  Movers.forEach(Members, Members, [&](Int Member) {
    try {
      if (Shared.Taken < Whole.Bytes)
        SlotPairs[Member].move(Shared);
    } catch (...) {
      Failures[Member] = std::current_exception();
    }
  });
  for (const std::exception_ptr &Failure : Failures)
    if (Failure)
      std::rethrow_exception(Failure);
}

void PinnedTransfers::claimPages(Span Bytes) {
  if (Bytes.size() < LeastBytes || !prepareNewPages(Bytes))
    return;
  auto Pieces = alignedPiecesOf(Bytes, SlotBytes);
  Movers.forEach(std::ssize(Pieces), threadCount(),
                 [&](Int Index) { populate(Pieces[Index]); });
}

void PinnedTransfers::prepare(const OwnedQueue &Commands) {
  Movers.prepare(threadCount());
  std::lock_guard Lock(SlotsInUse);
  for (int Member = 0; Member < threadCount(); ++Member)
    SlotPairs[Member].pin(Commands);
}

} // namespace accc::runtime
