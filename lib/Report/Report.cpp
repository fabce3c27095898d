//===- Report.cpp - What all forms of the report share --------------------===//

#include "Report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/JSON.h"

#include <map>

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::report {

void arrange(RegionReport &Region) {
  std::multimap<std::tuple<bool, std::string, unsigned>, Remark> Sorted;
  for (Remark &R : Region.Remarks) {
    if (R.Where.Line == 0)
      R.Where = Region.Where;
    if (R.Where.File.empty())
      R.Where.File = Region.Where.File;
    Sorted.insert(
        {{R.Where.File != Region.Where.File, R.Where.File, R.Where.Line}, R});
  }
  llvm::move(make_second_range(Sorted), Region.Remarks.begin());
}

bool isShown(const Remark &R, Detail Level) {
  return Level == Detail::All
             ? R.Kind != RemarkKind::Warning
             : Level == Detail::Refusals && R.Kind == RemarkKind::Refusal;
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
  }
  llvm_unreachable("every kind is listed");
}

std::string asUtf8(StringRef Bytes) {
  return json::isUTF8(Bytes) ? Bytes.str() : json::fixUTF8(Bytes);
}

} // namespace accc::report
