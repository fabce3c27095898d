//===- MemoryRoutines.cpp - openacc.h: device memory ----------------------===//

#include "Api/Calls.h"
#include "Data/ForeignMemory.h"
#include "Data/Homes.h"
#include "Trace/Callbacks.h"

#include <cstring>

using namespace accc::runtime;

namespace {

Span spanOf(const void *Start, size_t Bytes) {
  return Span::at(toAddress(Start), Int(Bytes));
}

MappingRef allocate(Queue &On, Int Bytes) {
  MemoryPool &Pool = On.Owner.Pool;
  auto New = std::make_shared<Mapping>();
  Block Memory = On.Owner.Info.SharesMemory || isForked()
                     ? Pool.allocateOnHost(Bytes)
                     : Pool.allocate(Bytes, nullptr);
  New->File = "acc_malloc";
  New->At = *Memory;
  New->Storage = Memory;
  New->Core = Span::at(Pool.addressOf(New->At), Bytes);
  New->End = New->Core.End;
  New->InDeviceSpace = true;
  return New;
}

/// The device memory that holds \p Bytes; null where any memory is the
/// device's.
Mapping *deviceMemory(Queue &On, Span Bytes, const Location &Where) {
  Mapping *Home = tableOf(On).findOnDevice(Bytes.Begin);
  if (Home && Home->whole().contains(Bytes))
    return Home;
  Mapping *Stranded = tableOf(On).findOnHost(Bytes.Begin);
  if (Home ||
      !(On.Owner.Info.SharesMemory || (Stranded && Stranded->isOnHost())))
    stop(Where, concat("the ", Bytes, " are not in the device's memory"),
         acc_error_invalid_argument);
  return nullptr;
}

Place placeOf(Queue &On, Span Bytes, bool Written, const Location &Where) {
  Mapping *Home = deviceMemory(On, Bytes, Where);
  if (!Home)
    return {nullptr, Bytes.Begin};
  if (Written)
    Home->noteWrite(On, Bytes);
  Home->noteUse(On);
  return Home->placeOf(Bytes.Begin);
}

void requireAddresses(const void *First, const void *Second,
                      const Location &Where) {
  if (!First || !Second)
    stop(Where, "an address is null", acc_error_invalid_null_pointer);
}

/// Calls \p Copy with the queue; on the host, copies by itself.
template <typename Function>
void copyMemory(const char *Routine, void *To, void *From, size_t Bytes,
                int Async, Function Copy) {
  Location Where = {.Function = Routine};
  if (Bytes == 0)
    return;
  requireAddresses(To, From, Where);
  if (!withQueue(activeDevice(), Async, Where, [&](Queue &On) {
        ForeignMemory Others(On.Owner, {toAddress(To), toAddress(From)});
        Copy(On, Where);
      }))
    std::memmove(To, From, Bytes);
}

Mapping &presentData(Queue &On, Span Bytes, const Location &Where) {
  Item Data = {.Core = Bytes, .End = Bytes.End, .Base = Bytes.Begin};
  Mapping *Home = findHome(tableOf(On), Data, Where);
  if (!Home)
    stopAbsent(nullptr, Bytes, Where);
  return *Home;
}

} // namespace

void *acc_malloc(size_t Bytes) {
  if (Bytes == 0 || Bytes > size_t(std::numeric_limits<Int>::max()))
    return nullptr;
  Location Where = {.Function = __func__};
  void *Address = nullptr;
  auto Allocate = [&](Queue &On) {
    try {
      Span New = tableOf(On).insert(allocate(On, Int(Bytes))).Core;
      announce(acc_ev_alloc, {&On.Owner.driver(), {Where}, On.Number, New});
      Address = toPointer(New.Begin);
      tableOf(On).noteGivenAddress(On.Owner);
    } catch (const std::exception &Error) {
      warn(Where, explain(Error));
    }
  };
  return withQueue(activeDevice(), acc_async_sync, Where, Allocate)
             ? Address
             : std::malloc(Bytes);
}

void acc_free(void *Address) {
  if (!Address)
    return;
  Location Where = {.Function = __func__};
  auto Free = [&](Queue &On) {
    Mapping *Old = tableOf(On).findOnDevice(toAddress(Address));
    if (!Old || Old->Original || Old->IsForeign ||
        Old->Core.Begin != toAddress(Address))
      stop(Where, concat(Address, " is not from acc_malloc on this device"),
           acc_error_invalid_argument);
    announce(acc_ev_free, {&On.Owner.driver(), {Where}, On.Number, Old->Core});
    tableOf(On).erase(*Old, On);
  };
  if (!withQueue(activeDevice(), acc_async_sync, Where, Free))
    std::free(Address);
}

void acc_map_data(void *Host, void *Address, size_t Bytes) {
  Location Where = {.Function = __func__};
  withQueue(activeDevice(), acc_async_sync, Where, [&](Queue &On) {
    PresentTable &Table = tableOf(On);
    Span Extent = spanOf(Host, Bytes);
    requireAddresses(Host, Address, Where);
    if (!Bytes)
      stop(Where, "the size is 0", acc_error_invalid_argument);
    if (auto Others = Table.overlapping(Extent); !Others.empty())
      stop(Where,
           concat("the ", Extent, " are present already, as ",
                  Others.front()->describe()),
           acc_error_present);
    ForeignMemory Others(On.Owner, {toAddress(Address)});
    Mapping *Memory = deviceMemory(On, spanOf(Address, Bytes), Where);
    auto New = std::make_shared<Mapping>();
    New->File = Where.Function;
    New->Core = Extent;
    New->End = Extent.End;
    New->Base = Extent.Begin;
    New->DeviceAddress = toAddress(Address);
    New->At = Memory ? Memory->placeOf(New->DeviceAddress)
                     : Place{nullptr, New->DeviceAddress};
    New->Storage = Memory ? Memory->Storage : nullptr;
    New->UserMapped = true;
    Table.insert(New);
  });
}

void acc_unmap_data(void *Host) {
  Location Where = {.Function = __func__};
  withQueue(activeDevice(), acc_async_sync, Where, [&](Queue &On) {
    Mapping *Old = tableOf(On).findOnHost(toAddress(Host));
    if (!Old || !Old->UserMapped || Old->Core.Begin != toAddress(Host))
      stop(Where, concat(Host, " was not mapped by acc_map_data"),
           Host ? acc_error_invalid_argument : acc_error_invalid_null_pointer);
    if (Old->StructuredCount > 0)
      stop(Where, "a data construct still uses " + Old->describe(),
           acc_error_present);
    tableOf(On).erase(*Old, On);
  });
}

void acc_memcpy_to_device_async(void *To, void *From, size_t Bytes, int Async) {
  copyMemory("acc_memcpy_to_device", To, From, Bytes, Async,
             [&](Queue &On, const Location &Where) {
               On.upload(placeOf(On, spanOf(To, Bytes), true, Where), From,
                         Int(Bytes), {Where});
             });
}

void acc_memcpy_from_device_async(void *To, void *From, size_t Bytes,
                                  int Async) {
  copyMemory("acc_memcpy_from_device", To, From, Bytes, Async,
             [&](Queue &On, const Location &Where) {
               On.download(To, placeOf(On, spanOf(From, Bytes), false, Where),
                           Int(Bytes), {Where});
               // So it is under nvc, and Kokkos counts on that.
               On.finish();
             });
}

void acc_memcpy_device_async(void *To, void *From, size_t Bytes, int Async) {
  copyMemory("acc_memcpy_device", To, From, Bytes, Async,
             [&](Queue &On, const Location &Where) {
               On.copy(placeOf(On, spanOf(To, Bytes), true, Where),
                       placeOf(On, spanOf(From, Bytes), false, Where),
                       Int(Bytes), nullptr);
             });
}

void acc_memcpy_d2d_async(void *To, void *From, size_t Bytes, int ToNumber,
                          int FromNumber, int Async) {
  CallerState Kept;
  // Devices share no context, so the data passes through the host.
  constexpr Int Step = 64 * MiB;
  Location Where = {.Function = "acc_memcpy_d2d"};
  if (Bytes == 0)
    return;
  requireAddresses(To, From, Where);
  for (int Number : {FromNumber, ToNumber})
    checkDevice(acc_device_current, Number, Where);
  Device *Source = findDevice(acc_device_current, FromNumber);
  Device *Destination = findDevice(acc_device_current, ToNumber);
  for (Span Piece : piecesOf({0, Int(Bytes)}, Step)) {
    Int Size = Piece.size();
    Span Read = Piece.shifted(toAddress(From));
    Span Written = Piece.shifted(toAddress(To));
    std::string Values(Size, 0);
    bool OnDevice = withQueue(Source, Async, Where, [&](Queue &On) {
      On.fetch(Values.data(), presentData(On, Read, Where).placeOf(Read.Begin),
               Size, {Where});
    });
    withQueue(Destination, acc_async_sync, Where, [&](Queue &On) {
      presentData(On, Written, Where)
          .write(On, Written, Values.data(), {Where});
    });
    if (!OnDevice)
      std::memmove(toPointer(Written.Begin), toPointer(Read.Begin), Size);
  }
}

void acc_memcpy_to_device(void *To, void *From, size_t Bytes) {
  acc_memcpy_to_device_async(To, From, Bytes, acc_async_sync);
}
void acc_memcpy_from_device(void *To, void *From, size_t Bytes) {
  acc_memcpy_from_device_async(To, From, Bytes, acc_async_sync);
}
void acc_memcpy_device(void *To, void *From, size_t Bytes) {
  acc_memcpy_device_async(To, From, Bytes, acc_async_sync);
}
void acc_memcpy_d2d(void *To, void *From, size_t Bytes, int ToNumber,
                    int FromNumber) {
  acc_memcpy_d2d_async(To, From, Bytes, ToNumber, FromNumber, acc_async_sync);
}
