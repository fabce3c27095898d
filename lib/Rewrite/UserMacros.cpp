//===- UserMacros.cpp - Keeping macros from generated code ----------------===//

#include "Rewrite/UserMacros.h"

#include "clang/Lex/Preprocessor.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace clang;
using namespace llvm;

namespace accc::rewrite {

static bool isUsers(StringRef Macro) {
  return !Macro.starts_with("_") && !Macro.starts_with("ACCC_");
}

static std::set<StringRef> findEarlyMacros(Preprocessor &PP) {
  const SourceManager &Sources = PP.getSourceManager();
  SourceLocation Start = Sources.getLocForStartOfFile(Sources.getMainFileID());
  std::set<StringRef> Names;
  for (const auto &[Name, State] : PP.macros()) {
    const MacroDirective *First = PP.getLocalMacroDirectiveHistory(Name);
    while (First && First->getPrevious())
      First = First->getPrevious();
    SourceLocation Where = First ? First->getLocation() : SourceLocation();
    if (Where.isValid() && isUsers(Name->getName()) &&
        !Sources.isWrittenInBuiltinFile(Where) &&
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

std::string withoutLateMacros(const frontend::Unit &U, StringRef Text) {
  SmallVector<StringRef> Words;
  SplitString(Text, Words, " \n()[]{}<>,;:*&.-=");
  std::string Before;
  for (StringRef Word : std::set(Words.begin(), Words.end()))
    if (isUsers(Word) && U.PP.isMacroDefined(Word))
      Before += formatv("#undef {0}\n", Word);
  return Before + Text.str();
}

} // namespace accc::rewrite
