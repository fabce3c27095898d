//===- Checks.cpp - The macros of checked kernels -------------------------===//
//
// An access that misses goes to the runtime's miss buffer instead. There is no
// branch, so loads stay in flight together and loops still unroll.
//
//===----------------------------------------------------------------------===//

#include "CodeGen/OpenCL/Checks.h"

#include "accc_runtime.h"

#include "llvm/Support/FormatVariadic.h"

namespace accc::codegen {

constexpr char Unchecked[] = R"(#define ACCC_IS_CHECKED() 0
#define ACCC_START_CHECKS
#define ACCC_END_CHECKS
#define ACCC_READ(array, type, lanes, place) (place)
#define ACCC_READ_ANY(array, type, lanes, place) (place)
#define ACCC_WRITE(array, type, lanes, place) (place)
#define ACCC_READ_ROW(array, type, lanes, slot, place) (place)
#define ACCC_WRITE_ROW(array, type, lanes, slot, place) (place)
#define ACCC_INDEX(index, count) (index)
#define ACCC_DIV(type, a, b) ((type)((a) / (b)))
#define ACCC_REM(type, a, b) ((type)((a) % (b)))
#define ACCC_MAY_RUN(begin, end) 1
#define ACCC_GOES_ON(steps, most) 1
)";

// The miss buffer is not `restrict`: NVIDIA's compiler would take an access
// that may go there for one that does, and move it past a store to its array.
//
// For rows, the readable span is that of the table's slots. The end of the
// writable one leads from a slot to its row's bounds, or is 0 without those.
// An aligned vector is read whole if any lane is needed, so ACCC_READ_ANY asks
// only that one of them be in range.
constexpr char Checked[] = R"(#define ACCC_IS_CHECKED() 1
#define ACCC_BOUNDS(array) long accc_read_begin_##array, long accc_read_end_##array, \
  long accc_write_begin_##array, long accc_write_end_##array
#define ACCC_MISSES __global char *accc_misses
#define ACCC_START_CHECKS int accc_missed = 0; uint accc_all_steps = 0
#define ACCC_END_CHECKS if (accc_missed) atomic_or((__global int *)accc_misses, accc_missed)
#define ACCC_ERROR_BRANCH() atomic_or((__global int *)accc_misses, accc_missed |= ACCC_MISS_ERROR_BRANCH)
#define ACCC_NO_ROOM() atomic_or((__global int *)accc_misses, accc_missed |= ACCC_MISS_NO_ROOM)
ACCC_DEVICE __global const char *accc_confine(__global const char *place, long bytes,
    __global const char *array, long begin, long end,
    __global const char *instead, int bit, int *missed) {
  bool inside = (ulong)(place - array) - (ulong)begin < (ulong)max(end - begin - bytes + 1, 0L);
  *missed |= inside ? 0 : bit;
  return inside ? place : instead;
}
ACCC_DEVICE __global const char *accc_confine_row(__global const char *place, long bytes,
    __global const char *table, long slot, long begin, long end, long step,
    __global const char *instead, int bit, int *missed) {
  bool inside = begin <= slot && slot <= end - 8;
  if (inside && step)
    inside = *(__global const long *)(table + slot + step) <= (long)place &&
             (long)place <= *(__global const long *)(table + slot + 2 * step) - bytes;
  *missed |= inside ? 0 : bit;
  return inside ? place : instead;
}
#define ACCC_ZEROS accc_misses + ACCC_MISS_ZEROS_OFFSET
#define ACCC_SINK accc_misses + ACCC_MISS_SINK_OFFSET
#define ACCC_CONFINE(array, type, lanes, place, begin, end, instead) \
  (*(__global type *)accc_confine((__global const char *)&(place), lanes * sizeof(type), \
    (__global const char *)array, begin, end, instead, accc_bit_##array, &accc_missed))
#define ACCC_CONFINE_ROW(array, type, lanes, slot, place, instead) \
  (*(__global type *)accc_confine_row((__global const char *)&(place), lanes * sizeof(type), \
    array, slot, accc_read_begin_##array, accc_read_end_##array, accc_write_end_##array, \
    instead, accc_bit_##array, &accc_missed))
#define ACCC_READ(array, type, lanes, place) \
  ACCC_CONFINE(array, type, lanes, place, accc_read_begin_##array, accc_read_end_##array, ACCC_ZEROS)
#define ACCC_SLACK(array, type, lanes) \
  (accc_read_begin_##array < accc_read_end_##array ? (lanes - 1) * (long)sizeof(type) : 0)
#define ACCC_READ_ANY(array, type, lanes, place) \
  ACCC_CONFINE(array, type, lanes, place, accc_read_begin_##array - ACCC_SLACK(array, type, lanes), \
    accc_read_end_##array + ACCC_SLACK(array, type, lanes), ACCC_ZEROS)
#define ACCC_WRITE(array, type, lanes, place) \
  ACCC_CONFINE(array, type, lanes, place, accc_write_begin_##array, accc_write_end_##array, ACCC_SINK)
#define ACCC_READ_ROW(array, type, lanes, slot, place) \
  ACCC_CONFINE_ROW(array, type, lanes, slot, place, ACCC_ZEROS)
#define ACCC_WRITE_ROW(array, type, lanes, slot, place) \
  ACCC_CONFINE_ROW(array, type, lanes, slot, place, ACCC_SINK)
ACCC_DEVICE long accc_index(long index, long count) { return (ulong)index < (ulong)count ? index : 0; }
#define ACCC_INDEX(index, count) accc_index(index, count)
#define ACCC_DIVISOR(type, least) \
  ACCC_DEVICE type accc_divisor_##type(type a, type b) { return b == 0 || (least && a == least && b == (type)-1) ? 1 : b; } \
  ACCC_DEVICE type accc_div_##type(type a, type b) { return a / accc_divisor_##type(a, b); } \
  ACCC_DEVICE type accc_rem_##type(type a, type b) { return a % accc_divisor_##type(a, b); }
ACCC_DIVISOR(char, 0) ACCC_DIVISOR(uchar, 0) ACCC_DIVISOR(short, 0) ACCC_DIVISOR(ushort, 0)
ACCC_DIVISOR(int, INT_MIN) ACCC_DIVISOR(uint, 0) ACCC_DIVISOR(long, LONG_MIN) ACCC_DIVISOR(ulong, 0)
#define ACCC_DIV(type, a, b) accc_div_##type(a, b)
#define ACCC_REM(type, a, b) accc_rem_##type(a, b)
#define ACCC_MAY_RUN(begin, end) ((void)(begin), (void)(end), !accc_missed)
ACCC_DEVICE bool accc_goes_on(uint steps, uint most, uint all_steps, __global int *misses, int *missed) {
  if (most && steps == most)
    *missed |= ACCC_MISS_LONG_LOOP;
  if (all_steps % 4096 == 0)
    *missed |= atomic_or(misses, *missed);
  return !*missed;
}
#define ACCC_GOES_ON(steps, most) \
  accc_goes_on(++steps, most, ++accc_all_steps, (__global int *)accc_misses, &accc_missed)
)";

std::string checkMacros() {
  std::string Text = "#ifdef ACCC_CHECKED\n";
  for (auto [Name, Value] : {std::pair("ERROR_BRANCH", ACCC_MISS_ERROR_BRANCH),
                             {"LONG_LOOP", ACCC_MISS_LONG_LOOP},
                             {"NO_ROOM", ACCC_MISS_NO_ROOM},
                             {"ZEROS_OFFSET", ACCC_MISS_ZEROS_OFFSET},
                             {"SINK_OFFSET", ACCC_MISS_SINK_OFFSET}})
    Text += llvm::formatv("#define ACCC_MISS_{0} {1}\n", Name, int{Value});
  return Text + Checked + "#else\n" + Unchecked + "#endif\n";
}

} // namespace accc::codegen
