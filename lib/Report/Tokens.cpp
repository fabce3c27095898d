//===- Tokens.cpp - C and C++ text, roughly cut into tokens ---------------===//

#include "Report/Tokens.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accc::report {
namespace {

bool isWordLetter(char C) { return isAlnum(C) || C == '_' || !isASCII(C); }

size_t lengthThrough(StringRef Text, StringRef End, size_t From) {
  size_t Found = Text.find(End, From);
  return Found == StringRef::npos ? Text.size() : Found + End.size();
}

/// Up to a line's end that is not continued, or to a comment.
size_t lengthOfDirective(StringRef Text) {
  size_t Length = 1;
  for (; Length < Text.size(); ++Length) {
    StringRef Rest = Text.substr(Length);
    if (Rest.starts_with("//") ||
        (Rest[0] == '\n' &&
         !Text.take_front(Length).rtrim(" \t\r").ends_with("\\")))
      break;
    if (Rest.starts_with("/*"))
      Length = lengthThrough(Text, "*/", Length + 2) - 1;
  }
  return Text.take_front(Length).rtrim().size();
}

size_t lengthOfLiteral(StringRef Text) {
  size_t Length = 1;
  while (Length < Text.size() && Text[Length] != Text[0] &&
         Text[Length] != '\n')
    Length += Text[Length] == '\\' ? 2 : 1;
  return Length + 1;
}

Token nextToken(StringRef Text) {
  char First = Text[0];
  if (isSpace(First))
    return {Token::Space, Text.take_while(isSpace)};
  if (Text.starts_with("//"))
    return {Token::Comment, Text.take_front(Text.find_first_of("\r\n"))};
  if (Text.starts_with("/*"))
    return {Token::Comment, Text.take_front(lengthThrough(Text, "*/", 2))};
  if (First == '#')
    return {Token::Directive, Text.take_front(lengthOfDirective(Text))};
  if (Text.starts_with("R\"")) {
    StringRef Delimiter = Text.slice(2, Text.find('('));
    return {Token::Literal, Text.take_front(lengthThrough(
                                Text, (")" + Delimiter + "\"").str(), 2))};
  }
  if (First == '"' || First == '\'')
    return {Token::Literal, Text.take_front(lengthOfLiteral(Text))};
  if (isDigit(First))
    return {Token::Number, Text.take_while([](char C) {
              return isAlnum(C) || C == '.' || C == '\'';
            })};
  if (isWordLetter(First))
    return {Token::Word, Text.take_while(isWordLetter)};
  return {Token::Sign, Text.take_front()};
}

class StatementSkipper {
public:
  explicit StatementSkipper(ArrayRef<Token> Tokens) : Rest(Tokens) {}

  void statement() {
    while (head())
      ;
    if (accept("do")) {
      statement();
    } else if (accept("if")) {
      accept("constexpr");
      group();
      statement();
      if (accept("else"))
        statement();
      return;
    } else if (peek() == "{") {
      return group();
    }
    while (!peek().empty() && peek() != "}" && !accept(";"))
      group();
  }

  const Token *Last = nullptr;

private:
  /// What stands before a statement and governs it.
  bool head() {
    if (none_of(ArrayRef<StringRef>{"for", "while", "switch", "_Pragma"},
                [&](StringRef Word) { return accept(Word); }))
      return false;
    group();
    return true;
  }

  StringRef peek() {
    Rest = Rest.drop_while([](const Token &T) { return T.Kind < Token::Word; });
    return Rest.empty() ? "" : Rest.front().Text;
  }

  bool accept(StringRef Text) {
    if (peek() != Text || Rest.empty())
      return false;
    Last = &Rest.consume_front();
    return true;
  }

  /// One token; or a bracket, with all up to its partner.
  void group() {
    int Depth = 0;
    do {
      StringRef Text = peek();
      Depth += (Text == "(" || Text == "{") - (Text == ")" || Text == "}");
      if (!accept(Text))
        return;
    } while (Depth > 0);
  }

  ArrayRef<Token> Rest;
};

} // namespace

std::vector<Token> tokenize(StringRef Text) {
  std::vector<Token> Tokens;
  for (; !Text.empty(); Text = Text.substr(Tokens.back().Text.size()))
    Tokens.push_back(nextToken(Text));
  return Tokens;
}

const Token *endOfStatement(ArrayRef<Token> Tokens) {
  StatementSkipper Skipper(Tokens);
  Skipper.statement();
  return Skipper.Last;
}

} // namespace accc::report
