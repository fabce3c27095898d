//===- Carets.cpp - The report in Clang's layout --------------------------===//
//
//   heat.c:8:3: remark: Loop carried dependence of 'a' prevents ...
//       8 |   for (int i = 1; i < n; i++)
//         |   ^~~
//   heat.c:9:5: note: 'a[i]' is written here
//       9 |     a[i] = f(a[i - 1]);
//         |     ^~~~
//
//===----------------------------------------------------------------------===//

#include "Report/Manual.h"
#include "Report/Report.h"
#include "Report/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Unicode.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::report {
namespace {

constexpr unsigned TabStop = 8;
constexpr unsigned GutterWidth = 5;

unsigned widthOf(StringRef Shown) {
  int Width = sys::unicode::columnWidthUTF8(Shown);
  return Width < 0 ? Shown.size() : Width;
}

/// \p Text as a terminal is to show it.
std::string shown(StringRef Text) {
  std::string Result;
  Text.consume_front("\xEF\xBB\xBF");
  for (char C : asUtf8(Text))
    if (C == '\t')
      Result.append(TabStop - widthOf(Result) % TabStop, ' ');
    else
      Result += isASCII(C) && !isPrint(C) ? '?' : C;
  return Result;
}

class CaretPrinter {
public:
  CaretPrinter(const CaretStyle &Style, raw_ostream &Out)
      : Style(Style), Out(Out), HadColours(Out.colors_enabled()) {
    Out.enable_colors(Style.Colours.value_or(Out.has_colors()));
  }
  CaretPrinter(const CaretPrinter &) = delete;
  ~CaretPrinter() { Out.enable_colors(HadColours); }

  void print(const RegionReport &Region, const Remark &R) {
    if (std::exchange(Function, Region.Function) != Region.Function)
      Out << Region.Where.File << ": In function '" << Function << "':\n";
    const ManualEntry *Entry = entryOf(R);
    Range At = Files.of(R.Where).rangeOf(R);
    printHead(At.Where, HighlightColor::Remark,
              R.text() + (Entry ? " [acc-" + Entry->Id + "]" : ""));
    printSource(At);
    printDetails(R, R.Where);
  }

  void print(const Suggestion &S) {
    const ir::Location &Where = S.Advice.Where;
    printHead({Where.File, Where.Line}, HighlightColor::Note,
              "in " + S.Function + ", " + S.Advice.text());
    for (const Remark &Detail : S.Advice.Details)
      if (!Detail.Directive.empty())
        printFix(Detail);
    if (S.Advice.Details.front().Directive.empty())
      printLine(Where);
    for (const Remark &Detail : S.Advice.Details)
      if (Detail.Directive.empty())
        Out.indent(GutterWidth) << " = " << shown(Detail.text()) << '\n';
  }

private:
  WithColor paint(raw_ostream::Colors Colour, bool Bold) {
    return {Out, Colour, Bold, false, ColorMode::Enable};
  }

  void printHead(const ir::Location &Where, HighlightColor Level,
                 StringRef Text) {
    paint(raw_ostream::SAVEDCOLOR, true)
        << Where.File << ':' << Where.Line
        << (Where.Column ? ":" + utostr(Where.Column) : "") << ": ";
    bool IsNote = Level == HighlightColor::Note;
    paint(IsNote ? raw_ostream::CYAN : raw_ostream::BLUE, true)
        << (IsNote ? "note: " : "remark: ");
    paint(raw_ostream::SAVEDCOLOR, !IsNote) << shown(Text);
    Out << '\n';
  }

  void printUnder(unsigned Margin, StringRef Text, bool Bold) {
    Out.indent(GutterWidth) << " | ";
    Out.indent(Margin);
    paint(raw_ostream::GREEN, Bold) << Text;
    Out << '\n';
  }

  unsigned marginOf(const ir::Location &Where, unsigned Further = 0) {
    StringRef Line = Files.of(Where).line(Where.Line);
    return widthOf(shown(Line.take_front(Where.Column - 1 + Further)));
  }

  void printLine(const ir::Location &Where) {
    Out << format_decimal(Where.Line, GutterWidth) << " | "
        << shown(Files.of(Where).line(Where.Line)) << '\n';
  }

  /// As in Clang, a place is not shown twice in a row.
  void printSource(const Range &At, bool Always = false) {
    StringRef Line = Files.of(At.Where).line(At.Where.Line);
    if ((std::exchange(Last, At.Where) == At.Where && !Always) || Line.empty())
      return;
    printLine(At.Where);
    unsigned Margin = marginOf(At.Where);
    unsigned End = std::max(marginOf(At.Where, At.Length), Margin + 1);
    printUnder(Margin, "^" + std::string(End - Margin - 1, '~'), true);
  }

  void printFix(const Remark &Remedy) {
    const SourceFile &File = Files.of(Remedy.Where);
    std::optional<Edit> Fix = File.editFor(Remedy);
    if (Fix && !isSpace(Fix->Text.back())) {
      printSource(Fix->Replaced, true);
      printUnder(marginOf(Fix->Replaced.Where), Fix->Text, false);
    } else {
      paint(raw_ostream::GREEN, false) << right_justify("+++", GutterWidth)
                                       << " | " << shown(Remedy.Directive);
      Out << '\n';
      printLine(Remedy.Where);
      Last = Remedy.Where;
    }
    if (!Fix || !Style.ParseableFixes)
      return;
    const ir::Location &Where = Fix->Replaced.Where;
    Out << "fix-it:\"";
    Out.write_escaped(Where.File)
        << "\":{" << Where.Line << ':' << Where.Column << '-' << Where.Line
        << ':' << Fix->Replaced.endColumn() << "}:\"";
    Out.write_escaped(Fix->Text) << "\"\n";
  }

  void printDetails(const Remark &Parent, const ir::Location &Otherwise) {
    for (Remark R : Parent.Details) {
      if (R.Where.Line == 0 || R.Where.File.empty())
        R.Where = Otherwise;
      for (const ir::Mark &End : R.Ends) {
        Range At = Files.of(End.Where).rangeOf(End);
        printHead(At.Where, HighlightColor::Note, End.Label.text());
        printSource(At);
      }
      if (R.Ends.empty()) {
        Range At = Files.of(R.Where).rangeOf(R);
        printHead(At.Where, HighlightColor::Note, R.text());
        if (!R.Directive.empty())
          printFix(R);
        else if (R.kind() == RemarkKind::Cause && R.Where.Line != Last->Line)
          printSource(At);
      }
      printDetails(R, R.Where);
    }
  }

  const CaretStyle &Style;
  raw_ostream &Out;
  bool HadColours;
  Sources Files;
  std::string Function;
  std::optional<ir::Location> Last;
};

} // namespace

void printCarets(ArrayRef<RegionReport> Regions, const CaretStyle &Style,
                 raw_ostream &Out) {
  CaretPrinter Printer(Style, Out);
  for (const RegionReport &Region : Regions)
    for (const Remark &R : Region.Remarks)
      if (isShown(R, Style.Level))
        Printer.print(Region, R);
}

void printCarets(ArrayRef<Suggestion> Suggestions, const CaretStyle &Style,
                 raw_ostream &Out) {
  CaretPrinter Printer(Style, Out);
  for (const Suggestion &S : Suggestions)
    Printer.print(S);
}

} // namespace accc::report
