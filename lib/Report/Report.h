//===- Report.h - Printing what was decided ---------------------*- C++ -*-===//

#ifndef ACCC_REPORT_REPORT_H
#define ACCC_REPORT_REPORT_H

#include "IR/Remark.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace accc::report {

/// One compute construct in one function or instantiation.
struct RegionReport {
  ir::Location Where;
  std::string Function;
  bool Offloaded = false;
  std::vector<ir::Remark> Remarks = {};
  /// OpenCL C for GPUs, if there is any.
  std::string Kernels = {};
};

/// Sorts the remarks by line, and puts those with no place at the directive.
void arrange(RegionReport &Region);

enum class Detail {
  Warnings, ///< Nothing else.
  Refusals, ///< -Mneginfo
  All,      ///< -Minfo=accel
};

/// In PGI's layout.
void printText(llvm::ArrayRef<RegionReport> Regions, Detail Level,
               llvm::raw_ostream &Out);

void printJson(llvm::ArrayRef<RegionReport> Regions, llvm::raw_ostream &Out);
void printSarif(llvm::ArrayRef<RegionReport> Regions, llvm::raw_ostream &Out);

/// Reads the source files that the remarks name.
void printHtml(llvm::ArrayRef<RegionReport> Regions, llvm::raw_ostream &Out);

/// `transfer`, `refusal`, and so on.
llvm::StringRef nameOf(ir::RemarkKind Kind);

} // namespace accc::report

#endif // ACCC_REPORT_REPORT_H
