//===- Temporaries.h - Data brought to a device for one region --*- C++ -*-===//

#ifndef ACCC_RUNTIME_REGION_TEMPORARIES_H
#define ACCC_RUNTIME_REGION_TEMPORARIES_H

#include "Data/Environment.h"
#include "Region/Footprints.h"
#include "Support/HostMemory.h"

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

class Temporaries {
public:
  Temporaries(Queue &On, const Location &Where) : On(On), Where(Where) {}
  Temporaries(const Temporaries &) = delete;
  /// The queue keeps the memory for as long as its commands need it.
  ~Temporaries();

  /// Gives each of \p Uses a place that kernels reach.
  void bind(std::span<Use> Uses);
  /// For the rows of one array: their addresses, laid out as in their parent.
  /// \p WithBounds adds two more such tables, of where they begin and end.
  void bindRowTable(accc_array &Array, std::span<const Use> Rows,
                    bool WithBounds);
  Place allocate(Int Bytes, const char *Name);

  void writeBack();
  /// What writing back has changed of the region's input.
  Loss loss() const { return Lost; }

private:
  /// Uses that overlap, and so share memory.
  struct Group {
    std::span<Use *> Members;
    Span Bytes;
    bool Written = false;
    bool Unsure = false;
    bool Rows = true;
    bool Spared = false;
    bool HasGaps = false;
    /// Divides the size of each store.
    Int StoreBytes = 8;
  };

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

  /// Goes to the device as one image; only bytes that change come back.
  struct Pack {
    std::string Image;
    std::vector<Group> Groups;
    /// Of each group, in the image.
    std::vector<Int> Offsets;
  };

  /// Memory as it was sent, to find the bytes that change.
  struct Original {
    Place At;
    Int Bytes;
    /// One of these holds the bytes.
    std::string Image;
    Place Copy;
  };

  Place allocateLike(Span Bytes, const char *Name);
  static std::vector<Group> gather(std::vector<Use *> &Uses, Int Alignment);
  static void settle(const Group &Data, Place Start);
  std::vector<Span> readableParts(const Group &Data, std::vector<Span> Spans);
  void wrap(Group Data);
  void copyWhole(const Group &Data);
  void copyAtOnce(Use &Data);
  void copyParts(Use &Data);
  void addToPack(Pack &Open, const Group &Data);
  void send(Pack Full);
  static std::vector<Result> changeable(const Group &Data, Place Start);
  void keepChangesOnly(Result &Part);
  void watch(Original Sent, std::vector<Result> Parts);
  void bringBack(const Result &Part);
  void receive(const Original &Sent, std::span<const Result> Parts);

  Queue &On;
  const Location &Where;
  ReadablePages Pages;
  std::vector<std::pair<Block, Int>> Blocks;
  std::vector<OwnedBuffer> ReadWrappers;
  std::vector<std::pair<OwnedBuffer, Span>> WrittenWrappers;
  std::vector<Result> Results;
  std::vector<std::pair<Original, std::vector<Result>>> Watched;
  Int ImageBytes = 0;
  /// Later work in other queues must come after the region's.
  bool WritesOthersGaps = false;
  Loss Lost;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_TEMPORARIES_H
