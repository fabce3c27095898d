//===- Flags.cpp - The flags that are accc's own --------------------------===//

#include "Flags.h"

#include "CudaToolkit.h"
#include "NvidiaFlags.h"

#include "Normalize/Normalize.h"
#include "Schedule/Schedule.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace accc::tool {

namespace {

/// Returns false if the value is not one that the flag takes.
using Effect = bool (*)(Options &, StringRef Value);

template <bool Options::*Field> bool enable(Options &Opts, StringRef) {
  return Opts.*Field = true;
}

bool readDump(Options &Opts, StringRef Name) {
  Opts.Dump = Name;
  return Name == "list" || is_contained(dumpNames(), Name);
}

template <std::string Options::*Field>
bool store(Options &Opts, StringRef Value) {
  Opts.*Field = Value;
  return !Value.empty();
}

bool ignore(Options &, StringRef) { return true; }

bool pass(Options &Opts, const Twine &Flag,
          HostArgument::Role Kind = HostArgument::Flag) {
  Opts.Host.push_back({Kind, {Flag.str()}});
  return true;
}

bool showCommands(Options &Opts, StringRef) {
  Opts.Compiles = Opts.Links = false;
  return pass(Opts, "-###", HostArgument::HostOnly);
}

bool keepMultipliesApart(Options &Opts, StringRef) {
  Opts.Schedule.FuseMultiplyAdd = false;
  return pass(Opts, "-ffp-contract=off");
}

template <schedule::Approximations Level>
bool approximate(Options &Opts, StringRef) {
  Opts.Schedule.Approximate = std::max(Opts.Schedule.Approximate, Level);
  return true;
}

/// `-Mfprelaxed=div,sqrt`. Sums are reordered anyway.
bool readRelaxed(Options &Opts, StringRef Value) {
  using enum schedule::Approximations;
  for (StringRef Word : split(Value, ','))
    if (Word == "intrinsic")
      approximate<Functions>(Opts, Word);
    else if (is_contained({"", "div", "recip", "sqrt", "rsqrt"}, Word))
      approximate<Quotients>(Opts, Word);
  return true;
}

bool enableOpenMP(Options &Opts, StringRef) {
  Opts.OpenMP = true;
  return pass(Opts, "-fopenmp", HostArgument::HostOnly);
}

bool disableOpenMP(Options &Opts, StringRef) {
  Opts.OpenMP = false;
  return pass(Opts, "-fno-openmp", HostArgument::HostOnly);
}

/// `-acc=multicore`. A list that also names a GPU asks for the default.
bool readDevices(Options &Opts, StringRef Value) {
  Opts.SeeksCuda = true;
  Opts.IgnoresDirectives = false;
  Opts.Multicore = is_contained(split(Value, ','), "multicore") &&
                   !Value.contains("gpu") && !Value.contains("tesla") &&
                   !Value.contains("nvidia");
  return true;
}

bool readStdpar(Options &Opts, StringRef Value) {
  Opts.Stdpar = true;
  return Value.empty() || readDevices(Opts, Value);
}

/// `-ta=nvidia,time` and `-ta=tesla:cc80,managed`.
bool readTarget(Options &Opts, StringRef Value) {
  SmallVector<StringRef> Words;
  SplitString(Value, Words, ",:");
  if (is_contained(Words, "multicore"))
    readDevices(Opts, Value);
  Opts.Profile |= is_contained(Words, "time");
  Opts.Managed |=
      is_contained(Words, "managed") || is_contained(Words, "unified");
  if (is_contained(Words, "fastmath"))
    approximate<schedule::Approximations::Functions>(Opts, "");
  return !is_contained(Words, "nofma") || keepMultipliesApart(Opts, "");
}

bool readInfo(Options &Opts, StringRef Value) {
  if (Value.empty() || any_of(split(Value, ','), [](StringRef Topic) {
        return Topic == "accel" || Topic == "acc" || Topic == "all";
      }))
    Opts.Report = report::Detail::All;
  return true;
}

bool readNegativeInfo(Options &Opts, StringRef) {
  Opts.Report = std::max(Opts.Report, report::Detail::Refusals);
  return true;
}

bool addReportFile(Options &Opts, StringRef Path) {
  ReportPrinter Printer =
      StringSwitch<ReportPrinter>(sys::path::extension(Path))
          .Case(".json", report::printJson)
          .Case(".sarif", report::printSarif)
          .Case(".html", report::printHtml)
          .Default(nullptr);
  Opts.ReportFiles.emplace_back(Path, Printer);
  return Printer != nullptr;
}

bool readRemarks(Options &Opts, StringRef Value) {
  using enum report::Detail;
  Opts.Carets.Level =
      std::max(Opts.Carets.Level, Value == "all" ? All : Refusals);
  return Value.empty() || Value == "all";
}

bool addProfile(Options &Opts, StringRef Path) {
  Opts.Profiles.emplace_back(Path);
  return !Path.empty();
}

bool readSuggest(Options &Opts, StringRef Database) {
  if (!Database.empty())
    Opts.Databases.emplace_back(Database);
  return Opts.Suggest = true;
}

bool readRanges(Options &Opts, StringRef Value) {
  using enum frontend::RangeRule;
  Opts.Ranges = StringSwitch<frontend::RangeRule>(Value)
                    .Case("pgi", Inclusive)
                    .Case("openacc", Length)
                    .Case("counts", Counts)
                    .Default(ByDirective);
  return Opts.Ranges != ByDirective;
}

bool addCudaLibraries(Options &Opts, StringRef List) {
  return Opts.Cuda = appendCudaLibraries(List, Opts.CudaLibraries);
}

struct Flag {
  StringRef Name;
  Form Syntax;
  Effect Apply = ignore;
  StringRef Value = {};
  /// Flags with no help are accepted for the sake of existing makefiles.
  StringRef Help = {};
};

using enum Form;

constexpr Flag Flags[] = {
    {"-Minfo", Optional, readInfo, "accel",
     "report what each region became, and why"},
    {"-Mneginfo", Optional, readNegativeInfo, "",
     "report only what stayed sequential"},
    {"--acc-remarks", Optional, readRemarks, "all",
     "report with carets and fix-its; with no value, only refusals"},
    {"-Rpass=acc", Bare,
     [](Options &Opts, StringRef) { return readRemarks(Opts, "all"); }},
    {"-Rpass-missed=acc", Bare,
     [](Options &Opts, StringRef) { return readRemarks(Opts, ""); }},
    {"--acc-report", Valued, addReportFile, "FILE.json|.sarif|.html",
     "write the report to a file"},
    {"--acc-use-profile", Valued, addProfile, "FILE.json",
     "add a trace, or a device's peaks, to the report's page"},
    {"--acc-emit", Valued, store<&Options::EmitFolder>, "DIR",
     "keep the host source and the kernels"},
    {"--acc-require-offload", Bare, enable<&Options::RequireOffload>, "",
     "make a region that stays on the host an error"},
    {"--acc-suggest", Optional, readSuggest, "compile_commands.json",
     "list the loops with no directive that would run in parallel"},
    {"--acc-ranges", Valued, readRanges, "pgi|openacc|counts",
     "read x[a:b] as first:last, or first:length; counts reads x[n] as x[0:n] "
     "too"},
    {"--acc-host-compiler", Valued, store<&Options::HostCompiler>, "PROGRAM",
     "compile and link the host code with another compiler"},
    {"--acc-dump", Valued, readDump, "NAME",
     "print each region after this pass or step; 'list' names them"},
    {"--acc-verify-each", Bare, enable<&Options::VerifyEach>, "",
     "check accc's own work after each step"},
    {"-Msafeptr", Optional,
     [](Options &Opts, StringRef) { return Opts.Schedule.SafePointers = true; },
     "", "promise that different pointers never overlap"},
    {"--restrict", Bare, enable<&Options::Restrict>, "",
     "make restrict a keyword in C++"},
    {"-Mnofma", Bare, keepMultipliesApart, "",
     "round each multiply and each add"},
    {"-ffp-contract=off", Bare, keepMultipliesApart},
    {"-Kieee", Bare,
     [](Options &Opts, StringRef) {
       Opts.Schedule.ReorderFloats = false;
       return true;
     },
     "", "keep floating sums in the order of the source"},
    {"-Mfprelaxed", Optional, readRelaxed, "",
     "approximate the quotients and roots of floats"},
    {"-acc", Optional, readDevices, "multicore",
     "run regions on the host's threads, even where there is a GPU"},
    {"-stdpar", Optional, readStdpar, "gpu|multicore",
     "make each standard algorithm with a parallel policy a region"},
    {"--acc-from-openmp", Bare, enable<&Options::FromOpenMP>, "",
     "make each parallel loop of OpenMP a region"},
    {"-ta", Valued, readTarget, "time,managed,nofma,fastmath",
     "profile; move heap blocks on demand; as -Mnofma; approximate math"},
    {"-gpu", Valued, readTarget, "time,managed,nofma,fastmath", "as -ta"},
    {"-cudalib", Optional, addCudaLibraries, "cublas,cufft,...",
     "as -cuda, and link these libraries of the toolkit"},
    {"-Mcudalib", Optional, addCudaLibraries},
    {"-cuda", Optional, enable<&Options::Cuda>, "",
     "run kernels under CUDA, and find the toolkit's headers and libraries"},
    {"-Mcuda", Optional, enable<&Options::Cuda>},
    {"-static-libaccc", Bare, enable<&Options::StaticRuntime>, "",
     "link the runtime in, so that libaccc.so is not needed"},
    {"-static-nvidia", Bare, enable<&Options::StaticRuntime>},
    {"-mp", Optional, enableOpenMP, "", "as -fopenmp"},
    {"-fopenmp", Bare, enableOpenMP},
    {"-openmp", Bare, enableOpenMP},
    {"-nomp", Bare, disableOpenMP},
    {"-noacc", Bare, enable<&Options::IgnoresDirectives>, "",
     "compile as if there were no directives"},
    {"-dryrun", Bare, showCommands},
    {"-#", Bare, showCommands},
    {"-Bstatic_pgi", Bare, enable<&Options::StaticRuntime>},
    {"--help", Bare, enable<&Options::Help>, "", "print this text"},
    {"-help", Bare, enable<&Options::Help>},
    {"--version", Bare, enable<&Options::Version>, "", "print the version"},
    {"-V", Bare, enable<&Options::Version>},
    {"-fopenacc", Prefix},
    {"-Wopenacc-", Prefix},
    {"-Wno-openacc-", Prefix},
    {"-foffload", Prefix},
    {"-fopt-info-optimized-omp", Bare, readInfo},
    {"-fopt-info-omp", Bare, readInfo},
    {"-target=multicore", Bare, enable<&Options::Multicore>},
};

} // namespace

std::optional<StringRef> takeFlag(ArrayRef<const char *> Words, unsigned &Next,
                                  StringRef Name, Form Syntax) {
  StringRef Rest = Words[Next];
  if (!Rest.consume_front(Name))
    return std::nullopt;
  bool HasValue = !Rest.empty();
  if (HasValue && Syntax != Prefix &&
      (Syntax == Bare || !(Rest.consume_front("=") || Rest.consume_front(":"))))
    return std::nullopt;
  ++Next;
  return Syntax == Valued && !HasValue && Next < Words.size() ? Words[Next++]
                                                              : Rest;
}

Expected<bool> readOwnFlag(ArrayRef<const char *> Words, unsigned &Next,
                           Options &Opts) {
  for (const Flag &F : Flags)
    if (std::optional<StringRef> Value =
            takeFlag(Words, Next, F.Name, F.Syntax))
      return F.Apply(Opts, *Value)
                 ? Expected<bool>(true)
                 : createStringError("'" + *Value + "' is no value for " +
                                     F.Name + "=" + F.Value);
  return readNvidiaFlag(Words, Next, Opts);
}

std::vector<StringRef> dumpNames() {
  std::vector<StringRef> Names = {"lower"};
  append_range(Names, norm::stepNames());
  Names.push_back("normalize");
  append_range(Names, schedule::stepNames());
  return Names;
}

void printHelp(raw_ostream &Out) {
  Out << "usage: accc [flag | file]...     for C\n"
         "       accc++ [flag | file]...   for C++\n\n"
         "Compiles OpenACC and PGI Accelerator directives for GPUs and the "
         "host's threads.\n\n";
  for (const Flag &F : Flags) {
    if (F.Help.empty())
      continue;
    std::string Usage = (F.Name + (F.Value.empty() ? "" : "=") + F.Value).str();
    // A long flag has its text on the next line.
    constexpr unsigned Width = 26;
    Out << "  " << left_justify(Usage, Width);
    if (Usage.size() + 2 > Width)
      Out << '\n' << indent(Width + 2);
    Out << F.Help << '\n';
  }
  Out << "\nOther flags go to the host compiler, which is Clang by default.\n\n"
         "When a built program runs, ACC_NOTIFY=1 prints its launches, "
         "ACCC_PROFILE=1\n"
         "its times, and ACCC_VERIFY=1 checks it against the host. See `man "
         "accc`.\n";
}

} // namespace accc::tool
