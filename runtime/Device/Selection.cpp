//===- Selection.cpp - Which device a thread uses -------------------------===//

#include "Device/Selection.h"
#include "Support/Modules.h"
#include "Support/Settings.h"
#include "Trace/Callbacks.h"

#include <unistd.h>

namespace accc::runtime {

namespace {

struct Choice {
  acc_device_t Type;
  int Number;
};

/// A thread that has chosen no device follows the first thread.
std::atomic<Choice> &firstThreadsChoice() {
  static std::atomic<Choice> Instance =
      Choice{settings().DeviceType, settings().DeviceNumber};
  return Instance;
}

thread_local std::optional<Choice> OwnChoice;

Choice currentChoice() {
  return OwnChoice ? *OwnChoice : firstThreadsChoice().load();
}

bool matches(const DeviceInfo &Info, acc_device_t Type) {
  const DeviceInfo &Best = allDevices().front().Info;
  // Two drivers may both offer the same card.
  bool IsDefault = Info.Api == Best.Api && Info.IsGpu == Best.IsGpu &&
                   Info.Type == Best.Type;
  switch (Type) {
  case acc_device_default:
  case acc_device_not_host:
  // NVIDIA's devices come first, so they are the default ones if there are any.
  case acc_device_nvidia:
    return IsDefault;
  case acc_device_opencl:
    if (Info.Api != acc_device_api_opencl)
      return false;
    // Those like the first of this type; or all, if none has it.
    for (const Device &Each : allDevices())
      if (Each.Info.Type == Type)
        return Info.Type == Type && Info.IsGpu == Each.Info.IsGpu;
    return true;
  case acc_device_gpu:
    return Info.IsGpu;
  case acc_device_cpu:
    return !Info.IsGpu;
  default:
    return Info.Type == Type;
  }
}

bool meansHost(acc_device_t Type) {
  return Type == acc_device_host || Type == acc_device_none ||
         settings().Offload == OffloadPolicy::Never;
}

bool meansNoDevice(acc_device_t Type) {
  return meansHost(Type) || Type == acc_device_multicore;
}

bool meansDefault(acc_device_t Type) {
  return Type == acc_device_default || Type == acc_device_not_host ||
         Type == acc_device_nvidia;
}

std::atomic<bool> OpenCLIsAsked = false;

/// Whether the threads cannot do what the default device is wanted for.
bool needsOpenCL() {
  static const bool FromStart =
      settings().needsDevice() || importsOpenCLObjects();
  return FromStart || OpenCLIsAsked;
}

/// Whether \p Type stands for the threads, since there is no GPU.
bool fallsToThreads(acc_device_t Type) {
  return meansDefault(Type) &&
         (allDevices().empty() ||
          (!allDevices().front().Info.IsGpu && !needsOpenCL()));
}

Fault noSuchType() {
  return Fault(concat("found no OpenCL device",
                      allDevices().empty() ? "" : " of the type asked for"),
               acc_error_device_type_unavailable);
}

Fault noSuchNumber(int Number) {
  return Fault(concat("there is no device number ", Number),
               acc_error_device_unavailable);
}

Device *resolve(Choice Wanted) {
  if (meansNoDevice(Wanted.Type) || fallsToThreads(Wanted.Type))
    return nullptr;
  std::vector<Device *> Devices = devicesOfType(Wanted.Type);
  if (Devices.empty()) {
    stopIfHeard({}, noSuchType());
    warn({}, explain(noSuchType()) + "; regions run on the host's threads");
    return nullptr;
  }
  size_t Number = Wanted.Number % Devices.size();
  // Ranks may well share a device.
  bool IsRank =
      settings().NumberIsLocalRank && Wanted.Number == settings().DeviceNumber;
  if (Number != size_t(Wanted.Number) && !IsRank) {
    Fault Missing = noSuchNumber(Wanted.Number);
    stopIfHeard({}, Missing);
    warn({}, concat(Missing.what(), "; using number ", Number));
  }
  return Devices[Number];
}

} // namespace

std::vector<Device *> devicesOfType(acc_device_t Type) {
  if (Type == acc_device_current)
    Type = currentChoice().Type;
  std::vector<Device *> Devices;
  if (!meansNoDevice(Type) && !isCutOffByFork())
    for (Device &Each : allDevices())
      if (matches(Each.Info, Type))
        Devices.push_back(&Each);
  return Devices;
}

Device *findDevice(acc_device_t Type, int Number) {
  std::vector<Device *> Devices = devicesOfType(Type);
  if (Devices.empty())
    return nullptr;
  if (Number >= 0)
    return resolve({Type, Number});
  if (std::ranges::count(Devices, currentDevice()))
    return currentDevice();
  return resolve({Type, settings().DeviceNumber});
}

void checkDevice(acc_device_t Type, int Number, const Location &Where) {
  if (Type == acc_device_default)
    Type = settings().DeviceType;
  if (Type == acc_device_current || Type == acc_device_none)
    Type = currentChoice().Type;
  if (meansNoDevice(Type) || (meansDefault(Type) && Number <= 0) ||
      isForked() || !hasErrorCallbacks())
    return;
  int Count = int(devicesOfType(Type).size());
  if (Count == 0 && !meansDefault(Type))
    stopIfHeard(Where, noSuchType());
  if (Number >= Count)
    stopIfHeard(Where, noSuchNumber(Number));
}

bool isHostSelected() { return meansHost(currentChoice().Type); }

bool areThreadsSelected() {
  return currentChoice().Type == acc_device_multicore;
}

bool isDeviceLeftOpen() {
  return currentChoice().Type == acc_device_default && !needsOpenCL();
}

bool mayUseCpuDevice() {
  acc_device_t Type = currentChoice().Type;
  return Type == acc_device_cpu || Type == acc_device_opencl ||
         (meansDefault(Type) && needsOpenCL());
}

void askForOpenCL() { OpenCLIsAsked = true; }

void preferThreads() {
  if (settings().DeviceType != acc_device_default)
    return;
  settings().DeviceType = acc_device_multicore;
  firstThreadsChoice() = {acc_device_multicore, 0};
}

Device *currentDevice() {
  thread_local Choice Resolved = {acc_device_none, 0};
  thread_local bool WasAsked = false;
  thread_local Device *Current = nullptr;
  Choice Wanted = currentChoice();
  // A child of fork has lost nothing if its parent used the threads.
  if (isForked() &&
      (meansNoDevice(Wanted.Type) ||
       (areDevicesKnown() && fallsToThreads(Wanted.Type)) || isCutOffByFork()))
    return nullptr;
  if (Wanted.Type != Resolved.Type || Wanted.Number != Resolved.Number ||
      WasAsked != OpenCLIsAsked) {
    WasAsked = OpenCLIsAsked;
    Current = resolve(Wanted);
    Resolved = Wanted;
  }
  return Current;
}

void selectDevice(acc_device_t Type, int Number) {
  Choice Before = currentChoice();
  if (Type == acc_device_default)
    Type = settings().DeviceType;
  if (Type == acc_device_current || Type == acc_device_none)
    Type = Before.Type;
  // The threads read as the host, so a program may put that type back.
  if (Type == acc_device_host &&
      (Before.Type == acc_device_multicore ||
       (areDevicesKnown() && fallsToThreads(Before.Type))))
    Type = Before.Type;
  OwnChoice = {Type, Number < 0 ? Before.Number : Number};
  if (gettid() == getpid())
    firstThreadsChoice() = *OwnChoice;
}

} // namespace accc::runtime
