//===- HostCopyWatch.h - Finding forgotten updates --------------*- C++ -*-===//
//
// A missing `update device` shows as a host copy that has changed since its
// last transfer when a kernel reads the data. A missing `update host` shows as
// a read of a stale byte. Functions with data directives tell of their reads.
// For other code, the pages that hold such bytes, and nothing but the data, are
// unreadable between directives.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_WATCH_HOSTCOPYWATCH_H
#define ACCC_RUNTIME_WATCH_HOSTCOPYWATCH_H

#include "Support/ArrayAccess.h"
#include "Support/Messages.h"

#include <set>

namespace accc::runtime {

/// The ends of the messages for a read that lacks an `update device`.
constexpr char ChangedSince[] = " on the device, but the host has changed its "
                                "own copy since; an `update device` is missing";
constexpr char NeverSent[] = " on the device, where it has no value yet; an "
                             "`update device` or a `copyin` is missing";

/// The bytes of the host's copy that kernels have left behind.
class StaleBytes {
public:
  /// Stops the program if the host reads such a byte. \p Reader may be empty.
  void noteAccess(Int Address, bool Writes, const Location &Reader);
  /// A function may have written the very values that were there.
  void notePassed(Int Address) { MayBeRewritten |= Bytes.contains(Address); }
  Span bytes() const { return Bytes; }

protected:
  explicit StaleBytes(Span Bytes);

  struct Writer {
    ArrayAccess Data;
    Span Bytes;
    Location Where;
  };

  Span Bytes;
  /// The host's copy when the two last met, or when a kernel last wrote.
  std::string Transferred;
  /// One for each byte; empty until a kernel writes.
  std::vector<bool> Stale;
  /// The latest comes last.
  std::vector<Writer> Writers;
  bool MayBeRewritten = false;
};

/// For the host's copy of one mapping, under ACCC_VERIFY.
class HostCopyWatch : public StaleBytes {
public:
  explicit HostCopyWatch(Span Bytes);
  HostCopyWatch(const HostCopyWatch &) = delete;
  ~HostCopyWatch();

  /// Both copies of \p Part are now the same.
  void noteTransfer(Span Part);
  /// The first byte of \p Part that the host has changed since, or 0.
  Int firstChange(Span Part) const;
  /// Stops the program if a kernel is to read what the host has changed.
  void checkRead(const ArrayAccess &Data, Span Part,
                 const Location &Where) const;
  /// A kernel has left \p Values in the device's copy of \p Part.
  void noteWrite(const ArrayAccess &Data, Span Part, const char *Values,
                 const Location &Where);

  void guard(bool On);
  /// Lifts the guard from the page of \p Address.
  void release(Int Address);
  /// Whether the fault was this watch's, and the access may go on.
  bool handleFault(Int Address, bool IsRead);

private:
  Span wholePages() const;

  std::set<Int> Guarded;
};

/// The host is about to touch \p Address.
void noteHostAccess(Int Address, accc_access Kind, const Location &Where);

/// While one lives, the runtime can reach all of the host's memory.
class WatchPause {
public:
  WatchPause();
  WatchPause(const WatchPause &) = delete;
  ~WatchPause();
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_WATCH_HOSTCOPYWATCH_H
