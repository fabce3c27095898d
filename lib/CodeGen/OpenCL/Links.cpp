//===- Links.cpp - How kernels follow the host's addresses ----------------===//
//
// See accc_links. The test for the usual window looks at the pointer alone, so
// that one serves all the members of an object.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/OpenCL/Links.h"

#include "accc_runtime.h"

#include "llvm/Support/FormatVariadic.h"

namespace accc::codegen {

// A pointer past an error branch may be misaligned, which faults on a GPU.
constexpr char Macros[] =
    R"(typedef struct { long begin, bytes, shift; } accc_window;
typedef struct { long begin, end, shift, origin, stride, unit_log; ulong denied[2]; } accc_stretch;
typedef struct { accc_window usual[2]; long count, unused; } accc_links;
ACCC_DEVICE __attribute__((noinline)) long accc_find_link(__global const char *table, long at, int bytes, int size,
    int writes, __global char *misses, int missed) {
  __global const accc_stretch *first = (__global const accc_stretch *)(table + sizeof(accc_links));
  for (long count = ((__global const accc_links *)table)->count; count > 1; count -= count / 2)
    first += first[count / 2].begin <= at ? count / 2 : 0;
  bool found = first->begin <= at && at <= first->end - bytes && !(at & (size - 1));
  if (found && first->denied[writes]) {
    long from = (at - first->origin) % first->stride, to = from + bytes - 1;
    found = to < first->stride &&
      !(first->denied[writes] & ((2UL << (to >> first->unit_log)) - (1UL << (from >> first->unit_log))));
  }
  if (!found && !missed)
    ((__global long *)(misses + ACCC_MISS_WANTED_OFFSET))[((ulong)at >> 16) % ACCC_MISS_WANTED] = at;
  return found ? at + first->shift : 0;
}
ACCC_DEVICE __global const char *accc_link(__global const char *table, accc_window usual, long pointer, int offset,
    int bytes, int size, int writes, __global char *misses, int *missed) {
  if (((ulong)pointer - (ulong)usual.begin < (ulong)usual.bytes) & !((pointer | offset) & (size - 1)))
    return table + (pointer + usual.shift) + offset;
  long found = accc_find_link(table, pointer + offset, bytes, size, writes, misses, *missed);
  *missed |= found ? 0 : ACCC_MISS_LINK;
  return found ? table + found : misses + (writes ? ACCC_MISS_SINK_OFFSET : ACCC_MISS_ZEROS_OFFSET);
}
#define ACCC_START_LINKS(table) \
  const accc_window accc_usual0 = ((__global const accc_links *)table)->usual[0], \
                    accc_usual1 = ((__global const accc_links *)table)->usual[1]
#define ACCC_LINK(table, type, lanes, writes, pointer, offset) \
  (*(__global type *)accc_link((__global const char *)table, accc_usual##writes, pointer, offset, \
    lanes * sizeof(type), sizeof(type), writes, accc_misses, &accc_missed))
)";

std::string linkMacros() {
  std::string Text;
  for (auto [Name, Value] : {std::pair("LINK", ACCC_MISS_LINK),
                             {"WANTED", ACCC_MISS_WANTED},
                             {"WANTED_OFFSET", ACCC_MISS_WANTED_OFFSET}})
    Text += llvm::formatv("#define ACCC_MISS_{0} {1}\n", Name, int{Value});
  return Text + Macros;
}

} // namespace accc::codegen
