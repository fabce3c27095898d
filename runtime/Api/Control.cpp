//===- Control.cpp - What wait, init, shutdown and set become -------------===//

#include "Api/Constructs.h"
#include "Api/Version.h"
#include "Heap/HeapBlocks.h"
#include "Support/Settings.h"

using namespace accc::runtime;

/// A word that names no device of ours selects nothing, as for another vendor.
static std::optional<acc_device_t> typeOf(const char *Word) {
  if (!Word || std::string_view(Word) == "*")
    return acc_device_current;
  return parseDeviceType(Word);
}

// The parameters are named in the style of the C header.
// NOLINTBEGIN(readability-identifier-naming)

void accc_wait(const accc_directive *directive) {
  requireVersion(directive);
  accc_directive Wait = *directive;
  if (Wait.wait_count == 0)
    Wait.flags |= ACCC_WAIT_ALL;
  if (!(Wait.flags & ACCC_DISABLED))
    applyWaits(Wait, Wait.async, locationOf(Wait, acc_construct_wait));
}

void accc_init(const char *type, int number) {
  if (std::optional<acc_device_t> Type = typeOf(type))
    startDevices(*Type, number, {.Function = "acc init"});
}

void accc_shutdown(const char *type, int number) {
  if (std::optional<acc_device_t> Type = typeOf(type))
    shutDownDevices(*Type, number, {.Function = "acc shutdown"});
}

void accc_set_device(const char *type, int number) {
  CallerState Kept;
  if (std::optional<acc_device_t> Type = typeOf(type))
    selectDevice(*Type, number);
}

void accc_set_default_async(int async) { acc_set_default_async(async); }

void accc_configure(unsigned flags) {
  CallerState Kept;
  if (flags & ACCC_PROFILE_ON)
    settings().Profile = true;
  if (flags & ACCC_MULTICORE)
    preferThreads();
  if (flags & ACCC_MANAGED) {
    settings().Managed = true;
    keepTrackOfSmallBlocks();
  }
  if (flags & ACCC_MANAGED && !accc_heap_block)
    warn({}, "the heap is not tracked; link the program with accc, and give "
             "the `managed` flag there too");
}

// NOLINTEND(readability-identifier-naming)
