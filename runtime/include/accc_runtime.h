/*===- accc_runtime.h - What generated host code calls ------------*- C -*-===*\
|*
|* Valid as C89 and as C++, and includes nothing, since it comes before the
|* user's feature-test macros. A compute construct becomes:
|*
|*   { accc_scope scope = {0};             ended by accc_scope_end on any exit
|*     if (!accc_compute(&scope, &directive, &plan, captures)) statement }
|*
\*===----------------------------------------------------------------------===*/

#ifndef ACCC_RUNTIME_H
#define ACCC_RUNTIME_H

#ifdef __cplusplus
extern "C" {
#endif

/* Sizes, offsets and addresses. */
typedef __INT64_TYPE__ accc_int;

/* The version of all that this file declares. Raise it with any change. The
   high bits tell it from the flags that accc 0.1 has in its place. */
#define ACCC_INTERFACE 0xACCC0009u
/* The runtime's. */
unsigned accc_interface(void);

/*===- Directives ---------------------------------------------------------===*/

enum accc_action {
  ACCC_COPY,
  ACCC_COPYIN,
  ACCC_COPYOUT,
  ACCC_CREATE,
  ACCC_NO_CREATE,
  ACCC_PRESENT,
  ACCC_DEVICEPTR,
  ACCC_ATTACH,
  ACCC_DETACH,
  ACCC_DELETE,
  ACCC_UPDATE_HOST,
  ACCC_UPDATE_DEVICE
};

enum accc_clause_flag {
  ACCC_ZERO = 1,
  /* A range's second number is its last index, and may be one too many. */
  ACCC_INCLUSIVE = 2,
  /* Inclusive if the directive that mapped the data was: for `update`. */
  ACCC_AS_MAPPED = 4,
  /* A pointer with no range: whatever mapping holds its target. */
  ACCC_UNBOUNDED = 8,
  /* The object is declared const, so the host's copy is never written. */
  ACCC_CONSTANT = 16,
  /* The object is a pointer variable, which regions read from the host. */
  ACCC_POINTER_VARIABLE = 32,
  /* Data that is present moves all the same: on entry, or on exit. */
  ACCC_ALWAYS_IN = 64,
  ACCC_ALWAYS_OUT = 128,
  /* Written as `x[n]`: the lengths are the indices of one element, unless that
     lies outside x. */
  ACCC_MAY_BE_INDEX = 256,
  /* The device's copy is apart from the host's, even in shared memory. */
  ACCC_CAPTURE = 512
};

typedef struct accc_range {
  accc_int first;
  accc_int second;
  /* Bytes from one element of this dimension to the next. */
  accc_int stride;
  /* No second number was written: `second` is the length, under any rule. */
  int is_length;
  /* The elements are pointers, and the next range applies to their targets. */
  int holds_pointers;
} accc_range;

/* One item of a data clause. */
typedef struct accc_clause {
  const char *name;
  int action;
  unsigned flags;
  /* The object, or element 0. */
  const volatile void *base;
  /* The size of the object at `base`, or -1 if it is unknown. */
  accc_int bytes;
  /* Where the pointer `base` is stored, to attach it; or null. */
  const volatile void *pointer;
  /* With no range, the clause names the whole object. */
  int rank;
  const accc_range *ranges;
} accc_clause;

enum accc_directive_flag {
  /* if(false) or self(true). */
  ACCC_DISABLED = 1,
  ACCC_FINALIZE = 2,
  ACCC_IF_PRESENT = 4,
  ACCC_DEFAULT_PRESENT = 8,
  /* `wait` with no list. */
  ACCC_WAIT_ALL = 16,
  /* `wait(devnum: ...)`: wait_device is set. */
  ACCC_WAIT_DEVICE = 32,
  /* `kernels` or `region`, and not `parallel` or `serial`. */
  ACCC_KERNELS = 64,
  /* If the host is to run the construct, it first makes private copies of its
     own values, and then calls accc_fall_back. */
  ACCC_COPIES_FIRST = 128,
  /* The host runs it as written, around implied regions. */
  ACCC_SPLIT = 256,
  /* A loop of a split region. It stands among host statements, and so works on
     the host's copies, whatever directives have put on a device. */
  ACCC_IMPLIED = 512,
  ACCC_SERIAL = 1024
};

enum { ACCC_ASYNC_NOVAL = -1, ACCC_ASYNC_SYNC = -2 };

/* One execution of a directive. It need not outlive the call that takes it. */
typedef struct accc_directive {
  /* These four keep their places in every version. The runtime reads no further
     unless `version` is its own ACCC_INTERFACE. */
  const char *file;
  const char *function;
  int line;
  unsigned version;
  unsigned flags;
  int async;
  int clause_count;
  const accc_clause *clauses;
  int wait_count;
  const int *waits;
  int wait_device;
} accc_directive;

typedef struct accc_scope {
  /* At first null; or room on the stack for a handler of longjmp. */
  void *state;
} accc_scope;

typedef struct accc_plan accc_plan;

void accc_data(accc_scope *scope, const accc_directive *directive);
/* Returns 1 if kernels ran the construct, or 0 if the caller is to. */
int accc_compute(accc_scope *scope, const accc_directive *directive,
                 const accc_plan *plan, const accc_int *captures);
/* From now on, host code sees the device's values. `state` is not null. */
void accc_fall_back(accc_scope *scope);
void accc_scope_end(accc_scope *scope);
void accc_enter_data(const accc_directive *directive);
void accc_exit_data(const accc_directive *directive);
void accc_update(const accc_directive *directive);
void accc_wait(const accc_directive *directive);
/* A file-scope `declare`, from a constructor: it holds on every device, from
   the device's first use. */
void accc_declare(const accc_directive *directive);
/* host_data: the device address of `host`. */
void *accc_use_device(const accc_directive *directive, const char *name,
                      const volatile void *host);
/* `type` is a word of a device_type clause, or null. A `number` below 0 was
   left out. */
void accc_init(const char *type, int number);
void accc_shutdown(const char *type, int number);
void accc_set_device(const char *type, int number);
void accc_set_default_async(int async);

enum accc_program_flag {
  ACCC_PROFILE_ON = 1,
  ACCC_MANAGED = 2,
  ACCC_MULTICORE = 4
};
/* From a constructor, for flags such as -ta=time. */
void accc_configure(unsigned flags);

/*===- Launchers ----------------------------------------------------------===*/

/* One execution of a compute construct. After a failure, the calls on it do
   nothing, and accc_compute goes on to the host or stops the program. */
typedef struct accc_region accc_region;

enum accc_plan_flag {
  ACCC_NEEDS_FP64 = 1,
  ACCC_NEEDS_ATOMICS64 = 2,
  /* Kernels follow pointers that they load, so addresses must be real. */
  ACCC_NEEDS_ADDRESSES = 4,
  /* It has an error branch. The launcher may decline after its launches, and
     all must then be as it was before them. */
  ACCC_UNDOABLE = 8,
  /* Arrays may overlap; the kernels are then built with -DACCC_OVERLAP. */
  ACCC_MAY_OVERLAP = 16,
  /* No loop is parallel: run on the device only if some data is there. */
  ACCC_SEQUENTIAL = 32,
  /* The CPU program orders floating sums in its own way. So whether it runs
     must not depend on the number of threads. */
  ACCC_SUMS_FLOATS = 64,
  /* Whether kernels go outside the ranges follows from the values given to
     accc_steer, and from those of the arrays marked ACCC_STEERS. */
  ACCC_REPEATS = 256,
  /* Its results depend on the thread's floating modes. */
  ACCC_COMPUTES_FLOATS = 1024,
  /* -ffast-math flushes denormal numbers, but promises nothing about them. */
  ACCC_FAST_MATH = 2048,
  /* Kernels follow the host's own addresses; see accc_links. The plan is also
     ACCC_UNDOABLE. */
  ACCC_FOLLOWS_LINKS = 4096,
  ACCC_WRITES_LINKED = 8192,
  /* Its estimate is a guess, so its tasks count their operations. */
  ACCC_COUNTS_WORK = 16384
};

#ifdef __FAST_MATH__
#define ACCC_FLOAT_FLAGS (ACCC_COMPUTES_FLOATS | ACCC_FAST_MATH)
#else
#define ACCC_FLOAT_FLAGS ACCC_COMPUTES_FLOATS
#endif

/* A way is built when one of its kernels is first launched. */
typedef struct accc_kernel {
  const char *name;
  /* Pieces of text, ended by a null. */
  const char *const *source;
  /* Null if it belongs to no way, and so is built along with the first. */
  const char *way;
  /* It is for a device that other kernels do not fit. */
  int is_spare;
  /* What it needs of a work-group. It is left out on a device that has less. */
  int items;
  int local_bytes;
} accc_kernel;

/* What some kernel of a program does. */
enum accc_kernel_effect { ACCC_PRINTS = 1, ACCC_ASKS_DEVICE_TYPE = 2 };

/* Kernels are built with -DACCC_NVIDIA= the compute capability, as in 90, by
   that vendor's driver, and with -DACCC_DEVICE_TYPES= a bit for each
   acc_device_t that the device answers to. */
typedef struct accc_program {
  /* The source that comes ahead of any kernel's, in pieces too. */
  const char *const *head;
  const accc_kernel *kernels;
  int kernel_count;
  unsigned effects;
  /* The least that it needs of a device; else the host runs the region. */
  int group_size;
  int local_bytes;
} accc_program;

/* Runs one work-item of a kernel. `args` has a word for each scalar and each
   array's address, in the order of accc_launch's. With ACCC_UNDOABLE, and only
   then, it is checked, and has those of bounds and misses too. */
typedef void accc_entry(const accc_int *args, accc_int item);

/* A kernel of the CPU program, as the host's compiler has built it. */
typedef struct accc_task {
  /* For the program's own instruction set, for AVX2, and for AVX-512. Only the
     first is never null. */
  accc_entry *entries[3];
  /* Of its private arrays. */
  accc_int stack_bytes;
  /* A faster one for arrays that overlap no other, or null. */
  const struct accc_task *apart;
} accc_task;

struct accc_plan {
  /* Returns 0 if the host is to run the region. Null if it always is. */
  int (*launcher)(accc_region *region, const accc_int *captures);
  /* Why there is no launcher. */
  const char *obstacle;
  unsigned flags;
  accc_program gpu;
  accc_program cpu;
  /* Points to a null pointer, for the runtime to keep the built programs. */
  void **cache;
  /* One for each kernel of `cpu`; null if threads would gain nothing. */
  const accc_task *tasks;
  /* Null; or a plan that follows the rows of this one as links, for when this
     one declines. */
  const accc_plan *otherwise;
};

/* For ACCC_VERIFY, among the flags of a read or an array: the data is, or has
   members, of these types, in which rounding may differ. */
enum accc_type_flag { ACCC_HAS_FLOAT = 256, ACCC_HAS_DOUBLE = 512 };

enum accc_read_flag {
  /* Not the device's copy. Such a read is not tested for overlap either. */
  ACCC_HOST_COPY = 1,
  /* An attached pointer reads as the host address that it stands for. */
  ACCC_POINTER = 2,
  /* An accc_write to this place follows. */
  ACCC_WRITTEN = 4,
  /* For finding footprints: not tested for overlap. */
  ACCC_PEEK = 8,
  /* Behind a pointer of the user's, which may be wild if the region would not
     have followed it. A place that cannot be read gives zero. */
  ACCC_INDIRECT = 16,
  /* A pointer variable: the host's copy, but tested for overlap. */
  ACCC_VARIABLE = 32,
  /* As after accc_probe. */
  ACCC_PROBE = 64,
  /* It is all of a variable, which only its own address leads to. */
  ACCC_WHOLE = 128
};

/* Reads a scalar as a kernel would see it. The region may never have touched
   the place, so an address in the null page reads as zero. */
void accc_read(accc_region *region, const char *name, accc_int address,
               void *to, int bytes, unsigned flags);

enum accc_array_flag {
  /* Every byte of the written range is written, and before it is read. */
  ACCC_OVERWRITTEN = 1,
  /* The ranges may reach past the allocation: the runtime skips what cannot be
     read, and writes back only bytes that changed. */
  ACCC_UNSURE = 2,
  /* The ranges say only whether it is read and written. It must lie in a
     mapping, a clause, a device allocation or a managed block. */
  ACCC_UNKNOWN = 4,
  /* Reached through pointers in the array `parent`. A kernel receives memory
     laid out like the parent, with device addresses in the pointers' places. */
  ACCC_ROWS = 8,
  /* The ranges lie in the allocation, but may be wider than what is touched. */
  ACCC_LOOSE = 16,
  /* It is only read, and from the host's copy as that is at the launch. */
  ACCC_FIRSTPRIVATE = 32,
  /* Every byte of the written range is written, perhaps after it is read. */
  ACCC_GAPLESS = 64,
  /* Kernels may go outside the ranges, and have to check their accesses. */
  ACCC_GUESSED = 128,
  /* Kernels may do more with its pointers than follow them, so attached ones
     must show the host's addresses, as all other pointers do. */
  ACCC_USES_ADDRESSES = 1024,
  ACCC_STORES_POINTERS = 2048,
  /* As ACCC_GUESSED, unless the device's floats round as the host's do. */
  ACCC_ROUNDED = 4096,
  /* See ACCC_REPEATS. */
  ACCC_STEERS = 8192,
  /* With ACCC_ROWS: further rows are reached through these. */
  ACCC_HOLDS_ROWS = 16384,
  /* Set by accc_inspect: other arrays' ranges rest on its values. */
  ACCC_INSPECTED = 32768,
  /* Kernels read elements that the source skips, which need not exist. */
  ACCC_SPECULATED = 65536
};

/* Half-open. */
typedef struct accc_span {
  accc_int begin, end;
} accc_span;

/* The bytes of each element that are touched; all of them if `stride` is 0. A
   bit stands for the least power of two of bytes that makes 64 bits enough. */
typedef struct accc_fields {
  accc_int stride;
  __UINT64_TYPE__ read, written;
} accc_fields;

typedef struct accc_array {
  const char *name;
  /* Of offset 0, on the host or on the device. */
  accc_int address;
  /* Half-open ranges of byte offsets; empty unless begin < end. accc_map makes
     the first one all that kernels are sure to be able to read. */
  accc_int read_begin, read_end, write_begin, write_end;
  unsigned flags;
  int parent;
  /* Set by the runtime: a driver's buffer, and the place of offset 0 in it. */
  void *buffer;
  accc_int offset;
  /* The size of an element, to name an index in messages; 0 if unknown. */
  accc_int element_bytes;
  /* The same for what a data clause counts: a row, a struct or an element. */
  accc_int index_bytes;
  /* The size of the narrowest store to it; 0 if unknown. */
  accc_int store_bytes;
  /* For ACCC_ROWS: the pointers lie at slot_offset plus a multiple of
     slot_stride in the parent, unless that is 0. */
  accc_int slot_offset, slot_stride;
  /* With ACCC_FOLLOWS_LINKS. */
  accc_fields fields;
  /* Set by the runtime: the offsets that kernels check their accesses with. For
     ACCC_ROWS, `readable` is of the slots, and each row's first and end address
     lie once and twice `writable.end` past its slot, unless that is 0. */
  accc_span readable, writable;
  /* Set by accc_probe: addresses that the host can read. */
  accc_span probed;
  /* Set by accc_peek: addresses of which the device has no copy. */
  accc_span unmapped;
} accc_array;

/* Before an inspector reads `array`: waits for what the queue is yet to write
   in the host's memory. */
void accc_inspect(accc_region *region, accc_array *array);
/* Unless this holds, an inspector may read the host's memory directly. */
int accc_has_copies(accc_region *region);
/* As accc_read with ACCC_PEEK. */
void accc_peek(accc_region *region, accc_array *array, accc_int address,
               void *to, int bytes, unsigned flags);

/* The task for an inspector's loop gets the address of one as its `item`. It
   runs these iterations and widens `ranges`, or calls accc_touch_row. */
typedef struct accc_pass {
  accc_region *region;
  const void *const *inputs;
  accc_int begin, end;
  /* 0 for one that touches rows. */
  int range_count;
  accc_span ranges[2];
} accc_pass;
/* Shares the iterations among the host's threads. */
void accc_share_pass(accc_pass *pass, const accc_task *task);

/* For an inspector that may read what the region would not: finds the readable
   memory around these bytes. If there is none, the host runs the region. */
void accc_probe(accc_region *region, accc_array *array, accc_int address,
                int bytes);
/* Before accc_map: the bits of a scalar input; see ACCC_REPEATS. */
void accc_steer(accc_region *region, accc_int bits);
/* Whether a kernel of this construct has ever gone outside an array's range. */
int accc_has_missed(accc_region *region);

/* Whether `address` is in a mapping, a clause of this construct, a device
   allocation or a managed block, so that ACCC_UNKNOWN would do. On the threads:
   whether no inspector is needed. */
int accc_is_bounded(accc_region *region, accc_int address);
/* For estimates: the bytes from `address` to its allocation's end, or 0. */
accc_int accc_bytes_in_block(accc_region *region, accc_int address);
/* Whether the pointers stored around `address` are device addresses already. */
int accc_is_attached(accc_region *region, accc_int address);
/* Before the inspectors of the ACCC_ROWS array number `array`, whose parent
   lies at `table`. */
void accc_begin_rows(accc_region *region, int array, accc_int table);
/* Before accc_map: that array is touched in [begin, end) from the pointer that
   is stored at offset `slot` of its parent. Rows of a written array must not
   overlap. */
void accc_touch_row(accc_region *region, int array, accc_int slot,
                    accc_int pointer, accc_int begin, accc_int end);

/* Estimates for the whole region. */
typedef struct accc_cost {
  /* Arithmetic and memory operations in parallel loops, and outside them. */
  double parallel_work;
  double serial_work;
  double launches;
  /* Operations of the host to find the footprints. Before the search, those
     that are foreseen. */
  double search_work;
  /* What parallel_work becomes in the CPU program: in kernels that threads
     share, and in those of one work-item. */
  double threads_work;
  double one_thread_work;
  /* All the loops of that search are for accc_share_pass. */
  int shares_search;
} accc_cost;

/* Before a costly search for footprints. It may move the region to the threads.
   Returns 0 if the caller is to run it. */
int accc_may_repay(accc_region *region, const accc_cost *cost);

/* Before accc_map, so that the region may run in chunks: of the iterations of
   each nest's outer loop, and of the data that they touch. `bytes` is about
   that of all footprints. `one_pass` says that one nest touches the arrays, and
   runs once at most. Unless it returns 0, each nest that touches an array must
   be added, and after it its windows. */
int accc_may_cut(accc_region *region, accc_int bytes, int one_pass);
/* It `spreads` if it needs no earlier scratch but the cells, and `carries` if
   it writes those. */
void accc_add_nest(accc_region *region, int spreads, int carries);
/* Iteration i touches no more of `array` than these ranges plus i * stride. */
void accc_add_window(accc_region *region, accc_array *array, accc_int stride,
                     accc_int read_begin, accc_int read_end,
                     accc_int write_begin, accc_int write_end);
/* The scratch that will hold the scalars that kernels write. */
void accc_add_cells(accc_region *region, accc_array *cells, accc_int bytes);

/* Tests that nothing written overlaps anything else, weighs the cost, builds
   a device's kernels and moves its data. Returns 0 if the caller is to run the
   region. `arrays` is not used once the launcher has returned. */
int accc_map(accc_region *region, accc_array *arrays, int count,
             const accc_cost *cost);
/* Says why the host is to run the region. Returns 0. */
int accc_decline(accc_region *region, const char *why);
int accc_failed(accc_region *region);

/* After accc_map. */
int accc_runs_gpu_program(accc_region *region);
int accc_compute_units(accc_region *region);
/* What acc_on_device gives in a kernel. A task passes no region. */
int accc_on_device(accc_region *region, int type);
int accc_arrays_overlap(accc_region *region);

/* Whether the groups of a kernel can see each other's stores, and wait for
   them. That is so where ACCC_NVIDIA is above 0. */
int accc_groups_meet(accc_region *region);
/* Points `array` at an unsigned 0, which a kernel may count its groups in, and
   must leave at 0. Returns 0 instead unless groups meet. */
int accc_end_counter(accc_region *region, accc_array *array);

/* Picks one of the ways to run a nest of about `points` iterations. `ways` is a
   key for the nest and then their names, with a space between each two. Bit n
   of `possible` stands for way n. Unless `tunable`, the ways round differently,
   and no tuning applies. */
int accc_choose_way(accc_region *region, const char *ways, int usual,
                    accc_int possible, accc_int points, int tunable);
/* After a way has run: -1; or, while tuning, another to run in its place. */
int accc_next_way(accc_region *region);

/* Whether the device has these for a work-group, so that the launches of a nest
   may follow. They do nothing if a kernel, once built, allows fewer items. */
int accc_try_kernels(accc_region *region, int items, accc_int local_bytes);
/* Ends that. Returns 0 if spare kernels are to run the nest. */
int accc_kernels_fitted(accc_region *region);

/* Points `array` at uninitialized device memory, until the region ends or
   `array` is passed here again. */
void accc_scratch(accc_region *region, accc_array *array, accc_int bytes);
/* A factor for the sizes of kernels' stacks and heaps. It starts at 1. */
accc_int accc_room(accc_region *region);
/* Whether the program has an operator new of its own, whose calls kernels would
   leave out. */
int accc_replaces_new(accc_region *region);
/* What scratch may still take of the device's memory. */
accc_int accc_unused_bytes(accc_region *region);

/* Where the ranges are not sure to hold all accesses, kernels are built with
   -DACCC_CHECKED. They then set bits in the first word of the miss buffer, read
   its zeros in place of what is out of range, and write its sink. */
enum accc_miss {
  ACCC_MISS_ERROR_BRANCH = 1,
  /* A loop that may lie past an error branch gave up. */
  ACCC_MISS_LONG_LOOP = 2,
  /* A stack or a heap is full. */
  ACCC_MISS_NO_ROOM = 4,
  /* An address is not among the links. If that was a work-item's first miss,
     it leaves the address in any of the words for wanted ones. */
  ACCC_MISS_LINK = 8,
  /* The word for work, which starts at minus the budget, has passed 0. */
  ACCC_MISS_BUDGET = 16,
  /* Shifted left by the array's index, or by ACCC_MISS_ARRAYS if that is less.
   */
  ACCC_MISS_ARRAY = 32,
  ACCC_MISS_ARRAYS = 25,
  ACCC_MISS_WORK_OFFSET = 8,
  ACCC_MISS_ZEROS_OFFSET = 128,
  ACCC_MISS_SINK_OFFSET = 256,
  ACCC_MISS_WANTED_OFFSET = 384,
  ACCC_MISS_WANTED = 61,
  ACCC_MISS_BUFFER_BYTES = 896
};

/* Addresses of the host's that kernels may follow. They find each one `shift`
   further on: in their own address space on the threads, and on a device from
   the start of the table. */
typedef struct accc_stretch {
  accc_int begin, end, shift;
  /* For reads and for writes: the accc_fields that the region uses by name, in
     elements that start at `origin`. A bit has 1 << unit_log bytes. */
  accc_int origin, stride, unit_log;
  __UINT64_TYPE__ denied[2];
} accc_stretch;

/* ACCC_LINK_MARGIN bytes from any pointer in it need no further test. */
typedef struct accc_window {
  accc_int begin, bytes, shift;
} accc_window;
enum { ACCC_LINK_MARGIN = 256 };

/* At least one accc_stretch follows it. They are in order. */
typedef struct accc_links {
  /* For reads, and for writes. */
  accc_window usual[2];
  accc_int count, unused;
} accc_links;

/* After accc_map: points `array` at the accc_links. */
void accc_follow(accc_region *region, accc_array *array);

/* Null unless kernels may touch these bytes in that way. */
static __inline__ __attribute__((__always_inline__)) const accc_stretch *
accc_stretch_of(const accc_links *table, accc_int address, accc_int bytes,
                int writes) {
  const accc_stretch *first = (const accc_stretch *)(table + 1);
  const __UINT64_TYPE__ one = 1;
  accc_int count, from, to;
  for (count = table->count; count > 1; count -= count / 2)
    first += first[count / 2].begin <= address ? count / 2 : 0;
  if (address < first->begin || address > first->end - bytes)
    return 0;
  if (!first->denied[writes])
    return first;
  from = (address - first->origin) % first->stride;
  to = from + bytes - 1;
  return to >= first->stride ||
                 first->denied[writes] & ((2 * one << (to >> first->unit_log)) -
                                          (one << (from >> first->unit_log)))
             ? 0
             : first;
}

/* The last two fill no parameter unless the kernels are checked. */
enum accc_arg_kind {
  /* `value` is an accc_array: a __global char * and a long offset. */
  ACCC_ARG_ARRAY = 0,
  /* The same: four longs, of its readable and writable spans. */
  ACCC_ARG_BOUNDS = -1,
  /* The miss buffer. */
  ACCC_ARG_MISSES = -2
};

typedef struct accc_arg {
  const void *value;
  /* The size of a scalar, or an accc_arg_kind. */
  int bytes;
} accc_arg;

typedef struct accc_grid {
  accc_int groups[3];
  int items[3];
} accc_grid;

/* Around the launches of a nest, numbered as they were added. An iteration
   fills about `width` work-items. There is at least one chunk. */
void accc_start_nest(accc_region *region, int nest, accc_int begin,
                     accc_int end, double width);
/* Readies the arrays for a chunk, or ends the nest and returns 0. */
int accc_next_chunk(accc_region *region);
accc_int accc_chunk_begin(accc_region *region);
accc_int accc_chunk_end(accc_region *region);

/* Does nothing if there are no groups. `line` is that of the user's loop. */
void accc_launch(accc_region *region, int kernel, int line,
                 const accc_grid *grid, const accc_arg *args, int count);
/* Waits for the launches so far. Returns 1 if the host is to run the region. */
int accc_look_for_misses(accc_region *region);
/* Reads device memory, after the launches so far. */
void accc_fetch(accc_region *region, const accc_array *array, accc_int offset,
                void *to, int bytes);
/* Writes device memory, before the launches to come. */
void accc_put(accc_region *region, const accc_array *array, accc_int offset,
              const void *from, int bytes);
/* Gives a scalar its last value, where accc_read found it, once the launcher
   has returned 1. A value that is what was read is not stored. */
void accc_write(accc_region *region, accc_int address, const void *from,
                int bytes);
/* The same from the scratch array of cells, after the last launch. There is no
   wait if the scalar is resident. */
void accc_write_from(accc_region *region, accc_int address,
                     const accc_array *array, accc_int offset, int bytes);

/* For the profile: what the next launch does; 0 where that is not known. */
void accc_count_work(accc_region *region, double flops, double bytes);

/*===- ACCC_VERIFY --------------------------------------------------------===*/

int accc_is_verifying(void) __attribute__((__const__));
/* ACCC_PASSES: a function gets the address, and may write from there on. */
enum accc_access { ACCC_READS, ACCC_WRITES, ACCC_PASSES };
/* The host is about to touch its own copy of data that may be resident. */
void accc_host_access(const volatile void *place, int access, const char *file,
                      int line);
/* The construct gathers a result in a scalar that no reduction clause names. */
void accc_unreduced(const accc_directive *directive, const char *name, int line,
                    int is_lost);

/* Before accc_map: whether the launcher is to go through the region in order,
   with these functions in place of its accesses. Memory stays as it is. */
int accc_replay_begin(accc_region *region);
/* The region needs the value that accc_read found here. */
void accc_replay_scalar(accc_region *region, accc_int address, int bytes);
/* Starts an iteration, and returns whether to go on. `depth` counts this loop
   and the independent ones around it; it is 0 if this one is not independent.
 */
int accc_replay_step(accc_region *region, int depth, int is_first, int line);
/* `array` is an index into the launcher's arrays; or, below 0, names memory of
   the region's own. `depth` is 0 for an access that may be in any order. */
accc_int accc_replay_load(accc_region *region, int array, accc_int base,
                          accc_int offset, int bytes, int depth, int line);
void accc_replay_store(accc_region *region, int array, accc_int base,
                       accc_int offset, int bytes, int depth, int line,
                       accc_int value);

#ifdef __cplusplus
}
#endif

#endif /* ACCC_RUNTIME_H */
