//===- Changes.cpp - Which elements kernels have changed ------------------===//

#include "Device/Changes.h"
#include "Device/Device.h"
#include "Device/DriverSetup.h"

#include <bit>
#include <cstring>

namespace accc::runtime {

namespace {

constexpr char Source[] = R"(
#define DIFFER(type) \
  (((__global const type *)(now + now_offset))[i] != \
   ((__global const type *)(before + before_offset))[i])

__kernel void accc_find_changes(__global const char *now, long now_offset,
                                __global const char *before, long before_offset,
                                __global uchar *marks, long marks_offset,
                                long count, long size) {
  long items = (count + 7) / 8;
  long share = (items + get_num_groups(0) - 1) / get_num_groups(0);
  long first = get_group_id(0) * share, end = min(first + share, items);
  for (long item = first + get_local_id(0); item < end;
       item += get_local_size(0)) {
    int bits = 0;
    for (int bit = 0; bit < 8; ++bit) {
      long i = min(8 * item + bit, count - 1);
      bits |= (size == 4   ? DIFFER(uint)
               : size == 8 ? DIFFER(ulong)
               : size == 2 ? DIFFER(ushort)
                           : DIFFER(uchar)) << bit;
    }
    marks[marks_offset + item] = bits;
  }
}
)";

template <Int ElementBytes>
void copyElements(char *To, const char *From, Int Count, const char *Bits) {
  constexpr Int WordBits = 64;
  // Elements from here on are all marked, and are copied as one run.
  Int Run = 0;
  auto EndRun = [&](Int End) {
    if (Run < End)
      std::memcpy(To + Run * ElementBytes, From + Run * ElementBytes,
                  (End - Run) * ElementBytes);
  };
  for (Int First = 0; First < Count; First += WordBits) {
    std::uint64_t Word = 0;
    if (Int Left = Count - First; Left >= WordBits) {
      std::memcpy(&Word, Bits + First / CHAR_BIT, sizeof Word);
    } else {
      std::memcpy(&Word, Bits + First / CHAR_BIT, (Left + 7) / CHAR_BIT);
      Word &= (std::uint64_t{1} << Left) - 1;
    }
    if (Word == UINT64_MAX)
      continue;
    EndRun(First);
    Run = First + WordBits;
    for (; Word; Word &= Word - 1) {
      Int Offset = (First + std::countr_zero(Word)) * ElementBytes;
      std::memcpy(To + Offset, From + Offset, ElementBytes);
    }
  }
  EndRun(Count);
}

} // namespace

ChangeFinder::ChangeFinder(Device &Target, Place Now, Place Before, Int Bytes,
                           Marks Changed)
    : Changed(Changed), IsFirst(!Target.FindsChanges()) {
  if (IsFirst)
    Target.FindsChanges = buildProgram(Target, Source, "");
  Compare = cl::Kernel(Target.FindsChanges, "accc_find_changes");
  cl_uint Next = 0;
  for (const Place &Each : {Now, Before, Changed.At}) {
    Compare.setArg(Next++, sizeof(cl_mem),
                   static_cast<const void *>(&Each.Buffer));
    Compare.setArg(Next++, Each.Offset);
  }
  Compare.setArg(Next++, Bytes / Changed.ElementBytes);
  Compare.setArg(Next++, Changed.ElementBytes);
  constexpr Int GroupsPerUnit = 16, MostItems = 128;
  const DeviceInfo &Info = Target.Info;
  Items = Info.IsGpu ? std::min(MostItems, Info.GroupSize) : 1;
  Groups = Info.ComputeUnits * GroupsPerUnit;
}

void ChangeFinder::enqueue(const cl::CommandQueue &Commands) const {
  auto Launch = [&] {
    Commands.enqueueNDRangeKernel(Compare, cl::NullRange,
                                  cl::NDRange(Groups * Items),
                                  cl::NDRange(Items));
    Commands.flush();
  };
  IsFirst ? setUpDriver(Launch) : Launch();
}

void copyMarked(char *To, const char *From, Int Bytes, const char *Bits,
                Int ElementBytes) {
  auto *Copy = ElementBytes == 8   ? copyElements<8>
               : ElementBytes == 4 ? copyElements<4>
               : ElementBytes == 2 ? copyElements<2>
                                   : copyElements<1>;
  Copy(To, From, Bytes / ElementBytes, Bits);
}

} // namespace accc::runtime
