//===- Messages.h - Warnings, errors and where they arose -------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_MESSAGES_H
#define ACCC_RUNTIME_SUPPORT_MESSAGES_H

#include "Support/Span.h"
#include "acc_callback.h"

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

struct FatalError {
  Location Where;
  std::string Message;
  acc_error_t Code;
  /// The driver's, or 0.
  Int Status;
};

/// Calls the program's callbacks.
inline void (*ErrorHandler)(const FatalError &) = nullptr;

/// Ends the program with a message, if its callbacks do not end it first.
[[noreturn]] void stop(const Location &Where, const std::string &Message,
                       acc_error_t Code = acc_error_other,
                       Int Status = 0) noexcept;
/// The same with no callbacks, for a state in which they could not work.
[[noreturn]] void halt(const Location &Where, const std::string &Message);

/// Whether this thread is in the program's callbacks for an error.
bool isStopping();
/// The same, for an error after which a wait for the device might never end.
bool isStoppingAfterFault();
/// Returns in the first thread that calls it. That one ends the process.
void becomeOnlyStoppingThread();
/// Does not return if another thread is that one.
void yieldToStoppingThread();

/// The device could not do what it was asked to.
struct Fault : std::runtime_error {
  explicit Fault(const std::string &Message,
                 acc_error_t Code = acc_error_execution, Int Status = 0)
      : std::runtime_error(Message), Code(Code), Status(Status) {}

  acc_error_t Code;
  Int Status;
};

/// \p Thrown, which is the system's fault if it is not the device's.
Fault asFault(const std::exception &Thrown);
[[noreturn]] inline void stop(const Location &Where, const Fault &Cause) {
  stop(Where, Cause.what(), Cause.Code, Cause.Status);
}

inline std::string explain(const std::exception &Error) { return Error.what(); }

/// Runs \p Action; a fault that it does not handle stops the program.
template <typename Function>
auto orStop(const Location &Where, Function Action) {
  try {
    return Action();
  } catch (const std::exception &Error) {
    stop(Where, asFault(Error));
  }
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_MESSAGES_H
