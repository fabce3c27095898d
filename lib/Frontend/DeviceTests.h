//===- DeviceTests.h - `if constexpr` on where code runs --------*- C++ -*-===//
//
//   if constexpr (acc_on_device(acc_device_host)) ...
//
// is read as
//
//   if           (accc_runs_on (acc_device_host)) ...
//
// Portability layers write the first for compilers that read a file once for
// each device. Here one reading serves the host and the kernels, so it must
// keep both branches, and the host compiler must give lambdas the same
// captures. To accc the new name is the old one. To the host compiler it is a
// constant, so that the other branch costs nothing and draws no warning.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_DEVICETESTS_H
#define ACCC_FRONTEND_DEVICETESTS_H

#include "clang/Basic/SourceLocation.h"

#include "llvm/ADT/SmallVector.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace accc::frontend {

/// Makes \p PP read each file with that change, which moves no other token.
void loosenDeviceTests(clang::Preprocessor &PP);

/// The files in which there was such a test.
llvm::SmallVector<clang::FileID>
filesWithDeviceTests(const clang::Preprocessor &PP);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_DEVICETESTS_H
