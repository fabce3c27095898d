//===- MemoryPool.cpp - Device memory, kept for reuse ---------------------===//

#include "Device/MemoryPool.h"
#include "Device/Builds.h"
#include "Device/Device.h"
#include "Device/DriverSetup.h"
#include "Device/Fork.h"
#include "Driver/ServiceKernels.h"

#include <bit>

namespace accc::runtime {

namespace {

constexpr Int SmallestBlock = 256;
constexpr Int LargestSmallBlock = 64 * KiB;
constexpr Int SharedBufferBytes = MiB;
/// Each buffer costs a GPU as much time as moving some megabytes does.
constexpr Int ArenaBytes = 256 * MiB;
/// A CPU device's idle buffers take the host's memory, so they have a limit.
constexpr Int MostIdleBytesOnCpu = 64 * MiB;

} // namespace

/// Few distinct sizes make reuse likely; a large block wastes at most 1/16.
Int MemoryPool::roundSize(Int Bytes) {
  auto Power = Int(std::bit_ceil(size_t(std::max(Bytes, SmallestBlock))));
  return Power <= LargestSmallBlock ? Power : alignUp(Bytes, Power / 32);
}

Int MemoryPool::freeBytes() const {
  return Owner.Info.MemoryBytes - InUse +
         (Owner.Kept ? Owner.Kept->spareBytes() : 0);
}

Block MemoryPool::allocate(Int Bytes, const char *Name) {
  if (Bytes > freeBytes() || Bytes > Owner.Info.LargestBuffer)
    throw Owner.driver().faultFor(Refusal::NoRoom, Name);
  Int Size = roundSize(Bytes);
  if (Int Excess = InUse + Size - Owner.Info.MemoryBytes;
      Excess > 0 && Owner.Kept)
    Owner.Kept->makeRoom(Excess);
  if (Size > LargestSmallBlock)
    Size = std::min(Size, Owner.Info.LargestBuffer);
  Place At = cutFromArena(Size, Name);
  if (!At.Buffer) {
    std::vector<Place> &Places = Free[Size];
    if (Places.empty())
      refill(Size, Name);
    At = Places.back();
    Places.pop_back();
  }
  InUse += Size;
  return {new Place(At), [this, Size](const Place *Used) {
            giveBack(*Used, Size);
            delete Used;
          }};
}

Block MemoryPool::allocateOnHost(Int Bytes) {
  constexpr std::align_val_t Alignment{SmallestBlock};
  Int Address = toAddress(::operator new(Bytes, Alignment));
  InUse += Bytes;
  return {new Place{nullptr, Address}, [this, Bytes](const Place *Used) {
            InUse -= Bytes;
            ::operator delete(toPointer(Used->Offset), Alignment);
            delete Used;
          }};
}

OwnedBuffer MemoryPool::wrap(Span Bytes, bool Written, const char *Name) {
  OwnedBuffer Wrapper = Owner.startedDriver().wrap(Bytes, Written, Name);
  ++BuffersMade;
  return Wrapper;
}

driver::Buffer MemoryPool::create(Int Bytes, const char *Name) {
  ++BuffersMade;
  return Owner.startedDriver().allocate(Bytes, Name);
}

void MemoryPool::prepare(Queue &On) {
  try {
    // Drivers allocate at first use.
    for (Int Bytes : {SmallestBlock, SharedBufferBytes}) {
      Block First = allocate(Bytes, nullptr);
      On.zero(*First, SmallestBlock, nullptr);
      On.hold(First, Bytes);
    }
  } catch (const Fault &) {
    // The first region meets the same fault, and tells of it.
    return;
  }
}

Place MemoryPool::cutFromArena(Int Size, const char *Name) {
  const DeviceInfo &Info = Owner.Info;
  if (!Info.IsGpu || Info.LargestBuffer < 4 * ArenaBytes ||
      Size <= LargestSmallBlock || Size > ArenaBytes / 2)
    return {};
  if (!Arena) {
    Arena = create(ArenaBytes, Name);
    Reserved += ArenaBytes;
    ArenaGaps = {{0, ArenaBytes}};
  }
  auto Gap = std::ranges::find_if(
      ArenaGaps, [&](Span Each) { return Each.size() >= Size; });
  if (Gap == ArenaGaps.end())
    return {};
  Place At = {Arena, std::exchange(Gap->Begin, Gap->Begin + Size)};
  if (Gap->empty())
    ArenaGaps.erase(Gap);
  return At;
}

void MemoryPool::refill(Int Size, const char *Name) {
  Int Bytes = Size <= LargestSmallBlock ? SharedBufferBytes : Size;
  // Drivers allocate at first use, which is too late to make room.
  if (Reserved + Bytes > Owner.Info.MemoryBytes / 2)
    trim();
  driver::Buffer Buffer = create(Bytes, Name);
  Reserved += Bytes;
  for (Int Offset = Bytes - Size; Offset >= 0; Offset -= Size)
    Free[Size].push_back({Buffer, Offset});
}

void MemoryPool::giveBack(Place At, Int Size) {
  InUse -= Size;
  Int MostIdle =
      Owner.Info.IsGpu ? Owner.Info.MemoryBytes / 4 : MostIdleBytesOnCpu;
  if (At.Buffer == Arena) {
    ArenaGaps.push_back(Span::at(At.Offset, Size));
    ArenaGaps = coalesce(std::move(ArenaGaps));
  } else if (Size > LargestSmallBlock && Reserved - InUse > MostIdle) {
    release(At.Buffer, Size);
  } else {
    Free[Size].push_back(At);
  }
}

void MemoryPool::release(driver::Buffer Buffer, Int Size) {
  AddressChanges += Int(Addresses.erase(Buffer));
  Reserved -= Size;
  if (!isForked() && !Owner.driver().release(Buffer))
    warn({}, "a buffer of the device could not be released");
}

void MemoryPool::trim() {
  for (auto &[Size, Places] : Free) {
    if (Size <= LargestSmallBlock)
      continue;
    for (Place At : Places)
      release(At.Buffer, Size);
    Places.clear();
  }
}

Int MemoryPool::addressOf(Place At) {
  if (!At.Buffer)
    return At.Offset;
  if (Owner.driver().sharesAddresses())
    return toAddress(At.Buffer) + At.Offset;
  if (auto Known = Addresses.find(At.Buffer); Known != Addresses.end())
    return Known->second + At.Offset;
  Int Address = askForAddress(At.Buffer);
  // A driver need not promise that a buffer keeps its address between launches.
  if (Addresses.empty() && askForAddress(At.Buffer) != Address)
    throw Fault("this device's buffers have no fixed addresses");
  Addresses[At.Buffer] = Address;
  ++AddressChanges;
  return Address + At.Offset;
}

std::vector<Int> MemoryPool::addresses() const {
  std::vector<Int> All;
  All.reserve(Addresses.size());
  for (const auto &Entry : Addresses)
    All.push_back(Entry.second);
  return All;
}

Int MemoryPool::askForAddress(driver::Buffer Buffer) {
  Driver &Calls = Owner.driver();
  bool IsNew = !AddressKernel;
  if (IsNew)
    AddressKernel = Calls.findKernel(
        buildModule(Owner, {sourceOf(Service::Address)}), "accc_address");
  Int Address = 0;
  Block Result = allocate(sizeof Address, nullptr);
  Calls.setArguments(AddressKernel, Buffer, Result->Buffer,
                     Int(Result->Offset / sizeof Address));
  driver::Queue Commands = Owner.syncQueue().handle();
  auto Launch = [&] {
    Calls.launch(Commands, AddressKernel, {{1, 1, 1}, {1, 1, 1}}, nullptr,
                 nullptr);
  };
  IsNew ? setUpDriver(Launch) : Launch();
  Calls.read(Commands, &Address, *Result, sizeof Address, true, nullptr,
             nullptr);
  return Address;
}

} // namespace accc::runtime
