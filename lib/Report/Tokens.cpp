//===- Tokens.cpp - C and C++ text, cut into tokens -----------------------===//

#include "Report/Tokens.h"

#include "clang/Lex/Lexer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace accc::report {
namespace {

namespace tok = clang::tok;

/// C++ has all the tokens that C has.
clang::LangOptions anyLanguage() {
  clang::LangOptions Language;
  std::vector<std::string> Includes;
  clang::LangOptions::setLangDefaults(Language, clang::Language::CXX, Triple(),
                                      Includes,
                                      clang::LangStandard::lang_gnucxx20);
  return Language;
}

Token::Class classOf(tok::TokenKind Kind) {
  switch (Kind) {
  case tok::comment:
    return Token::Comment;
  case tok::hash:
    return Token::Directive;
  case tok::raw_identifier:
    return Token::Word;
  case tok::numeric_constant:
    return Token::Number;
  default:
    return tok::isLiteral(Kind) ? Token::Literal : Token::Sign;
  }
}

/// Clang counts a line continuation as part of the token after it.
StringRef withoutContinuations(StringRef Text) {
  while (Text.consume_front("\\\n") || Text.consume_front("\\\r\n"))
    ;
  return Text;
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
  static const clang::LangOptions Language = anyLanguage();
  // The lexer needs a null at the end.
  std::string Buffer = Text.str();
  clang::Lexer Lexer({}, Language, Buffer.data(), Buffer.data(),
                     Buffer.data() + Buffer.size());
  Lexer.SetCommentRetentionState(true);
  std::vector<Token> Tokens;
  const char *Covered = Text.begin();
  auto Cover = [&](Token::Class Kind, const char *End) {
    if (End > Covered)
      Tokens.push_back({Kind, StringRef(Covered, End - Covered)});
    Covered = End;
  };
  for (clang::Token Raw; Lexer.LexFromRawLexer(Raw), Raw.isNot(tok::eof);) {
    StringRef Spelling =
        withoutContinuations(Text.take_front(Lexer.getCurrentBufferOffset())
                                 .take_back(Raw.getLength()));
    // A directive runs to the end of its line, or to a comment that does.
    if (!Tokens.empty() && Tokens.back().Kind == Token::Directive &&
        !Raw.isAtStartOfLine() && !Spelling.starts_with("//")) {
      Covered = Tokens.back().Text.begin();
      Tokens.pop_back();
      Cover(Token::Directive, Spelling.end());
      continue;
    }
    Cover(Token::Space, Spelling.begin());
    Cover(classOf(Raw.getKind()), Spelling.end());
  }
  Cover(Token::Space, Text.end());
  return Tokens;
}

const Token *endOfStatement(ArrayRef<Token> Tokens) {
  StatementSkipper Skipper(Tokens);
  Skipper.statement();
  return Skipper.Last;
}

} // namespace accc::report
