// Regions leave the process as it was. Each case is a process of its own, since
// a driver does most when it starts.
// RUN: accc -O1 %s -o %t -lm -pthread
// DEFINE: %{cold} = env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_MEMORY=separate \
// DEFINE:   POCL_KERNEL_CACHE=0 ACCC_CACHE_DIR=/dev/null
// RUN: %{cold} %t state 2>&1 | FileCheck %s --check-prefixes=DEVICE,ALL
// RUN: %{cold} %t stack 2>&1 | FileCheck %s --check-prefixes=DEVICE,ALL
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_MEMORY=separate %t modes 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=MODES,ALL
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 %t exit 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=DEVICE,ALL
// RUN: env ACCC_OFFLOAD=always ACC_NOTIFY=1 ACCC_MEMORY=separate %t fork 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=DEVICE,FORK,ALL
// RUN: %{cold} %t race 2>&1 | FileCheck %s --check-prefixes=DEVICE,ALL
// RUN: %{cold} %t children 2>&1 | FileCheck %s --check-prefix=ALL
// RUN: for size in 300000 500000 700000; do \
// RUN:   (ulimit -v $size; %{cold} %t fill 2>&1) \
// RUN:   | FileCheck %s --check-prefixes=LIMIT,ALL || exit 1; done

// DEVICE: launch kernel
// FORK:   cause=the process was made by fork
// MODES:  cause=the program has set a rounding mode
// MODES:  launch kernel
// MODES:  cause=the program has enabled floating traps
// MODES:  launch kernel
// LIMIT:  warning: the limit on this process's memory leaves no room for a driver
// ALL:    as it was
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fenv.h>
#include <limits.h>
#include <math.h>
#include <openacc.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

// Large enough for the threads that move data.
enum { N = 1 << 20 };
static int counts[N], others[N];
static double values[N];

static void fill(void) {
#pragma acc region
  for (int i = 0; i < N; i++)
    counts[i] = 3 * i;
  assert(counts[N - 1] == 3 * (N - 1));
}

static volatile pid_t receiver;
static void receive(int number) { receiver = number ? gettid() : 0; }

static void state(void) {
  static struct sigaction before[NSIG], after[NSIG];
  signal(SIGUSR1, receive), signal(SIGINT, receive), signal(SIGFPE, receive);
  for (int number = 1; number < NSIG; number++)
    sigaction(number, 0, &before[number]);
  srand(7);
  int first = rand();
  srand(7);
  feclearexcept(FE_ALL_EXCEPT), feraiseexcept(FE_UNDERFLOW);
  errno = EXDEV;

  acc_get_num_devices(acc_device_default);
  acc_init(acc_device_default);
  acc_free(acc_malloc(100));
#pragma acc enter data copyin(others) async(1)
  fill();
  acc_async_test(1);
  acc_wait_all();
  acc_copyout(others, sizeof others);

  assert(errno == EXDEV);
  assert(fetestexcept(FE_ALL_EXCEPT) == FE_UNDERFLOW);
  assert(rand() == first);
  for (int number = 1; number < NSIG; number++) {
    sigaction(number, 0, &after[number]);
    assert(after[number].sa_handler == before[number].sa_handler);
  }
  stack_t alternate;
  sigaltstack(0, &alternate);
  assert(alternate.ss_flags == SS_DISABLE);

  // A signal that this thread blocks waits for it.
  sigset_t blocked, old;
  sigemptyset(&blocked), sigaddset(&blocked, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &blocked, &old);
  assert(!sigismember(&old, SIGUSR1) && !sigismember(&old, SIGTERM));
  kill(getpid(), SIGUSR1);
  usleep(100000);
  assert(!receiver);
  pthread_sigmask(SIG_SETMASK, &old, 0);
  assert(receiver == gettid());
}

static void *fillInThread(void *unused) {
  fill();
  return unused;
}

static void addOne(void) {
#pragma acc region
  for (int i = 0; i < N; i++)
    counts[i]++;
}

static void stack(void) {
  pthread_t thread;
  pthread_attr_t small;
  pthread_attr_init(&small);
  pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN + 4096);
  pthread_create(&thread, &small, fillInThread, 0);
  pthread_join(thread, 0);

  static char room[32768];
  ucontext_t here, coroutine;
  getcontext(&coroutine);
  coroutine.uc_stack = (stack_t){.ss_sp = room, .ss_size = sizeof room};
  coroutine.uc_link = &here;
  makecontext(&coroutine, addOne, 0);
  swapcontext(&here, &coroutine);
  assert(counts[5] == 16);
}

static void roundAndDivide(void) {
#pragma acc region
  for (int i = 0; i < N; i++)
    others[i] = values[i] > 0 ? lrint(10 / values[i]) : 0;
}

// Regions with integers alone stay on the device.
static void modes(void) {
  values[1] = 4;
#pragma acc data copyin(values)
  {
    fesetround(FE_UPWARD);
    roundAndDivide();
    fill();
    assert(others[1] == 3 && fegetround() == FE_UPWARD);
    fesetround(FE_TONEAREST);
  }
  feenableexcept(FE_DIVBYZERO | FE_INVALID);
  roundAndDivide();
  fill();
  assert(others[1] == 2 && fegetexcept() == (FE_DIVBYZERO | FE_INVALID));
}

static pthread_t mainThread;
static int hasFilled;

static void *outliveMain(void *unused) {
  sigset_t all;
  sigfillset(&all), sigdelset(&all, SIGALRM);
  pthread_sigmask(SIG_BLOCK, &all, 0);
  pthread_join(mainThread, 0);
  fill();
  usleep(200000);
  hasFilled = 1;
  return unused;
}

static void reportAtExit(void) { puts(hasFilled ? "as it was" : "too soon"); }

static void leaveMain(void) {
  pthread_t thread;
  mainThread = pthread_self();
  atexit(reportAtExit);
  addOne();
  pthread_create(&thread, 0, outliveMain, 0);
  pthread_exit(0);
}

// The child has both copies of the data, with what a queue had yet to write.
static void forkWithData(void) {
  int status = -1;
  pid_t child;
#pragma acc data copy(counts)
  {
#pragma acc parallel loop async(2)
    for (int i = 0; i < N; i++)
      counts[i] = i;
    counts[0] = 70;
    if ((child = fork()) == 0) {
#pragma acc update device(counts[0:1])
#pragma acc data copyout(others)
#pragma acc parallel loop async(5)
      for (int i = 0; i < N; i++)
        others[i] = counts[i]++;
#pragma acc wait
      assert(others[0] == 70 && others[9] == 9 && counts[9] == 0);
    }
  }
  if (child == 0)
    exit(counts[0] != 71 || counts[9] != 10);
  waitpid(child, &status, 0);
  assert(status == 0 && counts[0] == 0 && counts[9] == 9);
}

static void *fillForEver(void *unused) {
  for (;;)
    fill();
  return unused;
}

// The program ends while another thread has the driver build a kernel.
static void exitDuringBuild(void) {
  pthread_t thread;
  addOne();
  pthread_create(&thread, 0, fillForEver, 0);
  usleep(100000);
}

static void ignoreChildren(void) {
  signal(SIGCHLD, SIG_IGN);
  fill();
}

int main(int count, char **arguments) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {{"state", state},    {"stack", stack},       {"modes", modes},
               {"exit", leaveMain}, {"fork", forkWithData}, {"fill", fill},
               {"race", exitDuringBuild},                   {"children", ignoreChildren}};
  alarm(300);
  for (size_t i = 0; count > 1 && i < sizeof cases / sizeof *cases; i++)
    if (strcmp(cases[i].name, arguments[1]) == 0) {
      cases[i].run();
      puts("as it was");
    }
}
