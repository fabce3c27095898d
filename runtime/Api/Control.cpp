//===- Control.cpp - What wait, init, shutdown and set become -------------===//

#include "Api/Constructs.h"
#include "Api/Version.h"
#include "Heap/HeapBlocks.h"
#include "Support/Settings.h"
#include "Trace/Callbacks.h"

using namespace accc::runtime;

/// A word that names no device of ours selects nothing, as for another vendor.
static std::optional<acc_device_t> typeOf(const char *Word,
                                          const Location &Where) {
  if (!Word || std::string_view(Word) == "*")
    return acc_device_current;
  std::optional<acc_device_t> Type = parseDeviceType(Word);
  if (CallerState Kept; !Type)
    stopIfHeard(Where, Fault(concat("there is no device of type ", quote(Word)),
                             acc_error_device_type_unavailable));
  return Type;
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
  Location Where = {.Function = "acc init", .Construct = acc_construct_init};
  if (std::optional<acc_device_t> Type = typeOf(type, Where))
    startDevices(*Type, number, Where);
}

void accc_shutdown(const char *type, int number) {
  Location Where = {.Function = "acc shutdown",
                    .Construct = acc_construct_shutdown};
  if (std::optional<acc_device_t> Type = typeOf(type, Where))
    shutDownDevices(*Type, number, Where);
}

void accc_set_device(const char *type, int number) {
  CallerState Kept;
  Location Where = {.Function = "acc set", .Construct = acc_construct_set};
  if (std::optional<acc_device_t> Type = typeOf(type, Where)) {
    checkDevice(*Type, number, Where);
    selectDevice(*Type, number);
  }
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
