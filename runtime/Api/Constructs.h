//===- Constructs.h - What data and compute constructs share ----*- C++ -*-===//

#ifndef ACCC_RUNTIME_API_CONSTRUCTS_H
#define ACCC_RUNTIME_API_CONSTRUCTS_H

#include "Api/Calls.h"
#include "Support/JumpGuard.h"

namespace accc::runtime {

/// What is left to do when a construct's statement has ended.
class Scope {
public:
  virtual ~Scope();
  /// See accc_fall_back.
  virtual void showDeviceData() {}

  /// From now on, the scope of \p Handle, if it has one, also ends when longjmp
  /// leaves it. \p Room is what the handle held at first.
  static void endOnJump(accc_scope &Handle, void *Room);

private:
  JumpGuard *OnJump = nullptr;
};

/// The data constructs with a deviceptr clause that this thread is in.
inline thread_local int DevicePointerScopes = 0;

Location locationOf(const accc_directive &Directive, acc_construct_t Construct);
bool hasClause(const accc_directive &Directive, accc_action Action);
/// Makes queue \p Async wait as the directive's wait clause says.
void applyWaits(const accc_directive &Directive, int Async,
                const Location &Where);

/// What a directive moves although it is present, for its entry or its exit.
class UpdateClauses {
public:
  /// PGI's update clauses, and the modifiers `always`. The latter act ahead of
  /// a directive's own mapping and behind its end, so nothing moves twice.
  enum Sources { Updates = 1, Modifiers = 2, Both = 3 };

  UpdateClauses() = default;
  UpdateClauses(Device *Target, const accc_directive &Directive,
                accc_action Direction, const Location &Where,
                Sources From = Both);

  bool empty() const { return Data.empty(); }
  void run() const;

private:
  Device *Target = nullptr;
  int Async = ACCC_ASYNC_SYNC;
  Location Where;
  Items Data;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_API_CONSTRUCTS_H
