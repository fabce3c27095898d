// Random programs that mix regions with all that the host can do to their data.
// Each step is done to a twin too, which no region touches. The arguments are
// the first seed, and the number of programs.
// RUN: accc -O1 %s -o %t -pthread
// RUN: env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACC_NOTIFY=3 %t 1 30 > %t.out 2> %t.log
// RUN: FileCheck %s < %t.out && FileCheck %s --check-prefix=LOG --implicit-check-not='residency off' < %t.log
// With little memory, blocks go home to make room.
// RUN: env ACCC_OFFLOAD=always ACCC_MEMORY=separate ACCC_DEVICE_MEMORY=1200K ACC_NOTIFY=2 %t 31 30 2> %t.log | FileCheck %s
// RUN: grep -q 'download data function=making room' %t.log
// CHECK: 30 programs agree
// LOG: launch kernel {{.*}} device=0
// LOG: download data function=host
#define _GNU_SOURCE
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ARRAYS = 5, LEAST = 12000, MOST = 90000, STEPS = 60, ROWS = 48, WORKERS = 3 };
enum kind { HEAP, ALIGNED, MAPPED, STATIC, KINDS };

typedef struct {
  enum kind kind;
  long n;
  unsigned *x, *twin;
} array;

// A range of an array, and of its twin.
typedef struct {
  unsigned *x, *twin;
  long n;
} part;

static unsigned statics[ARRAYS][MOST];
static array arrays[ARRAYS];
static unsigned *rows[ROWS], *twin_rows[ROWS];
static long width, seed, step;
static FILE *file;
static _Thread_local unsigned long state;

static long below(long n) {
  state = state * 6364136223846793005 + 1442695040888963407;
  return (state >> 33) % n;
}

#define REQUIRE(test) \
  ((test) ? (void)0 : (printf("seed %ld, step %ld: line %d\n", seed, step, __LINE__), fflush(stdout), _exit(1)))

static void agree(part p) { REQUIRE(!memcmp(p.x, p.twin, p.n * 4)); }
static part all_of(array *a) { return (part){a->x, a->twin, a->n}; }

// Often all of it, and often with an end at a page's.
static part part_of(array *a) {
  long first = below(3) ? below(a->n) / (1 + below(4) * 9) : 0, n = below(3) ? 1 + below(a->n - first) : a->n - first;
  long to_page = -(unsigned long)(a->x + first) % 4096 / 4;
  if (!below(4) && to_page < n)
    first += to_page, n -= to_page;
  return (part){a->x + first, a->twin + first, n};
}

static part any_part(void) { return part_of(&arrays[below(ARRAYS)]); }

// Of one length, in different arrays.
static void two_parts(part *p, part *q) {
  long first = below(ARRAYS);
  *p = part_of(&arrays[first]), *q = part_of(&arrays[(first + 1 + below(ARRAYS - 1)) % ARRAYS]);
  p->n = q->n = p->n < q->n ? p->n : q->n;
}

static void allocate(array *a) {
  a->kind = below(KINDS), a->n = LEAST + below(MOST - LEAST), a->twin = calloc(a->n, 4);
  a->x = a->kind == HEAP      ? malloc(a->n * 4)
         : a->kind == ALIGNED ? aligned_alloc(4096, a->n * 4)
         : a->kind == MAPPED  ? mmap(0, a->n * 4, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                              : statics[a - arrays];
  if (a->kind != MAPPED)
    memset(a->x, 0, a->n * 4);
}

static void release(array *a) {
  if (a->kind == MAPPED)
    munmap(a->x, a->n * 4);
  else if (a->kind != STATIC)
    free(a->x);
  free(a->twin);
}

static jmp_buf way_out;
static _Noreturn void give_up(void) { longjmp(way_out, 1); }

// Each loop is written once, and runs as a region and then on the twin.
#define REGION _Pragma("acc region")
#define LOOP(name, directive, ...)                                                   \
  static unsigned name(unsigned *x, const unsigned *y, long n, unsigned k) {         \
    unsigned sum = 0;                                                                \
    directive __VA_ARGS__;                                                           \
    return sum;                                                                      \
  }
#define UPDATE for (long i = 0; i < n; i++) x[i] = x[i] * 5 + i + k
#define FILL for (long i = 0; i < n; i++) x[i] = y[i] ^ k
#define EVENS for (long i = 0; i < n; i += 2) x[i] += k
#define SOME for (long i = 0; i < n; i++) if (y[i] % 3 == 0) x[i] = k + i
#define GATHER for (long i = 0; i < n; i++) x[i] = y[(x[i] + i) % n] + k
#define SUM for (long i = 0; i < n; i++) sum += x[i] * (y[i] | 1)
#define LEAVE for (long i = 0; i < n; i++) { if (k % 2 && i == n / 2) give_up(); x[i] += y[i]; }
#define TWIN(name, body) LOOP(name##_twin, , body)
TWIN(update, UPDATE) TWIN(fill, FILL) TWIN(evens, EVENS) TWIN(some, SOME) TWIN(gather, GATHER) TWIN(sum_up, SUM) TWIN(leave, LEAVE)
LOOP(update, REGION, UPDATE)
LOOP(fill, REGION, FILL)
LOOP(evens, REGION, EVENS)
LOOP(some, REGION, SOME)
LOOP(gather, REGION, GATHER)
LOOP(sum_up, REGION, SUM)
LOOP(leave, REGION, LEAVE)
LOOP(with_clauses, _Pragma("acc parallel loop copyin(y[0:n]) copyout(x[0:n])"), FILL)
LOOP(queued, _Pragma("acc parallel loop async(1)"), UPDATE)

typedef unsigned loop(unsigned *, const unsigned *, long, unsigned);

static unsigned attempt(loop *run, unsigned *x, const unsigned *y, long n, unsigned k) {
  if (setjmp(way_out))
    return 1;
  return run(x, y, n, k);
}

static void run_region(void) {
  static loop *const loops[][2] = {{update, update_twin}, {fill, fill_twin},     {evens, evens_twin}, {some, some_twin},
                                   {gather, gather_twin}, {sum_up, sum_up_twin}, {leave, leave_twin}, {with_clauses, fill_twin}};
  part p, q;
  two_parts(&p, &q);
  long which = below(sizeof loops / sizeof *loops), k = below(1000);
  REQUIRE(attempt(loops[which][0], p.x, q.x, p.n, k) == attempt(loops[which][1], p.twin, q.twin, p.n, k));
}

static void run_in_data_region(void) {
  part p, q;
  two_parts(&p, &q);
  unsigned *x = p.x;
  long n = p.n;
#pragma acc data copy(x[0:n])
  {
    fill(x, q.x, n, 3), fill_twin(p.twin, q.twin, n, 3);
    update(q.x, 0, n, 1), update_twin(q.twin, 0, n, 1);
  }
}

static void run_queued(void) {
  part p, q;
  two_parts(&p, &q);
  queued(p.x, 0, p.n, 7), update_twin(p.twin, 0, p.n, 7);
  update(q.x, 0, q.n, 2), update_twin(q.twin, 0, q.n, 2);
#pragma acc wait
}

static void run_on_rows(void) {
  part p = all_of(&arrays[below(ARRAYS)]);
  unsigned *x = p.x, **r = rows;
  long w = width;
  if (below(2)) {
#pragma acc region
    for (int i = 0; i < ROWS; i++)
      for (long j = 0; j < w; j++) r[i][j] = r[i][j] * 3 + x[i + j];
    for (int i = 0; i < ROWS; i++)
      for (long j = 0; j < w; j++) twin_rows[i][j] = twin_rows[i][j] * 3 + p.twin[i + j];
    return;
  }
#pragma acc region
  for (long j = 0; j < w; j++)
    for (int i = 0; i < ROWS; i++) x[j] += r[i][j];
  for (long j = 0; j < w; j++)
    for (int i = 0; i < ROWS; i++) p.twin[j] += twin_rows[i][j];
}

static void change_rows(void) {
  long i = below(ROWS), j = below(ROWS), at = below(width);
  unsigned *row = rows[i], *twin = twin_rows[i];
  REQUIRE(row[at]++ == twin[at]++);
  if (below(2)) {
    rows[i] = rows[j], twin_rows[i] = twin_rows[j], rows[j] = row, twin_rows[j] = twin;
  } else if (!below(4)) {
    rows[i] = memcpy(malloc(width * 4), twin, width * 4);
    free(row);
  }
}

static void probe(void) {
  part p = any_part();
  for (long count = 1 + below(4); count--;) {
    long at = below(p.n);
    REQUIRE(p.x[at] == p.twin[at]);
    if (below(2))
      p.x[at] = p.twin[at] = below(1000);
  }
}

static void sweep(void) {
  part p, q;
  two_parts(&p, &q);
  switch (below(4)) {
  case 0: return agree(p);
  case 1: memset(p.x, 1, p.n * 4), memset(p.twin, 1, p.n * 4); return;
  case 2: memcpy(p.x, q.x, p.n * 4), memcpy(p.twin, q.twin, p.n * 4); return;
  default:
    for (long i = p.n; i--;) REQUIRE(++p.x[i] == ++p.twin[i]);
  }
}

// The kernel copies one part to the other.
static void call_system(void) {
  part p, q;
  two_parts(&p, &q);
  long bytes = p.n * 4, fd = fileno(file);
  int ends[2];
  switch (below(4)) {
  case 0: REQUIRE(pwrite(fd, q.x, bytes, 0) == bytes && pread(fd, p.x, bytes, 0) == bytes); break;
  case 1:
    REQUIRE(!fseek(file, 0, SEEK_SET) && fwrite(q.x, 4, p.n, file) == (size_t)p.n);
    REQUIRE(!fseek(file, 0, SEEK_SET) && fread(p.x, 4, p.n, file) == (size_t)p.n && !fflush(file));
    break;
  case 2: {
    struct iovec out[6], in[6];
    for (int i = 0; i < 6; i++) {
      long first = p.n * i / 6, size = (p.n * (i + 1) / 6 - first) * 4;
      out[i] = (struct iovec){q.x + first, size}, in[i] = (struct iovec){p.x + first, size};
    }
    REQUIRE(pwritev(fd, out, 6, 0) == bytes && preadv(fd, in, 6, 0) == bytes);
    break;
  }
  default:
    bytes = bytes < 30000 ? bytes : 30000;
    REQUIRE(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends) && send(ends[0], q.x, bytes, 0) == bytes);
    REQUIRE(recv(ends[1], p.x, bytes, MSG_WAITALL) == bytes && !close(ends[0]) && !close(ends[1]));
  }
  memcpy(p.twin, q.twin, bytes);
}

static void reallocate(void) {
  array *a = &arrays[below(ARRAYS)];
  long n = LEAST + below(MOST - LEAST);
  if (below(2) || a->kind == STATIC)
    return release(a), allocate(a);
  if (a->kind == MAPPED && below(2)) {
    long first = below(a->n / 1024) * 1024, count = below((a->n - first) / 1024 + 1) * 1024;
    REQUIRE(!madvise(a->x + first, count * 4, MADV_DONTNEED));
    memset(a->twin + first, 0, count * 4);
    return;
  }
  a->x = a->kind == MAPPED ? mremap(a->x, a->n * 4, n * 4, MREMAP_MAYMOVE) : realloc(a->x, n * 4);
  a->twin = realloc(a->twin, n * 4);
  for (long i = a->n; i < n; i++) a->x[i] = a->twin[i] = i;
  a->n = n;
}

// Each has an array of its own, and all read the last.
static void *work(void *number) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, 0);
  state = seed * 1000 + step * 10 + (long)number;
  for (int round = 0; round < 3; round++) {
    part p = part_of(&arrays[(long)number]), q = part_of(&arrays[ARRAYS - 1]);
    long n = p.n < q.n ? p.n : q.n;
    agree(q);
    if (below(2))
      some(p.x, q.x, n, round), some_twin(p.twin, q.twin, n, round);
    else
      update_twin(p.x, 0, n, round), update_twin(p.twin, 0, n, round);
  }
  return 0;
}

static void run_threads(void) {
  pthread_t threads[WORKERS];
  for (long w = 0; w < WORKERS; w++) pthread_create(&threads[w], 0, work, (void *)w);
  for (long w = 0; w < WORKERS; w++) pthread_join(threads[w], 0);
}

static part shared;
static int pipe_ends[2];

static void *write_odds(void *unused) {
  for (long i = 1; i < shared.n; i += 2) shared.x[i] += i, shared.twin[i] += i;
  return unused;
}

static void *read_one(void *place) {
  REQUIRE(read(pipe_ends[0], place, 4) == 4);
  return 0;
}

// One thread writes between a region's elements, or waits in the kernel to.
static void write_in_gaps(void) {
  pthread_t other;
  shared = any_part();
  long at = below(shared.n) | 1;
  int waits = at < shared.n && below(2);
  pthread_create(&other, 0, waits ? read_one : write_odds, shared.x + at);
  usleep(below(300));
  for (int round = 0; round < 2; round++) evens(shared.x, 0, shared.n, 9), evens_twin(shared.twin, 0, shared.n, 9);
  if (waits)
    REQUIRE(write(pipe_ends[1], &at, 4) == 4 && (shared.twin[at] = at));
  pthread_join(other, 0);
}

static void run_child(void) {
  int status;
  part p = any_part();
  if (!fork()) {
    for (int a = 0; a < ARRAYS; a++) agree(all_of(&arrays[a]));
    memset(p.x, 7, p.n * 4);
    _exit(0);
  }
  update(p.x, 0, p.n, 4), update_twin(p.twin, 0, p.n, 4);
  REQUIRE(wait(&status) > 0 && status == 0);
}

static void handle(int number) { agree(shared), shared.x[0] = shared.twin[0] = number; }

static void take_signal(void) {
  struct sigaction action = {.sa_handler = handle};
  sigfillset(&action.sa_mask);
  sigaction(SIGUSR1, &action, 0);
  shared = any_part();
  raise(SIGUSR1);
}

static void run_program(void) {
  static void (*const steps[])(void) = {
      run_region, run_region, run_region, run_region,  run_region, run_region,  run_region, run_region,
      run_region, run_region, run_queued, run_on_rows, run_on_rows, change_rows, probe,      probe,
      sweep,      call_system, call_system, reallocate, run_threads, write_in_gaps, take_signal, run_in_data_region};
  state = seed;
  width = 300 + below(1500);
  for (int a = 0; a < ARRAYS; a++) allocate(&arrays[a]);
  for (int i = 0; i < ROWS; i++) rows[i] = calloc(width, 4);
  for (int i = 0; i < ROWS; i++) twin_rows[i] = calloc(width, 4);
  for (step = 0; step < STEPS; step++) below(100) ? steps[below(sizeof steps / sizeof *steps)]() : run_child();
  for (int a = 0; a < ARRAYS; a++) agree(all_of(&arrays[a])), release(&arrays[a]);
  for (int i = 0; i < ROWS; i++) agree((part){rows[i], twin_rows[i], width}), free(rows[i]), free(twin_rows[i]);
}

int main(int argc, char **argv) {
  long first = argc > 2 ? atol(argv[1]) : 1, count = argc > 2 ? atol(argv[2]) : 1;
  file = tmpfile();
  REQUIRE(file && !pipe(pipe_ends));
  for (seed = first; seed < first + count; seed++) run_program();
  printf("%ld programs agree\n", count);
}
