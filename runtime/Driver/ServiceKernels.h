//===- ServiceKernels.h - The runtime's own kernels -------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DRIVER_SERVICEKERNELS_H
#define ACCC_RUNTIME_DRIVER_SERVICEKERNELS_H

namespace accc::runtime {

enum class Service {
  /// accc_address(buffer, results, at) stores the buffer's address in
  /// results[at].
  Address,
  /// accc_find_changes; see ChangeFinder.
  FindChanges,
  /// triad(a, b, c), on 16 bytes for each work-item.
  Triad,
  /// multiply_add(out): CHAINS chains of STEPS steps, of the type VECTOR.
  MultiplyAdd
};

/// For any driver.
const char *sourceOf(Service Wanted);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DRIVER_SERVICEKERNELS_H
