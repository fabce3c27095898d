//===- Trial.h - Planning a loop as if it had a directive -------*- C++ -*-===//

#ifndef ACCC_TOOL_TRIAL_H
#define ACCC_TOOL_TRIAL_H

#include "Options.h"

#include "Frontend/TentativeRegions.h"
#include "Schedule/Summary.h"

namespace accc::tool {

struct Trial {
  frontend::TentativeRegion Tried;
  report::RegionReport Report;
  schedule::Summary Summary;
};

Trial tryRegion(const frontend::Unit &U, const frontend::TentativeRegion &Tried,
                const Options &Opts);

} // namespace accc::tool

#endif // ACCC_TOOL_TRIAL_H
