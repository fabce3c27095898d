//===- Options.cpp - The command line -------------------------------------===//

#include "Options.h"

#include "Commands.h"
#include "CudaToolkit.h"
#include "Flags.h"
#include "NvidiaFlags.h"

#include "clang/Driver/Types.h"
#include "clang/Options/Options.h"

#include "llvm/Option/ArgList.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace id = clang::options;

namespace accc::tool {
namespace {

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
      unsigned First = Next;
      Expected<bool> IsOwn = readOwnFlag(Words, Next, Opts);
      if (!IsOwn)
        return IsOwn.takeError();
      if (*IsOwn)
        keepInRecipe(First);
      else if (Error Fault = readHostArgument())
        return Fault;
    }
    dropFlagsThatNeedClang(Opts);
    Opts.MakesObjects &= Opts.Compiles && !HasOtherOutput;
    if (HasPreprocessedInput && !NeedsPreprocessor)
      preventSecondExpansion();
    if (FastMath.value_or(IsOfast))
      Opts.Schedule.Approximate = schedule::Approximations::Functions;
    // -Kieee
    if (!Opts.Schedule.ReorderFloats)
      Opts.Schedule.Approximate = schedule::Approximations::None;
    return Error::success();
  }

private:
  void keepInRecipe(unsigned First) {
    append_range(Opts.Recipe, Words.slice(First, Next - First));
  }

  static bool namesFiles(const opt::Arg &Parsed) {
    const opt::Option &Option = Parsed.getOption();
    auto IsAny = [&](auto... Ids) { return (Option.matches(Ids) || ...); };
    return IsAny(id::OPT_INPUT, id::OPT_x, id::OPT_o, id::OPT_c, id::OPT_l,
                 id::OPT_L, id::OPT_M_Group, id::OPT_save_temps_EQ, id::OPT_v,
                 id::OPT_H, id::OPT_Wl_COMMA, id::OPT_Xlinker) ||
           (IsAny(id::OPT_Wp_COMMA) &&
            StringRef(Parsed.getValue()).starts_with("-M"));
  }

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
    if (!namesFiles(*Parsed))
      keepInRecipe(First);
    // The standard input is read from a copy in another folder.
    if (Word == "-" && Kind == HostArgument::Source)
      Opts.Host.push_back({HostArgument::Flag, {"-iquote."}});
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
    Opts.MakesObjects |= IsAny(id::OPT_c);
    HasOtherOutput |=
        IsAny(id::OPT_S, id::OPT_fsyntax_only, id::OPT_emit_llvm,
              id::OPT_emit_ast, id::OPT__precompile, id::OPT__analyze) ||
        (IsAny(id::OPT_o) && Opts.Output == "-");
    // A static program could not open the OpenCL loader.
    if (IsAny(id::OPT_c, id::OPT_S, id::OPT_fsyntax_only, id::OPT_r,
              id::OPT_static))
      Opts.Links = false;
    if (IsAny(id::OPT_ffast_math, id::OPT_fno_fast_math,
              id::OPT_fno_unsafe_math_optimizations,
              id::OPT_fno_reciprocal_math, id::OPT_fno_approx_func))
      FastMath = IsAny(id::OPT_ffast_math);
    if (IsAny(id::OPT_O_Group))
      IsOfast = IsAny(id::OPT_Ofast);
    Opts.SharedLibrary |= IsAny(id::OPT_shared);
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
  /// What the last flag of each kind says.
  std::optional<bool> FastMath;
  bool IsOfast = false, HasOtherOutput = false;
};

/// A database may also be named like a source.
void takeDatabases(Options &Opts) {
  llvm::erase_if(Opts.Host, [&](const HostArgument &Arg) {
    if (Arg.Kind != HostArgument::OtherInput ||
        !Arg.Words[0].ends_with(".json"))
      return false;
    Opts.Databases.push_back(Arg.Words[0]);
    return true;
  });
}

} // namespace

Expected<Options> parseOptions(ArrayRef<const char *> Arguments) {
  Options Opts;
  StringRef Name = sys::path::filename(Arguments[0]);
  Opts.IsCxx = Name.contains("++") || Name == "pgCC";
  Opts.Recipe = {Opts.IsCxx ? "accc++" : "accc"};
  SmallVector<const char *> Words(Arguments.drop_front());
  BumpPtrAllocator Storage;
  if (Error Fault = cl::ExpansionContext(Storage, cl::TokenizeGNUCommandLine)
                        .expandResponseFiles(Words))
    return Fault;
  if (Error Fault = OptionParser(Words, Opts).run())
    return Fault;
  if (Error Fault = findCudaToolkit(Opts))
    return Fault;
  if (Opts.Suggest)
    takeDatabases(Opts);
  if (!Opts.Profiles.empty() && none_of(Opts.ReportFiles, [](auto &File) {
        return File.second == report::printHtml;
      }))
    return createStringError("--acc-use-profile needs --acc-report=FILE.html");
  return Opts;
}

} // namespace accc::tool
