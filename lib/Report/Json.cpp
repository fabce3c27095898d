//===- Json.cpp - The report as JSON and as SARIF -------------------------===//

#include "Report/Report.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <set>

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::report {
namespace {

/// Raised when a field changes its meaning or goes away.
constexpr int JsonVersion = 1;

/// Paths and source text may be in any encoding.
json::Value text(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

json::Object located(const ir::Location &Where) {
  if (Where.Line == 0)
    return {};
  return json::Object{{"file", text(Where.File)},
                      {"line", Where.Line},
                      {"column", Where.Column}};
}

json::Array toJson(ArrayRef<Remark> Remarks) {
  json::Array List;
  for (const Remark &R : Remarks) {
    json::Object Fields = located(R.Where);
    Fields["kind"] = nameOf(R.Kind);
    Fields["text"] = text(R.Text);
    Fields["details"] = toJson(R.Details);
    List.push_back(std::move(Fields));
  }
  return List;
}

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

json::Object message(StringRef Text) {
  return json::Object{{"text", text(Text)}};
}

json::Object sarifLocation(const ir::Location &Where) {
  json::Object Region{{"startLine", Where.Line}};
  if (Where.Column != 0)
    Region["startColumn"] = Where.Column;
  return json::Object{{"physicalLocation",
                       json::Object{{"artifactLocation",
                                     json::Object{{"uri", toUri(Where.File)}}},
                                    {"region", std::move(Region)}}}};
}

void addRelated(const Remark &Parent, const ir::Location &Otherwise,
                json::Array &Related) {
  for (const Remark &Detail : Parent.Details) {
    const ir::Location &Where =
        Detail.Where.Line == 0 || Detail.Where.File.empty() ? Otherwise
                                                            : Detail.Where;
    json::Object Place = sarifLocation(Where);
    Place["id"] = Related.size();
    Place["message"] = message(Detail.Text);
    Related.push_back(std::move(Place));
    addRelated(Detail, Where, Related);
  }
}

json::Object sarifResult(const RegionReport &Region, const Remark &R) {
  json::Object Place = sarifLocation(R.Where);
  Place["logicalLocations"] = json::Array{json::Object{
      {"fullyQualifiedName", text(Region.Function)}, {"kind", "function"}}};
  json::Array Related;
  addRelated(R, R.Where, Related);
  bool IsBad = R.Kind == RemarkKind::Refusal || R.Kind == RemarkKind::Warning;
  return json::Object{{"ruleId", nameOf(R.Kind)},
                      {"level", IsBad ? "warning" : "note"},
                      {"message", message(R.Text)},
                      {"locations", json::Array{std::move(Place)}},
                      {"relatedLocations", std::move(Related)}};
}

void print(json::Object Root, raw_ostream &Out) {
  Out << formatv("{0:2}\n", json::Value(std::move(Root)));
}

} // namespace

StringRef nameOf(RemarkKind Kind) {
  switch (Kind) {
  case RemarkKind::Transfer:
    return "transfer";
  case RemarkKind::Test:
    return "test";
  case RemarkKind::Verdict:
    return "verdict";
  case RemarkKind::Refusal:
    return "refusal";
  case RemarkKind::Kernel:
    return "kernel";
  case RemarkKind::Schedule:
    return "schedule";
  case RemarkKind::Cause:
    return "cause";
  case RemarkKind::Remedy:
    return "remedy";
  case RemarkKind::Warning:
    return "warning";
  }
  llvm_unreachable("every kind is listed");
}

void printJson(ArrayRef<RegionReport> Regions, raw_ostream &Out) {
  json::Array List;
  for (const RegionReport &Region : Regions) {
    json::Object Fields = located(Region.Where);
    Fields["function"] = text(Region.Function);
    Fields["offloaded"] = Region.Offloaded;
    Fields["remarks"] = toJson(Region.Remarks);
    List.push_back(std::move(Fields));
  }
  print(json::Object{{"version", JsonVersion}, {"regions", std::move(List)}},
        Out);
}

void printSarif(ArrayRef<RegionReport> Regions, raw_ostream &Out) {
  json::Array Results, Rules;
  std::set<RemarkKind> Kinds;
  for (const RegionReport &Region : Regions)
    for (const Remark &R : Region.Remarks) {
      Results.push_back(sarifResult(Region, R));
      if (Kinds.insert(R.Kind).second)
        Rules.push_back(json::Object{{"id", nameOf(R.Kind)}});
    }
  json::Object Driver{{"name", "accc"}, {"rules", std::move(Rules)}};
  json::Object Run{{"tool", json::Object{{"driver", std::move(Driver)}}},
                   {"results", std::move(Results)}};
  print(
      json::Object{{"version", "2.1.0"}, {"runs", json::Array{std::move(Run)}}},
      Out);
}

} // namespace accc::report
