//===- Compiler.cpp - From a kernel's text to a binary, by NVRTC ----------===//

#include "CUDA/Compiler.h"
#include "CUDA/Loader.h"

#include <ranges>

namespace accc::runtime::cuda {

constexpr const char *Header =
#include "CudaHeader.inc"
    ;

/// Comments in a kernel, `// "file", line 7` or `// line 8`, say where the
/// lines after them come from. Tools are to show that place.
static std::string withUsersLines(std::string_view Text) {
  constexpr std::string_view Word = "line ";
  std::string Result, Directive;
  for (auto Letters : std::views::split(Text, '\n')) {
    std::string_view Line(Letters.begin(), Letters.end());
    std::string_view Rest =
        Line.substr(std::min(Line.find_first_not_of(' '), Line.size()));
    // A kernel that stands for no loop has no place.
    if (Rest == "// \"\", line 0")
      continue;
    if (Rest.starts_with("// \"") || Rest.starts_with("// line ")) {
      size_t At = Rest.rfind(Word), Name = Rest.find('"');
      Directive = concat("#line ", Rest.substr(At + Word.size()));
      if (Name != Rest.npos)
        Result += concat(Directive, " ",
                         Rest.substr(Name, Rest.rfind('"') + 1 - Name), "\n");
      Directive += '\n';
    } else {
      Result.append(Directive).append(Line) += '\n';
    }
  }
  return Result;
}

ModuleSource asCuda(const ModuleSource &Source, const DeviceInfo &Info) {
  bool IsUnfused =
      Source.Text.find("\n#define ACCC_NO_FMA\n") != std::string::npos;
  return {Header + withUsersLines(Source.Text),
          concat(" -arch=sm_", Info.Capability,
                 " -std=c++17 -w -lineinfo -DACCC_DEVICE_TYPES=", Info.types(),
                 IsUnfused ? " -fmad=false" : "",
                 Source.WantsRegisters ? " -maxrregcount=255" : "",
                 Source.Options)};
}

namespace {

struct Compilation {
  NvrtcProgram Program = nullptr;
  ~Compilation() { Nvrtc.DestroyProgram(&Program); }

  template <typename Sizer, typename Getter>
  std::string fetch(Sizer *GetSize, Getter *Get) const {
    size_t Bytes = 0;
    GetSize(Program, &Bytes);
    std::string Result(Bytes, 0);
    Get(Program, Result.data());
    return Result;
  }
};

} // namespace

std::string compileToBinary(const ModuleSource &Adapted) {
  constexpr size_t LongestLog = 2000;
  std::vector<std::string> Words;
  for (auto Word : std::views::split(Adapted.Options, ' '))
    if (!Word.empty())
      Words.emplace_back(Word.begin(), Word.end());
  std::vector<const char *> Options(Words.size());
  std::ranges::transform(Words, Options.begin(), &std::string::c_str);
  Compilation Job;
  int Result = Nvrtc.CreateProgram(&Job.Program, Adapted.Text.c_str(),
                                   "accc.cu", 0, nullptr, nullptr);
  if (Result == 0)
    Result =
        Nvrtc.CompileProgram(Job.Program, int(Options.size()), Options.data());
  if (Result == 0)
    return Job.fetch(Nvrtc.GetCUBINSize, Nvrtc.GetCUBIN);
  std::string Log = Job.fetch(Nvrtc.GetProgramLogSize, Nvrtc.GetProgramLog)
                        .substr(0, LongestLog);
  Log.erase(Log.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  throw Fault(concat("NVRTC failed (", Result, "):\n", Log));
}

} // namespace accc::runtime::cuda
