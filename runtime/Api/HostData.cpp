//===- HostData.cpp - What host_data becomes ------------------------------===//

#include "Api/CaptureScope.h"
#include "Api/Version.h"
#include "Data/ForeignMemory.h"
#include "Data/Homes.h"
#include "Heap/HeapBlocks.h"

using namespace accc::runtime;

namespace {

/// Data that is present for the time of a host_data construct alone.
class LentData : public Scope {
public:
  LentData(Queue &On, const Location &Where, const Item &Whole)
      : Owner(On.Owner), Where(Where), Data{Whole} {
    enterData(On, Where, Data, Lifetime::Structured);
  }
  ~LentData() override {
    withQueue(&Owner, ACCC_ASYNC_SYNC, Where, [&](Queue &On) {
      // A library may be at work in any stream that it was given.
      Owner.finishAll();
      exitData(On, Where, Data, Lifetime::Structured);
    });
  }

private:
  Device &Owner;
  Location Where;
  Items Data;
};

} // namespace

// The parameters are named in the style of the C header.
// NOLINTBEGIN(readability-identifier-naming)

/// Declared in accc_host.h.
extern "C" void accc_lend(accc_scope *scope, const accc_directive *directive,
                          const char *name, const volatile void *host,
                          accc_int bytes) {
  requireVersion(directive);
  Device *Target = activeDevice();
  if (!host || !Target || !Target->driver().sharesAddresses() ||
      directive->flags & (ACCC_DISABLED | ACCC_IF_PRESENT))
    return;
  Int Address = toAddress(host);
  Location Where = locationOf(*directive, acc_construct_host_data);
  withQueue(Target, ACCC_ASYNC_SYNC, Where, [&](Queue &On) {
    PresentTable &Table = tableOf(On);
    Span Block = bytes < 0 ? findHeapBlock(Address) : Span::at(Address, bytes);
    if (Block.empty() || Table.findTarget(Address) ||
        Table.findOnDevice(Address) || Table.EmptyRanges.contains(Address))
      return;
    scope->state = static_cast<Scope *>(new LentData(
        On, Where,
        {.Name = name, .Core = Block, .End = Block.End, .Base = Address}));
  });
}

void *accc_use_device(const accc_directive *directive, const char *name,
                      const volatile void *host) {
  requireVersion(directive);
  Int Address = toAddress(host);
  if (!host || directive->flags & ACCC_DISABLED)
    return toPointer(Address);
  Location Where = locationOf(*directive, acc_construct_host_data);
  if (meetsCapturedData(Where))
    asGuest([&] { uniteCaptured(Address, Where); });
  withQueue(activeDevice(), ACCC_ASYNC_SYNC, Where, [&](Queue &On) {
    PresentTable &Table = tableOf(On);
    Table.noteGivenAddress(On.Owner);
    ForeignMemory Others(On.Owner, {Address});
    if (Mapping *Home = Table.findTarget(Address))
      Address = Table.deviceAddressOf(*Home, Address, On.Owner);
    else if (!(directive->flags & ACCC_IF_PRESENT) &&
             !Table.findOnDevice(Address) &&
             !Table.EmptyRanges.contains(Address) &&
             findManagedBlock(Address).empty())
      stopAbsent(name, Span::at(Address, 1), Where);
  });
  return toPointer(Address);
}

// NOLINTEND(readability-identifier-naming)
