//===- BlockTable.h - Blocks of like size, by address -----------*- C++ -*-===//
//
// Addresses are cut into granules no larger than the table's blocks, so at most
// one block starts in each. An entry then has one writer, and needs no lock.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_HEAP_BLOCKTABLE_H
#define ACCC_RUNTIME_HEAP_BLOCKTABLE_H

#include "Support/Span.h"

#include <atomic>
#include <cerrno>
#include <sys/mman.h>

namespace accc::runtime {

/// For blocks that take up 2^GranuleBits bytes or more, and hold less than
/// 2^SizeBits. It is used before constructors run, and after destructors.
template <typename Entry, int GranuleBits, int SizeBits> class BlockTable {
public:
  static constexpr Int MostBytes = (Int{1} << SizeBits) - 1;

  /// With no \p Bytes, it forgets the block.
  void set(Int Start, Int Bytes) {
    if (Entry *Place = placeOf(Start >> GranuleBits, Bytes > 0))
      std::atomic_ref(*Place).store(
          Entry(Bytes << OffsetBits | (Start & Granule) >> AlignmentBits),
          std::memory_order_relaxed);
  }

  /// The block that starts in the granule \p Back before that of \p Address.
  Span startingNear(Int Address, Int Back) {
    Int Number = (Address >> GranuleBits) - Back;
    Entry *Place = placeOf(Number, false);
    Int Bits =
        Place ? std::atomic_ref(*Place).load(std::memory_order_relaxed) : 0;
    return Span::at(Number << GranuleBits | (Bits << AlignmentBits & Granule),
                    Bits >> OffsetBits);
  }

  /// The block that holds \p Address; or an empty one.
  Span find(Int Address) {
    for (Int Back = 0; Back <= Int{1} << (SizeBits - GranuleBits); ++Back)
      if (Span Block = startingNear(Address, Back);
          !Block.empty() && Block.Begin <= Address)
        return Block.contains(Address) ? Block : Span{};
    return {};
  }

private:
  static constexpr int AddressBits = 48, AlignmentBits = 4;
  static constexpr int OffsetBits = GranuleBits - AlignmentBits;
  static constexpr Int Granule = (Int{1} << GranuleBits) - 1;
  static constexpr int LeafBits = (AddressBits - GranuleBits) / 2 + 1;
  static constexpr Int LeafEntries = Int{1} << LeafBits;
  static constexpr Int LeafCount = Int{1}
                                   << (AddressBits - GranuleBits - LeafBits);
  static_assert(OffsetBits + SizeBits <= 8 * sizeof(Entry));

  /// Zeros that take no memory until they are written. Null if there is no
  /// room.
  template <typename T>
  [[gnu::cold, gnu::noinline]] static T *reserve(T *&Pointer, Int Count) {
    int Errno = errno;
    void *New = mmap(nullptr, Count * sizeof(T), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    T *Seen = nullptr;
    if (New != MAP_FAILED) {
      madvise(New, Count * sizeof(T), MADV_NOHUGEPAGE);
      if (std::atomic_ref(Pointer).compare_exchange_strong(
              Seen, static_cast<T *>(New)))
        Seen = static_cast<T *>(New);
      else
        munmap(New, Count * sizeof(T));
    }
    errno = Errno;
    return Seen;
  }

  template <typename T> static T *follow(T *&Pointer, Int Count, bool Makes) {
    T *Found = std::atomic_ref(Pointer).load(std::memory_order_acquire);
    return Found || !Makes ? Found : reserve(Pointer, Count);
  }

  [[gnu::always_inline]] Entry *placeOf(Int Number, bool Makes) {
    Entry **Root = Span{0, LeafCount}.contains(Number >> LeafBits)
                       ? follow(Leaves, LeafCount, Makes)
                       : nullptr;
    Entry *Leaf =
        Root ? follow(Root[Number >> LeafBits], LeafEntries, Makes) : nullptr;
    return Leaf ? Leaf + (Number & (LeafEntries - 1)) : nullptr;
  }

  Entry **Leaves = nullptr;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_HEAP_BLOCKTABLE_H
