//===- CodeGen.h - Printing a plan ------------------------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_CODEGEN_H
#define ACCC_CODEGEN_CODEGEN_H

#include "IR/ProgramText.h"
#include "Schedule/Plan.h"

namespace accc::codegen {

struct Code {
  /// OpenCL C 1.2.
  ir::ProgramText Gpu, Cpu;
  /// Defines `static const accc_plan Symbol`, with the kernels and the launcher
  /// behind it. It is both C and C++, needs only accc_host.h, and belongs
  /// ahead of the user's text, out of the reach of their macros.
  std::string Host;
};

/// \p P has no obstacle. \p Symbol is an identifier, unique in its file.
/// \p Otherwise is empty, or that of a plan ahead of it; see accc_plan.
/// \p AsksDevice says that the region's source asks where it runs.
Code generate(const ir::Region &R, const schedule::Plan &P,
              const std::string &Symbol, const std::string &Otherwise,
              bool AsksDevice);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_CODEGEN_H
