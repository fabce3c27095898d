//===- Headroom.cpp - Address space for drivers ---------------------------===//

#include "Device/Headroom.h"
#include "Support/Span.h"

#include <sys/mman.h>
#include <thread>

namespace accc::runtime {

/// A driver's libraries, with those of its compiler.
constexpr Int RoomForLibraries = 512 * MiB;
/// A CPU's driver has a thread for each core, with a stack and a heap.
constexpr Int RoomForCore = 96 * MiB;
constexpr Int RoomForBuild = 256 * MiB;

static bool canMap(Int Bytes) {
  void *Trial = mmap(nullptr, Bytes, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Trial != MAP_FAILED && munmap(Trial, Bytes) == 0;
}

bool hasRoomForDrivers() {
  return canMap(RoomForLibraries + RoomForBuild +
                RoomForCore * std::thread::hardware_concurrency());
}

bool hasRoomForBuild() { return canMap(RoomForBuild); }

} // namespace accc::runtime
