//===- MemoryWindow.cpp - Writing pages that no thread can read -----------===//

#include "Support/MemoryWindow.h"
#include "Support/PageStates.h"

#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace accc::runtime {

static int Window = -1;

bool openMemoryWindow() {
  // The program may count on the low numbers, as after closing stdin.
  constexpr int LeastNumber = 100;
  int Opened = open(concat("/proc/self/task/", gettid(), "/mem").c_str(),
                    O_WRONLY | O_CLOEXEC);
  if (Opened < 0)
    return false;
  Window = fcntl(Opened, F_DUPFD_CLOEXEC, LeastNumber);
  close(Opened);
  void *Page =
      mmap(nullptr, PageBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (Page == MAP_FAILED)
    return false;
  bool Works = pwrite(Window, "", 1, toAddress(Page)) == 1;
  munmap(Page, PageBytes);
  return Works;
}

void writeThroughWindow(Int Address, const char *From, Int Bytes) {
  for (Int Done = 0; Done < Bytes;) {
    ssize_t Count = pwrite(Window, From + Done, Bytes - Done, Address + Done);
    if (Count <= 0)
      throw Fault(concat("the host's memory could not be written: ",
                         std::strerror(errno)));
    Done += Count;
  }
}

} // namespace accc::runtime
