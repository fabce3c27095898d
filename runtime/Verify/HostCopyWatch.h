//===- HostCopyWatch.h - Finding forgotten updates --------------*- C++ -*-===//
//
// A missing `update device` shows as a host copy that has changed since its
// last transfer when a kernel reads the data. A missing `update host` shows as
// a read of a stale byte: between directives, the pages that hold such bytes,
// and nothing but the data, are made unreadable.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_VERIFY_HOSTCOPYWATCH_H
#define ACCC_RUNTIME_VERIFY_HOSTCOPYWATCH_H

#include "Region/Footprints.h"

namespace accc::runtime {

/// For the host's copy of one mapping, under ACCC_VERIFY.
class HostCopyWatch {
public:
  explicit HostCopyWatch(Span Bytes);
  HostCopyWatch(const HostCopyWatch &) = delete;
  ~HostCopyWatch();

  /// Both copies of \p Part are now the same.
  void noteTransfer(Span Part);
  /// Stops the program if a kernel is to read what the host has changed.
  void checkRead(const Use &Data, const Site &Where) const;
  /// A kernel has left \p Values in the device's copy of \p Part.
  void noteWrite(const Use &Data, Span Part, const char *Values,
                 const Site &Where);

  void guard(bool On) const;
  /// Whether the fault was this watch's, and the access may go on.
  bool handleFault(Int Address, bool IsRead);

private:
  Span wholePages() const;

  Span Bytes;
  std::string Transferred;
  /// One for each byte.
  std::vector<bool> Stale;
  Use Written;
  Site Writer;
};

/// While one lives, the runtime can reach all of the host's memory.
class WatchPause {
public:
  WatchPause();
  WatchPause(const WatchPause &) = delete;
  ~WatchPause();
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_VERIFY_HOSTCOPYWATCH_H
