//===- Text.h - Writing C ---------------------------------------*- C++ -*-===//

#ifndef ACCC_REWRITE_TEXT_H
#define ACCC_REWRITE_TEXT_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <string>
#include <vector>

namespace accc::rewrite {

/// Statements and declarations, one to a line. A line that ends in `{` opens
/// a block, and one that begins with `}` closes it.
using Lines = std::vector<std::string>;

/// A string literal that holds \p Text.
std::string quote(llvm::StringRef Text);

/// Fit to follow an operator or to precede a subscript.
std::string parenthesize(llvm::StringRef Expression);

/// The first line gets no margin, and the last no line end.
std::string indent(const Lines &Code, unsigned Margin);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_TEXT_H
