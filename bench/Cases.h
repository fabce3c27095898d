//===- Cases.h - What is measured, and at which sizes -----------*- C++ -*-===//

#ifndef ACCC_BENCH_CASES_H
#define ACCC_BENCH_CASES_H

#include "Peers.h"

#include <span>

/// Tells whether the results that the problem's data now holds are right.
using Check = std::function<bool()>;

struct Case {
  const char *Name;
  /// The main size comes first, and the last is no multiple of any tile. A case
  /// with none is not for that kind of device.
  std::vector<int> GpuSizes, CpuSizes;
  /// Sizes the arrays and fills the inputs. Returns the work of one run: what
  /// Unit counts in a second.
  double (*Make)(Data &, size_t N);
  const char *Unit;
  Check (*MakeCheck)(const Problem &);
  /// Its speed is bound by one pass over its arrays, as a triad's is.
  bool Streams = false;
};

std::span<const Case> allCases();

/// Against the results of the same loop under OpenMP, exactly.
Check checkAgainstHost(const Problem &P);
/// These three take far less time than the host's loop would.
Check checkProduct(const Problem &P);
Check checkForces(const Problem &P);
Check checkSorted(const Problem &P);

void clearResults(Data &D);

#endif // ACCC_BENCH_CASES_H
