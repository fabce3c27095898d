//===- Region.cpp - A region's data, and its source with the remarks ------===//

#include "IR/Messages.h"
#include "Report/Manual.h"
#include "Report/Page/Figures.h"
#include "Report/Page/Sections.h"

#include "llvm/ADT/StringExtras.h"

#include <set>

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::report::page {
namespace {

constexpr unsigned ContextLines = 2;

void printDetails(const Remark &Parent, raw_ostream &Out) {
  for (const Remark &R : Parent.Details) {
    Out << "<p class=\"" << nameOf(R.kind()) << "\">" << prose(R.text());
    if (R.kind() == RemarkKind::Cause && R.Where.Line != Parent.Where.Line)
      Out << " <small>" << placeText(R.Where.File, R.Where.Line) << "</small>";
    Out << "</p>";
    drawDependence(R.Distance, Out);
    if (!R.Directive.empty())
      Out << "<pre class=\"fix\">" << escape(R.Directive) << "</pre>";
    printDetails(R, Out);
  }
}

/// A verdict stands beside its loop, and so can be shorter.
std::string tagFor(const Remark &Verdict) {
  constexpr std::pair<const ir::MessageRow *, const char *> Tags[] = {
      {&msg::Parallelizable, "parallelizable"},
      {&msg::ParallelizableTransformed,
       "parallelizable after a transformation"},
      {&msg::SequentialAsAsked, "runs sequentially, as asked"},
      {&msg::OnHostAsAsked, "runs on the host, as asked"}};
  for (auto [Row, Tag] : Tags)
    if (Verdict.is(*Row))
      return Tag;
  return Verdict.text();
}

class RegionPrinter {
public:
  RegionPrinter(const RegionReport &Region, ArrayRef<const Event *> Events,
                Sources &Files, raw_ostream &Out)
      : Region(Region), Events(Events), Files(Files), Out(Out),
        Groups(Region.Offloaded ? groupKernels(Region, Files)
                                : std::vector<KernelGroup>()) {}

  void print() {
    std::map<std::string, std::set<unsigned>> Shown = linesToShow();
    printFile(Region.Where.File, Shown.extract(Region.Where.File).mapped());
    for (const auto &[Path, Lines] : Shown) {
      Out << "<h4>" << escape(Path) << "</h4>\n";
      printFile(Path, Lines);
    }
    if (!Region.Offloaded)
      return;
    Out << "<div class=\"pair\">";
    printData();
    printTests();
    Out << "</div>\n";
    printPrograms(Region, Out);
  }

private:
  std::string movedText(StringRef Name) const {
    std::vector<std::string> Parts;
    for (auto [Direction, Words] : {std::pair(Activity::Upload, " up in "),
                                    {Activity::Download, " down in "}}) {
      Total Sum;
      for (const Event *E : Events)
        if (E->What == Direction && E->Name == Name)
          Sum.add(*E);
      if (Sum.Count)
        Parts.push_back(amountText(Sum.Bytes, "B") + Words +
                        timeText(Sum.Seconds));
    }
    return Parts.empty() ? "nothing" : join(Parts, "<br>");
  }

  void printData() {
    if (Region.Arrays.empty())
      return;
    Out << "<div><h3>Data</h3><table><tr><th>Array<th>Goes<th>Bytes each way"
        << (Events.empty() ? "" : "<th>Moved here") << '\n';
    for (const Movement &Array : Region.Arrays) {
      Out << formatv(
          "<tr><td><code>{0}</code><td>{1}<td>{2}", escape(Array.Name),
          Array.Moves == ir::Direction::Both ? "there and back"
          : Array.Moves == ir::Direction::In ? "to the device"
                                             : "to the host",
          Array.Bytes.empty() ? "found at launch"
                              : "<code>" + escape(Array.Bytes) + "</code>");
      Out << (Events.empty() ? "" : "<td>" + movedText(Array.Name)) << '\n';
    }
    Out << "</table><p class=\"aside\">Arrays of a data region, and memory "
           "that the device shares, do not move.</p></div>\n";
  }

  static bool isAboutLaunch(const Remark &R) {
    return R.kind() == RemarkKind::Transfer || R.kind() == RemarkKind::Test;
  }

  void printTests() {
    if (none_of(Region.Remarks, isAboutLaunch))
      return;
    Out << "<div><h3>At each launch</h3><ul class=\"tests\">";
    for (const Remark &R : make_filter_range(Region.Remarks, isAboutLaunch)) {
      Out << "<li>" << prose(R.text());
      printDetails(R, Out);
    }
    Out << "</ul></div>\n";
  }

  /// The region, and the statements of the functions that it calls.
  std::map<std::string, std::set<unsigned>> linesToShow() {
    std::map<std::string, std::set<unsigned>> Shown;
    auto Show = [&](const ir::Location &Where, unsigned Before) {
      unsigned Last = Files.of(Where).lastLineOf(Where);
      for (unsigned Line = std::max(Where.Line, Before + 1) - Before;
           Line <= Last; ++Line)
        if (Line >= Where.Line || !Files.of(Where).line(Line).empty())
          Shown[Where.File].insert(Line);
    };
    Shown[Region.Where.File];
    Show(Region.Where, ContextLines);
    for (const Remark &R : Region.Remarks) {
      Show(R.Where, 1);
      for (const Remark &Detail : R.Details)
        for (const ir::Mark &End : Detail.Ends)
          Shown[End.Where.File].insert(End.Where.Line);
    }
    return Shown;
  }

  /// A row ends with the last line of the kernels that stand beside it.
  void printFile(const std::string &Path, const std::set<unsigned> &Lines) {
    Listing Source(Files, Path, Region);
    for (auto Next = Lines.begin(); Next != Lines.end();) {
      auto Group = find_if(Groups, [&](const KernelGroup &G) {
        return G.File == Path && G.Last >= *Next;
      });
      bool IsLast = Group == Groups.end() || std::next(Group) == Groups.end() ||
                    std::next(Group)->File != Path;
      Out << "<div class=\"row\"><div class=\"source\">\n";
      for (; Next != Lines.end() && (IsLast || *Next <= Group->Last); ++Next) {
        if (Next != Lines.begin() && *std::prev(Next) + 1 < *Next)
          Out << "<div class=\"line\"><b>⋮</b></div>";
        printLine(Source, Path, *Next);
      }
      Out << "</div>";
      if (Group != Groups.end())
        printKernels(Region, *Group, Events, Out);
      Out << "</div>\n";
    }
  }

  void printLine(const Listing &Source, const std::string &Path,
                 unsigned Line) {
    std::string Tags, Notes, Harmless;
    raw_string_ostream NotesOut(Notes), HarmlessOut(Harmless);
    for (const Remark &R : Region.Remarks) {
      if (R.Where.Line != Line || R.Where.File != Path || isAboutLaunch(R) ||
          R.kind() == RemarkKind::Kernel)
        continue;
      std::optional<Fate> Verdict = fateOf(R, Region);
      StringRef Class = Verdict                            ? classOf(*Verdict)
                        : R.kind() == RemarkKind::Schedule ? "asked"
                                                           : "blocked";
      if (R.kind() == RemarkKind::Verdict)
        Tags += formatv("<span class=\"tag {0}\">{1}</span>", Class,
                        escape(tagFor(R)));
      else
        printNote(R, R.text(), Class,
                  Verdict == Fate::Ordered ? HarmlessOut : NotesOut);
    }
    if (!Harmless.empty()) {
      Tags += "<span class=\"tag ordered\">in order</span>";
      Notes += "<details class=\"why\"><summary>Other loops of the nest are "
               "parallel. Why not this one?</summary>" +
               Harmless + "</details>";
    }
    Source.printLine(Line, Tags, Out);
    Out << Notes;
  }

  const RegionReport &Region;
  ArrayRef<const Event *> Events;
  Sources &Files;
  raw_ostream &Out;
  std::vector<KernelGroup> Groups;
};

} // namespace

void printNote(const Remark &R, StringRef Title, StringRef Class,
               raw_ostream &Out) {
  Out << "<div class=\"note " << Class << "\"><p><b>" << prose(Title)
      << "</b></p>";
  printDetails(R, Out);
  if (const ManualEntry *Entry = entryOf(R))
    Out << "<details><summary>What this means</summary><p>"
        << prose(Entry->Explanation, '`') << "</p></details>";
  Out << "</div>\n";
}

void printRegion(const RegionReport &Region, ArrayRef<const Event *> Events,
                 Sources &Files, raw_ostream &Out) {
  RegionPrinter(Region, Events, Files, Out).print();
}

} // namespace accc::report::page
