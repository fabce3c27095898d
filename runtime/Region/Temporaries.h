//===- Temporaries.h - Data brought to a device for one region --*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_TEMPORARIES_H
#define ACCC_RUNTIME_REGION_TEMPORARIES_H

#include "Data/Environment.h"
#include "Region/Uses.h"
#include "Region/WriteBack.h"
#include "Support/HostMemory.h"

namespace accc::runtime {

class Temporaries {
public:
  Temporaries(Queue &On, const Location &Where)
      : Memory(On), Results(On, Memory, Where), On(On), Where(Where) {}

  /// Gives each of \p Uses a place that kernels reach.
  void bind(std::span<Use> Uses);

  RegionMemory Memory;
  WriteBack Results;

private:
  /// Uses that overlap, and so get one copy.
  struct Group {
    std::span<Use *> Members;
    Span Bytes;
    bool Written = false;
    bool Unsure = false;
    bool Rows = true;
    bool IsBackedUp = false;
    bool HasGaps = false;
    /// Divides the size of each store.
    Int StoreBytes = 8;
  };

  using Result = WriteBack::Result;

  /// Goes to the device as one image; only bytes that change come back.
  struct Pack {
    std::string Image;
    std::vector<Group> Groups;
    /// Of each group, in the image.
    std::vector<Int> Offsets;
  };

  static std::vector<Group> gather(std::vector<Use *> &Uses, Int Alignment);
  static void settle(const Group &Data, Place Start);
  /// Returns false if none of it can be read.
  bool cutToReadable(Group &Data);
  std::vector<Span> readableParts(const Group &Data, std::vector<Span> Spans);
  void wrap(Group Data);
  void copyWhole(const Group &Data);
  void copySmallInput(const Group &Data);
  void copyAtOnce(Use &Data);
  void copyParts(Use &Data);
  void addToPack(Pack &Open, const Group &Data);
  void send(Pack Full);
  static std::vector<Result> changeable(const Group &Data, Place Start);

  Queue &On;
  const Location &Where;
  ReadablePages Pages;
  std::vector<OwnedBuffer> ReadWrappers;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_TEMPORARIES_H
