//===- HeapBlocks.cpp - libaccc-managed: a heap that knows its blocks -----===//
//
// These functions take the place of the C library's, for the whole process, and
// pass each request on to it. Operator new is built on them.
//
//===----------------------------------------------------------------------===//

#include "Managed/HeapBlocks.h"

#include <cerrno>
#include <cstdlib>
#include <malloc.h>
#include <map>
#include <mutex>
#include <pthread.h>

using namespace accc::runtime;

// The C library gives these names.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void *__libc_malloc(size_t);
void *__libc_calloc(size_t, size_t);
void *__libc_realloc(void *, size_t);
void *__libc_memalign(size_t, size_t);
void __libc_free(void *);
}

namespace {

template <typename T> struct Untracked {
  using value_type = T;
  Untracked() = default;
  template <typename Other> Untracked(const Untracked<Other> &) {}
  T *allocate(size_t Count) {
    if (void *Memory = __libc_malloc(Count * sizeof(T)))
      return static_cast<T *>(Memory);
    std::abort();
  }
  void deallocate(T *Memory, size_t) { __libc_free(Memory); }
  bool operator==(const Untracked &) const = default;
};
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

using Sizes =
    std::map<Int, Int, std::less<>, Untracked<std::pair<const Int, Int>>>;

std::mutex Mutex;

/// By address. It is used before constructors run, and after destructors.
Sizes &blocks() {
  static Sizes &Instance = *new (Untracked<Sizes>().allocate(1)) Sizes;
  return Instance;
}

void *track(void *Block, size_t Bytes) {
  if (Block) {
    std::lock_guard Lock(Mutex);
    blocks()[toAddress(Block)] = Int(Bytes);
  }
  return Block;
}

/// Returns the block's size.
size_t forget(void *Block) {
  std::lock_guard Lock(Mutex);
  auto Entry = blocks().extract(toAddress(Block));
  return Entry ? Entry.mapped() : 0;
}

[[gnu::constructor]] void keepLockAcrossFork() {
  pthread_atfork([] { Mutex.lock(); }, [] { Mutex.unlock(); },
                 [] { Mutex.unlock(); });
}

} // namespace

void accc_heap_block(Int Address, Span *Block) {
  std::lock_guard Lock(Mutex);
  auto After = blocks().upper_bound(Address);
  if (After == blocks().begin())
    return;
  auto [Start, Bytes] = *std::prev(After);
  if (Span::at(Start, Bytes).contains(Address))
    *Block = Span::at(Start, Bytes);
}

void *malloc(size_t Bytes) noexcept {
  return track(__libc_malloc(Bytes), Bytes);
}

void *calloc(size_t Count, size_t Bytes) noexcept {
  return track(__libc_calloc(Count, Bytes), Count * Bytes);
}

void *realloc(void *Old, size_t Bytes) noexcept {
  size_t OldBytes = forget(Old);
  void *New = __libc_realloc(Old, Bytes);
  if (!New && Bytes)
    track(Old, OldBytes);
  return track(New, Bytes);
}

void *memalign(size_t Alignment, size_t Bytes) noexcept {
  return track(__libc_memalign(Alignment, Bytes), Bytes);
}

void *aligned_alloc(size_t Alignment, size_t Bytes) noexcept {
  return memalign(Alignment, Bytes);
}

int posix_memalign(void **Block, size_t Alignment, size_t Bytes) noexcept {
  if (Alignment < sizeof(void *) || Alignment & (Alignment - 1))
    return EINVAL;
  void *New = memalign(Alignment, Bytes);
  if (!New)
    return ENOMEM;
  *Block = New;
  return 0;
}

void free(void *Block) noexcept {
  if (Block)
    forget(Block);
  __libc_free(Block);
}
