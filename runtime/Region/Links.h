//===- Links.h - The data that a region's pointers lead to ------*- C++ -*-===//
//
// Nothing tells ahead of time where the pointers lead. So kernels start with no
// linked data, and say which addresses they wanted. The region is undone, and
// runs again with the memory around those. Later runs start with all that.
//
// The threads read it in place. Otherwise kernels work on a mirror.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_REGION_LINKS_H
#define ACCC_RUNTIME_REGION_LINKS_H

#include "Region/LinkTable.h"
#include "Region/Placement.h"

namespace accc::runtime {

class Links {
public:
  Links(Execution &Run, Placement &Placed) : Run(Run), Placed(Placed) {}

  /// A step of accc_map, before any page is claimed. Returns whether to go on.
  bool prepare(std::span<const accc_array> Arrays);
  /// For accc_follow.
  void bind(accc_array &Array);
  bool isBound(const accc_array &Array) const { return &Array == Bound; }
  /// For the launcher's own accesses. It ends the run if there is no place.
  std::optional<Place> placeOf(Span Bytes, bool Writes);

  /// Ends the run, in which kernels have lacked these addresses.
  void noteWanted(std::span<const Int> Addresses);
  /// After that: whether another run would find more. \p Attempt counts those
  /// so far.
  bool reachFurther(int Attempt);

  /// The first changes nothing on the host.
  void fetchChanges();
  void storeChanges();

private:
  bool writes() const { return Run.hasFlag(ACCC_WRITES_LINKED); }
  bool isMirrored() const { return !Run.isOnThreads() || writes(); }
  Queue *queue() const { return Run.isOnThreads() ? nullptr : &Run.queue(); }
  void listNamed(std::span<const accc_array> Arrays);
  std::vector<Span> listBystanders() const;
  bool takeMirror();
  const accc_links &table() const {
    return *reinterpret_cast<const accc_links *>(Table.data());
  }

  Execution &Run;
  Placement &Placed;
  Findings::Reach Known;
  std::vector<NamedData> Named;
  std::shared_ptr<Mirror> Copy;
  std::vector<Int> Table, Wanted;
  const accc_array *Bound = nullptr;
};

} // namespace accc::runtime

#endif // ACCC_RUNTIME_REGION_LINKS_H
