//===- Builtins.h - The calls and effects that only plans hold --*- C++ -*-===//
//
// An array is named by its AddressOf, and a place by its Load.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_SCHEDULE_BUILTINS_H
#define ACCC_SCHEDULE_BUILTINS_H

namespace accc::schedule::builtin {

// In kernels. The first five take a dimension.
constexpr char GlobalId[] = "get_global_id";
constexpr char GlobalSize[] = "get_global_size";
constexpr char GroupId[] = "get_group_id";
constexpr char Groups[] = "get_num_groups";
constexpr char LocalId[] = "get_local_id";
/// Orders the group's own memory.
constexpr char Barrier[] = "barrier";
/// Orders global memory too.
constexpr char GlobalBarrier[] = "global_barrier";
/// (lanes, scalar)
constexpr char Splat[] = "splat";
/// (lanes, place)
constexpr char LoadVector[] = "vload";
/// (lanes, place, vector)
constexpr char StoreVector[] = "vstore";
/// Whether the device has 32 vector registers of 64 bytes.
constexpr char WideVectors[] = "wide_vectors";

// On the host.
/// (kernel, three counts of groups, three of items)
constexpr char Launch[] = "launch";
/// (array, bytes)
constexpr char Scratch[] = "scratch";
/// Leaves the region to the host, for the reason in the effect's text.
constexpr char Decline[] = "decline";
constexpr char ComputeUnits[] = "accc_compute_units";
/// (address)
constexpr char IsBounded[] = "accc_is_bounded";
/// (address)
constexpr char IsAttached[] = "accc_is_attached";
/// (address): the value as a kernel would see it, before data has moved.
constexpr char Peek[] = "peek";
/// (array, slot, pointer, begin, end)
constexpr char TouchRow[] = "touch_row";

} // namespace accc::schedule::builtin

#endif // ACCC_SCHEDULE_BUILTINS_H
