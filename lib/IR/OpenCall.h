//===- OpenCall.h - A call whose targets other files may have ---*- C++ -*-===//
//
// The last branch of a call that the run decides may be a CallRoutine effect
// with this as its text. Its operands are those of the call, with the object or
// the function pointer ahead of the arguments. The link asks one file after
// another for its targets, and each one's last branch is such an effect again.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_OPENCALL_H
#define ACCC_IR_OPENCALL_H

#include "IR/Stmt.h"

#include <optional>

namespace accc::ir {

struct OpenCall {
  bool IsVirtual = false;
  /// The symbol of the method, or the mangled type of the function.
  std::string Key;
  /// What the report calls it.
  std::string Name;
  /// The symbol of the type information of the method's class.
  std::string Class = {};
  /// The files and the addresses that earlier branches have covered.
  std::vector<std::string> Covered = {};
  /// The names of the targets that those run.
  std::vector<std::string> Targets = {};

  std::string text() const;
  /// Nothing for the symbol of a function.
  static std::optional<OpenCall> parse(llvm::StringRef Text);

  /// What stands for it if no file has more targets.
  Stmt close(const Location &Where) const;
};

/// `'a', 'b' or 'c'`
std::string listOfNames(llvm::ArrayRef<std::string> Names);

} // namespace accc::ir

#endif // ACCC_IR_OPENCALL_H
