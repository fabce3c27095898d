//===- Cores.cpp - How much of the machine is this program's --------------===//

#include "Support/Cores.h"
#include "Support/Settings.h"

#include <cmath>
#include <filesystem>
#include <fstream>
#include <sched.h>
#include <unistd.h>
#include <vector>

// In programs that use OpenMP.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
[[gnu::weak]] int omp_get_level();
[[gnu::weak]] int omp_get_team_size(int Level);
[[gnu::weak]] int omp_get_num_places();
[[gnu::weak]] int omp_get_place_num_procs(int Place);
[[gnu::weak]] void omp_get_place_proc_ids(int Place, int *Cores);
}
// NOLINTEND(readability-identifier-naming)

namespace accc::runtime {

namespace {

/// Room for as many cores as Linux allows.
struct CoreSet {
  cpu_set_t Bits[8192 / CPU_SETSIZE] = {};
};

const CoreSet &ownCores() {
  static const CoreSet Found = [] {
    CoreSet Cores;
    sched_getaffinity(getpid(), sizeof Cores, Cores.Bits);
    // Under OMP_PROC_BIND, OpenMP binds the first thread to one of its places.
    for (int Place = 0; omp_get_num_places && Place < omp_get_num_places();
         ++Place) {
      std::vector<int> Numbers(omp_get_place_num_procs(Place));
      omp_get_place_proc_ids(Place, Numbers.data());
      for (int Core : Numbers)
        CPU_SET_S(Core, sizeof Cores, Cores.Bits);
    }
    return Cores;
  }();
  return Found;
}

/// In cores; infinite if the group has none. Version 2 of cgroups has both
/// numbers in one file, and the word `max` where version 1 has -1.
double quotaOf(const std::filesystem::path &Group) {
  double Time = 0, Period = 0;
  if (!(std::ifstream(Group / "cpu.max") >> Time >> Period)) {
    std::ifstream(Group / "cpu.cfs_quota_us") >> Time;
    std::ifstream(Group / "cpu.cfs_period_us") >> Period;
  }
  return Time > 0 && Period > 0 ? Time / Period : INFINITY;
}

/// The least of those of this process's control groups and their parents.
double leastQuota() {
  double Least = INFINITY;
  std::ifstream Groups("/proc/self/cgroup");
  for (std::string Number, Controllers, Path;
       std::getline(Groups, Number, ':') &&
       std::getline(Groups, Controllers, ':') && std::getline(Groups, Path);) {
    if (!Controllers.empty() &&
        ("," + Controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    std::filesystem::path Group = "/sys/fs/cgroup/" + Controllers;
    for (const std::filesystem::path &Part : std::filesystem::path(Path))
      Least = std::min(Least, quotaOf(Group /= Part.relative_path()));
  }
  return Least;
}

} // namespace

int usableCores() {
  return std::max(CPU_COUNT_S(sizeof(CoreSet), ownCores().Bits), 1);
}

void useAllCores() { sched_setaffinity(0, sizeof(CoreSet), ownCores().Bits); }

int threadLimit() {
  static const int Limit = [] {
    if (settings().Threads)
      return settings().Threads;
    // Ranks may be bound to a core each, to a socket, or not at all.
    double Shared = std::min(double(sysconf(_SC_NPROCESSORS_ONLN)),
                             std::ceil(leastQuota()));
    return std::clamp(int(Shared) / settings().LocalRanks, 1, usableCores());
  }();
  return Limit;
}

int openMPTeammates() {
  int Threads = 1;
  for (int Level = omp_get_level ? omp_get_level() : 0; Level > 0; --Level)
    Threads *= omp_get_team_size(Level);
  return Threads - 1;
}

} // namespace accc::runtime
