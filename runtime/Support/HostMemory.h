//===- HostMemory.h - Memory that may not be the user's ---------*- C++ -*-===//
//
// Some ranges are only upper bounds. They can reach into unmapped pages, or
// into other objects, which must keep their values.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_SUPPORT_HOSTMEMORY_H
#define ACCC_RUNTIME_SUPPORT_HOSTMEMORY_H

#include "Support/PageStates.h"

namespace accc::runtime {

/// The pages that this process can read, if need be after a fault. It looks
/// when it is asked, and remembers. So ask all questions before allocating
/// much: the runtime's own memory may come to lie in a gap, and would be taken
/// for the program's.
class ReadablePages {
public:
  /// The readable parts of \p Bytes, in order.
  std::vector<Span> within(Span Bytes);
  /// The part of \p Bytes before its first unreadable byte.
  Span prefix(Span Bytes);
  bool holds(Span Bytes) { return prefix(Bytes).size() == Bytes.size(); }
  /// A readable range that holds \p Bytes; empty if there is none.
  Span around(Span Bytes);

private:
  /// Whether a look at each page of \p Bytes shows them readable. It gives up
  /// once the pages are so many that listing the address space is faster.
  bool sample(Span Bytes);

  /// Empty until the address space has been listed.
  std::vector<Span> Runs;
  std::vector<Span> Sampled;
  Int SampledPages = 0;
};

/// The part of \p Bytes that can be read, given that the byte before it can.
Span readableSequel(Span Bytes);

/// Whether AddressSanitizer would report a read between objects.
bool hasRedZones();

/// Copies \p Bytes to \p To, or returns false if they cannot be read.
bool tryToRead(Span Bytes, char *To);

/// Whether the page of \p Address can be written. It takes one system call.
bool isWritable(Int Address);

/// Stores in \p To the elements of \p Now that differ from those of \p Before.
void copyChanged(char *To, const char *Now, const char *Before, Int Bytes,
                 Int ElementBytes = 1);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_HOSTMEMORY_H
