//===- Page.cpp - The report as one page ----------------------------------===//
//
// A table of the regions, the profile, each region, the suggestions, and the
// sources. The page has no script, and loads nothing.
//
//===----------------------------------------------------------------------===//

#include "IR/Messages.h"
#include "Report/Page/Markup.h"
#include "Report/Page/Sections.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using accc::ir::Remark;

namespace accc::report {
namespace page {
namespace {

constexpr StringRef Head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
)";

constexpr StringRef Style =
#include "style.css.inc"
    ;

constexpr size_t MostFilesInTitle = 3;

/// A square for each loop, in the colour of its worst verdict.
std::string loopSquares(const RegionReport &Region) {
  std::map<std::tuple<StringRef, unsigned, unsigned>, Fate> Loops;
  for (const Remark &R : Region.Remarks)
    if (std::optional<Fate> Verdict = fateOf(R, Region);
        Verdict && R.Says.has(ir::AtLoop)) {
      Fate &Worst = Loops[{R.Where.File, R.Where.Line, R.Where.Column}];
      Worst = std::max(Worst, *Verdict);
    }
  std::string Html;
  for (const auto &[Place, Verdict] : Loops)
    Html += formatv("<i class=\"square {0}\" title=\"line {1}\"></i>",
                    classOf(Verdict), std::get<1>(Place));
  return Html;
}

/// The refusal that is most worth reading.
std::string firstObstacle(const RegionReport &Region) {
  const Remark *Best = nullptr;
  for (const Remark &R : Region.Remarks)
    if (fateOf(R, Region) == Fate::Blocked &&
        (!Best || (Best->is(msg::LoopHasObstacle) && !R.Says.has(ir::AtLoop))))
      Best = &R;
  return Best ? prose(Best->text()) : "";
}

std::string badge(const RegionReport &Region) {
  if (any_of(Region.Remarks,
             [](const Remark &R) { return R.is(msg::PlannedWhenLinked); }))
    return "<span class=\"tag asked\">when linked</span>";
  return Region.Offloaded ? "<span class=\"tag parallel\">device</span>"
                          : "<span class=\"tag blocked\">host</span>";
}

std::string measuredText(ArrayRef<const Event *> Events) {
  Total OnDevice, OnHost;
  for (const Event *E : Events)
    if (E->What == Activity::Region || E->What == Activity::HostRun)
      (E->What == Activity::Region ? OnDevice : OnHost).add(*E);
  std::vector<std::string> Parts;
  for (auto [Sum, Place] :
       {std::pair(OnDevice, " on the device, "), {OnHost, " on the host, "}})
    if (Sum.Count)
      Parts.push_back(countText(Sum.Count, "run", "runs") + Place +
                      timeText(Sum.Seconds));
  return join(Parts, "; ");
}

class Page {
public:
  Page(const Findings &All, raw_ostream &Out) : All(All), Out(Out) {
    for (const RegionReport &Region : All.Regions) {
      Events.push_back(eventsOf(Region, Files, All.Measured));
      Paths.insert(Region.Where.File);
    }
    for (const Suggestion &S : All.Suggestions)
      Paths.insert(S.Advice.Where.File);
  }

  void print() {
    printHead();
    printOverview();
    if (All.Measured)
      printRun(*All.Measured, Out);
    for (auto [Index, Region] : enumerate(All.Regions)) {
      Out << formatv("<section id=\"region{0}\"><h2><code>{1}</code> {2} "
                     "<small>{3}</small></h2>\n",
                     Index + 1, escape(Region.Function), badge(Region),
                     placeText(Region.Where.File, Region.Where.Line));
      printRegion(Region, Events[Index], Files, Out);
      Out << "</section>\n";
    }
    printSuggestions();
    printSources();
    Out << "</html>\n";
  }

private:
  void printHead() {
    std::vector<StringRef> Names;
    for (StringRef Path : Paths)
      Names.push_back(sys::path::filename(Path));
    std::string Subject = Names.size() > MostFilesInTitle
                              ? utostr(Names.size()) + " files"
                              : escape(join(Names, ", "));
    Out << Head << "<title>accc report: " << Subject << "</title>\n<style>\n"
        << Style << "</style>\n<h1>accc report <small>" << Subject
        << "</small></h1>\n";
  }

  void printOverview() {
    if (All.Regions.empty()) {
      Out << "<p>The source has no compute construct.</p>\n";
      return;
    }
    Out << formatv(
        "<section><h2>Regions planned for the device: {0} of {1}</h2>\n",
        count_if(All.Regions, std::mem_fn(&RegionReport::Offloaded)),
        All.Regions.size());
    Out << "<table><tr><th>Region<th>Function<th>Plan<th>Loops<th>In the way"
        << (All.Measured ? "<th>Measured" : "") << '\n';
    for (auto [Index, Region] : enumerate(All.Regions))
      Out << formatv("<tr><td><a href=\"#region{0}\">{1}</a><td><code>{2}"
                     "</code><td>{3}<td>{4}<td>{5}{6}\n",
                     Index + 1, placeText(Region.Where.File, Region.Where.Line),
                     escape(Region.Function), badge(Region),
                     loopSquares(Region), firstObstacle(Region),
                     All.Measured ? "<td>" + measuredText(Events[Index]) : "");
    Out << "</table>\n";
    printLegend(Out);
    Out << "</section>\n";
  }

  void printSuggestions() {
    constexpr unsigned MostLines = 12;
    if (All.Suggestions.empty())
      return;
    Out << "<section id=\"suggestions\"><h2>Where directives would pay "
           "<small>the best loops first</small></h2>\n";
    for (const Suggestion &S : All.Suggestions) {
      const ir::Location &Where = S.Advice.Where;
      Out << formatv("<h3><code>{0}</code> <small>{1}</small></h3><div "
                     "class=\"row\"><div class=\"source\">",
                     escape(S.Function), placeText(Where.File, Where.Line));
      Listing Source(Files, Where.File, {});
      unsigned Last = Files.of(Where).lastLineOf(Where);
      for (unsigned Line = Where.Line;
           Line <= std::min(Last, Where.Line + MostLines); ++Line)
        Source.printLine(Line, "", Out);
      Out << "</div>";
      std::string Title = S.Advice.text();
      Title[0] = toUpper(Title[0]);
      printNote(S.Advice, Title, "parallel", Out);
      Out << "</div>\n";
    }
    Out << "</section>\n";
  }

  void printSources() {
    if (Paths.empty())
      return;
    Out << "<section id=\"sources\"><h2>The whole sources</h2>\n";
    for (StringRef Path : Paths) {
      Out << "<details><summary>" << escape(Path)
          << "</summary><div class=\"source\">\n";
      Listing Source(Files, Path.str(), All.Regions);
      unsigned Count = Files.of({Path.str()}).lineCount();
      for (unsigned Line = 1; Line <= Count; ++Line)
        Source.printLine(Line, "", Out);
      Out << "</div></details>\n";
    }
    Out << "</section>\n";
  }

  const Findings &All;
  raw_ostream &Out;
  Sources Files;
  SetVector<StringRef> Paths;
  /// Of each region.
  std::vector<std::vector<const Event *>> Events;
};

} // namespace
} // namespace page

void printHtml(const Findings &All, raw_ostream &Out) {
  page::Page(All, Out).print();
}

} // namespace accc::report
