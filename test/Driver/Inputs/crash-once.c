/* Preloaded, this crashes accc in the first region that it analyses. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>

void __gmpz_init(void *number) {
  static _Atomic int has_crashed;
  if (!atomic_exchange(&has_crashed, 1))
    raise(SIGSEGV);
  ((void (*)(void *))dlsym(RTLD_NEXT, "__gmpz_init"))(number);
}
