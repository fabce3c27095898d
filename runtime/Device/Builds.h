//===- Builds.h - Building modules, or loading them -------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_BUILDS_H
#define ACCC_RUNTIME_DEVICE_BUILDS_H

#include "Driver/Driver.h"

namespace accc::runtime {

class Device;
class Queue;

/// Builds \p Source, or loads it from the cache.
OwnedModule buildModule(Device &Target, const ModuleSource &Source);

/// Does now what the first transfers and the first build would wait for.
void prepareDevice(Queue &On);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_BUILDS_H
