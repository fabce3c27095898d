//===- Shadows.h - Variables that hide the user's ---------------*- C++ -*-===//
//
// The statement under a directive stays as it is. Where the directive gives a
// name another meaning, a variable of that name is declared around it.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_SHADOWS_H
#define ACCC_REWRITE_SHADOWS_H

#include "Rewrite/Description.h"
#include "Rewrite/Editor.h"

namespace accc::rewrite {

struct Shadows {
  /// Read the user's variables, so they come first.
  Lines Outer;
  /// Belong in a block inside that of Outer.
  Lines Inner;
  /// Statements, after all declarations.
  Lines Setup;
  std::vector<std::string> Names;

  bool empty() const { return Outer.empty() && Inner.empty(); }
};

/// For `private` and `firstprivate`, when the host runs the statement.
void addPrivate(Shadows &Code, const frontend::Construct &C,
                const frontend::Section &S, bool First);

/// For the scalars that are `firstprivate` with no clause. A global that no
/// name can hide is renamed in \p Source.
void addImplicitCopies(Shadows &Code, const frontend::Unit &U, Editor &Source,
                       Instances Sites);

/// For `use_device`. It uses `accc_here`, and `accc_enabled` for the `if`.
void addDeviceAddress(Shadows &Code, const frontend::Section &S);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_SHADOWS_H
