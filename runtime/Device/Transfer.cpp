//===- Transfer.cpp - One copy between the host and a device --------------===//

#include "Device/Transfer.h"
#include "Support/MemoryWindow.h"

#include <cstring>

namespace accc::runtime {

void Transfer::enqueue(const OwnedQueue &Commands, bool Blocking,
                       OwnedEvent *Done) const {
  if (Only) {
    auto Buffer =
        std::make_unique_for_overwrite<char[]>(Bytes + Only.sizeFor(Bytes));
    Transfer Marked = *this;
    Marked.Bits = Buffer.get() + Bytes;
    marksTo(Buffer.get() + Bytes).enqueue(Commands, true, nullptr);
    through(Buffer.get()).enqueue(Commands, true, Done);
    return Marked.land(Buffer.get());
  }
  if (IsProtected) {
    auto Buffer = std::make_unique_for_overwrite<char[]>(Bytes);
    through(Buffer.get()).enqueue(Commands, true, Done);
    return land(Buffer.get());
  }
  if (ToDevice)
    Commands.driver().write(Commands, At, Host, Bytes, Blocking, Done, Name);
  else
    Commands.driver().read(Commands, Host, At, Bytes, Blocking, Done, Name);
}

Transfer Transfer::part(Int Offset, Int Most) const {
  return {ToDevice,
          Host + Offset,
          At + Offset,
          std::min(Most, Bytes - Offset),
          Name,
          Only.from(Offset),
          Bits ? Bits + Only.sizeFor(Offset) : nullptr,
          IsProtected};
}

Transfer Transfer::through(char *Buffer) const {
  return {ToDevice, Buffer, At, Bytes, Name};
}

Transfer Transfer::marksTo(char *Buffer) const {
  return {false, Buffer, Only.At, Only.sizeFor(Bytes), Name};
}

void Transfer::land(const char *Buffer) const {
  if (Only)
    copyMarked(Host, Buffer, Bytes, Bits, Only.ElementBytes);
  else if (IsProtected)
    writeThroughWindow(toAddress(Host), Buffer, Bytes);
  else
    std::memcpy(Host, Buffer, Bytes);
}

} // namespace accc::runtime
