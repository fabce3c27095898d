//===- Mirror.h - A copy of the memory that links lead to -------*- C++ -*-===//
//
// It holds whole pages, with whatever else lies in them. Other threads may own
// that, and may free it at any time. So the pages are read by a system call,
// and only the bytes that kernels have changed go back.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_MIRROR_H
#define ACCC_RUNTIME_DATA_MIRROR_H

#include "Data/PresentTable.h"
#include "Threads/HostBuffer.h"

namespace accc::runtime {

class Mirror {
public:
  /// \p Pages are in order and apart. \p HeadBytes come ahead of their copies.
  /// With no queue, the copy is for the host's threads.
  Mirror(std::vector<Span> Pages, Int HeadBytes, Queue *On);

  /// Sends what has changed, but for the pieces in \p Skipped. Data of
  /// directives has the device's values. Returns the pages that it now holds.
  std::vector<Span> refresh(const std::vector<Span> &Skipped, Queue *On,
                            const Location &Where);
  /// Before kernels that write it.
  void spoil() { IsSpoiled = true; }
  /// After those. It changes nothing on the host.
  void fetchChanges(Queue *On, const Location &Where);
  void storeChanges(const Location &Where);

  /// With no buffer, an address.
  Place head() const {
    return Memory ? *Memory : Place{nullptr, Own.address()};
  }
  /// From the head to the copy of \p Address.
  Int offsetOf(Int Address) const;

  const std::vector<Span> Pages;
  const Int HeadBytes;

private:
  struct Piece {
    Span Bytes;
    Int Offset;
    /// Its image is what the copy has.
    bool IsSent = false;
    bool HasChanged = false;
    std::vector<Span> Readable = {};
  };

  char *imageOf(const Piece &Part) const {
    return toPointer(Image.address() + Part.Offset);
  }
  void read(Piece &Part, Queue *WithMappings, const Location &Where);
  void send(Queue *On, const Location &Where);

  std::vector<Piece> Pieces;
  /// What was sent, and what kernels have made of it.
  HostBuffer Image, Fetched;
  Block Memory;
  HostBuffer Own;
  bool IsSpoiled = false;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_MIRROR_H
