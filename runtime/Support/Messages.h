//===- Messages.h - Warnings, errors and where they arose -------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_MESSAGES_H
#define ACCC_RUNTIME_SUPPORT_MESSAGES_H

#include "Support/Span.h"
#include "acc_prof.h"

#include <sstream>
#include <stdexcept>
#include <string>

namespace accc::runtime {

/// A directive in the user's source; or, with no file, a library function.
struct Location {
  const char *File = nullptr;
  const char *Function = "";
  int Line = 0;
  acc_construct_t Construct = acc_construct_runtime_api;
};

/// What a command is for. The name is that of a variable or kernel, or null.
struct Origin {
  Location Where;
  const char *Name = nullptr;
};

std::ostream &operator<<(std::ostream &Stream, Span Bytes);

template <typename... Parts> std::string concat(const Parts &...Part) {
  std::ostringstream Stream;
  Stream.imbue(std::locale::classic());
  (Stream << ... << Part);
  return Stream.str();
}

/// 'name', or "the data" where there is none.
std::string quote(const char *Name);

void printLine(const std::string &Line);
void printOnce(const std::string &Line);
/// Prints each distinct warning once.
void warn(const Location &Where, const std::string &Message);
[[noreturn]] void stop(const Location &Where, const std::string &Message);

/// The device could not do what it was asked to.
struct Fault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

inline std::string explain(const std::exception &Error) { return Error.what(); }

/// Runs \p Action; a fault that it does not handle stops the program.
template <typename Function>
auto orStop(const Location &Where, Function Action) {
  try {
    return Action();
  } catch (const std::exception &Error) {
    stop(Where, explain(Error));
  }
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_MESSAGES_H
