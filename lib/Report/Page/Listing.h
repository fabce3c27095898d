//===- Listing.h - Source text, coloured ------------------------*- C++ -*-===//

#ifndef ACCC_REPORT_PAGE_LISTING_H
#define ACCC_REPORT_PAGE_LISTING_H

#include "Report/Report.h"
#include "Report/Sources.h"

#include <map>

namespace accc::report::page {

/// What became of a loop, from the best to the worst.
enum class Fate { Parallel, Asked, Ordered, Blocked };

/// Nothing for a remark that is no verdict on a loop.
std::optional<Fate> fateOf(const ir::Remark &R, const RegionReport &Region);
llvm::StringRef classOf(Fate Verdict);
void printLegend(llvm::raw_ostream &Out);

/// Line \p Number, with its tokens coloured and \p Marked underlined.
std::string highlight(const SourceFile &File, unsigned Number,
                      llvm::ArrayRef<Range> Marked = {});

/// The lines of one file, with a bar beside each loop of some regions.
class Listing {
public:
  Listing(Sources &Files, const std::string &Path,
          llvm::ArrayRef<RegionReport> Regions);

  /// \p Trailer is HTML, for the end of the line.
  void printLine(unsigned Number, llvm::StringRef Trailer,
                 llvm::raw_ostream &Out) const;

private:
  struct Loop {
    unsigned First, Last;
    Fate Verdict;
  };
  void addLoop(const ir::Location &Where, Fate Verdict);

  const SourceFile &File;
  /// By line and column, and so the outer ones first.
  std::map<std::pair<unsigned, unsigned>, Loop> Loops;
  std::vector<Range> Marked;
};

} // namespace accc::report::page

#endif // ACCC_REPORT_PAGE_LISTING_H
