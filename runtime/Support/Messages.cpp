//===- Messages.cpp - Warnings, errors and where they arose ---------------===//

#include "Support/Messages.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>
#include <set>
#include <unistd.h>

namespace accc::runtime {

namespace {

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

void stop(const Location &Where, const std::string &Message) {
  std::fflush(nullptr);
  printLine(prefix(Where) + "error: " + Message);
  // Exit handlers would go on with stale data.
  std::_Exit(EXIT_FAILURE);
}

} // namespace accc::runtime
