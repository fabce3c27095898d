//===- CudaRoutines.cpp - openacc.h: CUDA's objects -----------------------===//

#include "Api/Calls.h"

using namespace accc::runtime;

/// Null for the host, and for a device of another driver.
static Device *cudaDevice() {
  Device *Current = activeDevice();
  return Current && Current->Info.Api == acc_device_api_cuda ? Current
                                                             : nullptr;
}

void *acc_get_current_cuda_device() {
  Device *Current = cudaDevice();
  return Current ? Current->driver().nativeDevice() : nullptr;
}

void *acc_get_current_cuda_context() {
  void *Context = nullptr;
  withQueue(
      cudaDevice(), acc_async_sync, {.Function = __func__},
      [&](Queue &On) { Context = On.Owner.startedDriver().nativeContext(); });
  return Context;
}

void *acc_get_cuda_stream(int Async) {
  void *Stream = nullptr;
  withQueue(cudaDevice(), Async, {.Function = __func__}, [&](Queue &On) {
    On.share();
    Stream = On.Owner.driver().nativeQueue(On.handle());
  });
  return Stream;
}

int acc_set_cuda_stream(int Async, void *Stream) {
  return withQueue(cudaDevice(), Async, {.Function = __func__}, [&](Queue &On) {
    On.finish();
    On.Owner.driver().redirect(On.handle(), Stream);
    On.share();
  });
}
