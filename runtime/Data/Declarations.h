//===- Declarations.h - Data that is on every device ------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DATA_DECLARATIONS_H
#define ACCC_RUNTIME_DATA_DECLARATIONS_H

#include "Data/Environment.h"
#include "Data/Items.h"

namespace accc::runtime {

/// Adds a `declare` that holds on every device, from the device's first use.
void declareData(const Location &Where, Items Data);
bool hasDeclaredData();
/// Locks the device, and maps the declared data that it lacks.
DeviceLock useDevice(Device &Target);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_DECLARATIONS_H
