//===- Manual.h - The manual's entry for a remark ---------------*- C++ -*-===//
//
// docs/messages.md is built into accc, so that the manual and the reports
// explain a message in the same words.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REPORT_MANUAL_H
#define ACCC_REPORT_MANUAL_H

#include "IR/Remark.h"

#include "llvm/ADT/StringRef.h"

namespace accc::report {

struct ManualEntry {
  /// The heading, and its anchor: `carried-dependence`.
  llvm::StringRef Title;
  std::string Id;
  /// The first paragraph, in Markdown.
  std::string Explanation;
};

/// Null for a detail that has no entry of its own.
const ManualEntry *entryOf(const ir::Remark &R);

} // namespace accc::report

#endif // ACCC_REPORT_MANUAL_H
