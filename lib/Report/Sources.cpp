//===- Sources.cpp - The text that remarks point at -----------------------===//

#include "Report/Sources.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace accc::report {

const SourceFile &Sources::of(const ir::Location &Where) {
  if (auto Known = Files.find(Where.File); Known != Files.end())
    return Known->second;
  std::unique_ptr<MemoryBuffer> Buffer;
  // `#line` can name anything, such as a pipe.
  if (sys::fs::is_regular_file(Where.File))
    if (auto Read = MemoryBuffer::getFile(Where.File))
      Buffer = std::move(*Read);
  return Files.try_emplace(Where.File, Buffer ? Buffer->getBuffer() : "")
      .first->second;
}

SourceFile::SourceFile(StringRef Contents)
    : Text(Contents), Newline(Contents.contains("\r\n") ? "\r\n" : "\n") {
  if (Contents.contains('\r') && !Contents.contains('\n'))
    Newline = "\r";
  for (size_t At = 0; At < Text.size(); ++At)
    if (Text[At] == '\r' && Text[At + 1] != '\n')
      Text[At] = '\n';
  Tokens = tokenize(Text);
  for (StringRef Rest = Text; !Rest.empty();) {
    auto [Line, More] = Rest.split('\n');
    Lines.push_back(Line.rtrim('\r'));
    Rest = More;
  }
}

StringRef SourceFile::line(unsigned Number) const {
  return Number >= 1 && Number <= Lines.size() ? Lines[Number - 1] : "";
}

ir::Location SourceFile::locate(const std::string &File,
                                const char *Place) const {
  auto After = partition_point(
      Lines, [&](StringRef Line) { return Line.begin() <= Place; });
  return {File, unsigned(After - Lines.begin()),
          unsigned(Place - std::prev(After)->begin() + 1)};
}

ArrayRef<Token> SourceFile::tokensFrom(const ir::Location &Where) const {
  if (Where.Line < 1 || Where.Line > Lines.size())
    return {};
  const char *Place =
      line(Where.Line).substr(std::max(Where.Column, 1U) - 1).begin();
  auto First = partition_point(
      Tokens, [&](const Token &T) { return T.Text.end() <= Place; });
  return ArrayRef(Tokens).drop_front(First - Tokens.begin());
}

unsigned SourceFile::lastLineOf(const ir::Location &Where) const {
  const Token *Last = endOfStatement(tokensFrom(Where));
  return Last ? locate(Where.File, Last->Text.begin()).Line : Where.Line;
}

/// The offsets of \p Wanted in \p Line, but not inside longer names.
static SmallVector<size_t> occurrences(StringRef Line, StringRef Wanted) {
  auto IsLetter = [](char C) { return isAlnum(C) || C == '_'; };
  SmallVector<size_t> Found;
  for (size_t At = Line.find(Wanted); !Wanted.empty() && At != StringRef::npos;
       At = Line.find(Wanted, At + 1)) {
    StringRef Before = Line.take_front(At),
              After = Line.substr(At + Wanted.size());
    if ((Before.empty() || !IsLetter(Before.back())) &&
        (After.empty() || !IsLetter(After[0]) || !IsLetter(Wanted.back())))
      Found.push_back(At);
  }
  return Found;
}

Range SourceFile::rangeOf(const ir::Mark &End) const {
  StringRef Line = line(End.Where.Line);
  size_t Start = End.Where.Column ? End.Where.Column - 1
                                  : Line.size() - Line.ltrim().size();
  // A plain assignment does not read its target.
  auto Misfit = [&](size_t At) {
    StringRef After = Line.substr(At + End.Spelling.size()).ltrim();
    bool IsTarget = After.starts_with("=") && !After.starts_with("==");
    return std::pair(IsTarget && !End.Written, At < Start);
  };
  SmallVector<size_t> Found = occurrences(Line, End.Spelling);
  if (Found.empty())
    return {{End.Where.File, End.Where.Line, unsigned(Start + 1)}, 0};
  size_t Best = *std::ranges::min_element(Found, {}, Misfit);
  return {{End.Where.File, End.Where.Line, unsigned(Best + 1)},
          unsigned(End.Spelling.size())};
}

/// The first piece of the user's text in \p Said, or in its phrases.
static StringRef subjectOf(const ir::Message &Said) {
  for (const ir::Message::Argument &Value : Said.arguments()) {
    if (const auto *Text = std::get_if<std::string>(&Value))
      return *Text;
    if (const auto *Phrase = std::get_if<ir::Message>(&Value))
      return subjectOf(*Phrase);
  }
  return "";
}

Range SourceFile::rangeOf(const ir::Remark &R) const {
  bool Names = R.kind() == ir::RemarkKind::Refusal && !R.Says.has(ir::AtLoop);
  StringRef Subject = Names ? subjectOf(R.Says) : "";
  if (Subject.contains("::"))
    Subject = Subject.rsplit("::").second;
  Range Found = rangeOf(ir::Mark{R.Where, Subject.str(), {}, true});
  if (ArrayRef<Token> Next = tokensFrom(Found.Where);
      !Found.Length && !Next.empty() && Next[0].Kind == Token::Word)
    Found.Length = Next[0].Text.size();
  return Found;
}

/// A loop has one loop directive, so clauses join the one that is there.
std::optional<Edit> SourceFile::extendDirective(const ir::Remark &Remedy,
                                                const Token &Above) const {
  StringRef Clauses = Remedy.LoopClauses;
  if (Clauses.empty())
    return std::nullopt;
  std::vector<Token> Words = tokenize(Above.Text.drop_front());
  auto Find = [&](std::initializer_list<StringRef> Any) {
    return find_if(Words, [&](auto &T) { return is_contained(Any, T.Text); });
  };
  if (Find({"acc"}) == Words.end() ||
      Find({"loop", "for", "do"}) == Words.end())
    return std::nullopt;
  if (auto Auto = Find({"auto"}); Auto != Words.end() && Remedy.Vouches)
    return Edit{{locate(Remedy.Where.File, Auto->Text.begin()), 4},
                Clauses.ltrim().str()};
  return Edit{{locate(Remedy.Where.File, Above.Text.end())}, Clauses.str()};
}

std::optional<Edit> SourceFile::editFor(const ir::Remark &Remedy) const {
  const ir::Location &Where = Remedy.Where;
  ArrayRef<Token> Next = tokensFrom(Where);
  if (Remedy.Directive.empty() || Next.empty() ||
      (!Remedy.LoopClauses.empty() && Next[0].Text != "for"))
    return std::nullopt;
  for (const Token &Above : reverse(ArrayRef(Tokens).drop_back(Next.size()))) {
    if (Above.Kind == Token::Directive)
      if (std::optional<Edit> Joined = extendDirective(Remedy, Above))
        return Joined;
    if (Above.Kind >= Token::Directive)
      break;
  }
  if (line(Where.Line).take_front(Where.Column - 1).trim().empty())
    return Edit{{{Where.File, Where.Line, 1}}, Remedy.Directive + Newline};
  return Edit{{Where}, Newline + Remedy.Directive + Newline};
}

} // namespace accc::report
