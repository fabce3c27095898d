//===- Verification.cpp - The functions that serve ACCC_VERIFY ------------===//
//
// No exception may leave them, since their callers may be C.
//
//===----------------------------------------------------------------------===//

#include "Api/Calls.h"
#include "Api/Handles.h"
#include "Api/Version.h"
#include "Support/Settings.h"

using namespace accc::runtime;

// The parameters are named in the style of the C header.
// NOLINTBEGIN(readability-identifier-naming)

int accc_is_verifying(void) { return settings().Verify; }

void accc_host_access(const volatile void *place, int access, const char *file,
                      int line) {
  CallerState Kept;
  if (!InHostFallback)
    noteHostAccess(toAddress(place), accc_access(access), {file, "", line});
}

void accc_unreduced(const accc_directive *directive, const char *name, int line,
                    int is_lost) {
  requireVersion(directive);
  CallerState Kept;
  if (!settings().Verify)
    return;
  Location Where = {directive->file, "", directive->line};
  std::string Message =
      concat("ACCC_VERIFY: ", quote(name), " gathers a result at line ", line,
             ", but a `reduction` clause is missing");
  if (is_lost)
    stop(Where, Message + "; it is firstprivate, so the result is lost");
  warn(Where,
       Message + "; accc gets it right, but the loop is not independent");
}

int accc_replay_begin(accc_region *region) {
  return settings().Verify && ask(region, &Verification::startReplay);
}

void accc_replay_scalar(accc_region *region, accc_int address, int bytes) {
  attempt(region, &Verification::replayScalar, Span::at(address, bytes));
}

int accc_replay_step(accc_region *region, int depth, int is_first, int line) {
  return int(answer(region, [&] {
    return unwrap<Verification>(region).replay().step(depth, is_first, line);
  }));
}

accc_int accc_replay_load(accc_region *region, int array, accc_int base,
                          accc_int offset, int bytes, int depth, int line) {
  return answer(region, [&] {
    return unwrap<Verification>(region).replay().load(
        {array, base, offset, bytes, depth, line});
  });
}

void accc_replay_store(accc_region *region, int array, accc_int base,
                       accc_int offset, int bytes, int depth, int line,
                       accc_int value) {
  unwrap<Execution>(region).attempt([&] {
    unwrap<Verification>(region).replay().store(
        {array, base, offset, bytes, depth, line}, value);
  });
}

// NOLINTEND(readability-identifier-naming)
