//===- Comparison.h - A device's results, beside the host's -----*- C++ -*-===//
//
// Under ACCC_VERIFY the device runs a region first. Its results are put aside
// and undone, and the host runs the region from the same start.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_VERIFY_COMPARISON_H
#define ACCC_RUNTIME_VERIFY_COMPARISON_H

#include "Data/PresentTable.h"
#include "Support/ArrayAccess.h"

namespace accc::runtime {

class Comparison {
public:
  explicit Comparison(const Location &Where) : Where(Where) {}

  /// Before the region is undone. \p At is the place of its address, and
  /// \p Home its mapping or null. With no queue, the threads have run it.
  void addArray(Queue *On, const ArrayAccess &Data, Place At,
                const Mapping *Home);
  void addScalar(const char *Name, Span Bytes, unsigned Flags,
                 std::string Value);
  /// The host's copies of those that are resident become stale.
  void noteResidentScalars(const PresentTable &Table) const;
  /// After the host's run. The first difference stops the program.
  void check() const;

private:
  struct Result {
    ArrayAccess Data;
    Span Bytes;
    std::string OnDevice;
    /// For a range that may hold other objects: the bytes at the start.
    std::string Before;
  };

  void check(const Result &Expected) const;

  Location Where;
  std::vector<Result> Results;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_VERIFY_COMPARISON_H
