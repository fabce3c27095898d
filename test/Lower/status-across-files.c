// A test of errno or of the floating flags sees what a region of another file
// sets, and costs no other call its device.
// DEFINE: %{run} = %simulated ACCC_OFFLOAD=always ACC_NOTIFY=1 %t 2>&1
// RUN: accc -c %S/Inputs/status-regions.c -o %t.regions.o
// RUN: accc -Wall -Wextra -Wshadow -pedantic -Werror %s %t.regions.o -o %t
// RUN: %{run} | FileCheck %s --check-prefixes=CHECK,ALONE
// RUN: accc++ -Wall -Wextra -Werror -xc++ %s -xnone %t.regions.o -o %t
// RUN: %{run} | FileCheck %s --check-prefixes=CHECK,ALONE
// DEFINE: %{gcc} = --acc-host-compiler=gcc -O2 -Wall -Wshadow -pedantic -Werror
// RUN: accc %{gcc} -DCHECKER %s %S/Inputs/status-checker.c %t.regions.o -o %t
// RUN: %{run} | FileCheck %s --check-prefixes=CHECK,CHECKER
//
// A file that only watches needs no runtime.
// RUN: gcc -c %S/Inputs/status-regions.c -o %t.plain.o
// RUN: accc -c %s -o %t.o && gcc %t.o %t.plain.o -lm -o %t && %t
#include <errno.h>
#include <fenv.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __cplusplus
extern "C" {
#endif
int roots(double *values, int count);
void inverses(double *values, int count);
int divided_by_zero(void);
#ifdef __cplusplus
}
#endif

#define TWICE(call) ((call) + (call))

static double values[64];

static double *fresh(double odd) {
  for (int i = 0; i < 64; i++)
    values[i] = i == 9 ? odd : 4;
  return values;
}

static void die(const char *what) {
  perror(what);
  exit(1);
}

static void wrapper(int (*work)(double *, int)) { work(fresh(-1), 64); }

int main(void) {
  // CHECK: host run {{.*}} cause=Another file tests errno or the floating flags
  // CHECK: cleared 1
  errno = 0;
  int count = TWICE(roots(fresh(-1), 64));
  fprintf(stderr, "cleared %d\n", errno == EDOM);

  // CHECK: indirect 1
  errno = 0;
  wrapper(roots);
  fprintf(stderr, "indirect %d\n", errno == EDOM);

  // CHECK: flags 1
  feclearexcept(FE_ALL_EXCEPT);
  inverses(fresh(0), 64);
  fprintf(stderr, "flags %d\n", fetestexcept(FE_DIVBYZERO) != 0);

  // ALONE-NEXT: launch {{.*}} function=roots
  // ALONE-NEXT: parsed 12
  if (roots(fresh(1), 64) != count / 2)
    die("roots");
  errno = 0;
  long number = strtol("12", NULL, 10);
  if (errno)
    die("strtol");
  fprintf(stderr, "parsed %ld\n", number);

#ifdef CHECKER
  // CHECKER: checked 1
  feclearexcept(FE_ALL_EXCEPT);
  inverses(fresh(0), 64);
  fprintf(stderr, "checked %d\n", divided_by_zero());
#endif
}
