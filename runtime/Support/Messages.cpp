//===- Messages.cpp - Warnings, errors and where they arose ---------------===//

#include "Support/Messages.h"
#include "Support/Threads.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <unistd.h>

namespace accc::runtime {

namespace {

/// The error for which this thread is calling the program.
thread_local const FatalError *Pending = nullptr;
/// The process of the thread that is stopping, so that a child of fork is free.
std::atomic<pid_t> Stopper = 0;

[[noreturn]] void sleepForGood() {
  for (;;)
    pause();
}

std::string prefix(const Location &Where) {
  if (Where.File)
    return concat("accc: ", Where.File, ":", Where.Line, ": ");
  return concat("accc: ", Where.Function, *Where.Function ? ": " : "");
}

} // namespace

std::ostream &operator<<(std::ostream &Stream, Span Bytes) {
  return Stream << Bytes.size() << " bytes at 0x" << std::hex << Bytes.Begin
                << std::dec;
}

std::string quote(const char *Name) {
  return Name ? concat("'", Name, "'") : "the data";
}

void printLine(const std::string &Line) {
  // A thread that waits for its data may hold the lock of stderr.
  dprintf(STDERR_FILENO, "%s\n", Line.c_str());
}

void printOnce(const std::string &Line) {
  static std::mutex Mutex;
  static auto &Said = *new std::set<std::string>;
  std::lock_guard Lock(Mutex);
  if (Said.insert(Line).second)
    printLine(Line);
}

void warn(const Location &Where, const std::string &Message) {
  printOnce(prefix(Where) + "warning: " + Message);
}

void stop(const Location &Where, const std::string &Message, acc_error_t Code,
          Int Status) noexcept {
  if (!Pending && ErrorHandler) {
    FatalError Met = {Where, Message, Code, Status};
    Pending = &Met;
    ErrorHandler(Met);
    Pending = nullptr;
  }
  halt(Where, Message);
}

void halt(const Location &Where, const std::string &Message) {
  std::fflush(nullptr);
  if (Pending)
    printLine(prefix(Pending->Where) + "error: " + Pending->Message);
  printLine(prefix(Where) + "error: " + Message);
  // Exit handlers would go on with stale data.
  std::_Exit(EXIT_FAILURE);
}

bool isStopping() { return Pending; }

bool isStoppingAfterFault() {
  return Pending &&
         (Pending->Code == acc_error_execution ||
          Pending->Code == acc_error_system ||
          Pending->Code == acc_error_device_shutdown || actsAsHelper());
}

void becomeOnlyStoppingThread() {
  if (Stopper.exchange(getpid()) == getpid())
    sleepForGood();
}

void yieldToStoppingThread() {
  if (!Pending && Stopper == getpid())
    sleepForGood();
}

Fault asFault(const std::exception &Thrown) {
  const auto *Known = dynamic_cast<const Fault *>(&Thrown);
  return Known ? *Known : Fault(Thrown.what(), acc_error_system);
}

} // namespace accc::runtime
