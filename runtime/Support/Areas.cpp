//===- Areas.cpp - The process's address space ----------------------------===//

#include "Support/Areas.h"
#include "Support/Messages.h"
#include "Support/PageStates.h"

#include <cstring>
#include <fstream>
#include <unistd.h>

namespace accc::runtime {

/// \p Line is one of the list, from the space before the permissions on.
static Area::Sharing sharingOf(const char *Line) {
  if (Line[2] != 'w' || Line[4] != 's')
    return Area::WithNobody;
  const char *Path = std::strchr(Line, '/');
  std::string_view File = Path ? Path : "";
  if (File.empty() || File.starts_with("/dev/zero"))
    return Area::WithRelatives;
  return File.starts_with("/dev/") && !File.starts_with("/dev/shm")
             ? Area::WithNobody
             : Area::WithAnyProcess;
}

static std::vector<Area> readAreas() {
  // The process's own file is empty once its first thread has ended.
  std::ifstream Maps(concat("/proc/self/task/", gettid(), "/maps"));
  if (!Maps)
    throw Fault("/proc/self/maps cannot be read", acc_error_system);
  std::vector<Area> Areas;
  for (std::string Line; std::getline(Maps, Line);) {
    char *Rest = nullptr;
    auto Begin = static_cast<Int>(std::strtoull(Line.c_str(), &Rest, 16));
    auto End = static_cast<Int>(std::strtoull(Rest + 1, &Rest, 16));
    // Reading the kernel's own pages can raise a signal.
    Areas.push_back(
        {{Begin, End},
         Rest[1] == 'r' && !std::strstr(Rest, " [v"),
         std::string_view(Rest).starts_with(" ---p") && !std::strchr(Rest, '/'),
         sharingOf(Rest)});
  }
  return Areas;
}

std::vector<Area> listAreas() {
  if (!RequestServer)
    return readAreas();
  for (;;) {
    Int Openings = countOpenings();
    std::vector<Area> Areas;
    for (const Area &Each : readAreas()) {
      if (Each.IsReadable || !anyPageReaches(Each.Pages, PageState::OnHost)) {
        Areas.push_back(Each);
        continue;
      }
      forEachRun(Each.Pages, [&](PageRun Run) {
        bool IsData = Run.State != PageState::Untracked;
        Areas.push_back({Run.Pages, IsData, Each.IsReservation && !IsData});
      });
    }
    // A page may have been opened and forgotten since it was listed.
    if (Openings == countOpenings())
      return Areas;
  }
}

std::vector<Span> listReadableRuns() {
  std::vector<Span> Runs;
  for (const Area &Each : listAreas())
    if (Each.IsReadable)
      Runs.push_back(Each.Pages);
  return coalesce(std::move(Runs));
}

} // namespace accc::runtime
