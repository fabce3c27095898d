//===- Descriptors.cpp - Descriptors that kept data depends on ------------===//

#include "Guard/Descriptors.h"
#include "Guard/Guard.h"
#include "Guard/Routes.h"
#include "Support/Messages.h"

#include <filesystem>
#include <unistd.h>

namespace accc::runtime {

namespace {

/// Any above these counts as needed.
constexpr int Known = 1 << 16;
constinit std::atomic<bool> IsNeeded[Known] = {};

template <int Index> Int closeDescriptor(Call &Made) {
  if (int Number = Made.integer(Index);
      Number >= Known || (Number >= 0 && IsNeeded[Number]))
    switchOff("the program closes a descriptor of the runtime's by ",
              Made.Name);
  return Made.forward();
}

constexpr Wrapper Wrappers[] = {{"close", "", closeDescriptor<0>},
                                {"dup2 dup3", "", closeDescriptor<1>}};

bool isOfDevice(const std::string &Path) {
  for (const char *Common : {"null", "zero", "tty", "pts/", "shm/", "urandom",
                             "random", "infiniband/"})
    if (Path.starts_with(concat("/dev/", Common)))
      return false;
  return Path.starts_with("/dev/");
}

} // namespace

void guardDescriptors() {
  std::error_code Error, Ignored;
  for (std::filesystem::directory_iterator
           Entry(concat("/proc/self/task/", gettid(), "/fd"), Error),
       End;
       !Error && Entry != End; Entry.increment(Error)) {
    std::string Path = std::filesystem::read_symlink(*Entry, Ignored);
    if (int Number = std::stoi(Entry->path().filename()); Number < Known)
      IsNeeded[Number] = isOfDevice(Path) ||
                         (Path.starts_with("/proc/") && Path.ends_with("/mem"));
  }
}

void addDescriptorRoutes(Routes &All) { All.add(Wrappers); }

} // namespace accc::runtime
