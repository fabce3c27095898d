//===- Options.cpp - The command line -------------------------------------===//

#include "Options.h"

#include "Commands.h"

#include "Normalize/Normalize.h"
#include "Schedule/Schedule.h"

#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace id = clang::options;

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

bool optimize(Options &Opts, StringRef) { return pass(Opts, "-O3"); }

bool keepMultipliesApart(Options &Opts, StringRef) {
  Opts.Schedule.FuseMultiplyAdd = false;
  return pass(Opts, "-ffp-contract=off");
}

bool enableOpenMP(Options &Opts, StringRef) {
  Opts.OpenMP = true;
  return pass(Opts, "-fopenmp", HostArgument::HostOnly);
}

/// `-ta=nvidia,time` and `-ta=tesla:cc80,managed`.
bool readTarget(Options &Opts, StringRef Value) {
  SmallVector<StringRef> Words;
  SplitString(Value, Words, ",:");
  Opts.Profile |= is_contained(Words, "time");
  Opts.Managed |=
      is_contained(Words, "managed") || is_contained(Words, "unified");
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

enum class Form {
  Bare,     ///< `-flag`
  Valued,   ///< `-flag=value`, `-flag:value` or `-flag value`
  Optional, ///< `-flag` or `-flag=value`
  Prefix,   ///< Anything that begins so.
};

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
    {"-ta", Valued, readTarget, "time,managed,nofma",
     "profile; move heap blocks on demand; as -Mnofma"},
    {"-gpu", Valued, readTarget, "time,managed,nofma", "as -ta"},
    {"-static-libaccc", Bare, enable<&Options::StaticRuntime>, "",
     "link the runtime in, so that libaccc.so is not needed"},
    {"-static-nvidia", Bare, enable<&Options::StaticRuntime>},
    {"-mp", Optional, enableOpenMP, "", "as -fopenmp"},
    {"-fopenmp", Bare, enableOpenMP},
    {"-fast", Bare, optimize, "", "as -O3"},
    {"-fastsse", Bare, optimize},
    {"-c99", Bare,
     [](Options &Opts, StringRef) {
       return Opts.IsCxx || pass(Opts, "-std=gnu99");
     },
     "", "as -std=gnu99"},
    {"-c11", Bare,
     [](Options &Opts, StringRef) {
       return Opts.IsCxx || pass(Opts, "-std=gnu11");
     }},
    {"--c++", Prefix,
     [](Options &Opts, StringRef Year) {
       return pass(Opts, "-std=gnu++" + Year);
     }},
    {"--help", Bare, enable<&Options::Help>, "", "print this text"},
    {"-help", Bare, enable<&Options::Help>},
    {"--version", Bare, enable<&Options::Version>, "", "print the version"},
    {"-V", Bare, enable<&Options::Version>},
    {"-acc", Optional},
    {"-fopenacc", Prefix},
    {"-foffload", Prefix},
    {"-fopt-info-optimized-omp", Bare, readInfo},
    {"-fopt-info-omp", Bare, readInfo},
    {"-target=gpu", Bare},
    {"-target=multicore", Bare},
    {"-tp", Valued},
    {"-Minform", Valued},
    {"-Minline", Optional},
    {"-Mautoinline", Optional},
    {"-Mipa", Optional},
    {"-Mvect", Optional},
    {"-Munroll", Optional},
    {"-Mfprelaxed", Optional},
    {"-Mfma", Bare},
    {"-Mlarge_arrays", Bare},
    {"-Knoieee", Bare},
};

bool matches(const Flag &F, StringRef Word) {
  if (!Word.consume_front(F.Name))
    return false;
  return Word.empty() || F.Syntax == Prefix ||
         (F.Syntax != Bare && (Word[0] == '=' || Word[0] == ':'));
}

bool isTranslated(clang::driver::types::ID Type) {
  using namespace clang::driver::types;
  return is_contained({TY_C, TY_CXX, TY_PP_C, TY_PP_CXX}, Type);
}

class OptionParser {
public:
  OptionParser(ArrayRef<const char *> Words, Options &Opts)
      : Words(Words), List(Words.begin(), Words.end()), Opts(Opts) {}

  Error run() {
    while (Next < Words.size()) {
      StringRef Word = Words[Next];
      const Flag *Own =
          find_if(Flags, [&](const Flag &F) { return matches(F, Word); });
      if (Error Fault =
              Own == std::end(Flags) ? readHostArgument() : readOwn(*Own))
        return Fault;
    }
    if (HasPreprocessedInput && !NeedsPreprocessor)
      preventSecondExpansion();
    return Error::success();
  }

private:
  /// The host source of a preprocessed file is preprocessed again.
  void preventSecondExpansion() {
    for (size_t Index : MacroFlags)
      Opts.Host[Index].Words.clear();
    std::vector<std::string> Added = {"-Ulinux", "-Uunix"};
    if (hostIsClang(Opts)) {
      Added.insert(Added.begin(), "--start-no-unused-arguments");
      append_values(Added, "-Wno-gnu-line-marker", "--end-no-unused-arguments");
    }
    Opts.Host.push_back({HostArgument::HostOnly, Added});
  }

  Error readOwn(const Flag &F) {
    StringRef Word = Words[Next++];
    StringRef Value = Word.substr(F.Name.size() + (F.Syntax != Prefix));
    if (F.Syntax == Valued && Word == F.Name && Next < Words.size())
      Value = Words[Next++];
    if (F.Apply(Opts, Value))
      return Error::success();
    return createStringError("'" + Value + "' is no value for " + F.Name + "=" +
                             F.Value);
  }

  /// Clang's table tells the values of flags from inputs.
  Error readHostArgument() {
    unsigned First = Next;
    StringRef Word = Words[First];
    if (Word.empty()) {
      ++Next;
      return Error::success();
    }
    if (Word.starts_with("--acc-"))
      return createStringError("unknown flag '" + Word + "'; see --help");
    std::unique_ptr<opt::Arg> Parsed = clang::getDriverOptTable().ParseOneArg(
        List, Next, opt::Visibility(id::ClangOption));
    if (!Parsed)
      return createStringError("'" + Word + "' needs a value");
    HostArgument::Role Kind = classify(*Parsed);
    // The standard input is read from a copy in another folder.
    if (Word == "-" && Kind == HostArgument::Source)
      pass(Opts, "-iquote.");
    Opts.Host.push_back(
        {Kind,
         {Words.begin() + First, Words.begin() + Next},
         Parsed->getOption().matches(id::OPT_INPUT) ? Language : ""});
    return Error::success();
  }

  HostArgument::Role classify(const opt::Arg &Parsed) {
    const opt::Option &Option = Parsed.getOption();
    auto IsAny = [&](auto... Ids) { return (Option.matches(Ids) || ...); };
    if (IsAny(id::OPT_INPUT))
      return classifyInput(Parsed.getValue());
    if (IsAny(id::OPT_x))
      Language = Parsed.containsValue("none") ? "" : Parsed.getValue();
    if (IsAny(id::OPT_E, id::OPT_M, id::OPT_MM, id::OPT__HASH_HASH_HASH))
      Opts.Compiles = Opts.Links = false;
    Opts.Preprocesses |= IsAny(id::OPT_E);
    if (IsAny(id::OPT_o))
      Opts.Output = Parsed.getValue();
    // The OpenCL loader is a shared library.
    if (IsAny(id::OPT_c, id::OPT_S, id::OPT_fsyntax_only, id::OPT_r,
              id::OPT_static))
      Opts.Links = false;
    Opts.WarningsAreErrors |= Parsed.getAsString(List) == "-Werror";
    Opts.Carets.ParseableFixes |= IsAny(id::OPT_fdiagnostics_parseable_fixits);
    if (IsAny(id::OPT_fcolor_diagnostics, id::OPT_fno_color_diagnostics))
      Opts.Carets.Colours = IsAny(id::OPT_fcolor_diagnostics);
    Opts.OpenMP |= IsAny(id::OPT_fopenmp_EQ);
    if (IsAny(id::OPT_D, id::OPT_include, id::OPT_imacros))
      MacroFlags.push_back(Opts.Host.size());
    if (IsAny(id::OPT_L))
      Opts.LibraryFolders.emplace_back(Parsed.getValue());
    if (IsAny(id::OPT_l))
      return HostArgument::OtherInput;
    return IsAny(id::OPT_UNKNOWN, id::OPT_x, id::OPT_v, id::OPT_H, id::OPT_S,
                 id::OPT_fopenmp_EQ, id::OPT_fopenmp_simd,
                 id::OPT_save_temps_EQ, id::OPT_MJ, id::OPT_ftime_report,
                 id::OPT_mtune_EQ)
               ? HostArgument::HostOnly
               : HostArgument::Flag;
  }

  HostArgument::Role classifyInput(StringRef Path) {
    namespace types = clang::driver::types;
    types::ID Type = Language.empty()
                         ? types::lookupTypeForExtension(
                               sys::path::extension(Path).substr(1))
                         : types::lookupTypeForTypeSpecifier(Language.c_str());
    if (Type == types::TY_INVALID)
      return HostArgument::OtherInput;
    HasPreprocessedInput |= Type == types::TY_PP_C || Type == types::TY_PP_CXX;
    NeedsPreprocessor |= types::getPreprocessedType(Type) != types::TY_INVALID;
    if (types::onlyPrecompileType(Type))
      return HostArgument::Header;
    return isTranslated(Type) ? HostArgument::Source : HostArgument::OtherInput;
  }

  ArrayRef<const char *> Words;
  opt::InputArgList List;
  Options &Opts;
  unsigned Next = 0;
  std::string Language;
  /// Indices into Opts.Host.
  std::vector<size_t> MacroFlags;
  bool HasPreprocessedInput = false, NeedsPreprocessor = false;
};

/// A database may also be named like a source.
void takeDatabases(Options &Opts) {
  llvm::erase_if(Opts.Host, [&](const HostArgument &Arg) {
    return Arg.Kind == HostArgument::OtherInput &&
           Arg.Words[0].ends_with(".json") && readSuggest(Opts, Arg.Words[0]);
  });
}

} // namespace

Expected<Options> parseOptions(ArrayRef<const char *> Arguments) {
  Options Opts;
  Opts.IsCxx = sys::path::filename(Arguments[0]).contains("++");
  SmallVector<const char *> Words(Arguments.drop_front());
  BumpPtrAllocator Storage;
  if (Error Fault = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                        .expandResponseFiles(Words))
    return Fault;
  if (Error Fault = OptionParser(Words, Opts).run())
    return Fault;
  if (Opts.Suggest)
    takeDatabases(Opts);
  if (!Opts.Profiles.empty() && none_of(Opts.ReportFiles, [](auto &File) {
        return File.second == report::printHtml;
      }))
    return createStringError("--acc-use-profile needs --acc-report=FILE.html");
  return Opts;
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
         "Compiles OpenACC and PGI Accelerator directives to OpenCL "
         "kernels.\n\n";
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
