//===- Html.cpp - The report as one page ----------------------------------===//
//
// The page has a table of the regions, and then each source file with its
// remarks under their lines. It has no script, and loads nothing.
//
//===----------------------------------------------------------------------===//

#include "Report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <map>

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::report {
namespace {

constexpr StringRef Head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>accc report</title>
<style>
:root { color-scheme: light dark; --good: #1a9850; --bad: #d73027; --rule: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }
h2 { font-size: 1.1rem; margin-top: 2rem; overflow-wrap: anywhere; }
table { border-collapse: collapse; }
th, td { text-align: left; padding: .25rem 1.5rem .25rem 0; border-bottom: 1px solid var(--rule); overflow-wrap: anywhere; }
pre, .line { font: 13px/1.5 ui-monospace, monospace; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
.line { display: flex; border-left: 4px solid transparent; }
.line a { flex: 0 0 3rem; margin-right: 1rem; text-align: right; color: #888; text-decoration: none; user-select: none; }
.line.parallel { border-color: var(--good); background: #1a985022; }
.line.sequential { border-color: var(--bad); background: #d7302722; }
.line.region { font-weight: bold; }
.line:target { outline: 2px solid #48f; }
.notes { margin: .3rem 0 .5rem 4.25rem; padding: .4rem .8rem; border: 1px solid var(--rule); border-radius: 6px; font-size: 14px; }
.notes ul { margin: 0; padding-left: 1.1rem; }
.function { color: #888; }
.verdict, .kernel, .device { color: var(--good); }
.refusal, .warning, .host { color: var(--bad); }
.remedy::before { content: "To change this: "; font-weight: bold; }
summary { cursor: pointer; }
</style>
<h1>accc report</h1>
)";

std::string escape(StringRef Text) {
  std::string Escaped;
  raw_string_ostream Out(Escaped);
  printHTMLEscaped(json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text), Out);
  return Escaped;
}

/// What one region has to say about one line.
struct Notes {
  const RegionReport *Region;
  std::vector<const Remark *> Remarks = {};
  bool IsDirective = false;
};

class Page {
public:
  Page(ArrayRef<RegionReport> Regions, raw_ostream &Out)
      : Regions(Regions), Out(Out) {
    for (const RegionReport &Region : Regions) {
      notesAt(Region.Where, Region).IsDirective = true;
      for (const Remark &R : Region.Remarks)
        notesAt(R.Where, Region).Remarks.push_back(&R);
    }
  }

  void print() {
    Out << Head;
    printSummary();
    for (const auto &[Path, Lines] : Files)
      printFile(Path, Lines);
    Out << "</html>\n";
  }

private:
  using NotesByLine = std::map<unsigned, std::vector<Notes>>;

  Notes &notesAt(const ir::Location &Where, const RegionReport &Region) {
    std::vector<Notes> &All = Files[Where.File][Where.Line];
    if (All.empty() || All.back().Region != &Region)
      All.push_back({&Region});
    return All.back();
  }

  std::string anchor(const std::string &Path, unsigned Line) const {
    return "f" + itostr(std::distance(Files.begin(), Files.find(Path))) + "-" +
           utostr(Line);
  }

  void printSummary() {
    if (Regions.empty()) {
      Out << "<p>The source has no compute construct.</p>\n";
      return;
    }
    Out << "<table>\n<tr><th>Region<th>Function<th>Runs on\n";
    for (const RegionReport &Region : Regions) {
      const ir::Location &Where = Region.Where;
      StringRef Place = Region.Offloaded ? "device" : "host";
      Out << "<tr><td><a href=\"#" << anchor(Where.File, Where.Line) << "\">"
          << escape(Where.File) << ':' << Where.Line << "</a><td>"
          << escape(Region.Function) << "<td class=\"" << Place << "\">the "
          << Place << '\n';
    }
    Out << "</table>\n";
  }

  /// If the file cannot be read, its remarks stand under empty lines.
  void printFile(const std::string &Path, const NotesByLine &Lines) {
    Out << "<h2>" << escape(Path) << "</h2>\n";
    auto Buffer = MemoryBuffer::getFile(Path);
    StringRef Rest = Buffer ? (*Buffer)->getBuffer() : "";
    for (unsigned Number = 1;
         !Rest.empty() || Lines.lower_bound(Number) != Lines.end(); ++Number) {
      if (Rest.empty())
        Number = Lines.lower_bound(Number)->first;
      auto Found = Lines.find(Number);
      ArrayRef<Notes> All =
          Found == Lines.end() ? ArrayRef<Notes>() : ArrayRef(Found->second);
      StringRef Text;
      std::tie(Text, Rest) = Rest.split('\n');
      std::string Id = anchor(Path, Number);
      Out << "<div class=\"line" << classOf(All) << "\" id=\"" << Id
          << "\"><a href=\"#" << Id << "\">" << Number << "</a><span>"
          << escape(Text.rtrim()) << "</span></div>\n";
      for (const Notes &Each : All)
        printNotes(Each, All.size() > 1);
    }
  }

  static StringRef classOf(ArrayRef<Notes> All) {
    auto Has = [&](RemarkKind Kind) {
      return any_of(All, [&](const Notes &Each) {
        return any_of(Each.Remarks,
                      [&](const Remark *R) { return R->Kind == Kind; });
      });
    };
    if (Has(RemarkKind::Refusal))
      return " sequential";
    if (Has(RemarkKind::Verdict) || Has(RemarkKind::Kernel))
      return " parallel";
    return any_of(All, std::mem_fn(&Notes::IsDirective)) ? " region" : "";
  }

  void printNotes(const Notes &Line, bool NameFunction) {
    bool ShowsKernels = Line.IsDirective && !Line.Region->Kernels.empty();
    if (Line.Remarks.empty() && !ShowsKernels)
      return;
    Out << "<div class=\"notes\">";
    if (NameFunction)
      Out << "<div class=\"function\">" << escape(Line.Region->Function)
          << "</div>";
    Out << "<ul>";
    for (const Remark *R : Line.Remarks)
      printRemark(*R, R->Where.Line);
    Out << "</ul>";
    if (ShowsKernels)
      Out << "<details><summary>Kernels for GPUs</summary><pre>"
          << escape(Line.Region->Kernels) << "</pre></details>";
    Out << "</div>\n";
  }

  void printRemark(const Remark &R, unsigned Line) {
    Out << "<li><span class=\"" << nameOf(R.Kind) << "\">" << escape(R.Text)
        << "</span>";
    if (R.Where.Line != 0 && R.Where.Line != Line &&
        R.Kind != RemarkKind::Remedy)
      Out << " (line " << R.Where.Line << ')';
    if (R.Details.empty())
      return;
    Out << "<ul>";
    for (const Remark &Detail : R.Details)
      printRemark(Detail, R.Where.Line);
    Out << "</ul>";
  }

  ArrayRef<RegionReport> Regions;
  raw_ostream &Out;
  std::map<std::string, NotesByLine> Files;
};

} // namespace

void printHtml(ArrayRef<RegionReport> Regions, raw_ostream &Out) {
  Page(Regions, Out).print();
}

} // namespace accc::report
