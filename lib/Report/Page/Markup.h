//===- Markup.h - Text and figures as HTML ----------------------*- C++ -*-===//

#ifndef ACCC_REPORT_PAGE_MARKUP_H
#define ACCC_REPORT_PAGE_MARKUP_H

#include "Report/Profile.h"
#include "Report/Report.h"

#include "llvm/Support/FormatVariadic.h"

namespace accc::report::page {

/// Whatever comes from the user passes through one of these two.
std::string escape(llvm::StringRef Text);
/// Sets what stands between two \p Quote characters as code.
std::string prose(llvm::StringRef Text, char Quote = '\'');

/// `heat.c:12`, without the folder.
std::string placeText(llvm::StringRef File, unsigned Line);
/// To three digits.
std::string numberText(double Value);
std::string timeText(double Seconds);
/// `12.5 MB`, `3 GFLOP/s`
std::string amountText(double Value, llvm::StringRef Unit);
/// `1 launch`, `2 launches`
std::string countText(size_t Count, llvm::StringRef One, llvm::StringRef Many);
/// The rates of \p Sum that are known, each after a comma.
std::string ratesText(const Total &Sum);

/// The class of the style sheet, and the words, for an activity.
struct Look {
  llvm::StringRef Class, Label;
};
Look lookOf(Activity What);

} // namespace accc::report::page

#endif // ACCC_REPORT_PAGE_MARKUP_H
