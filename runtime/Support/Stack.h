//===- Stack.h - Calling a driver from a small stack ------------*- C++ -*-===//
//
// The work stays on the calling thread. Another thread would take longer to
// wake than a launch takes, and could not load a library while this one runs a
// library's constructor.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_SUPPORT_STACK_H
#define ACCC_RUNTIME_SUPPORT_STACK_H

#include "Support/Span.h"

#include <optional>

namespace accc::runtime {

/// A CPU's driver may run work-groups on the thread that waits for them.
constexpr Int StackForCommands = MiB;
constexpr Int StackForCompiler = 6 * MiB;
/// What threads have by default, on most systems.
constexpr Int UsualStack = 8 * MiB;

/// The addresses that this thread's own stack may take.
Span ownStack();
/// The part of that which is in use; empty while it is on another.
Span usedStack();
/// Whether the stack in use is known to have \p Bytes left.
bool hasStack(Int Bytes);
/// Calls \p Action on this thread's second stack, if it can have one.
void callOnSecondStack(void *Argument, void (*Action)(void *));

/// Calls \p Action with at least \p Bytes of stack.
template <typename Function> auto withStack(Int Bytes, Function Action) {
  if (hasStack(Bytes))
    return Action();
  using Result = decltype(Action());
  if constexpr (std::is_void_v<Result>) {
    callOnSecondStack(&Action,
                      [](void *Self) { (*static_cast<Function *>(Self))(); });
  } else {
    std::optional<Result> Answer;
    auto Keep = [&] { Answer.emplace(Action()); };
    withStack(Bytes, Keep);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
    return Result(std::move(*Answer));
  }
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_STACK_H
