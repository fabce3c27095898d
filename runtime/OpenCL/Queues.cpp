//===- Queues.cpp - OpenCL's commands and events --------------------------===//

#include "OpenCL/OpenCLDriver.h"

namespace accc::runtime::opencl {

OwnedQueue OpenCLDriver::createQueue(bool IsTimed) {
  return own(create(Cl.CreateCommandQueue, "clCreateCommandQueue", nullptr,
                    Context, Handle, IsTimed ? CL_QUEUE_PROFILING_ENABLE : 0));
}

void OpenCLDriver::write(driver::Queue On, Place To, const void *From,
                         Int Bytes, bool Blocking, OwnedEvent *Done,
                         const char *Name) {
  cl_event Event = nullptr;
  check(Cl.EnqueueWriteBuffer(native(On), native(To.Buffer), Blocking,
                              To.Offset, Bytes, From, 0, nullptr,
                              Done ? &Event : nullptr),
        "clEnqueueWriteBuffer", Name);
  if (Done)
    *Done = own(Event);
}

void OpenCLDriver::read(driver::Queue On, void *To, Place From, Int Bytes,
                        bool Blocking, OwnedEvent *Done, const char *Name) {
  cl_event Event = nullptr;
  check(Cl.EnqueueReadBuffer(native(On), native(From.Buffer), Blocking,
                             From.Offset, Bytes, To, 0, nullptr,
                             Done ? &Event : nullptr),
        "clEnqueueReadBuffer", Name);
  if (Done)
    *Done = own(Event);
}

void OpenCLDriver::copy(driver::Queue On, Place To, Place From, Int Bytes,
                        const char *Name) {
  check(Cl.EnqueueCopyBuffer(native(On), native(From.Buffer), native(To.Buffer),
                             From.Offset, To.Offset, Bytes, 0, nullptr,
                             nullptr),
        "clEnqueueCopyBuffer", Name);
}

void OpenCLDriver::zero(driver::Queue On, Place To, Int Bytes,
                        const char *Name) {
  const cl_ulong Zero = 0;
  size_t Width = (To.Offset | Bytes) % sizeof Zero ? 1 : sizeof Zero;
  check(Cl.EnqueueFillBuffer(native(On), native(To.Buffer), &Zero, Width,
                             To.Offset, Bytes, 0, nullptr, nullptr),
        "clEnqueueFillBuffer", Name);
}

void OpenCLDriver::launch(driver::Queue On, driver::Kernel Code,
                          const accc_grid &Grid, OwnedEvent *Done,
                          const char *Name) {
  size_t Global[3];
  size_t Local[3];
  for (int Axis = 0; Axis < 3; ++Axis) {
    Local[Axis] = Grid.items[Axis];
    Global[Axis] = Grid.groups[Axis] * Local[Axis];
  }
  // Kernels make up for the offset of a part; see NarrowGridPreamble.
  size_t Whole = Global[0];
  size_t Most = HasNarrowGrids ? UINT32_MAX / Local[0] * Local[0] : Whole;
  for (size_t Offset[3] = {}; Offset[0] < Whole; Offset[0] += Most) {
    Global[0] = std::min(Most, Whole - Offset[0]);
    cl_event Event = nullptr;
    check(Cl.EnqueueNDRangeKernel(native(On), native(Code), 3,
                                  Offset[0] ? Offset : nullptr, Global, Local,
                                  0, nullptr, Done ? &Event : nullptr),
          "clEnqueueNDRangeKernel", Name);
    if (Done)
      *std::exchange(Done, nullptr) = own(Event);
  }
}

bool OpenCLDriver::publish(driver::Queue On, driver::Buffer Wrapper,
                           Int Bytes) {
  // PoCL keeps no copy of such a buffer.
  if (IsPocl)
    return false;
  void *Mapped = create(Cl.EnqueueMapBuffer, "clEnqueueMapBuffer", nullptr,
                        native(On), native(Wrapper), CL_FALSE, CL_MAP_READ, 0,
                        Bytes, 0, nullptr, nullptr);
  check(Cl.EnqueueUnmapMemObject(native(On), native(Wrapper), Mapped, 0,
                                 nullptr, nullptr),
        "clEnqueueUnmapMemObject");
  return true;
}

OwnedEvent OpenCLDriver::mark(driver::Queue On) {
  cl_event Event = nullptr;
  check(Cl.EnqueueMarkerWithWaitList(native(On), 0, nullptr, &Event),
        "clEnqueueMarkerWithWaitList");
  return own(Event);
}

void OpenCLDriver::holdUntil(driver::Queue On, driver::Event Awaited) {
  cl_event Event = native(Awaited);
  check(Cl.EnqueueBarrierWithWaitList(native(On), 1, &Event, nullptr),
        "clEnqueueBarrierWithWaitList");
}

void OpenCLDriver::flush(driver::Queue On) {
  check(Cl.Flush(native(On)), "clFlush");
}

void OpenCLDriver::finish(driver::Queue On) {
  check(Cl.Finish(native(On)), "clFinish");
}

void OpenCLDriver::release(driver::Queue Old) {
  Cl.ReleaseCommandQueue(native(Old));
}

OwnedEvent OpenCLDriver::createEvent() {
  return own(create(Cl.CreateUserEvent, "clCreateUserEvent", nullptr, Context));
}

void OpenCLDriver::signal(driver::Event Own) {
  check(Cl.SetUserEventStatus(native(Own), CL_COMPLETE),
        "clSetUserEventStatus");
}

void OpenCLDriver::wait(driver::Event Awaited, const char *Name) {
  cl_event Event = native(Awaited);
  check(Cl.WaitForEvents(1, &Event), "clWaitForEvents", Name);
}

/// Below CL_COMPLETE, it is an error.
static cl_int statusOf(driver::Event Tested) {
  return query<cl_int>(Cl.GetEventInfo, "clGetEventInfo", native(Tested),
                       CL_EVENT_COMMAND_EXECUTION_STATUS);
}

bool OpenCLDriver::isComplete(driver::Event Tested) {
  cl_int Status = statusOf(Tested);
  check(std::min(Status, CL_SUCCESS), "an async command");
  return Status == CL_COMPLETE;
}

bool OpenCLDriver::hasEnded(driver::Event Tested) {
  return statusOf(Tested) <= CL_COMPLETE;
}

std::optional<CommandTimes> OpenCLDriver::timesOf(driver::Event Ended) {
  cl_ulong Queued = 0, Start = 0, End = 0;
  auto Read = [&](cl_profiling_info Name, cl_ulong &Time) {
    return Cl.GetEventProfilingInfo(native(Ended), Name, sizeof Time, &Time,
                                    nullptr) == CL_SUCCESS;
  };
  if (!Read(CL_PROFILING_COMMAND_QUEUED, Queued) ||
      !Read(CL_PROFILING_COMMAND_START, Start) ||
      !Read(CL_PROFILING_COMMAND_END, End))
    return std::nullopt;
  return CommandTimes{double(Int(Start - Queued)) * 1e-9,
                      double(Int(End - Start)) * 1e-9};
}

void OpenCLDriver::retain(driver::Event Shared) {
  check(Cl.RetainEvent(native(Shared)), "clRetainEvent");
}

void OpenCLDriver::release(driver::Event Old) { Cl.ReleaseEvent(native(Old)); }

} // namespace accc::runtime::opencl
