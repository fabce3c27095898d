//===- OpenCLRoutines.cpp - openacc.h: OpenCL's objects -------------------===//

#include "Api/Calls.h"

using namespace accc::runtime;

/// Null for the host, and for a device of another driver.
static Device *openclDevice() {
  askForOpenCL();
  Device *Current = activeDevice();
  return Current && Current->Info.Api == acc_device_api_opencl ? Current
                                                               : nullptr;
}

void *acc_get_current_opencl_device() {
  Device *Current = openclDevice();
  return Current ? Current->driver().nativeDevice() : nullptr;
}

void *acc_get_current_opencl_context() {
  void *Context = nullptr;
  withQueue(
      openclDevice(), acc_async_sync, {.Function = __func__},
      [&](Queue &On) { Context = On.Owner.startedDriver().nativeContext(); });
  return Context;
}

void *acc_get_opencl_queue(int Async) {
  driver::Queue Commands = nullptr;
  withQueue(openclDevice(), Async, {.Function = __func__}, [&](Queue &On) {
    On.share();
    Commands = On.handle();
  });
  return Commands;
}

/// No buffer if \p Address is not on the device.
static Place shareBuffer(Device &Target, Int Address) {
  PresentTable &Table = tableOf(Target);
  Mapping *Home = Table.find(Address);
  if (!Home)
    return {};
  Table.IsSharedWithUser = Home->Defined = true;
  Place At = Home->placeOf(Address);
  if (At.Buffer || !Target.Info.SharesMemory)
    return At;
  Span Wrapped = {alignDown(Home->At.Offset, WrapAlignment),
                  Home->At.Offset + Home->whole().size()};
  if (!Home->Wrapper)
    Home->Wrapper = Target.Pool.wrap(Wrapped, true, nullptr);
  return {Home->Wrapper, At.Offset - Wrapped.Begin};
}

void *acc_get_opencl_buffer(const void *Data, size_t *Offset) {
  Loan::MayJoin Joining;
  Place At;
  withQueue(openclDevice(), acc_async_sync, {.Function = __func__},
            [&](Queue &On) { At = shareBuffer(On.Owner, toAddress(Data)); });
  if (Offset)
    *Offset = At.Buffer ? At.Offset : 0;
  return At.Buffer;
}
