// errno after a failed call to another file is about that call, unless the
// program cleared it before the region.
// RUN: accc -Minfo=accel -c %s -o %t.o 2>&1 | FileCheck %s
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

int save(const double *values);
double roots[1000];

// CHECK-LABEL: saved:
// CHECK: Accelerator kernel generated
void saved(void) {
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    roots[i] = sqrt(roots[i]);
  if (save(roots))
    perror("save");
}

// CHECK-LABEL: watched:
// CHECK: A later test of 'errno' prevents parallelization
int watched(void) {
  errno = 0;
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    roots[i] = sqrt(roots[i]);
  return save(roots) || errno;
}

static void die(const char *what) {
  int error = errno;
  fprintf(stderr, "%s: %d\n", what, error);
  exit(1);
}

// CHECK-LABEL: after_jumps:
// CHECK: Accelerator kernel generated
void after_jumps(const char *path) {
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    roots[i] = sqrt(roots[i]);
  for (int i = 0; i < 1000; i++)
    if (roots[i] > 9)
      break;
  if (!path)
    return;
  if (remove(path) != 0 || roots[0] < 0)
    die(path);
}

// CHECK-LABEL: opened_perhaps:
// CHECK: Accelerator kernel generated
void opened_perhaps(const char *path) {
  FILE *file = stdout;
  int status = 0;
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    roots[i] = sqrt(roots[i]);
  if (path)
    file = fopen(path, "w"), status = remove(path);
  if (file == NULL)
    die(path);
  if (status < 0)
    perror(path);
}

// CHECK-LABEL: about_results:
// CHECK: A later test of 'errno' prevents parallelization
void about_results(int quiet) {
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    roots[i] = sqrt(roots[i]);
  if (quiet)
    goto check;
  if (puts("done") < 0)
    return;
check:
  if (isnan(roots[0]))
    die("sqrt");
}

// CHECK-LABEL: read_elsewhere:
// CHECK: A later test of 'errno' prevents parallelization
int read_elsewhere(void) {
  errno = 0;
#pragma acc parallel loop
  for (int i = 0; i < 1000; i++)
    roots[i] = sqrt(roots[i]);
  return save(roots);
}
