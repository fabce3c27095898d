//===- WorkFunction.h - A quick estimate as C -------------------*- C++ -*-===//

#ifndef ACCC_CODEGEN_WORKFUNCTION_H
#define ACCC_CODEGEN_WORKFUNCTION_H

#include "Schedule/Launcher/QuickEstimate.h"

namespace accc::codegen {

/// Defines `double Symbol_work(const accc_int *captures)`.
std::string printWorkFunction(const schedule::QuickEstimate &Estimate,
                              const std::string &Symbol);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_WORKFUNCTION_H
