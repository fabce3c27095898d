//===- DataRoutines.cpp - openacc.h: mapped data --------------------------===//

#include "Api/CaptureScope.h"
#include "Data/Pointers.h"
#include "Heap/HeapBlocks.h"
#include "Support/Modules.h"

#include <dlfcn.h>

using namespace accc::runtime;

namespace {

/// Calls \p Action as for a directive with one clause.
template <typename Function>
void withItem(const char *Routine, accc_action Clause, void *Host, size_t Bytes,
              int Async, Function Action) {
  Location Where = {.Function = Routine};
  if (!Host && Bytes)
    noteNullPointer(Where);
  if (!Host || (!Bytes && Clause >= ACCC_UPDATE_HOST))
    return;
  Loan::MayJoin Joining;
  Span Extent = Span::at(toAddress(Host), Int(Bytes));
  Items Data = {{.Action = Clause,
                 .Core = Extent,
                 .End = Extent.End,
                 .Base = Extent.Begin,
                 .IsEmpty = !Bytes}};
  if (CallerState Kept; meetsCapturedData(Where))
    updateCaptured(Data, Where);
  withQueue(activeDevice(), Async, Where,
            [&](Queue &On) { Action(On, Where, Data); });
}

void enter(const char *Routine, accc_action Clause, void *Host, size_t Bytes,
           int Async) {
  withItem(Routine, Clause, Host, Bytes, Async,
           [](Queue &On, const Location &Where, Items &Data) {
             enterData(On, Where, Data, Lifetime::Dynamic);
           });
}

void leave(const char *Routine, accc_action Clause, Lifetime Kind, void *Host,
           size_t Bytes, int Async) {
  withItem(Routine, Clause, Host, Bytes, Async,
           [&](Queue &On, const Location &Where, Items &Data) {
             exitData(On, Where, Data, Kind);
           });
}

void update(const char *Routine, accc_action Clause, void *Host, size_t Bytes,
            int Async) {
  withItem(Routine, Clause, Host, Bytes, Async,
           [](Queue &On, const Location &Where, Items &Data) {
             updateData(On, Where, Data, false);
           });
}

template <typename Function>
void changePointer(const char *Routine, void **Pointer, int Async,
                   Function Change) {
  Loan::MayJoin Joining;
  Location Where = {.Function = Routine};
  if (!Pointer)
    noteNullPointer(Where);
  withQueue(activeDevice(), Async, Where, [&](Queue &On) {
    PointerChanges Pointers(On, Where);
    Change(Pointers);
    Pointers.send();
  });
}

/// \p Query gets the device; on the host, the answer is \p OnHost.
template <typename T, typename Function>
T lookUp(const char *Routine, T OnHost, Function Query) {
  Loan::MayJoin Joining;
  T Answer = OnHost;
  withQueue(activeDevice(), acc_async_sync, {.Function = Routine},
            [&](Queue &On) { Answer = Query(On.Owner); });
  return Answer;
}

/// Another linker may have put CUDA's runtime in, where it has no name.
bool mayCallCuda() {
  static const bool May =
      asksForCuda() || !accc_watch_heap || dlsym(RTLD_DEFAULT, "cudaMalloc");
  return May;
}

/// Few programs use the address that acc_copyin returns. For large data, that
/// chance does not repay showing it to each region that the host runs.
void *deviceAddressOf(void *Host, bool WasAskedFor) {
  constexpr Int LargestShown = 32 * MiB;
  return lookUp("acc_deviceptr", Host, [&](Device &Target) -> void * {
    Mapping *Home = tableOf(Target).findOnHost(toAddress(Host));
    if (!Home)
      return nullptr;
    tableOf(Target).HasGivenAddresses |= Home->Core.size() <= LargestShown;
    if (WasAskedFor || (Target.driver().sharesAddresses() && mayCallCuda()))
      tableOf(Target).noteGivenAddress(Target);
    return toPointer(
        tableOf(Target).deviceAddressOf(*Home, toAddress(Host), Target));
  });
}

} // namespace

void acc_copyin_async(void *Host, size_t Bytes, int Async) {
  enter("acc_copyin", ACCC_COPYIN, Host, Bytes, Async);
}
void acc_create_async(void *Host, size_t Bytes, int Async) {
  enter("acc_create", ACCC_CREATE, Host, Bytes, Async);
}
void acc_copyout_async(void *Host, size_t Bytes, int Async) {
  leave("acc_copyout", ACCC_COPYOUT, Lifetime::Dynamic, Host, Bytes, Async);
}
void acc_copyout_finalize_async(void *Host, size_t Bytes, int Async) {
  leave("acc_copyout", ACCC_COPYOUT, Lifetime::AllDynamic, Host, Bytes, Async);
}
void acc_delete_async(void *Host, size_t Bytes, int Async) {
  leave("acc_delete", ACCC_DELETE, Lifetime::Dynamic, Host, Bytes, Async);
}
void acc_delete_finalize_async(void *Host, size_t Bytes, int Async) {
  leave("acc_delete", ACCC_DELETE, Lifetime::AllDynamic, Host, Bytes, Async);
}
void acc_update_device_async(void *Host, size_t Bytes, int Async) {
  update("acc_update_device", ACCC_UPDATE_DEVICE, Host, Bytes, Async);
}
void acc_update_self_async(void *Host, size_t Bytes, int Async) {
  update("acc_update_self", ACCC_UPDATE_HOST, Host, Bytes, Async);
}

void *acc_copyin(void *Host, size_t Bytes) {
  acc_copyin_async(Host, Bytes, acc_async_sync);
  return deviceAddressOf(Host, false);
}
void *acc_create(void *Host, size_t Bytes) {
  acc_create_async(Host, Bytes, acc_async_sync);
  return deviceAddressOf(Host, false);
}
void acc_copyout(void *Host, size_t Bytes) {
  acc_copyout_async(Host, Bytes, acc_async_sync);
}
void acc_copyout_finalize(void *Host, size_t Bytes) {
  acc_copyout_finalize_async(Host, Bytes, acc_async_sync);
}
void acc_delete(void *Host, size_t Bytes) {
  acc_delete_async(Host, Bytes, acc_async_sync);
}
void acc_delete_finalize(void *Host, size_t Bytes) {
  acc_delete_finalize_async(Host, Bytes, acc_async_sync);
}
void acc_update_device(void *Host, size_t Bytes) {
  acc_update_device_async(Host, Bytes, acc_async_sync);
}
void acc_update_self(void *Host, size_t Bytes) {
  acc_update_self_async(Host, Bytes, acc_async_sync);
}

void *acc_pcopyin(void *Host, size_t Bytes) { return acc_copyin(Host, Bytes); }
void *acc_pcreate(void *Host, size_t Bytes) { return acc_create(Host, Bytes); }
void *acc_present_or_copyin(void *Host, size_t Bytes) {
  return acc_copyin(Host, Bytes);
}
void *acc_present_or_create(void *Host, size_t Bytes) {
  return acc_create(Host, Bytes);
}

void acc_attach_async(void **Pointer, int Async) {
  if (Location Where = {.Function = "acc_attach"}; meetsCapturedData(Where))
    updateCaptured({{.Action = ACCC_ATTACH, .Slot = toAddress(Pointer)}},
                   Where);
  changePointer("acc_attach", Pointer, Async, [&](PointerChanges &Pointers) {
    Pointers.attach(toAddress(Pointer), nullptr);
  });
}
void acc_detach_async(void **Pointer, int Async) {
  changePointer("acc_detach", Pointer, Async, [&](PointerChanges &Pointers) {
    Pointers.detach(toAddress(Pointer), false);
  });
}
void acc_detach_finalize_async(void **Pointer, int Async) {
  changePointer("acc_detach", Pointer, Async, [&](PointerChanges &Pointers) {
    Pointers.detach(toAddress(Pointer), true);
  });
}
void acc_attach(void **Pointer) { acc_attach_async(Pointer, acc_async_sync); }
void acc_detach(void **Pointer) { acc_detach_async(Pointer, acc_async_sync); }
void acc_detach_finalize(void **Pointer) {
  acc_detach_finalize_async(Pointer, acc_async_sync);
}

int acc_is_present(void *Host, size_t Bytes) {
  return lookUp(__func__, true, [&](Device &Target) {
    Mapping *Home = tableOf(Target).findOnHost(toAddress(Host));
    return Home &&
           Home->whole().contains(Span::at(toAddress(Host), Int(Bytes)));
  });
}

void *acc_deviceptr(void *Host) {
  if (Location Where = {.Function = __func__}; meetsCapturedData(Where))
    asGuest([&] { uniteCaptured(toAddress(Host), Where); });
  return deviceAddressOf(Host, true);
}

void *acc_hostptr(void *Address) {
  return lookUp(__func__, Address, [&](Device &Target) {
    return toPointer(tableOf(Target).hostAddressOf(toAddress(Address)));
  });
}
