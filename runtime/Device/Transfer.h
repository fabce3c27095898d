//===- Transfer.h - One copy between the host and a device ------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_TRANSFER_H
#define ACCC_RUNTIME_DEVICE_TRANSFER_H

#include "Device/Changes.h"

namespace accc::runtime {

struct Transfer {
  bool ToDevice;
  char *Host;
  Place At;
  Int Bytes;
  const char *Name;
  /// If set, only the marked elements reach the host.
  Marks Only = {};
  /// The host's copy of those marks, once they have been fetched.
  const char *Bits = nullptr;
  /// It fills pages that have no access.
  bool IsProtected = false;

  Span onHost() const { return Span::at(toAddress(Host), Bytes); }
  /// \p Done may be null. With marks or protected pages, it blocks.
  void enqueue(const OwnedQueue &Commands, bool Blocking,
               OwnedEvent *Done) const;
  /// Up to \p Most bytes from \p Offset, a multiple of eight elements.
  Transfer part(Int Offset, Int Most) const;
  /// The same bytes, to or from \p Buffer.
  Transfer through(char *Buffer) const;
  Transfer marksTo(char *Buffer) const;
  /// Copies what was downloaded into \p Buffer to the host's place.
  void land(const char *Buffer) const;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_TRANSFER_H
