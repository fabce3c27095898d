//===- Fringes.h - The ends of arrays, which are not protected --*- C++ -*-===//
//
// A page that an array shares with other data stays open. The array's bytes in
// it are compared with what the device is known to have, and are sent if they
// differ. What kernels change there comes back with the region.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_RESIDENCY_FRINGES_H
#define ACCC_RUNTIME_RESIDENCY_FRINGES_H

#include "Support/Span.h"

#include <string>

namespace accc::runtime {

/// What one buffer on a device holds, at some of the host's addresses.
class Fringes {
public:
  /// Notes that the device gets the host's \p Bytes. Returns them as they are
  /// now, or null if it has them already.
  const char *refresh(Span Bytes);
  /// The device's \p Bytes, which were refreshed, have become \p Now. Stores
  /// those elements in the host's memory that have changed.
  void land(Span Bytes, const char *Now, Int ElementBytes);
  void forget(Span Bytes);
  /// Between regions, so that an array that moves on leaves no long trail.
  void trim();

private:
  struct Shadow {
    Span Bytes;
    std::string Values;
  };

  /// Null if no shadow has all of \p Bytes.
  char *find(Span Bytes);

  std::vector<Shadow> Shadows;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_RESIDENCY_FRINGES_H
