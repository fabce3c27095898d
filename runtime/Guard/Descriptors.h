//===- Descriptors.h - Descriptors that kept data depends on ----*- C++ -*-===//

#ifndef ACCC_RUNTIME_GUARD_DESCRIPTORS_H
#define ACCC_RUNTIME_GUARD_DESCRIPTORS_H

namespace accc::runtime {

/// From now on, all data comes home before the program closes or replaces one
/// that is open on a device, or on the process's memory.
void guardDescriptors();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_GUARD_DESCRIPTORS_H
