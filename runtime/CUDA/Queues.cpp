//===- Queues.cpp - CUDA's commands and events ----------------------------===//

#include "CUDA/CudaDriver.h"

namespace accc::runtime::cuda {

static Stream &native(driver::Queue Handle) {
  return *reinterpret_cast<Stream *>(Handle);
}

static Event &native(driver::Event Handle) {
  return *reinterpret_cast<Event *>(Handle);
}

static CUevent record(CUstream On, bool IsTimed) {
  CUevent Made = nullptr;
  check(Cu.EventCreate(&Made, IsTimed ? 0 : EventWithoutTiming),
        "cuEventCreate");
  check(Cu.EventRecord(Made, On), "cuEventRecord");
  return Made;
}

OwnedQueue CudaDriver::createQueue(bool IsTimed) {
  InContext Current(Context);
  // It keeps its order with the default stream, which most libraries use.
  CUstream Made = nullptr;
  check(Cu.StreamCreate(&Made, 0), "cuStreamCreate");
  if (IsTimed && !Epoch) {
    Epoch = record(Made, true);
    check(Cu.EventSynchronize(Epoch), "cuEventSynchronize");
    EpochOnHost = Clock::now();
  }
  return {*this,
          reinterpret_cast<driver::Queue>(new Stream{Made, Made, IsTimed})};
}

void CudaDriver::submit(driver::Queue On, OwnedEvent *Done,
                        Streams::Command Command) {
  InContext Current(Context);
  if (!Done)
    return Order.submit(native(On), std::move(Command));
  OwnedEvent Own = createEvent();
  Order.submit(native(On), [this, Own, IsTimed = native(On).IsTimed,
                            Command = std::move(Command)](CUstream Handle) {
    Event &Around = native(Own);
    try {
      if (IsTimed)
        Around.Start = record(Handle, true);
      Command(Handle);
      Around.End = record(Handle, IsTimed);
    } catch (const Fault &) {
      Order.signal(Around);
      throw;
    }
    Order.signal(Around);
  });
  *Done = std::move(Own);
}

void CudaDriver::write(driver::Queue On, Place To, const void *From, Int Bytes,
                       bool Blocking, OwnedEvent *Done, const char *Name) {
  submit(On, Done, [=](CUstream Handle) {
    check(Cu.MemcpyHtoDAsync(addressOf(To), From, Bytes, Handle),
          "cuMemcpyHtoDAsync", Name);
  });
  if (Blocking)
    finish(On);
}

void CudaDriver::read(driver::Queue On, void *To, Place From, Int Bytes,
                      bool Blocking, OwnedEvent *Done, const char *Name) {
  submit(On, Done, [=](CUstream Handle) {
    check(Cu.MemcpyDtoHAsync(To, addressOf(From), Bytes, Handle),
          "cuMemcpyDtoHAsync", Name);
  });
  if (Blocking)
    finish(On);
}

void CudaDriver::copy(driver::Queue On, Place To, Place From, Int Bytes,
                      const char *Name) {
  // CUDA would make the copy, in any order.
  if (Span::at(addressOf(To), Bytes).overlaps(Span::at(addressOf(From), Bytes)))
    throw Fault("the two ranges of a copy overlap", acc_error_invalid_argument);
  submit(On, nullptr, [=](CUstream Handle) {
    check(Cu.MemcpyDtoDAsync(addressOf(To), addressOf(From), Bytes, Handle),
          "cuMemcpyDtoDAsync", Name);
  });
}

void CudaDriver::zero(driver::Queue On, Place To, Int Bytes, const char *Name) {
  submit(On, nullptr, [=](CUstream Handle) {
    check(Cu.MemsetD8Async(addressOf(To), 0, Bytes, Handle), "cuMemsetD8Async",
          Name);
  });
}

void CudaDriver::launch(driver::Queue On, driver::Kernel Code,
                        const accc_grid &Grid, OwnedEvent *Done,
                        const char *Name) {
  Launch Next = {native(Code), {}, {}, Name};
  std::ranges::copy(Grid.groups, Next.Groups.begin());
  std::ranges::copy(Grid.items, Next.Items.begin());
  if (Done)
    return submit(On, Done, std::bind_front(&Launch::run, std::move(Next)));
  InContext Current(Context);
  Order.launch(native(On), std::move(Next));
}

OwnedEvent CudaDriver::mark(driver::Queue On) {
  OwnedEvent Done;
  submit(On, &Done, [](CUstream) {});
  return Done;
}

void CudaDriver::holdUntil(driver::Queue On, driver::Event Awaited) {
  InContext Current(Context);
  retain(Awaited);
  Order.submit(
      native(On),
      [Own = OwnedEvent(*this, Awaited)](CUstream Handle) {
        if (CUevent End = native(Own).End)
          check(Cu.StreamWaitEvent(Handle, End, 0), "cuStreamWaitEvent");
      },
      &native(Awaited));
}

void CudaDriver::flush(driver::Queue On) {
  InContext Current(Context);
  Order.flush(native(On));
}

void CudaDriver::finish(driver::Queue On) {
  InContext Current(Context);
  Order.issueAll(native(On));
  check(Cu.StreamSynchronize(native(On).Handle), "cuStreamSynchronize");
}

void *CudaDriver::nativeQueue(driver::Queue Own) {
  InContext Current(Context);
  Order.issueAll(native(Own));
  return native(Own).Handle;
}

bool CudaDriver::redirect(driver::Queue Own, void *Native) {
  native(Own).Handle = static_cast<CUstream>(Native);
  return true;
}

void CudaDriver::release(driver::Queue Old) {
  InContext Current(Context);
  Cu.StreamDestroy(native(Old).Own);
  delete &native(Old);
}

OwnedEvent CudaDriver::createEvent() {
  return {*this,
          reinterpret_cast<driver::Event>(new Event{.Enqueued = Clock::now()})};
}

void CudaDriver::signal(driver::Event Own) {
  InContext Current(Context);
  Order.signal(native(Own));
}

void CudaDriver::wait(driver::Event Awaited, const char *Name) {
  InContext Current(Context);
  Order.awaitIssue(native(Awaited));
  if (CUevent End = native(Awaited).End)
    check(Cu.EventSynchronize(End), "cuEventSynchronize", Name);
}

static Status statusOf(const Event &Tested) {
  if (Tested.IsPending)
    return Status::NotReady;
  return Tested.End ? Cu.EventQuery(Tested.End) : Status::Success;
}

bool CudaDriver::isComplete(driver::Event Tested) {
  InContext Current(Context);
  Status Now = statusOf(native(Tested));
  if (Now != Status::NotReady)
    check(Now, "an async command");
  return Now == Status::Success;
}

bool CudaDriver::hasEnded(driver::Event Tested) {
  InContext Current(Context);
  return statusOf(native(Tested)) != Status::NotReady;
}

std::optional<CommandTimes> CudaDriver::timesOf(driver::Event Ended) {
  InContext Current(Context);
  const Event &Around = native(Ended);
  float Start = 0, Duration = 0;
  if (Around.IsPending || !Around.Start ||
      Cu.EventElapsedTime(&Start, Epoch, Around.Start) != Status::Success ||
      Cu.EventElapsedTime(&Duration, Around.Start, Around.End) !=
          Status::Success)
    return std::nullopt;
  std::chrono::duration<double> Enqueued = Around.Enqueued - EpochOnHost;
  return CommandTimes{std::max(Start * 1e-3 - Enqueued.count(), 0.0),
                      Duration * 1e-3};
}

void CudaDriver::retain(driver::Event Shared) { ++native(Shared).Owners; }

void CudaDriver::release(driver::Event Old) {
  if (--native(Old).Owners > 0)
    return;
  InContext Current(Context);
  for (CUevent Each : {native(Old).Start, native(Old).End})
    if (Each)
      Cu.EventDestroy(Each);
  delete &native(Old);
}

} // namespace accc::runtime::cuda
