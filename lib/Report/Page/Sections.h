//===- Sections.h - The larger parts of the page ----------------*- C++ -*-===//

#ifndef ACCC_REPORT_PAGE_SECTIONS_H
#define ACCC_REPORT_PAGE_SECTIONS_H

#include "Report/Page/Listing.h"
#include "Report/Profile.h"

namespace accc::report::page {

/// Where the time of \p Run went.
void printRun(const Profile &Run, llvm::raw_ostream &Out);

/// The events of \p Run, which may be null, that belong to \p Region.
std::vector<const Event *> eventsOf(const RegionReport &Region, Sources &Files,
                                    const Profile *Run);

/// The data of \p Region, and its source with remarks and kernels.
void printRegion(const RegionReport &Region,
                 llvm::ArrayRef<const Event *> Events, Sources &Files,
                 llvm::raw_ostream &Out);

/// A remark in a box, with its details and what the manual says of it.
void printNote(const ir::Remark &R, llvm::StringRef Title,
               llvm::StringRef Class, llvm::raw_ostream &Out);

/// Kernels that were made from one stretch of source.
struct KernelGroup {
  std::string File;
  unsigned First, Last;
  std::vector<const ir::Remark *> Kernels;
};
std::vector<KernelGroup> groupKernels(const RegionReport &Region,
                                      Sources &Files);

/// The schedules, tiles and code of \p Group.
void printKernels(const RegionReport &Region, const KernelGroup &Group,
                  llvm::ArrayRef<const Event *> Events, llvm::raw_ostream &Out);

/// The programs of \p Region as a whole, folded.
void printPrograms(const RegionReport &Region, llvm::raw_ostream &Out);

} // namespace accc::report::page

#endif // ACCC_REPORT_PAGE_SECTIONS_H
