//===- Peaks.h - What a device reaches at best ------------------*- C++ -*-===//

#ifndef ACCC_INFO_PEAKS_H
#define ACCC_INFO_PEAKS_H

#include "Device/Selection.h"

#include <functional>

namespace accc::runtime {

/// The size of the arrays that bandwidths are measured on.
Int probeBytes(const DeviceInfo &Info);

/// \p Amount for each second of \p Run, at the best of several runs.
double bestRate(Queue &On, double Amount, const std::function<void()> &Run);

/// Bytes a second of `a[i] = b[i] + 3 * c[i]`.
double triadRate(Device &Target);

/// Prints the roofs of a roofline, as a trace that `--acc-use-profile` reads.
void printPeaks(Device &Target);

} // namespace accc::runtime

#endif // ACCC_INFO_PEAKS_H
