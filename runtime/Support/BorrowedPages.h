//===- BorrowedPages.h - Memory at given addresses --------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_BORROWEDPAGES_H
#define ACCC_RUNTIME_SUPPORT_BORROWEDPAGES_H

#include "Support/Span.h"

namespace accc::runtime {

/// Memory at addresses where the process has none, or only a reservation. They
/// are as before once this is gone.
class BorrowedPages {
public:
  BorrowedPages() = default;
  BorrowedPages(const BorrowedPages &) = delete;
  ~BorrowedPages();

  /// Takes those pages of \p Wanted that it can.
  void borrow(std::vector<Span> Wanted);
  bool holds(Span Bytes) const;

private:
  void map(Span Pages);

  std::vector<Span> Mapped, Reserved, All;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_BORROWEDPAGES_H
