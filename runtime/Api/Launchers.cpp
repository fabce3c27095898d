//===- Launchers.cpp - The functions that launchers call ------------------===//
//
// No exception may leave them, since their callers may be C.
//
//===----------------------------------------------------------------------===//

#include "Api/Handles.h"
#include "Residency/Allocations.h"
#include "Support/OperatorNew.h"

#include <cstring>

using namespace accc::runtime;

// The parameters are named in the style of the C header.
// NOLINTBEGIN(readability-identifier-naming)

void accc_read(accc_region *region, const char *name, accc_int address,
               void *to, int bytes, unsigned flags) {
  attempt(region, &Placement::read, name, Span::at(address, bytes),
          static_cast<char *>(to), flags);
  if (accc_failed(region))
    std::memset(to, 0, bytes);
}

int accc_is_bounded(accc_region *region, accc_int address) {
  return ask(region, &Region::isBounded, address);
}

accc_int accc_bytes_in_block(accc_region *, accc_int address) {
  Span Block = findAllocation(address);
  return Block.empty() ? 0 : Block.End - address;
}

void accc_probe(accc_region *region, accc_array *array, accc_int address,
                int bytes) {
  unwrap<Execution>(region).attempt([&] {
    Span Run = unwrap<Placement>(region).probe(Span::at(address, bytes));
    array->probed = {Run.Begin, Run.End};
  });
}

void accc_inspect(accc_region *region, accc_array *array) {
  attempt(region, &Placement::inspect, *array);
}

int accc_has_copies(accc_region *region) {
  return unwrap<Execution>(region).hasCopies();
}

void accc_peek(accc_region *region, accc_array *array, accc_int address,
               void *to, int bytes, unsigned flags) {
  Span Gap = tableOf(*unwrap<Execution>(region).Target).gapAround(address);
  array->unmapped = {Gap.Begin, Gap.End};
  accc_read(region, "", address, to, bytes, flags | ACCC_PEEK);
}

void accc_share_pass(accc_pass *pass, const accc_task *task) {
  attempt(pass->region, &Region::sharePass, *pass, *task);
}

void accc_steer(accc_region *region, accc_int bits) {
  attempt(region, &Checks::steer, bits);
}

int accc_has_missed(accc_region *region) {
  return ask(region, &Region::hasMissed);
}

int accc_is_attached(accc_region *region, accc_int address) {
  return ask(region, &Region::isAttached, address);
}

void accc_begin_rows(accc_region *region, int array, accc_int table) {
  attempt(region, &Region::beginRows, array, table);
}

void accc_touch_row(accc_region *region, int array, accc_int slot,
                    accc_int pointer, accc_int begin, accc_int end) {
  unwrap<Region>(region).touchRow({array, slot, pointer, {begin, end}});
}

int accc_may_repay(accc_region *region, const accc_cost *cost) {
  attempt(region, &Region::mayRepay, *cost);
  return !accc_failed(region);
}

int accc_may_cut(accc_region *region, accc_int bytes, int one_pass) {
  unwrap<Chunking>(region).Shapes.OnePass = one_pass;
  return !unwrap<Execution>(region).isOnThreads() && mayBeCut(bytes);
}

void accc_add_nest(accc_region *region, int spreads, int carries) {
  unwrap<Execution>(region).attempt([&] {
    unwrap<Chunking>(region).Shapes.Nests.push_back(
        {spreads != 0, carries != 0});
  });
}

void accc_add_window(accc_region *region, accc_array *array, accc_int stride,
                     accc_int read_begin, accc_int read_end,
                     accc_int write_begin, accc_int write_end) {
  unwrap<Execution>(region).attempt([&] {
    unwrap<Chunking>(region).Shapes.Nests.back().Windows.push_back(
        {array, stride, {read_begin, read_end}, {write_begin, write_end}});
  });
}

void accc_add_cells(accc_region *region, accc_array *cells, accc_int bytes) {
  unwrap<Chunking>(region).Shapes.Cells = cells;
  unwrap<Chunking>(region).Shapes.CellBytes = bytes;
}

int accc_map(accc_region *region, accc_array *arrays, int count,
             const accc_cost *cost) {
  attempt(region, &Region::map, std::span(arrays, count), *cost);
  return !accc_failed(region);
}

int accc_decline(accc_region *region, const char *why) {
  attempt(region, &Execution::decline, why ? why : "", Outcome::Declined);
  return 0;
}

int accc_failed(accc_region *region) {
  return unwrap<Execution>(region).hasStopped();
}

int accc_runs_gpu_program(accc_region *region) {
  return unwrap<Execution>(region).runsGpuProgram();
}

int accc_on_device(accc_region *region, int type) {
  const Device *Target = region ? unwrap<Execution>(region).Target : nullptr;
  if (!Target)
    return type == acc_device_host || type == acc_device_multicore ||
           type == acc_device_current;
  return unsigned(type) < 32 && (Target->Info.types() >> type & 1);
}

int accc_compute_units(accc_region *region) {
  return unwrap<Region>(region).computeUnits();
}

int accc_arrays_overlap(accc_region *region) {
  return unwrap<Placement>(region).arraysOverlap();
}

int accc_groups_meet(accc_region *region) {
  return unwrap<Region>(region).groupsMeet();
}

int accc_end_counter(accc_region *region, accc_array *array) {
  attempt(region, &Region::pointAtEndCounter, *array);
  return array->buffer != nullptr;
}

int accc_choose_way(accc_region *region, const char *ways, int usual,
                    accc_int possible, accc_int points, int tunable) {
  auto Choose = [&] {
    return unwrap<WayChoice>(region).chooseWay(
        {ways, usual, possible, points, tunable != 0});
  };
  return int(answer(region, Choose, -1));
}

int accc_next_way(accc_region *region) {
  return int(
      answer(region, [&] { return unwrap<WayChoice>(region).nextWay(); }, -1));
}

int accc_try_kernels(accc_region *region, int items, accc_int local_bytes) {
  return unwrap<WayChoice>(region).tryKernels(items, local_bytes);
}

int accc_kernels_fitted(accc_region *region) {
  return ask(region, &WayChoice::kernelsFitted);
}

void accc_scratch(accc_region *region, accc_array *array, accc_int bytes) {
  attempt(region, &Region::scratch, *array, bytes);
}

accc_int accc_room(accc_region *region) {
  return unwrap<Room>(region).factor();
}

void accc_follow(accc_region *region, accc_array *array) {
  attempt(region, &Links::bind, *array);
}

int accc_replaces_new(accc_region *) { return replacesOperatorNew(); }

accc_int accc_unused_bytes(accc_region *region) {
  return unwrap<Chunking>(region).unusedBytes();
}

void accc_start_nest(accc_region *region, int nest, accc_int begin,
                     accc_int end, double width) {
  attempt(region, &Chunking::startNest, nest, Span{begin, end}, width);
}

int accc_next_chunk(accc_region *region) {
  return ask(region, &Region::nextChunk);
}

accc_int accc_chunk_begin(accc_region *region) {
  return unwrap<Chunking>(region).chunk().Begin;
}

accc_int accc_chunk_end(accc_region *region) {
  return unwrap<Chunking>(region).chunk().End;
}

void accc_launch(accc_region *region, int kernel, int line,
                 const accc_grid *grid, const accc_arg *args, int count) {
  attempt(region, &Region::launch, kernel, line, *grid, std::span(args, count));
}

int accc_look_for_misses(accc_region *region) {
  attempt(region, &Checks::lookForMisses);
  return accc_failed(region);
}

void accc_count_work(accc_region *, double flops, double bytes) {
  profile::expectWork(flops, bytes);
}

void accc_fetch(accc_region *region, const accc_array *array, accc_int offset,
                void *to, int bytes) {
  attempt(region, &Region::fetch, *array, offset, to, bytes);
  if (accc_failed(region))
    std::memset(to, 0, bytes);
}

void accc_put(accc_region *region, const accc_array *array, accc_int offset,
              const void *from, int bytes) {
  attempt(region, &Region::put, *array, offset, from, bytes);
}

void accc_write(accc_region *region, accc_int address, const void *from,
                int bytes) {
  attempt(region, &Scalars::write, Span::at(address, bytes),
          static_cast<const char *>(from));
}

void accc_write_from(accc_region *region, accc_int address,
                     const accc_array *array, accc_int offset, int bytes) {
  attempt(region, &Region::writeFrom, Span::at(address, bytes), *array, offset);
}

// NOLINTEND(readability-identifier-naming)
