//===- Blocker.cpp - One reason why a loop stays in order -----------------===//

#include "Schedule/Blocker.h"

#include "IR/Messages.h"

#include "llvm/ADT/StringExtras.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

bool isIdentifier(llvm::StringRef Name) {
  return llvm::all_of(Name, [](char C) {
    return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C);
  });
}

Location placeOf(const Access &A) {
  if (A.Place->Line && A.Place->Line != A.Where.Line)
    return {A.Where.File, A.Place->Line};
  return A.Where;
}

Mark earlierEnd(const Location &Where, const std::string &Text, bool Writes) {
  return {Where, Text, Writes ? msg::WrittenHere(Text) : msg::ReadHere(Text),
          Writes};
}

Mark laterEnd(const Location &Where, const std::string &Text, bool Writes,
              const Message &When) {
  return {Where, Text,
          Writes ? msg::WrittenHereLater(Text, When)
                 : msg::ReadHereLater(Text, When),
          Writes};
}

Message phraseFor(const Mark &End) {
  return End.Written ? msg::WrittenAtLine(End.Spelling, End.Where.Line)
                     : msg::ReadAtLine(End.Spelling, End.Where.Line);
}

} // namespace accc::schedule
