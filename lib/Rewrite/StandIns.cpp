//===- StandIns.cpp - Copies of locals, for an implied region -------------===//

#include "Rewrite/StandIns.h"

using namespace llvm;

namespace accc::rewrite {

static bool fitsStandIn(const ir::Capture &C) {
  return C.IsConfined && C.Bytes <= sizeof(int64_t) &&
         parenthesize(C.Text) == C.Text;
}

StandIns useStandIns(MutableArrayRef<PlannedRegion> Plans) {
  std::map<std::string, bool> IsWritten;
  for (const ir::Capture &C : Plans[0].Captures)
    if (fitsStandIn(C))
      IsWritten[C.Text] |= !C.HostCopy;
  // One text has to serve all instantiations.
  auto Agrees = [&](const PlannedRegion &Plan, StringRef Name, bool Written) {
    auto Own = make_filter_range(
        Plan.Captures, [&](const ir::Capture &C) { return C.Text == Name; });
    return !Own.empty() && all_of(Own, fitsStandIn) &&
           all_of(Own, std::mem_fn(&ir::Capture::HostCopy)) != Written;
  };
  StandIns Code;
  for (const auto &[Name, Written] : IsWritten) {
    if (!all_of(Plans, [&](auto &Plan) { return Agrees(Plan, Name, Written); }))
      continue;
    std::string Copy = "accc_stand_in_" + Name;
    for (PlannedRegion &Plan : Plans)
      for (ir::Capture &C : Plan.Captures)
        if (C.Text == Name)
          C.Text = Copy;
    Code.Declarations.push_back("accc_int " + Copy + " = 0;");
    Code.Fill.push_back(formatv("ACCC_FILL({0}, {1})", Copy, Name));
    if (Written) {
      Code.FillResults.push_back(Code.Fill.back());
      Code.Return.push_back(formatv("ACCC_RETURN({0}, {1})", Copy, Name));
    }
  }
  return Code;
}

} // namespace accc::rewrite
