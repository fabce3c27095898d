//===- Drafts.h - Undoing what the threads have written ---------*- C++ -*-===//
//
// After an error branch the host runs the region from its start. An array that
// kernels fill within its own object is written in place, with a copy of its
// old values. Any other is written in a draft, whose changes are then stored,
// since its gaps may be another thread's and its range may cover its
// neighbours.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_DRAFTS_H
#define ACCC_RUNTIME_REGION_DRAFTS_H

#include "Region/Uses.h"
#include "Threads/HostBuffer.h"
#include "Threads/Workers.h"

namespace accc::runtime {

class Drafts {
public:
  explicit Drafts(const Workers &Threads) : Threads(Threads) {}

  /// About the bytes that are copied for \p Uses.
  static Int bytesFor(std::span<const Use> Uses);

  /// Gives \p Uses their places. With \p ForAll, or if they \p MayOverlap, the
  /// host's memory stays as it is.
  void open(std::span<Use> Uses, bool ForAll, bool MayOverlap);
  void commit();
  void rollBack();

private:
  struct Entry {
    /// Of the host's own memory.
    Span Bytes;
    Int StoreBytes;
    /// What is added to an address, for its old value and for its draft.
    Int ToOld, ToDraft;
  };

  template <typename Function>
  void forEachPiece(std::span<const Entry> Wholes, Function Action);

  const Workers &Threads;
  /// One for each range that kernels may write.
  std::vector<Entry> Entries;
  HostBuffer Memory;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_DRAFTS_H
