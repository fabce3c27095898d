//===- Peers.h - What accc is measured against on a GPU ---------*- C++ -*-===//

#ifndef ACCC_BENCH_PEERS_H
#define ACCC_BENCH_PEERS_H

#include "Cases.h"

#include <functional>

struct Peer {
  std::string Name;
  /// One run, to its end.
  std::function<void()> Run;
  /// It leaves its result in the case's resident arrays.
  bool Checked = false;
};

/// Hand-written OpenCL, on the resident arrays of \p Arrays.
std::vector<Peer> handWritten(const Case &C, Data &Arrays, int N);
/// NVIDIA's libraries, if bench/run has found nvcc.
std::vector<Peer> vendorLibraries(const Case &C, Data &Arrays, int N);

#endif // ACCC_BENCH_PEERS_H
