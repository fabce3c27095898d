//===- Headroom.h - Address space for drivers -------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_DEVICE_HEADROOM_H
#define ACCC_RUNTIME_DEVICE_HEADROOM_H

namespace accc::runtime {

/// Drivers hang or crash when they run out of address space, as under
/// `ulimit -v`. These say whether enough is left.
bool hasRoomForDrivers();
bool hasRoomForBuild();

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DEVICE_HEADROOM_H
