//===- Json.cpp - The report as JSON, by docs/report.schema.json ----------===//

#include "Report/Manual.h"
#include "Report/Report.h"
#include "Report/Sources.h"

#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using accc::ir::Remark;

namespace accc::report {
namespace {

/// Raised when a field changes its meaning or goes away.
constexpr int JsonVersion = 1;

json::Object located(const ir::Location &Where) {
  if (Where.Line == 0)
    return {};
  return json::Object{{"file", asUtf8(Where.File)},
                      {"line", Where.Line},
                      {"column", Where.Column}};
}

json::Object located(const Range &At, StringRef Text) {
  json::Object Fields = located(At.Where);
  Fields["length"] = At.Length;
  Fields["text"] = asUtf8(Text);
  return Fields;
}

class JsonWriter {
public:
  template <typename T> json::Array listOf(const std::vector<T> &Items) {
    json::Array List;
    for (const T &Item : Items)
      List.push_back(fieldsOf(Item));
    return List;
  }

private:
  json::Object fieldsOf(const ir::Mark &End) {
    json::Object Fields =
        located(Files.of(End.Where).rangeOf(End), End.Spelling);
    Fields["access"] = End.Written ? "write" : "read";
    return Fields;
  }

  json::Object fieldsOf(const Remark &R) {
    json::Object Fields = located(R.Where);
    Fields["kind"] = nameOf(R.kind());
    Fields["text"] = asUtf8(R.text());
    Fields["details"] = listOf(R.Details);
    if (const ManualEntry *Entry = entryOf(R))
      Fields["message"] = Entry->Id;
    if (!R.Ends.empty())
      Fields["ends"] = listOf(R.Ends);
    if (R.Distance)
      Fields["distance"] = R.Distance;
    if (R.Directive.empty())
      return Fields;
    Fields["directive"] = asUtf8(R.Directive);
    if (std::optional<Edit> Fix = Files.of(R.Where).editFor(R))
      Fields["fix"] = located(Fix->Replaced, Fix->Text);
    return Fields;
  }

  json::Object fieldsOf(const Movement &Array) {
    json::Object Fields{{"name", asUtf8(Array.Name)},
                        {"clause", ir::clauseOf(Array.Moves)}};
    if (!Array.Bytes.empty())
      Fields["bytes"] = asUtf8(Array.Bytes);
    return Fields;
  }

  json::Object fieldsOf(const RegionReport &Region) {
    json::Object Fields = located(Region.Where);
    Fields["function"] = asUtf8(Region.Function);
    Fields["offloaded"] = Region.Offloaded;
    Fields["remarks"] = listOf(Region.Remarks);
    Fields["arrays"] = listOf(Region.Arrays);
    return Fields;
  }

  json::Object fieldsOf(const Suggestion &S) {
    json::Object Fields{{"function", asUtf8(S.Function)},
                        {"advice", fieldsOf(S.Advice)}};
    if (S.WorkPerByte > 0)
      Fields["workPerByte"] = S.WorkPerByte;
    return Fields;
  }

  Sources Files;
};

} // namespace

void printJson(const Findings &All, raw_ostream &Out) {
  JsonWriter Writer;
  json::Object Root{{"version", JsonVersion},
                    {"regions", Writer.listOf(All.Regions)},
                    {"suggestions", Writer.listOf(All.Suggestions)}};
  Out << formatv("{0:2}\n", json::Value(std::move(Root)));
}

} // namespace accc::report
