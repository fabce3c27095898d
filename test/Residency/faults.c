// The program's own faults and handlers are as without accc.
// RUN: accc -O1 %s -o %t -pthread
// RUN: not --crash %resident %t crash 2>&1 | FileCheck %s --check-prefix CRASH
// RUN: not --crash %resident %t constant 2>&1 | FileCheck %s --check-prefix CRASH
// RUN: not --crash %resident %t sent 2>&1 | FileCheck %s --check-prefix CRASH
// RUN: not --crash %resident %t blocked 2>&1 | FileCheck %s --check-prefix CRASH
// CRASH: before
// CRASH-NOT: {{after|handled}}
// RUN: %resident ACC_NOTIFY=1 %t handled 2>&1 | FileCheck %s
// RUN: %resident ACC_NOTIFY=1 %t unblocked 2>&1 | FileCheck %s
// RUN: %resident %t overflow 2>&1 | FileCheck %s --check-prefix OVERFLOW
// RUN: %resident %t timer | FileCheck %s --check-prefix TIMER
// RUN: %resident %t exit | FileCheck %s --check-prefix EXIT
#include "churn.h"

#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static unsigned *x;
static volatile int ticks;

static void save(int number, siginfo_t *info, void *context) {
  printf("handled %d, churns %d\n", info->si_addr == (void *)8, churns_of(x));
  _exit(0);
}

static void tick(int number) { ticks += x[N / 2] % 2 == 0; }
static void block_all(int number) {
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_BLOCK, &all, 0);
}

static void report(void) { printf("churns %d\n", churns_of(x)); }
static int recurse(volatile int depth) { return depth < 0 ? 0 : recurse(depth + 1) + depth; }

int main(int argc, char **argv) {
  static const unsigned constant = 1;
  struct sigaction action = {.sa_sigaction = save, .sa_flags = SA_SIGINFO | SA_ONSTACK}, old;
  setvbuf(stdout, 0, _IONBF, 0);
  x = calloc(N, sizeof *x);
#define IS(name) !strcmp(argv[1], #name)
  if (IS(exit))
    atexit(report);
  churn(x);
  // CHECK: launch kernel
  // CHECK-NOT: residency off
  // CHECK: before 1
  sigaction(SIGSEGV, 0, &old);
  printf("before %d\n", old.sa_handler == SIG_DFL);
  if (IS(handled) || IS(blocked) || IS(unblocked) || IS(overflow))
    sigaction(SIGSEGV, &action, 0);
  // The return from a handler restores the mask.
  if (IS(unblocked))
    signal(SIGUSR1, block_all), raise(SIGUSR1);
  if (IS(blocked)) {
    sigset_t now;
    block_all(0), sigprocmask(SIG_BLOCK, 0, &now);
    if (!sigismember(&now, SIGSEGV) || churns_of(x) != 1)
      return 0;
  }
  churn(x);
  // CHECK: residency off cause=the program has handled a fault of its own
  // CHECK-NEXT: handled 1, churns 2
  if (IS(crash) || IS(handled) || IS(blocked) || IS(unblocked))
    *(volatile int *)8 = 1;
  if (IS(constant))
    *(volatile unsigned *)&constant = 2;
  if (IS(sent))
    raise(SIGSEGV);
  // OVERFLOW: handled 0, churns 2
  if (IS(overflow)) {
    sigaltstack(&(stack_t){.ss_sp = malloc(1 << 17), .ss_size = 1 << 17}, 0);
    recurse(0);
  }
  // TIMER: after
  if (IS(timer)) {
    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 2000}, {0, 2000}}, 0);
    while (ticks < 50)
      churn(x), free(malloc(5000));
  }
  // EXIT: churns 2
  puts("after");
}
