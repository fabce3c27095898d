//===- Text.cpp - Writing C -----------------------------------------------===//

#include "Rewrite/Text.h"

using namespace llvm;

namespace accc::rewrite {

std::string quote(StringRef Text) {
  std::string Literal = "\"";
  for (unsigned char Byte : Text) {
    // Two question marks may begin a trigraph.
    if (Byte == '"' || Byte == '\\' || (Byte == '?' && Literal.back() == '?'))
      Literal += '\\';
    if (isPrint(Byte))
      Literal += Byte;
    else
      Literal += {'\\', char('0' + Byte / 64), char('0' + Byte / 8 % 8),
                  char('0' + Byte % 8)};
  }
  return Literal + '"';
}

std::string parenthesize(StringRef Expression) {
  if (all_of(Expression, [](char C) {
        return isAlnum(C) || C == '_' || C == '$' || !isASCII(C);
      }))
    return Expression.str();
  return ("(" + Expression + ")").str();
}

std::string indent(const Lines &Code, unsigned Margin) {
  std::string Text;
  for (StringRef Line : Code) {
    if (Line.starts_with("}") && Margin >= 2)
      Margin -= 2;
    if (!Text.empty())
      Text += "\n" + std::string(Margin, ' ');
    Text += Line;
    if (Line.ends_with("{"))
      Margin += 2;
  }
  return Text;
}

} // namespace accc::rewrite
