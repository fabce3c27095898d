//===- Builtins.h - The calls and effects that only plans hold --*- C++ -*-===//
//
// An array is named by its AddressOf, and a place by its Load. A launcher may
// also call any function of accc_runtime.h by its name.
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
/// A Barrier that need only order 32 neighbouring work-items.
constexpr char WarpBarrier[] = "warp_barrier";
/// (lanes, scalar)
constexpr char Splat[] = "splat";
/// (lanes, place)
constexpr char LoadVector[] = "vload";
/// (lanes, place, vector)
constexpr char StoreVector[] = "vstore";
/// (lanes, place), at a multiple of the vector's size.
constexpr char LoadAligned[] = "load_aligned";
/// (place, a scalar for each lane)
constexpr char StoreAligned[] = "store_aligned";
/// (vector, lane)
constexpr char Lane[] = "lane";
/// Whether the work-items of a warp can read each other's values.
constexpr char HasShuffles[] = "ACCC_HAS_SHUFFLES";
/// (U32 or U64, work-item): that work-item's value. The whole warp calls it.
constexpr char Shuffle[] = "ACCC_SHUFFLE";
/// Whether a group can see what another wrote before a fence.
constexpr char HasFences[] = "ACCC_HAS_FENCES";
constexpr char Fence[] = "ACCC_FENCE";
constexpr char HasMatrixUnits[] = "ACCC_HAS_MATRIX_UNITS";
/// (four sums, two left factors, a right one): the warp adds the product of
/// 16 x 4 by 4 x 8 doubles.
constexpr char MultiplyTiles[] = "ACCC_MULTIPLY_TILES";
/// (local place, global place): a copy that may end later.
constexpr char CopyAhead[] = "ACCC_COPY_AHEAD";
/// Ends a batch of those.
constexpr char EndCopies[] = "ACCC_END_COPIES";
/// (count): waits for all but so many batches.
constexpr char AwaitCopies[] = "ACCC_AWAIT_COPIES";
/// Whether the device has 32 vector registers of 64 bytes.
constexpr char WideVectors[] = "wide_vectors";

// In checked kernels; see Checks.h.
constexpr char IsChecked[] = "ACCC_IS_CHECKED";
/// Tells the host and the other work-items that an error branch is taken.
constexpr char ErrorBranch[] = "ACCC_ERROR_BRANCH";
/// (index, count): the index, or 0 if it is out of range.
constexpr char Index[] = "ACCC_INDEX";
/// (dividend, divisor): any value where the division would fault.
constexpr char Divide[] = "ACCC_DIV", Remainder[] = "ACCC_REM";
/// (begin, end): whether nothing has been missed, up to these bounds.
constexpr char MayRun[] = "ACCC_MAY_RUN";
/// (variable, most steps or 0): counts a step of a loop, and tells whether to
/// take it.
constexpr char GoesOn[] = "ACCC_GOES_ON";

// On the host.
/// (kernel, three counts of groups, three of items)
constexpr char Launch[] = "launch";
/// (array, bytes)
constexpr char Scratch[] = "scratch";
/// Leaves the region to the host, for the reason in the effect's text.
constexpr char Decline[] = "decline";
/// (way, possible ways, points, tunable), with the names in the effect's text.
/// May change the variable \c way.
constexpr char ChooseWay[] = "choose_way";
constexpr char NextWay[] = "accc_next_way";
/// (items, local bytes)
constexpr char TryKernels[] = "accc_try_kernels";
constexpr char KernelsFitted[] = "accc_kernels_fitted";
/// (array)
constexpr char EndCounter[] = "accc_end_counter";
constexpr char RunsGpuProgram[] = "accc_runs_gpu_program";
constexpr char ArraysOverlap[] = "accc_arrays_overlap";
/// (array): its place in a buffer, which is aligned for any vector.
constexpr char OffsetOf[] = "offset_of";
constexpr char ComputeUnits[] = "accc_compute_units";
/// (address)
constexpr char IsBounded[] = "accc_is_bounded";
/// (address)
constexpr char IsAttached[] = "accc_is_attached";
/// (array): the offsets between which kernels may read it; equal if not known.
constexpr char ReadBegin[] = "read_begin", ReadEnd[] = "read_end";
/// (bits of a value); see Launcher/Steering.h.
constexpr char Steer[] = "accc_steer";
constexpr char HasMissed[] = "accc_has_missed";
constexpr char LookForMisses[] = "accc_look_for_misses";
/// (array): a pass is about to read it.
constexpr char Inspect[] = "accc_inspect";
constexpr char HasCopies[] = "accc_has_copies";
/// (address, array, may be on the device, may be wild): the value as a kernel
/// would see it, before data has moved.
constexpr char Peek[] = "peek";
/// (array, slot, pointer, begin, end)
constexpr char TouchRow[] = "touch_row";

} // namespace accc::schedule::builtin

#endif // ACCC_SCHEDULE_BUILTINS_H
