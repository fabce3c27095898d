//===- WriteBack.h - Bringing back a region's results -----------*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_WRITEBACK_H
#define ACCC_RUNTIME_REGION_WRITEBACK_H

#include "Data/Mapping.h"
#include "Region/RegionMemory.h"

namespace accc::runtime {

/// Whether something that the host would need to run the region has changed.
struct Loss {
  bool Happened = false;
  /// The first such variable, if it is known.
  const char *Name = nullptr;

  void add(const Loss &Other) {
    if (!Happened)
      *this = Other;
  }
};

class WriteBack {
public:
  /// Bytes that kernels may write in a temporary copy.
  struct Result {
    Span Host;
    Place At;
    const char *Name;
    bool IsInput;
    /// If it is set, the result goes there and not to the host.
    Mapping *Home = nullptr;
    /// Divides the range's ends, and the size of each store.
    Int ElementBytes = 1;
    /// Null if all of it comes back.
    std::shared_ptr<ChangeFinder> Changes = nullptr;
  };

  WriteBack(Queue &On, RegionMemory &Memory, const Location &Where)
      : On(On), Memory(Memory), Where(Where) {}

  // Each comes after the upload, and before any kernel.
  void add(Result Part, bool ChangesOnly);
  /// \p Parts lie in order in \p Image, which was sent to \p At. Only bytes
  /// that change come back.
  void addPacked(Place At, std::string Image, std::vector<Result> Parts);
  /// \p Wrapper is the host's \p Bytes themselves.
  void addWrapped(OwnedBuffer Wrapper, Span Bytes) {
    Wrappers.emplace_back(std::move(Wrapper), Bytes);
  }
  /// Later work in other queues must come after the results.
  void requireWait() { MustWait = true; }

  void run();
  /// What that has changed of the region's input.
  Loss loss() const { return Lost; }

private:
  struct Packed {
    Place At;
    std::vector<Result> Parts;
    /// One of these holds the bytes as they were sent.
    std::string Image = {};
    Place Copy = {};
  };

  /// A second copy on the device.
  Place duplicate(Place At, Int Bytes, const char *Name);
  void bringBack(const Result &Part);
  void bringBack(const Packed &Sent);

  Queue &On;
  RegionMemory &Memory;
  const Location &Where;
  std::vector<std::pair<OwnedBuffer, Span>> Wrappers;
  std::vector<Result> Results;
  std::vector<Packed> Packs;
  Int ImageBytes = 0;
  bool MustWait = false;
  Loss Lost;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_WRITEBACK_H
