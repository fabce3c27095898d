//===- HostLines.h - The program's lines, by address ------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_TRACE_HOSTLINES_H
#define ACCC_RUNTIME_TRACE_HOSTLINES_H

#include "Support/Span.h"

#include <array>
#include <string>

namespace accc::runtime {

/// The instructions that a thread is at, innermost first, and then zeros.
struct CallChain {
  std::array<Int, 6> Addresses = {};

  /// Without the runtime's and the C library's frames. It is empty unless a
  /// profile was asked for. A signal's handler may call it.
  static CallChain ofProgram();
  auto operator<=>(const CallChain &) const = default;
};

/// With no debugging information there is no line, and the file is the module.
struct HostLine {
  std::string File;
  std::string Function;
  int Line = 0;
};

/// For each chain, its first line that is not in a system header. It runs
/// addr2line.
std::vector<HostLine> findHostLines(const std::vector<CallChain> &Chains);

} // namespace accc::runtime

#endif // ACCC_RUNTIME_TRACE_HOSTLINES_H
