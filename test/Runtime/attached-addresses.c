// Attached pointers compare and subtract as the host's do, and their rows may
// overlap.
// RUN: %simulated %compare --all-regions %s

// A host fallback cannot follow a device address of large data that nothing tells of.
// RUN: accc -DSTRAY %s -o %t
// RUN: %simulated ACCC_MEMORY=separate not %t 2>&1 | FileCheck %s
// CHECK: error: the region uses device addresses, so the host cannot run it
#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#ifdef _OPENACC
#include <openacc.h>
#include <sys/mman.h>
#else
#define acc_deviceptr(p) (p)
#endif

enum { ROWS = 64, WIDTH = 64 };
struct row { int *first, *end, *cursor; long offset; int counts[3]; };
static int pool[ROWS * WIDTH], *same[ROWS], *found[ROWS];
static struct row rows[ROWS];
static long out[ROWS];
static uintptr_t where[ROWS];

static void show(void) {
  long sum = 0;
#pragma acc update self(pool)
  for (int r = 0; r < ROWS; r++)
    sum += (out[r] + pool[r] + pool[r * WIDTH + 1]) * (r + 1);
  printf("%ld\n", sum);
}

int main(void) {
#ifdef STRAY
  // As on a GPU, the host cannot read the device's memory.
  static char large[40 << 20];
  uintptr_t page = ((uintptr_t)acc_create(large, sizeof large) + 4095) & -4096UL;
#pragma acc parallel loop
  for (int r = 0; r < ROWS; r++) {
    mprotect((void *)page, 4096, PROT_NONE);
    out[r] = *(int *)(page | r * sizeof(int));
  }
#endif

  for (int i = 0; i < ROWS * WIDTH; i++)
    pool[i] = i % 19;
  for (int r = 0; r < ROWS; r++) {
    rows[r].first = pool + r * 5 % ROWS * WIDTH;
    rows[r].end = rows[r].first + r % 7 + 1;
    same[r] = pool + r * WIDTH;
  }
#pragma acc enter data copyin(pool, rows, same)
  for (int r = 0; r < ROWS; r++) {
#pragma acc enter data attach(rows[r].first, same[r])
  }

#pragma acc kernels
  for (int r = 0; r < ROWS; r++) {
    out[r] = rows[r].first == pool + r * WIDTH;
    for (int *p = rows[r].first; p != rows[r].end; p++)
      out[r] += 2 * *p;
    found[r] = same[r];
  }
  show();
  printf("%d\n", (int)(found[3] - pool));

  // The table itself is written, and then followed again.
#pragma acc parallel loop present(rows, pool)
  for (struct row *each = rows; each < rows + ROWS; each++) {
    each->offset = each->first - pool;
    for (int *count = each->counts; count != each->counts + 3; count++)
      *count = each->first[1];
  }
#pragma acc parallel loop present(rows)
  for (int r = 0; r < ROWS; r++)
    out[r] = rows[r].offset + rows[r].first[2] * rows[r].counts[2];
  show();

  int *on_device = acc_deviceptr(pool);
#pragma acc parallel loop deviceptr(on_device)
  for (int r = 0; r < ROWS; r++)
    out[r] = same[r] - on_device;
  show();

  // Both kinds of address at once.
#pragma acc parallel loop deviceptr(on_device)
  for (int r = 0; r < ROWS; r++)
    out[r] = same[r] - on_device + (same[r] == pool + r * WIDTH) + on_device[r] + same[r][2];
  show();

  // The same, while pointers are stored.
#pragma acc parallel loop deviceptr(on_device)
  for (int r = 0; r < ROWS; r++) {
    out[r] = same[r] - on_device + (same[r] == pool + r * WIDTH);
    found[r] = same[r] + 1;
  }
  show();
  printf("%d\n", (int)(found[3] - pool));

  // An error branch does not keep attached rows from the device.
#pragma acc kernels
  for (int r = 0; r < ROWS; r++) {
    assert(out[r] >= 0);
    same[r][1] += r;
  }
  show();

  // A pointer that a kernel stores is not attached.
#pragma acc kernels
  for (int r = 0; r < ROWS; r++)
    rows[r].cursor = pool + r * WIDTH + 1;
#pragma acc kernels
  for (int r = 0; r < ROWS; r++)
    *rows[r].cursor += r;
  show();

  // Rows that share their mapping are tested, and found apart.
#pragma acc kernels
  for (int r = 0; r < ROWS; r++)
    for (int j = 0; j < WIDTH; j++)
      same[r][j] += j;
  show();

  for (int r = 0; r < ROWS; r++)
    where[r] = r % 3 ? (uintptr_t)on_device + r * sizeof(int) : 0;
#pragma acc parallel loop copyin(where)
  for (int r = 0; r < ROWS; r++)
    if (where[r])
      *(int *)where[r] -= 5;
  show();
}
