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

  /// Notes a block, and returns it.
  [[gnu::always_inline]] void *insert(void *Block, Int Bytes) {
    Int Start = toAddress(Block);
    Entry *Place = placeOf(Start >> GranuleBits);
    if (!Place) [[unlikely]]
      return insertInNewLeaf(Block, Bytes);
    store(*Place, entryFor(Start, Bytes));
    return Block;
  }

  /// Forgets the block at \p Start. Returns its size, or 0 if there is none.
  [[gnu::always_inline]] Int erase(Int Start) {
    Entry *Place = placeOf(Start >> GranuleBits);
    Int Bits = Place ? load(*Place) : 0;
    if (!Bits || (Bits << AlignmentBits ^ Start) & Granule)
      return 0;
    store(*Place, 0);
    return Bits >> OffsetBits;
  }

  /// The block that starts in the granule \p Back before that of \p Address.
  Span startingNear(Int Address, Int Back) {
    Int Number = (Address >> GranuleBits) - Back;
    Entry *Place = placeOf(Number);
    Int Bits = Place ? load(*Place) : 0;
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

  static Int entryFor(Int Start, Int Bytes) {
    return Bytes << OffsetBits | (Start & Granule) >> AlignmentBits;
  }

  static Int load(Entry &Place) {
    return std::atomic_ref(Place).load(std::memory_order_relaxed);
  }

  static void store(Entry &Place, Int Bits) {
    std::atomic_ref(Place).store(Entry(Bits), std::memory_order_relaxed);
  }

  static bool isInRange(Int Number) {
    return std::uint64_t(Number) >> LeafBits < LeafCount;
  }

  /// Null if no block has been near.
  Entry *placeOf(Int Number) {
    if (!isInRange(Number)) [[unlikely]]
      return nullptr;
    Entry *Leaf = std::atomic_ref(Leaves[Number >> LeafBits])
                      .load(std::memory_order_acquire);
    return Leaf ? &Leaf[Number & (LeafEntries - 1)] : nullptr;
  }

  /// A leaf takes no memory until it is written. If there is no room for it,
  /// the block stays unknown.
  [[gnu::cold, gnu::noinline]] void *insertInNewLeaf(void *Block, Int Bytes) {
    constexpr size_t LeafBytes = LeafEntries * sizeof(Entry);
    Int Number = toAddress(Block) >> GranuleBits;
    if (!isInRange(Number))
      return Block;
    int Errno = errno;
    void *New = mmap(nullptr, LeafBytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (New != MAP_FAILED) {
      madvise(New, LeafBytes, MADV_NOHUGEPAGE);
      Entry *None = nullptr;
      if (!std::atomic_ref(Leaves[Number >> LeafBits])
               .compare_exchange_strong(None, static_cast<Entry *>(New)))
        munmap(New, LeafBytes);
      store(*placeOf(Number), entryFor(toAddress(Block), Bytes));
    }
    errno = Errno;
    return Block;
  }

  Entry *Leaves[LeafCount] = {};
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_HEAP_BLOCKTABLE_H
