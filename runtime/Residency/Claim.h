//===- Claim.h - One region's use of kept blocks ----------------*- C++ -*-===//
//
// Until the claim is committed, the host's valid pages stay as they are. So the
// host can still run the region, unless kernels have written pages that were
// on the device alone.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_RESIDENCY_CLAIM_H
#define ACCC_RUNTIME_RESIDENCY_CLAIM_H

#include "Residency/Keeper.h"

namespace accc::runtime {

class Claim {
public:
  /// What the region does with one array.
  struct Access {
    const char *Name;
    /// The device needs the host's values of these two.
    Span Needed, Preserved;
    Span Written;
    /// Divides the ends of Written, and the size of each store.
    Int ElementBytes;
  };

  /// Other threads' requests wait while it lives. \p Pulled is to count what
  /// the host takes of the results.
  Claim(Keeper &Owner, Queue &On, const Location &Where,
        std::atomic<Int> &Pulled);
  Claim(const Claim &) = delete;
  ~Claim() { Owner.endClaim(); }

  void add(KeptBlock &Kept, const Access &Array);
  /// Protects the pages, and sends what the device lacks.
  void send();
  /// After the kernels. It waits for them, and changes nothing on the host.
  void fetchFringes();
  void commit();
  /// In place of those two. \p MayLack says that some upload may have failed.
  void abandon(bool HasLaunched, bool MayLack);

  Keeper &Owner;

private:
  struct Part {
    KeptBlock *Kept;
    /// Sorted and apart, once they are sent.
    std::vector<Span> Inputs = {}, Outputs = {};
    Int ElementBytes = 8;
    /// Pages that are to be on the device alone, and those that already were.
    std::vector<Span> Written = {}, WrittenInPlace = {};
    std::vector<Span> WrittenFringes = {};
    /// Pages that this claim has sent.
    std::vector<Span> Sent = {};
  };

  void send(Part &Data, const std::vector<Span> &Pinned);
  void sendPages(Part &Data, Span Pages);
  void sendFringe(Part &Data, Span Bytes);
  Origin originOf(const Part &Data, Span Bytes) const {
    return {Where, Data.Kept->arrayAt(Bytes).Name};
  }

  std::lock_guard<RequestDesk> Turn;
  Queue &On;
  const Location &Where;
  std::atomic<Int> &Pulled;
  std::vector<Part> Parts;
  /// The written fringes, one after the other.
  char *Fetched = nullptr;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_RESIDENCY_CLAIM_H
