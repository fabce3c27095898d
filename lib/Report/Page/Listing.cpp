//===- Listing.cpp - Source text, coloured --------------------------------===//

#include "Report/Page/Listing.h"

#include "IR/Messages.h"
#include "Report/Page/Markup.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::report::page {

constexpr Look Fates[] = {{"parallel", "its iterations can run at once"},
                          {"asked", "in order, as a clause asks"},
                          {"ordered", "in order, in a nest that is parallel"},
                          {"blocked", "in order, or in the way of the device"}};

constexpr StringRef Keywords =
    " auto bool break case char class const constexpr continue default do "
    "double else enum extern float for goto if inline int long namespace "
    "private public restrict return short signed sizeof static struct switch "
    "template typedef typename uint ulong unsigned using void volatile while "
    "__constant __global __kernel __local ";

std::optional<Fate> fateOf(const Remark &R, const RegionReport &Region) {
  if (R.kind() == RemarkKind::Verdict)
    return R.is(msg::SequentialAsAsked) || R.is(msg::OnHostAsAsked)
               ? Fate::Asked
               : Fate::Parallel;
  if (R.kind() != RemarkKind::Refusal || R.Where == Region.Where)
    return std::nullopt;
  // Only one of a loop's refusals has the remedy.
  bool IsHarmless = any_of(Region.Remarks, [&](const Remark &Other) {
    return Other.Where == R.Where && any_of(Other.Details, [](auto &Detail) {
             return Detail.is(msg::NoChangeNeeded);
           });
  });
  return IsHarmless ? Fate::Ordered : Fate::Blocked;
}

StringRef classOf(Fate Verdict) { return Fates[int(Verdict)].Class; }

void printLegend(raw_ostream &Out) {
  Out << "<ul class=\"legend\"><li>A loop:";
  for (const Look &Each : Fates)
    Out << formatv("<li><i class=\"{0}\"></i>{1}", Each.Class, Each.Label);
  Out << "</ul>\n";
}

static StringRef classOf(const Token &T) {
  switch (T.Kind) {
  case Token::Comment:
    return "comment";
  case Token::Directive:
    return "directive";
  case Token::Number:
  case Token::Literal:
    return "literal";
  case Token::Word:
    return Keywords.contains((" " + T.Text + " ").str()) ? "keyword" : "";
  default:
    return "";
  }
}

std::string highlight(const SourceFile &File, unsigned Number,
                      ArrayRef<Range> Marked) {
  StringRef Line = File.line(Number);
  std::string Html;
  bool InMark = false;
  for (const Token &T : File.tokensFrom({"", Number})) {
    if (T.Text.begin() >= Line.end())
      break;
    size_t Begin = std::max(T.Text.begin(), Line.begin()) - Line.begin();
    bool IsMarked = any_of(Marked, [&](const Range &At) {
      return At.Where.Line == Number && At.Where.Column <= Begin + 1 &&
             Begin + 1 < At.endColumn();
    });
    if (std::exchange(InMark, IsMarked) != IsMarked)
      Html += IsMarked ? "<mark>" : "</mark>";
    std::string Text = escape(Line.slice(Begin, T.Text.end() - Line.begin()));
    StringRef Class = classOf(T);
    Html += Class.empty()
                ? Text
                : formatv("<span class=\"{0}\">{1}</span>", Class, Text).str();
  }
  return Html + (InMark ? "</mark>" : "");
}

Listing::Listing(Sources &Files, const std::string &Path,
                 ArrayRef<RegionReport> Regions)
    : File(Files.of({Path})) {
  for (const RegionReport &Region : Regions)
    for (const Remark &R : Region.Remarks) {
      std::optional<Fate> Verdict = fateOf(R, Region);
      if (Verdict && R.Where.File == Path)
        addLoop(R.Where, *Verdict);
      for (const Remark &Detail : R.Details)
        for (const ir::Mark &End : Detail.Ends)
          if (End.Where.File == Path && Verdict == Fate::Blocked)
            Marked.push_back(File.rangeOf(End));
    }
}

void Listing::addLoop(const ir::Location &Where, Fate Verdict) {
  auto [Entry, IsNew] = Loops.try_emplace(
      {Where.Line, Where.Column}, Where.Line, File.lastLineOf(Where), Verdict);
  Entry->second.Verdict = std::max(Entry->second.Verdict, Verdict);
}

void Listing::printLine(unsigned Number, StringRef Trailer,
                        raw_ostream &Out) const {
  std::string Bars;
  std::optional<Fate> Own;
  for (const Loop &Each : make_second_range(Loops)) {
    if (Each.First > Number || Each.Last < Number)
      continue;
    Bars += formatv("<i class=\"{0}\"></i>", classOf(Each.Verdict));
    if (Each.First == Number)
      Own = std::max(Own.value_or(Each.Verdict), Each.Verdict);
  }
  Out << formatv("<div class=\"line {0}\"><b>{1}</b><span "
                 "class=\"bars\">{2}</span><code>{3}</code>{4}</div>\n",
                 Own ? classOf(*Own) : "", Number, Bars,
                 highlight(File, Number, Marked), Trailer);
}

} // namespace accc::report::page
