//===- Sarif.cpp - The report as SARIF 2.1.0 ------------------------------===//

#include "Report/Manual.h"
#include "Report/Report.h"
#include "Report/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;
using json::Array;
using json::Object;

namespace accc::report {
namespace {

constexpr StringRef Schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                             "errata01/os/schemas/sarif-schema-2.1.0.json";
/// The folder that relative paths start from.
constexpr StringRef Root = "SRCROOT";

std::string toUri(StringRef Path) {
  std::string Uri = Path.starts_with("/") ? "file://" : "";
  for (char C : Path) {
    if (isAlnum(C) || StringRef("/-._~").contains(C))
      Uri += C;
    else
      Uri += "%" + toHex(StringRef(&C, 1));
  }
  return Uri;
}

Object artifact(StringRef Path) {
  Object Fields{{"uri", toUri(Path)}};
  if (!Path.starts_with("/"))
    Fields["uriBaseId"] = Root;
  return Fields;
}

/// Braces mark placeholders, and `[text](uri)` a link.
Object message(StringRef Text) {
  std::string Escaped;
  for (char C : asUtf8(Text)) {
    if (C == '{' || C == '}')
      Escaped += C;
    if (C == '(' && Escaped.ends_with(']'))
      Escaped += ' ';
    Escaped += C;
  }
  return Object{{"text", Escaped}};
}

class SarifWriter {
public:
  void add(const Remark &R, StringRef Function) {
    Object Place = location(Files.of(R.Where).rangeOf(R));
    Place["logicalLocations"] = Array{
        Object{{"fullyQualifiedName", asUtf8(Function)}, {"kind", "function"}}};
    Array Related, Fixes;
    addDetails(R, R.Where, Related, Fixes);
    bool IsBad =
        R.kind() == RemarkKind::Refusal || R.kind() == RemarkKind::Warning;
    auto [Id, Index] = ruleFor(R);
    Object Result{{"ruleId", Id},
                  {"ruleIndex", Index},
                  {"level", IsBad ? "warning" : "note"},
                  {"message", message(R.text())},
                  {"locations", Array{std::move(Place)}},
                  {"relatedLocations", std::move(Related)}};
    if (!Fixes.empty())
      Result["fixes"] = std::move(Fixes);
    Results.push_back(std::move(Result));
  }

  Object run() {
    Object Driver{{"name", "accc"}, {"rules", std::move(Rules)}};
    Object Run{{"tool", Object{{"driver", std::move(Driver)}}},
               {"columnKind", "unicodeCodePoints"},
               {"results", std::move(Results)}};
    if (SmallString<128> Folder; !sys::fs::current_path(Folder))
      Run["originalUriBaseIds"] = Object{
          {Root,
           Object{{"uri", toUri((Folder.str().rtrim('/') + "/").str())}}}};
    return Run;
  }

private:
  std::pair<std::string, size_t> ruleFor(const Remark &R) {
    const ManualEntry *Entry = entryOf(R);
    std::string Id = nameOf(R.kind()).str() + (Entry ? "/" + Entry->Id : "");
    auto [Known, IsNew] = RuleIndices.try_emplace(Id, Rules.size());
    if (IsNew) {
      Object Rule{{"id", Id}};
      if (Entry) {
        Rule["shortDescription"] = message(Entry->Title);
        Rule["fullDescription"] = message(Entry->Explanation);
      }
      Rules.push_back(std::move(Rule));
    }
    return {Id, Known->second};
  }

  Object region(const Range &At) {
    StringRef Line = Files.of(At.Where).line(At.Where.Line);
    auto InCharacters = [&](unsigned Column) {
      StringRef Before = Line.take_front(Column - 1);
      return Column - Before.size() + count_if(asUtf8(Before), [](char C) {
               return (C & 0xC0) != 0x80;
             });
    };
    return Object{{"startLine", At.Where.Line},
                  {"startColumn", InCharacters(At.Where.Column)},
                  {"endColumn", InCharacters(At.endColumn())}};
  }

  Object location(const Range &At) {
    return Object{{"physicalLocation",
                   Object{{"artifactLocation", artifact(At.Where.File)},
                          {"region", region(At)}}}};
  }

  Object replacement(const Edit &Fix) {
    return Object{{"deletedRegion", region(Fix.Replaced)},
                  {"insertedContent", Object{{"text", asUtf8(Fix.Text)}}}};
  }

  /// The fixes of a result are alternatives, so all its edits make one.
  void addDetails(const Remark &Parent, const ir::Location &Otherwise,
                  Array &Related, Array &Fixes) {
    auto Relate = [&](const Range &At, StringRef Text) {
      Object Place = location(At);
      Place["id"] = Related.size();
      Place["message"] = message(Text);
      Related.push_back(std::move(Place));
    };
    Array Replacements;
    std::string Description;
    for (Remark R : Parent.Details) {
      if (R.Where.Line == 0 || R.Where.File.empty())
        R.Where = Otherwise;
      const SourceFile &File = Files.of(R.Where);
      Relate(File.rangeOf(R), R.text());
      for (const ir::Mark &End : R.Ends)
        Relate(Files.of(End.Where).rangeOf(End), End.Label.text());
      if (std::optional<Edit> Fix = File.editFor(R)) {
        Replacements.push_back(replacement(*Fix));
        Description = R.text();
      }
      addDetails(R, R.Where, Related, Fixes);
    }
    if (!Replacements.empty())
      Fixes.push_back(
          Object{{"description", message(Description)},
                 {"artifactChanges",
                  Array{Object{{"artifactLocation", artifact(Otherwise.File)},
                               {"replacements", std::move(Replacements)}}}}});
  }

  Sources Files;
  Array Results, Rules;
  StringMap<size_t> RuleIndices;
};

} // namespace

void printSarif(const Findings &All, raw_ostream &Out) {
  SarifWriter Writer;
  for (const RegionReport &Region : All.Regions)
    for (const Remark &R : Region.Remarks)
      Writer.add(R, Region.Function);
  for (const Suggestion &S : All.Suggestions)
    Writer.add(S.Advice, S.Function);
  Object Log{
      {"$schema", Schema}, {"version", "2.1.0"}, {"runs", Array{Writer.run()}}};
  Out << formatv("{0:2}\n", json::Value(std::move(Log)));
}

} // namespace accc::report
