//===- Mapping.h - Data that has a copy on a device -------------*- C++ -*-===//
//
// PGI's `x[0:n]` includes x[n], but is often written for n elements. So the
// last element of an inclusive range is a tail, which may be another object:
//
//   Core.Begin                  Core.End        End
//   | found by any address in it |      tail      |
//
// The tail goes to the device too, but only its changed bytes come back. It
// joins the core once a kernel is sure to touch it, or is seen to have.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_RUNTIME_DATA_MAPPING_H
#define ACCC_RUNTIME_DATA_MAPPING_H

#include "Data/Shadow.h"
#include "Data/SubBlock.h"
#include "Device/Queue.h"

#include <array>
#include <map>
#include <ranges>
#include <thread>

namespace accc::runtime {

class HostCopyWatch;
struct Reach;

struct Attachment {
  Int HostValue = 0;
  Int DeviceValue = 0;
  int Count = 0;
};

class Mapping : public std::enable_shared_from_this<Mapping> {
public:
  Span whole() const { return {Core.Begin, End}; }
  /// The core, without what may be another object.
  Span certain() const { return Core.below(tail()); }
  Place placeOf(Int Address) const { return At + (Address - Core.Begin); }
  /// There is no second copy: the memory is shared, or the device had no room.
  bool isOnHost() const { return At == Place{nullptr, Core.Begin}; }
  std::string describe() const;
  /// The entries of Attached that lie wholly in \p Bytes.
  std::ranges::subrange<std::map<Int, Attachment>::const_iterator>
  attachmentsIn(Span Bytes) const;

  /// Makes the bytes from \p Begin on the tail, and uploads them.
  void startTail(Queue &On, Int Begin, const Origin &For);
  /// Moves the bytes before \p Address into the core; for confirmTail.
  void confirm(Int Address);

  /// Between the host's copy and the device's.
  void copyIn(Queue &On, Span Bytes, const Origin &For);
  void copyOut(Queue &On, Span Bytes, const Origin &For);
  /// The host keeps what it has between the \p Rows of \p Hull.
  void copyRowsOut(Queue &On, Span Hull, const SubBlock &Rows,
                   const Origin &For);

  /// The device's values, as host code is to see them. \p To holds the host's.
  void load(Queue &On, Span Bytes, char *To, const Origin &For);
  /// In \p Values, a copy of the device's \p Bytes, gives attached pointers the
  /// host's addresses.
  void useHostPointers(Span Bytes, char *Values) const;
  /// Stores values from host code, as a kernel would.
  void store(Queue &On, Span Bytes, const char *From, const Origin &For);

  /// The device's bytes as they are. The shadow serves if \p MayRemember.
  void read(Queue &On, Span Bytes, char *To, bool MayRemember,
            const Origin &For);
  void write(Queue &On, Span Bytes, const char *From, const Origin &For);
  /// Those of the tail's \p Bytes, now \p Values, that a kernel changed go to
  /// \p To.
  void copyChangedTail(Span Bytes, const char *Values, char *To) const;

  /// Pointers were stored in it as the host has them, and not attached.
  void noteHostPointers(const Queue &On);
  void noteUse(const Queue &On);
  /// Commands in \p On write \p Bytes.
  void noteWrite(Queue &On, Span Bytes);
  /// The parts that the device may have written since they last moved, in
  /// order.
  std::vector<Span> unreturned(const Queue &On) const;
  /// The other async queues that may still be using it.
  std::vector<Queue *> otherUsers(const Queue &On) const;
  void awaitOtherUsers(Queue &On) const {
    for (Queue *Other : otherUsers(On))
      On.waitFor(*Other);
  }

  std::string Name;
  std::string File;
  int Line = 0;
  std::thread::id Maker = std::this_thread::get_id();
  Span Core;
  Int End = 0;
  /// Element 0 of the array, which may lie outside.
  Int Base = 0;
  Int ElementBytes = 1;
  /// A power of two that divides the size of each store that kernels have made.
  Int StoreBytes = 8;
  Place At;
  std::shared_ptr<const void> Storage;
  /// Of shared memory, for acc_get_opencl_buffer.
  OwnedBuffer Wrapper;
  /// Only under ACCC_VERIFY.
  std::shared_ptr<HostCopyWatch> Watch;
  /// Later mappings have greater ones.
  Int Serial = 0;
  /// Rises with each write to the device's copy, but for PresentTable's blind
  /// writes.
  Int Version = 0;
  int StructuredCount = 0;
  int DynamicCount = 0;
  bool Inclusive = false;
  /// Its clause may have meant no elements at all.
  bool IsDoubtful = false;
  /// Regions use the host's copy.
  bool IsPointerVariable = false;
  /// By acc_map_data.
  bool UserMapped = false;
  /// Its addresses are a device's: it is from acc_malloc, or is the entry of
  /// Original under its device address.
  bool InDeviceSpace = false;
  /// See ForeignMemory.h.
  bool IsForeign = false;
  Mapping *Original = nullptr;
  /// This mapping's entry under its device address, if it has one.
  Mapping *DeviceEntry = nullptr;
  /// The device address of Core.Begin, once it has been asked for.
  Int DeviceAddress = 0;
  /// Whether the device's copy was ever written.
  bool Defined = false;
  /// One bit for each async queue that has written it.
  std::uint32_t Writers = 0;
  /// By the address of the pointer.
  std::map<Int, Attachment> Attached;
  bool HasHostPointers = false;
  /// The last answer of reachOf or readReach.
  std::shared_ptr<const Reach> Reached;
  /// By the first, the last and the stride of some slots: those that are not
  /// attached.
  std::map<std::array<Int, 3>, std::vector<Int>> Unattached;

private:
  Span tail() const { return {TailBegin, TailBegin + Int(TailSent.size())}; }
  bool hasAttachments(Span Bytes) const;
  /// The host keeps its own values of attached pointers.
  void copyOutAroundPointers(Queue &On, Span Bytes, const Origin &For);
  /// Brings back \p Bytes of the tail.
  void copyTailOut(Queue &On, Span Bytes, const Origin &For);
  /// Tells the other names for the same memory of a write.
  void noteWriteElsewhere(Queue &On, Span Offsets);
  void noteUnreturned(Span Bytes);
  /// Both copies have the same \p Bytes.
  void noteMoved(Span Bytes);
  /// Empties the shadow if any device memory may have been written.
  Shadow &shadow(const Queue &On);

  Int TailBegin = 0;
  /// The tail as both sides last had it.
  std::string TailSent;
  std::vector<Span> Unreturned;
  Shadow Known;
  Int KnownAt = 0;
  /// One bit for each async queue.
  std::uint32_t Users = 0;
};

using MappingRef = std::shared_ptr<Mapping>;

} // namespace accc::runtime

#endif // ACCC_RUNTIME_DATA_MAPPING_H
