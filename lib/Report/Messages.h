//===- Messages.h - The manual's entry for a remark -------------*- C++ -*-===//
//
// docs/messages.md is built into accc, so that the manual and the reports
// explain a message in the same words.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REPORT_MESSAGES_H
#define ACCC_REPORT_MESSAGES_H

#include "IR/Remark.h"

#include "llvm/ADT/StringRef.h"

namespace accc::report {

struct Message {
  /// The heading, and its anchor: `carried-dependence`.
  llvm::StringRef Title;
  std::string Id;
  /// The first paragraph, in Markdown.
  std::string Explanation = {};
  /// The forms of the message and of its details. `…` stands for any text.
  std::vector<llvm::StringRef> Forms = {};
  std::vector<llvm::StringRef> DetailForms = {};
};

/// Null for a detail that has no entry of its own.
const Message *messageOf(const ir::Remark &R);

} // namespace accc::report

#endif // ACCC_REPORT_MESSAGES_H
