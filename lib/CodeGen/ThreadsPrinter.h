//===- ThreadsPrinter.h - A kernel as C, for the threads --------*- C++ -*-===//

#ifndef ACCC_CODEGEN_THREADSPRINTER_H
#define ACCC_CODEGEN_THREADSPRINTER_H

#include "Schedule/Plan.h"

namespace accc::codegen {

struct TaskText {
  /// Functions, which use the macros of accc_tasks.h and accc_host.h.
  std::string Definitions;
  /// The initializer of its accc_task.
  std::string Row;
};

/// \p K belongs to the CPU program of \p P. \p Name is unique in its file.
TaskText printTask(const ir::Region &R, const schedule::Plan &P,
                   const schedule::Kernel &K, const std::string &Name);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_THREADSPRINTER_H
