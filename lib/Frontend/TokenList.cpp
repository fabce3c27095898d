//===- TokenList.cpp - What the parsers of a directive share --------------===//

#include "Frontend/TokenList.h"

#include "Frontend/Errors.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

StringRef wordOf(const Token &Tok) {
  const IdentifierInfo *Word = Tok.getIdentifierInfo();
  return Word ? Word->getName() : "";
}

size_t findOutermost(TokenList Tokens, ArrayRef<tok::TokenKind> Kinds) {
  int Depth = 0, Questions = 0;
  for (auto [Index, Tok] : enumerate(Tokens)) {
    if (Depth == 0 && Tok.is(tok::question))
      ++Questions;
    else if (Depth == 0 && Tok.is(tok::colon) && Questions > 0)
      --Questions;
    else if (Depth == 0 && is_contained(Kinds, Tok.getKind()))
      return Index;
    Depth += Tok.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    Depth -= Tok.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
  }
  return Tokens.size();
}

SmallVector<TokenList> splitAt(TokenList Tokens, tok::TokenKind Separator) {
  SmallVector<TokenList> Parts;
  while (true) {
    size_t End = findOutermost(Tokens, Separator);
    Parts.push_back(Tokens.take_front(End));
    if (End == Tokens.size())
      return Parts;
    Tokens = Tokens.drop_front(End + 1);
  }
}

static StringRef closestTo(StringRef Written, ArrayRef<StringRef> Names) {
  StringRef Best;
  unsigned Least = (Written.size() + 2) / 3 + (Written.size() > 2) + 1;
  for (StringRef Name : Names)
    if (unsigned Distance = Written.edit_distance_insensitive(Name);
        Distance < Least) {
      Least = Distance;
      Best = Name;
    }
  return Best;
}

bool TokenParser::fail(const Token &At, const Twine &Message) {
  reportError(PP.getDiagnostics(), At.getLocation(), Message);
  return false;
}

bool TokenParser::failUnknown(const Token &At, const Twine &What,
                              ArrayRef<StringRef> Names) {
  std::string Written = PP.getSpelling(At);
  std::string Message = ("unknown " + What + " '" + Written + "'").str();
  StringRef Meant = closestTo(Written, Names);
  if (Meant.empty())
    return fail(At, Message);
  reportError(PP.getDiagnostics(), At.getLocation(),
              Message + "; did you mean '" + Meant + "'?")
      << FixItHint::CreateReplacement(At.getLocation(), Meant);
  return false;
}

} // namespace accc::frontend
