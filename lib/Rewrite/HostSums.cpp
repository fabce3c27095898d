//===- HostSums.cpp - Vector sums in the host fallback --------------------===//

#include "Rewrite/HostSums.h"

using namespace clang;

namespace accc::rewrite {

/// Whether another's pragma or attribute stands before the loop at \p Entry.
static bool hasOwnHint(const frontend::SourceLog &Log, size_t Entry) {
  while (Log.Pragmas.contains(--Entry))
    if (!llvm::StringRef(Log.Pragmas.at(Entry).Text).ltrim().starts_with("acc"))
      return true;
  return Log.Tokens[Entry].is(tok::r_square);
}

bool markHostSums(const frontend::Unit &U, Editor &Source, size_t First,
                  size_t Last, llvm::ArrayRef<ir::Location> Sums) {
  bool Marked = false;
  for (size_t Entry = First; Entry < Last; ++Entry) {
    const Token &Word = U.Log.Tokens[Entry];
    if (Word.isNot(tok::kw_for) || !Word.getLocation().isFileID() ||
        !llvm::is_contained(Sums, locate(U, Word.getLocation())) ||
        hasOwnHint(U.Log, Entry))
      continue;
    Source.replace(Entry, "ACCC_VECTOR_SUM for");
    Marked = true;
  }
  return Marked;
}

} // namespace accc::rewrite
