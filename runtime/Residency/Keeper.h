//===- Keeper.h - The blocks that stay on a device --------------*- C++ -*-===//
//
// A region leaves what it has read or written on the device, and protects the
// host's pages. The keeper brings them back when the host wants them.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_RESIDENCY_KEEPER_H
#define ACCC_RUNTIME_RESIDENCY_KEEPER_H

#include "Device/Device.h"
#include "Residency/KeptBlock.h"
#include "Residency/RequestDesk.h"

namespace accc::runtime {

/// Whether data could stay on \p Target, which is null if none is chosen yet.
bool mayKeepData(const Device *Target);
/// Says once why it cannot, under ACC_NOTIFY.
void notifyNotKeeping();

/// There is one at most, and it is never destroyed. All but its static methods
/// need the device's lock, and all but those of KeptCopies the desk's turn.
class Keeper final : public KeptCopies {
public:
  /// Starts it at the first call. Null unless data may stay on \p Target.
  static Keeper *of(Device &Target);
  /// Whether it has any blocks.
  static bool holdsBlocks() { return BlockCount > 0; }
  /// While this stays the same, data that was not kept is still not.
  static Int changes() { return BlocksMade + countOpenings(); }
  /// All the bytes that the device had, and has lost to the host.
  static Int lostBytes() { return LostBytes; }
  /// While it stays the same, so do the values of \p Pages. It is empty unless
  /// they are all on both sides. It needs the device's lock.
  static std::vector<Int> stampOf(Device &Target, Span Pages);

  /// Starts a region's use of blocks. Those that it finds or makes cannot be
  /// sent home until its end.
  void beginClaim();
  void endClaim();
  /// Ends this thread's claim, if it has one, for a region that never goes on.
  static void abandonClaim(Device &Target);
  /// The one that holds \p Bytes; or null.
  KeptBlock *find(Span Bytes);
  /// Whether new blocks of \p Bytes in all could join the claim.
  bool hasRoomFor(Int Bytes, Int Largest) const;
  KeptBlock &make(Span Bytes, const char *Name);
  /// Memory that the device fills at full speed. It lasts until the next call.
  char *staging(Int Bytes);

  Int spareBytes() const override { return HeldBytes - ClaimedBytes; }
  void makeRoom(Int Bytes) override;
  void updateHost() override;
  void leave() override;

  RequestDesk *Desk = nullptr;

private:
  /// Who wants data back, for the profile.
  struct Asker {
    const Location *Where;
    CallChain From = {};
  };

  explicit Keeper(Device &Owner);
  void serve(const Request &Wanted, const CallChain &From);
  void open(KeptBlock &Kept, Span Bytes, bool Writes, const Asker &For);
  /// Makes the host's copy of \p Pages valid.
  void pull(KeptBlock &Kept, Span Pages, const Asker &For);
  /// The values of the \p Dead bytes need not come home.
  void release(KeptBlock &Kept, Span Dead, const Asker &For);
  void releaseAll(const Asker &For);
  std::vector<KeptBlock *> overlapping(Span Bytes);
  void claim(KeptBlock &Kept);
  /// Returns the bytes that went back to the pool.
  Int freeRetired();
  void limitFragments();

  static inline std::atomic<Int> BlockCount = 0, BlocksMade = 0, LostBytes = 0;

  Device &Owner;
  /// The desk's own, since a region may be in the midst of using the others.
  OwnedQueue Commands;
  /// By their ends.
  std::map<Int, KeptBlock> Blocks;
  /// Only a holder of the device's lock may give memory back.
  std::vector<std::pair<Block, Int>> Retired;
  Int HeldBytes = 0, ClaimedBytes = 0;
  Int Claims = 0;
  bool IsClaimed = false;
  Int OpeningsAtLastCount = 0;
  PinnedMemory Staging;
  Int StagingBytes = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_RESIDENCY_KEEPER_H
