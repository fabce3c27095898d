//===- HostLines.cpp - The program's lines, by address --------------------===//

#include "Trace/HostLines.h"
#include "Heap/HeapBlocks.h"
#include "Support/Elf.h"
#include "Support/Messages.h"
#include "Support/Settings.h"

#include <ext/stdio_filebuf.h>
#include <fcntl.h>
#include <filesystem>
#include <gnu/libc-version.h>
#include <map>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#include <unwind.h>

namespace accc::runtime {

namespace {

/// What \p Words print; nothing if they cannot be run.
std::stringstream outputOf(std::vector<std::string> Words) {
  std::stringstream Output;
  int Ends[2];
  if (pipe2(Ends, O_CLOEXEC) != 0)
    return Output;
  std::vector<char *> Arguments;
  Arguments.reserve(Words.size() + 1);
  for (std::string &Word : Words)
    Arguments.push_back(Word.data());
  Arguments.push_back(nullptr);
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&Actions, STDERR_FILENO, "/dev/null",
                                   O_WRONLY, 0);
  pid_t Child = 0;
  bool Runs = posix_spawnp(&Child, Arguments[0], &Actions, nullptr,
                           Arguments.data(), environ) == 0;
  posix_spawn_file_actions_destroy(&Actions);
  close(Ends[1]);
  __gnu_cxx::stdio_filebuf<char> Pipe(Ends[0], std::ios::in);
  Output << &Pipe;
  if (Runs)
    waitpid(Child, nullptr, 0);
  return Output;
}

/// The lines of each address, with those of inlined calls, innermost first.
using LinesByAddress = std::map<Int, std::vector<HostLine>>;

void lookUp(const dl_phdr_info &Module, LinesByAddress &Lines) {
  std::error_code Ignored;
  std::string Path =
      *Module.dlpi_name
          ? std::filesystem::path(Module.dlpi_name)
          : std::filesystem::read_symlink("/proc/self/exe", Ignored);
  std::vector<std::string> Words = {"addr2line", "-afiCe", Path};
  size_t Fixed = Words.size();
  for (const auto &[Address, Known] : Lines)
    if (!segmentOf(Module, Address, PF_X).empty())
      Words.push_back(concat(std::hex, Address - Int(Module.dlpi_addr)));
  if (Words.size() == Fixed)
    return;
  std::stringstream Output = outputOf(Words);
  Int Address = 0;
  for (std::string Function, Place; std::getline(Output, Function);) {
    if (Function.starts_with("0x")) {
      Address = std::stoll(Function, nullptr, 16) + Int(Module.dlpi_addr);
    } else if (std::getline(Output, Place)) {
      size_t Colon = Place.rfind(':');
      int Line = int(std::strtol(Place.c_str() + Colon + 1, nullptr, 10));
      Lines[Address].push_back(
          {Line ? Place.substr(0, Colon) : Path, Function, Line});
    }
  }
}

} // namespace

CallChain CallChain::ofProgram() {
  struct Walk {
    CallChain Chain;
    size_t Count = 0;
  } Walked;
  auto Step = [](_Unwind_Context *Frame, void *Self) {
    Walk &Now = *static_cast<Walk *>(Self);
    int IsExact = 0;
    Int Address = Int(_Unwind_GetIPInfo(Frame, &IsExact));
    bool IsOurs = anyModule([&](const dl_phdr_info &Module) {
      auto Holds = [&](Int Place) {
        return !segmentOf(Module, Place, PF_R).empty();
      };
      return Holds(Address) && (Holds(toAddress(&findHostLines)) ||
                                Holds(toAddress(accc_heap_block)) ||
                                Holds(toAddress(gnu_get_libc_version())));
    });
    // Any other is that of the instruction after a call.
    if (!IsOurs && Address)
      Now.Chain.Addresses[Now.Count++] = Address - !IsExact;
    return Now.Count < Now.Chain.Addresses.size() ? _URC_NO_REASON
                                                  : _URC_END_OF_STACK;
  };
  if (settings().Profile)
    _Unwind_Backtrace(Step, &Walked);
  return Walked.Chain;
}

std::vector<HostLine> findHostLines(const std::vector<CallChain> &Chains) {
  LinesByAddress Lines;
  for (const CallChain &Chain : Chains)
    for (Int Address : Chain.Addresses)
      Lines[Address];
  std::vector<dl_phdr_info> Modules;
  anyModule([&](const dl_phdr_info &Module) {
    Modules.push_back(Module);
    return false;
  });
  for (const dl_phdr_info &Module : Modules)
    lookUp(Module, Lines);

  auto Rank = [](const HostLine &Each) {
    std::string File = std::filesystem::path(Each.File).lexically_normal();
    bool IsSystems = File.find("/include/c++/") != File.npos ||
                     File.starts_with("/usr/include/") ||
                     File.starts_with("/usr/lib") || File.starts_with("/lib");
    return std::pair(IsSystems, Each.Line == 0);
  };
  std::vector<HostLine> Found;
  for (const CallChain &Chain : Chains) {
    std::vector<HostLine> All;
    for (Int Address : Chain.Addresses)
      std::ranges::copy(Lines[Address], std::back_inserter(All));
    Found.push_back(All.empty() ? HostLine{"", "the host"}
                                : *std::ranges::min_element(All, {}, Rank));
  }
  return Found;
}

} // namespace accc::runtime
