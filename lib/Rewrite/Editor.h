//===- Editor.h - Editing source by its tokens ------------------*- C++ -*-===//
//
// An edit names an entry of the SourceLog, wherever that came from. A use of a
// macro with an edit inside is expanded, and a header with an edit inside is
// replaced by a copy. Every line that the user wrote keeps its number and its
// file's name.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_EDITOR_H
#define ACCC_REWRITE_EDITOR_H

#include "Frontend/Unit.h"

#include "llvm/ADT/DenseMap.h"

namespace accc::rewrite {

/// What a relative path gets in front, to be found from anywhere. No one else
/// spells a path so, and the host compiler can take it off again.
std::string workingDirectoryPrefix();

/// The texts of files, by their names.
using Files = std::map<std::string, std::string>;

class Editor {
public:
  /// The names of the copies of headers begin with \p Stem.
  Editor(const frontend::Unit &U, llvm::StringRef Stem);

  void insertBefore(size_t Entry, llvm::StringRef Text);
  void insertAfter(size_t Entry, llvm::StringRef Text);
  void replace(size_t Entry, llvm::StringRef Text);

  /// The main file, with all edits.
  std::string finish();
  /// After finish(): the copies that it includes.
  const Files &headers() const { return Headers; }
  /// After finish(): the folders of the edited files, but for those that are
  /// searched for headers already.
  std::vector<std::string> unsearchedFolders() const;
  /// After finish(): whether it includes those that -include names, as it does
  /// if any of them is edited.
  bool holdsForcedHeaders() const;

private:
  struct TokenEdit {
    std::string Before, After;
    std::optional<std::string> Instead;
  };
  struct FileEdit {
    unsigned Begin, End;
    std::string Text;
    /// The header that takes this place.
    clang::FileID Header = {};
  };

  void place(clang::SourceLocation Begin, clang::SourceLocation End,
             std::string Text, clang::FileID Header = {});
  size_t placeEdit(size_t Entry);
  void placeInMacro(size_t First, size_t Last);
  std::string spellEdited(size_t First, size_t Last) const;
  void placeIncludes();
  std::string includeForcedHeaders();
  bool removeOnce(clang::FileID File);
  std::string render(clang::FileID File);
  std::string includeCopyOf(clang::FileID Header);
  std::string lineMarker(clang::SourceLocation Where) const;

  const frontend::Unit &U;
  const frontend::SourceLog &Log;
  const clang::SourceManager &SM;
  std::string Stem;
  Files Headers;
  std::map<size_t, TokenEdit> TokenEdits;
  std::map<clang::FileID, std::vector<FileEdit>> FileEdits;
};

} // namespace accc::rewrite

#endif // ACCC_REWRITE_EDITOR_H
