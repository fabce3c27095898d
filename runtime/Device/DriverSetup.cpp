//===- DriverSetup.cpp - Keeping drivers off the process's state ----------===//

#include "Device/DriverSetup.h"
#include "Support/Modules.h"

#include <array>
#include <random>

namespace accc::runtime {

namespace {

struct Handlers {
  std::mutex Mutex;
  /// What the program last had for each signal.
  std::array<struct sigaction, NSIG> Own = {};
  /// The code that drivers have brought.
  std::vector<Span> DriversCode;
};

Handlers &handlers() {
  static Handlers &Instance = *new Handlers;
  return Instance;
}

/// Sets the stack size of new threads to what \p Change makes of it. Returns
/// the size before.
template <typename Function> Int changeDefaultStack(Function Change) {
  pthread_attr_t Attributes;
  size_t Bytes = UsualStack;
  if (pthread_getattr_default_np(&Attributes) != 0)
    return Int(Bytes);
  pthread_attr_getstacksize(&Attributes, &Bytes);
  pthread_attr_setstacksize(&Attributes, Change(Int(Bytes)));
  pthread_setattr_default_np(&Attributes);
  pthread_attr_destroy(&Attributes);
  return Int(Bytes);
}

} // namespace

DriverSetup::DriverSetup()
    : Threads(listThreads()), StackBytes(changeDefaultStack([](Int Bytes) {
        return std::max(Bytes, UsualStack);
      })) {
  for (Span Code : listCode())
    Libraries.insert(Code.Begin);
  reclaimSignalHandlers();
  sigaltstack(nullptr, &SignalStack);
  // All threads share the state, so another one would draw from ours.
  if (isOnlyThread())
    OwnRandomState =
        initstate(std::random_device()(), RandomState, sizeof RandomState);
}

DriverSetup::~DriverSetup() {
  if (OwnRandomState)
    setstate(OwnRandomState);
  for (Span Code : listCode())
    if (!Libraries.contains(Code.Begin)) {
      std::lock_guard Lock(handlers().Mutex);
      handlers().DriversCode.push_back(Code);
    }
  reclaimSignalHandlers();
  sigaltstack(&SignalStack, nullptr);
  if (StackBytes < UsualStack)
    changeDefaultStack([&](Int) { return StackBytes; });
  noteDriversThreads(Threads);
}

void reclaimSignalHandlers() {
  Handlers &Known = handlers();
  std::lock_guard Lock(Known.Mutex);
  for (int Signal = 1; Signal < NSIG; ++Signal) {
    struct sigaction Now;
    if (sigaction(Signal, nullptr, &Now) != 0)
      continue;
    // Another thread of the program may change a handler at any time.
    auto Holds = [&](Span Code) {
      return Code.contains(toAddress(Now.sa_handler));
    };
    if (std::ranges::any_of(Known.DriversCode, Holds))
      sigaction(Signal, &Known.Own[Signal], nullptr);
    else
      Known.Own[Signal] = Now;
  }
}

} // namespace accc::runtime
