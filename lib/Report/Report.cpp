//===- Report.cpp - What all forms of the report share --------------------===//

#include "Report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

#include <map>

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::report {

bool sayTheSame(const Remark &A, const Remark &B) {
  return A.Says == B.Says && A.Where.Line == B.Where.Line &&
         std::ranges::equal(A.Details, B.Details, sayTheSame);
}

void arrange(RegionReport &Region) {
  std::multimap<std::tuple<bool, std::string, unsigned>, Remark> Sorted;
  for (Remark &R : Region.Remarks) {
    if (R.Where.Line == 0)
      R.Where = Region.Where;
    if (R.Where.File.empty())
      R.Where.File = Region.Where.File;
    std::tuple Key(R.Where.File != Region.Where.File, R.Where.File,
                   R.Where.Line);
    // One line may make the same call several times.
    if (R.kind() != RemarkKind::Refusal ||
        none_of(make_range(Sorted.equal_range(Key)),
                [&](auto &Old) { return sayTheSame(Old.second, R); }))
      Sorted.emplace(Key, std::move(R));
  }
  Region.Remarks.clear();
  append_range(Region.Remarks, make_second_range(Sorted));
}

bool isShown(const Remark &R, Detail Level) {
  return Level == Detail::All
             ? R.kind() != RemarkKind::Warning
             : Level == Detail::Refusals && R.kind() == RemarkKind::Refusal;
}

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
  case RemarkKind::Phrase:
    break;
  }
  llvm_unreachable("a phrase is no remark");
}

std::string asUtf8(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

} // namespace accc::report
