//===- Changes.h - Which elements kernels have changed ----------*- C++ -*-===//
//
// Other threads may own the gaps of a range that a region writes. So the device
// compares the range with a copy of what it was sent, and marks the elements
// that differ. Only those are stored in the host's memory.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DEVICE_CHANGES_H
#define ACCC_RUNTIME_DEVICE_CHANGES_H

#include "Driver/Driver.h"

#include <climits>

namespace accc::runtime {

class Device;

/// A bit for each element of some bytes, in device memory.
struct Marks {
  Place At;
  /// 1, 2, 4 or 8.
  Int ElementBytes = 1;

  explicit operator bool() const { return At.Buffer; }
  /// The size of the marks of so many bytes.
  Int sizeFor(Int Bytes) const {
    return (Bytes / ElementBytes + CHAR_BIT - 1) / CHAR_BIT;
  }
  /// Those from \p Offset on, which is a multiple of eight elements.
  Marks from(Int Offset) const { return {At + sizeFor(Offset), ElementBytes}; }
};

/// Sets \p Changed from two copies of some bytes. Any one thread may run it.
class ChangeFinder {
public:
  ChangeFinder(Device &Target, Place Now, Place Before, Int Bytes,
               Marks Changed);

  void enqueue(driver::Queue Commands) const;

  const Marks Changed;

private:
  /// A driver may compile a kernel when it is first launched.
  bool IsFirst;
  OwnedKernel Compare;
  accc_grid Grid;
};

/// Copies the elements of \p From whose bits are set in \p Bits.
void copyMarked(char *To, const char *From, Int Bytes, const char *Bits,
                Int ElementBytes);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_CHANGES_H
