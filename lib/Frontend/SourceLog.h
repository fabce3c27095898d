//===- SourceLog.h - What the preprocessor saw, in order --------*- C++ -*-===//
//
// The AST has no pragmas, includes or semicolons, and cannot say what a macro
// became. Editing the source needs all of these.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_SOURCELOG_H
#define ACCC_FRONTEND_SOURCELOG_H

#include "clang/Basic/FileEntry.h"
#include "clang/Basic/SourceLocation.h"
#include "clang/Lex/Token.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>
#include <set>
#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace accc::frontend {

struct LoggedPragma {
  /// What follows the word `pragma`.
  std::string Text;
  /// The end of its line. Invalid for a `_Pragma`.
  clang::SourceLocation End;
  /// Macros whose names survive the expansion of an `acc` directive.
  std::set<std::string> Unexpanded = {};
};

struct LoggedInclude {
  /// From the `#` to the end of the file's name.
  clang::SourceLocation Begin, End;
  clang::FileEntryRef File;
  /// It was found from the folder of the file that includes it.
  bool IsBeside;
  /// Invalid if the file was skipped.
  clang::FileID Entered = {};
};

struct SourceLog {
  /// What the parser received, with a tok::unknown for each pragma. An index
  /// into this list is called an entry.
  std::vector<clang::Token> Tokens;
  std::map<size_t, LoggedPragma> Pragmas;
  std::vector<LoggedInclude> Includes;
  /// For each expansion of `__COUNTER__`, the place in a file that led to it.
  std::vector<clang::SourceLocation> Counts;

  /// Starts to fill the log, which must outlive the preprocessing.
  void listenTo(clang::Preprocessor &PP);
  /// The entry of the token at \p Where, which is not before \p From.
  std::optional<size_t> find(clang::SourceLocation Where,
                             size_t From = 0) const;
  /// Whether one of the entries from \p First to \p Last is OpenMP's pragma.
  bool hasOpenMP(size_t First, size_t Last) const;
};

/// Source text that reads as \p Tokens.
std::string spell(const clang::Preprocessor &PP,
                  llvm::ArrayRef<clang::Token> Tokens);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_SOURCELOG_H
