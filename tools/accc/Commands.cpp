//===- Commands.cpp - Command lines for Clang and the host compiler -------===//

#include "Commands.h"

#include "CudaToolkit.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace accc::tool {
namespace {

/// What Clang refuses in old code, and GCC 12 and nvc++ only warn of.
constexpr StringRef OldHabits[] = {
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
    "return-mismatch",
    "register",
    "c++11-narrowing",
    "reserved-user-defined-literal",
    "missing-template-arg-list-after-template-kw",
    "incompatible-function-pointer-types",
    "non-pod-varargs",
    "invalid-constexpr",
    "address-of-temporary",
};

std::string matchingClang(const Options &Opts) {
  return Opts.IsCxx ? ACCC_CLANG "++" : ACCC_CLANG;
}

Expected<std::string> findHostCompiler(const Options &Opts) {
  if (Opts.HostCompiler.empty())
    return matchingClang(Opts);
  if (ErrorOr<std::string> Path = sys::findProgramByName(Opts.HostCompiler))
    return *Path;
  return createStringError("cannot find the host compiler '" +
                           Opts.HostCompiler + "'");
}

void addEnvironment(const Options &Opts, std::vector<std::string> &Command) {
  for (const std::string &Macro : definedMacros(Opts))
    Command.push_back("-D" + Macro);
  append_values(Command, "-isystem", installed("include/accc"));
  append_range(Command, cudaHeaderFlags(Opts));
  // What is left to the library runs on one core, and needs no TBB.
  if (Opts.Stdpar)
    append_values(Command, "-isystem", installed("include/accc/stdpar"),
                  "-D_GLIBCXX_USE_TBB_PAR_BACKEND=0");
  // A callee's exception must end the constructs that it leaves, in C too.
  Command.emplace_back("-fexceptions");
}

void addRuntime(const Options &Opts, std::vector<std::string> &Command) {
  Command.push_back("-L" + installed("lib"));
  bool TracksHeap = !Opts.SharedLibrary &&
                    (Opts.Managed || (Opts.HasRegions && !Opts.StaticRuntime));
  if (!Opts.StaticRuntime || TracksHeap)
    append_values(Command, "-Xlinker", "-rpath", "-Xlinker", installed("lib"));
  append_range(Command, cudaLinkFlags(Opts));
  Command.emplace_back("-Wl,--push-state,--as-needed");
  // Libraries that the program loads are to share its runtime, and its exit
  // handlers outlive a dlclose.
  if (Opts.StaticRuntime)
    append_values(Command, "-l:libaccc.a",
                  "-Wl,--export-dynamic-symbol=acc_*,--export-dynamic-symbol="
                  "accc_*,-z,nodelete");
  else
    Command.emplace_back("-laccc");
  // Programs for nvc take their timer from OpenMP with no flag for it.
  if (!Opts.OpenMP)
    Command.emplace_back("-lgomp");
  append_values(Command, "-lstdc++", "-lm", "-Wl,--pop-state");
  // It takes the place of malloc, and so is needed even if nothing names it.
  if (TracksHeap)
    append_values(Command, "-Wl,--push-state,--no-as-needed", "-laccc-heap",
                  "-Wl,--pop-state");
}

void addArgument(const HostArgument &Arg, std::vector<std::string> &Command) {
  if (!Arg.Language.empty())
    append_values(Command, "-x", Arg.Language);
  append_range(Command, Arg.Words);
}

bool hasArgument(const Options &Opts, HostArgument::Role Kind) {
  return any_of(Opts.Host,
                [&](const HostArgument &Arg) { return Arg.Kind == Kind; });
}

/// What comes before the user's arguments, which may override it.
std::vector<std::string> hostDefaults(const Options &Opts) {
  std::vector<std::string> Flags;
  addEnvironment(Opts, Flags);
  if (!hostIsClang(Opts))
    return Flags;
  if (!Opts.WarningsAreErrors)
    for (StringRef Warning : OldHabits)
      Flags.push_back(("-Wno-error=" + Warning).str());
  Flags.insert(Flags.begin(), "--start-no-unused-arguments");
  Flags.emplace_back("--end-no-unused-arguments");
  return Flags;
}

} // namespace

std::string installed(StringRef Folder) {
  std::string Program = sys::fs::getMainExecutable("accc", nullptr);
  return (sys::path::parent_path(sys::path::parent_path(Program)) + "/" +
          Folder)
      .str();
}

std::vector<std::string> definedMacros(const Options &Opts) {
  // OpenACC 3.4, and the PGI Accelerator model 1.3.
  std::vector<std::string> Macros;
  if (!Opts.IgnoresDirectives)
    Macros = {"_OPENACC=202506", "_ACCEL=201011"};
  // It needs no header, so it declares what it calls.
  Macros.emplace_back("__builtin_is_device_code()=__extension__({extern int "
                      "__accc_on_device(int) "
                      "__asm__(\"acc_on_device\");__accc_on_device(3);})");
  if (Opts.Restrict)
    Macros.emplace_back("restrict=__restrict");
  return Macros;
}

std::vector<std::string> readingCommand(const Options &Opts,
                                        const HostArgument &Source) {
  std::vector<std::string> Command = {matchingClang(Opts)};
  addEnvironment(Opts, Command);
  // OpenMP's directives are the host compiler's business. From 5.0 on, omp.h
  // would need them understood.
  if (Opts.OpenMP)
    Command.emplace_back("-D_OPENMP=201511");
  for (const HostArgument &Arg : Opts.Host)
    if (Arg.Kind == HostArgument::Flag)
      append_range(Command, Arg.Words);
  addArgument(Source, Command);
  return Command;
}

bool hostIsClang(const Options &Opts) {
  return Opts.HostCompiler.empty() ||
         sys::path::filename(Opts.HostCompiler).contains("clang");
}

void dropForcedHeaders(Options &Opts) {
  bool IsValue = false;
  for (HostArgument &Arg : Opts.Host) {
    if (Arg.Words.empty())
      continue;
    // Behind -Xclang, a flag and its value are two arguments.
    bool IsForwarded = Arg.Words[0] == "-Xclang";
    StringRef Word = Arg.Words[IsForwarded];
    bool Forces = Word.starts_with("-include") || Word == "--include" ||
                  Word.starts_with("--include=");
    if (std::exchange(IsValue, IsForwarded && Forces) || Forces)
      Arg.Words.clear();
  }
}

Expected<int> runHostCompiler(const Options &Opts, StringRef OutputFile) {
  Expected<std::string> Program = findHostCompiler(Opts);
  if (!Program)
    return Program.takeError();
  std::vector<std::string> Command = {*Program};
  append_range(Command, hostDefaults(Opts));
  for (const HostArgument &Arg : Opts.Host)
    addArgument(Arg, Command);
  if (Opts.Links && (hasArgument(Opts, HostArgument::Source) ||
                     hasArgument(Opts, HostArgument::OtherInput)))
    addRuntime(Opts, Command);

  std::optional<StringRef> Streams[3];
  if (!OutputFile.empty())
    Streams[1] = OutputFile;
  std::string Fault;
  int Status = sys::ExecuteAndWait(*Program, to_vector_of<StringRef>(Command),
                                   std::nullopt, Streams, 0, 0, &Fault);
  if (Status < 0)
    return createStringError("'" + *Program + "' failed: " + Fault);
  return Status;
}

} // namespace accc::tool
