//===- OpenMPPragmas.cpp - OpenMP's pragmas, from their text --------------===//

#include "Frontend/OpenMPPragmas.h"

#include "Frontend/AST.h"

#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

bool OpenMPPragma::beginsWith(ArrayRef<StringRef> Start) const {
  return equal(make_first_range(ArrayRef(Words).take_front(Start.size())),
               Start);
}

bool OpenMPPragma::sharesLoop() const {
  return beginsWith({"for"}) || beginsWith({"parallel", "for"}) ||
         beginsWith({"parallel", "loop"});
}

std::vector<StringRef> OpenMPPragma::itemsOf(StringRef Word) const {
  std::vector<StringRef> Items;
  for (const auto &[Name, List] : Words)
    if (Name == Word)
      append_range(Items, split(List, ','));
  return Items;
}

static OpenMPPragma parse(size_t Entry, const std::string &Text) {
  LangOptions Language;
  Language.LineComment = true;
  Lexer Raw(SourceLocation(), Language, Text.data(), Text.data(),
            Text.data() + Text.size());
  OpenMPPragma Parsed = {Entry};
  int Depth = 0;
  for (Token Tok; Raw.LexFromRawLexer(Tok), Tok.isNot(tok::eof);) {
    StringRef Spelling(Raw.getBufferLocation() - Tok.getLength(),
                       Tok.getLength());
    Spelling = Spelling.ltrim("\\\r\n");
    Depth -= Tok.is(tok::r_paren);
    if (Depth > 0 && !Parsed.Words.empty())
      Parsed.Words.back().second += Spelling;
    else if (Tok.is(tok::raw_identifier))
      Parsed.Words.emplace_back(Spelling, "");
    Depth += Tok.is(tok::l_paren);
  }
  Parsed.Words.erase(Parsed.Words.begin());
  return Parsed;
}

OpenMPPragmas::OpenMPPragmas(const SourceLog &Log) {
  for (const auto &[Entry, Logged] : Log.Pragmas) {
    if (!Logged.Text.starts_with("omp"))
      continue;
    OpenMPPragma Parsed = parse(Entry, Logged.Text);
    HasThreadPrivate |= Parsed.beginsWith({"threadprivate"});
    size_t Next = Entry;
    while (Log.Pragmas.contains(Next))
      ++Next;
    if (Next < Log.Tokens.size())
      Ahead[Log.Tokens[Next].getLocation()].push_back(std::move(Parsed));
  }
}

ArrayRef<OpenMPPragma> OpenMPPragmas::at(const Stmt *S) const {
  auto Found = Ahead.find(S->getBeginLoc());
  return Found == Ahead.end() ? ArrayRef<OpenMPPragma>()
                              : ArrayRef(Found->second);
}

std::vector<const Stmt *>
OpenMPPragmas::sharedLoopsIn(const Stmt *Whole) const {
  std::vector<const Stmt *> Loops;
  anyPart(Whole, [&](const Stmt *S) {
    if (isa<ForStmt, CXXForRangeStmt>(S) &&
        any_of(at(S), std::mem_fn(&OpenMPPragma::sharesLoop)))
      Loops.push_back(S);
    return false;
  });
  return Loops;
}

} // namespace accc::frontend
