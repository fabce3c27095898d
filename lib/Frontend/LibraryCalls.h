//===- LibraryCalls.h - The call behind a library's region ------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LIBRARYCALLS_H
#define ACCC_FRONTEND_LIBRARYCALLS_H

#include "Frontend/Unit.h"

namespace accc::frontend {

struct UserCall {
  ir::Location Where;
  /// The name of the function that makes it.
  std::string Function;
};

/// If \p S lies in a template of a system header: the user's first call that
/// leads there through templates with directives.
std::optional<UserCall> userCallOf(const Unit &U, const Site &S);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_LIBRARYCALLS_H
