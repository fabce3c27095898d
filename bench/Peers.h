//===- Peers.h - What accc is measured against ------------------*- C++ -*-===//

#ifndef ACCC_BENCH_PEERS_H
#define ACCC_BENCH_PEERS_H

#include "Data.h"

#include <functional>
#include <memory>

/// A case at one size.
struct Problem {
  std::string Name;
  int N;
  Data &D;

  bool isProduct() const { return Name.starts_with("product"); }
  bool transposesLeft() const { return isForm("tn") || isForm("tt"); }
  bool transposesRight() const { return isForm("nt") || isForm("tt"); }

private:
  bool isForm(const std::string &Form) const {
    return Name == "product-" + Form;
  }
};

/// A peer that is ready to run. Its device memory lasts as long as it does.
struct Trial {
  /// One run, to its end.
  std::function<void()> Run;
  /// Brings the results into the problem's data.
  std::function<void()> Fetch = [] {};
};

enum class Role { Resident, WithTransfers, Spelling };

struct Peer {
  std::string Name;
  /// Called with the results cleared, and with no other trial alive.
  std::function<Trial()> Start;
  Role Kind = Role::Resident;
};

/// Each adds its peers for a problem, if it has any. A module exports one as
/// `findPeers`.
using PeerFinder = void(const Problem &, std::vector<Peer> &);
PeerFinder findAccc, findSpellings, findHostLoops, findOpenBlas,
    findHandWritten, findNvidia, findGccOpenAcc;

/// Keeps all arrays on accc's device.
std::shared_ptr<Data> makeResident(Data &D);
void fetchResults(Data &D);
void runWithOpenMP(const Problem &P);
/// In GB/s.
double handWrittenTriadBandwidth(int N);

#endif // ACCC_BENCH_PEERS_H
