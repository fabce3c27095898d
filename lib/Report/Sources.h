//===- Sources.h - The text that remarks point at ---------------*- C++ -*-===//

#ifndef ACCC_REPORT_SOURCES_H
#define ACCC_REPORT_SOURCES_H

#include "IR/Remark.h"
#include "Report/Tokens.h"

#include "llvm/ADT/StringMap.h"

#include <optional>

namespace accc::report {

/// Some bytes of one line.
struct Range {
  ir::Location Where;
  unsigned Length = 0;

  unsigned endColumn() const { return Where.Column + Length; }
};

/// Text to put in the place of a range.
struct Edit {
  Range Replaced;
  std::string Text;
};

/// A file that cannot be read has no lines.
class SourceFile {
public:
  explicit SourceFile(llvm::StringRef Contents);
  SourceFile(const SourceFile &) = delete;

  unsigned lineCount() const { return Lines.size(); }
  /// Without its end.
  llvm::StringRef line(unsigned Number) const;
  /// The tokens from the one that holds \p Where on.
  llvm::ArrayRef<Token> tokensFrom(const ir::Location &Where) const;
  /// The last line of the statement at or under \p Where.
  unsigned lastLineOf(const ir::Location &Where) const;

  /// Where \p End is spelled; failing that, the start of its statement.
  Range rangeOf(const ir::Mark &End) const;
  /// What \p R names, if its line has that; else the token at its place.
  Range rangeOf(const ir::Remark &R) const;
  /// How to add the directive of \p Remedy, unless a macro hides the place.
  std::optional<Edit> editFor(const ir::Remark &Remedy) const;

private:
  ir::Location locate(const std::string &File, const char *Place) const;
  std::optional<Edit> extendDirective(const ir::Remark &Remedy,
                                      const Token &Above) const;

  /// A carriage return that ends a line by itself has become a line feed.
  std::string Text;
  /// As the file has it.
  std::string Newline;
  std::vector<Token> Tokens;
  std::vector<llvm::StringRef> Lines;
};

class Sources {
public:
  const SourceFile &of(const ir::Location &Where);

private:
  llvm::StringMap<SourceFile> Files;
};

} // namespace accc::report

#endif // ACCC_REPORT_SOURCES_H
