//===- JumpGuard.h - Cleaning up when longjmp skips a frame -----*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_JUMPGUARD_H
#define ACCC_RUNTIME_SUPPORT_JUMPGUARD_H

#include <pthread.h>

// glibc's longjmp runs these handlers, but not those of pthread_cleanup_push.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {
void _pthread_cleanup_push(_pthread_cleanup_buffer *, void (*)(void *), void *);
void _pthread_cleanup_pop(_pthread_cleanup_buffer *, int Runs);
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace accc::runtime {

/// Calls a function if a signal's handler jumps out past it. It must lie on the
/// stack, and guards must end in the reverse order of their start.
class JumpGuard {
public:
  JumpGuard(void (*Action)(void *), void *Argument) {
    _pthread_cleanup_push(&Link, Action, Argument);
  }
  JumpGuard(const JumpGuard &) = delete;
  ~JumpGuard() { _pthread_cleanup_pop(&Link, 0); }

private:
  _pthread_cleanup_buffer Link;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_JUMPGUARD_H
