// A call that is not known to be safe brings all data home first.
// RUN: accc -O1 %s -o %t -ldl -lrt
// DEFINE: %{run} = %resident ACC_NOTIFY=1 %t
// DEFINE: %{check} = 2>&1 | FileCheck %s -DCAUSE
// RUN: %{run} aio %{check}='the program calls aio_write'
// RUN: %{run} syscall %{check}='the program calls syscall'
// RUN: %{run} dlopen %{check}='the program calls dlopen'
// RUN: %{run} vfork %{check}='the program calls vfork'
// RUN: %{run} close %{check}="the program closes a descriptor of the runtime's by close"
// RUN: %{run} statics %{check}='the program changes the pages of its variables by mprotect'
// RUN: ACCC_RESIDENCY=off %{run} none %{check}='ACCC_RESIDENCY is off'
// RUN: ACCC_VERIFY=1 %{run} none %{check}='ACCC_VERIFY is set'
// RUN: accc -O1 -static-libaccc %s -o %t -ldl -lrt
// RUN: %{run} syscall %{check}='the runtime is linked statically'
// With no address left to the loader, and with none left to change.
// RUN: accc -O1 -no-pie -Wl,-z,lazy %s -o %t -ldl -lrt
// RUN: %{run} aio %{check}='the program calls aio_write'
// RUN: accc -O2 -D_FORTIFY_SOURCE=2 -fno-plt -Wl,-z,now,-z,relro %s -o %t -ldl -lrt
// RUN: %{run} aio %{check}='the program calls aio_write'
// CHECK: residency off cause=[[CAUSE]]
// CHECK: launch kernel
// CHECK: churns 1 2
#include "churn.h"

#include <aio.h>
#include <dlfcn.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Alignas(4096) char page[4096];

int main(int argc, char **argv) {
  unsigned *x = calloc(N, 4), *saved = calloc(N, 4);
  int file = fileno(tmpfile());
  churn(x);
#define IS(name) !strcmp(argv[1], #name)
  if (IS(aio)) {
    struct aiocb request = {.aio_fildes = file, .aio_buf = x, .aio_nbytes = N * 4};
    const struct aiocb *list = &request;
    aio_write(&request), aio_suspend(&list, 1, 0);
  } else if (IS(dlopen)) {
    long (*put)(int, void *, long) = dlsym(dlopen("libc.so.6", RTLD_NOW), "write");
    put(file, x, N * 4);
  } else if (IS(syscall)) {
    syscall(SYS_write, file, x, N * 4);
  } else {
    if (IS(vfork) && !vfork())
      _exit(0);
    for (int number = file + 1; IS(close) && number < 1024; number++)
      close(number);
    if (IS(statics))
      mprotect(page, sizeof page, PROT_READ);
    (void)!write(file, x, N * 4);
  }
  churn(x);
  (void)!pread(file, saved, N * 4, 0);
  printf("churns %d %d\n", churns_of(saved), churns_of(x));
}
