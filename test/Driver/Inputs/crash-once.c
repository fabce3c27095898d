/* Preloaded, this crashes accc in the first region that it analyses. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>

void __gmpz_init(void *number) {
  static void (*next)(void *);
  if (!next) {
    next = (void (*)(void *))dlsym(RTLD_NEXT, "__gmpz_init");
    raise(SIGSEGV);
  }
  next(number);
}
