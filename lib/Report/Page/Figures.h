//===- Figures.h - The page's drawings, in SVG ------------------*- C++ -*-===//

#ifndef ACCC_REPORT_PAGE_FIGURES_H
#define ACCC_REPORT_PAGE_FIGURES_H

#include "Report/Page/Markup.h"

namespace accc::report::page {

/// The whole run; and a close-up of some launches, if they are too short to
/// see.
void drawTimeline(const Profile &Run, llvm::raw_ostream &Out);

/// The rate of each kernel against its operations per byte.
void drawRoofline(const Profile &Run, llvm::raw_ostream &Out);

/// The work-group and the cached blocks that the details of \p Kernel name.
void drawTiles(const ir::Remark &Kernel, llvm::raw_ostream &Out);

/// Iterations, with an arrow from each to the one that waits for it.
void drawDependence(unsigned Distance, llvm::raw_ostream &Out);

} // namespace accc::report::page

#endif // ACCC_REPORT_PAGE_FIGURES_H
