//===- Contents.h - The data on a device, as the device sees it -*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_CONTENTS_H
#define ACCC_RUNTIME_DEVICE_CONTENTS_H

#include "Driver/Place.h"

#include <functional>

namespace accc::runtime {

/// What a device needs to know of its data to shut down, fail or fork.
class Contents {
public:
  virtual ~Contents() = default;

  /// Whether some data is not in the host's memory.
  virtual bool holdsCopies() const = 0;
  /// Calls \p Visit with each copy that lies in a buffer. Several may name the
  /// same memory. \p Visit may move the copy.
  virtual void
  forEachCopy(const std::function<void(Place &At, Int Bytes)> &Visit) = 0;
  virtual void clear() = 0;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_CONTENTS_H
