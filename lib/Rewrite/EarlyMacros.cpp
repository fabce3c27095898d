//===- EarlyMacros.cpp - Macros that are defined ahead of a source --------===//

#include "Rewrite/EarlyMacros.h"

#include "clang/Lex/Preprocessor.h"

#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace clang;
using namespace llvm;

namespace accc::rewrite {

static std::set<StringRef> findEarlyMacros(Preprocessor &PP) {
  const SourceManager &Sources = PP.getSourceManager();
  SourceLocation Start = Sources.getLocForStartOfFile(Sources.getMainFileID());
  std::set<StringRef> Names;
  for (const auto &[Name, State] : PP.macros()) {
    const MacroDirective *First = PP.getLocalMacroDirectiveHistory(Name);
    while (First && First->getPrevious())
      First = First->getPrevious();
    SourceLocation Where = First ? First->getLocation() : SourceLocation();
    if (Where.isValid() && !Name->getName().starts_with("_") &&
        !Name->getName().starts_with("ACCC_") &&
        !Sources.isInSystemHeader(Where) &&
        Sources.isBeforeInTranslationUnit(Where, Start))
      Names.insert(Name->getName());
  }
  return Names;
}

std::string withoutEarlyMacros(const frontend::Unit &U, StringRef Text) {
  std::string Before, After;
  for (StringRef Name : findEarlyMacros(U.PP)) {
    Before += formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n", Name);
    After += formatv("#pragma pop_macro(\"{0}\")\n", Name);
  }
  return Before + Text.str() + After;
}

} // namespace accc::rewrite
