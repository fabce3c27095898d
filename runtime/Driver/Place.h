//===- Place.h - Where bytes are, for a device ------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DRIVER_PLACE_H
#define ACCC_RUNTIME_DRIVER_PLACE_H

#include "Driver/Handles.h"
#include "Support/Messages.h"

#include <memory>

namespace accc::runtime {

/// A position in a buffer; or, with no buffer, an address of the host.
struct Place {
  driver::Buffer Buffer = nullptr;
  Int Offset = 0;

  Place operator+(Int Bytes) const { return {Buffer, Offset + Bytes}; }
  bool operator==(const Place &) const = default;
};

/// Device memory, which goes back to its pool with the last reference.
using Block = std::shared_ptr<const Place>;

/// A device's copy of data is at the host's address modulo this.
constexpr Int KeptAlignment = 16;

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DRIVER_PLACE_H
