//===- NvidiaFlags.cpp - nvc's and pgcc's flags for the host --------------===//

#include "NvidiaFlags.h"

#include "Commands.h"
#include "Flags.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace accc::tool {
namespace {

struct Translation {
  StringRef Name;
  Form Syntax;
  /// The host compiler's flag, which takes the value at its end. Empty for one
  /// that only steers NVIDIA's compiler, or is for Fortran.
  StringRef Becomes = {};
  bool IsForC = false;
};

using enum Form;

constexpr const char *FloatConstants = "-cl-single-precision-constant";

constexpr Translation Translations[] = {
    {"-fast", Bare, "-O3"},
    {"-fastsse", Bare, "-O3"},
    {"-O4", Bare, "-O3"},
    {"-gopt", Bare, "-g"},
    {"-silent", Bare, "-w"},
    {"-Kpic", Bare, "-fPIC"},
    {"-KPIC", Bare, "-fPIC"},
    {"-Muchar", Bare, "-funsigned-char"},
    {"-Mschar", Bare, "-fsigned-char"},
    {"-Mframe", Bare, "-fno-omit-frame-pointer"},
    {"-Mnobuiltin", Bare, "-fno-builtin"},
    {"-Mnostdinc", Bare, "-nostdinc"},
    {"-Mnostdlib", Bare, "-nostdlib"},
    {"-Mnostartup", Bare, "-nostartfiles"},
    {"-alias=traditional", Bare, "-fno-strict-aliasing"},
    {"--preinclude", Valued, "--include="},
    {"-soname", Valued, "-Wl,-soname,"},
    {"-R", Valued, "-Wl,-rpath,"},
    {"-R/", Prefix, "-Wl,-rpath,/"},
    {"-R.", Prefix, "-Wl,-rpath,."},
    {"-R$", Prefix, "-Wl,-rpath,$"},

    {"-c89", Bare, "-std=gnu89", true},
    {"-c8x", Bare, "-std=gnu89", true},
    {"-c99", Bare, "-std=gnu99", true},
    {"-c9x", Bare, "-std=gnu99", true},
    {"-c11", Bare, "-std=gnu11", true},
    {"-c1x", Bare, "-std=gnu11", true},
    {"-c17", Bare, "-std=gnu17", true},
    {"-c18", Bare, "-std=gnu17", true},
    {"--c++", Prefix, "-std=gnu++"},

    // accc links these libraries wherever they are needed.
    {"-acclibs", Bare},
    {"-c++libs", Bare},
    {"-pgc++libs", Bare},
    {"-Bdynamic", Bare},

    {"--diag_error", Valued},
    {"--diag_remark", Valued},
    {"--diag_suppress", Valued},
    {"--diag_warning", Valued},
    {"--brief_diagnostics", Bare},
    {"--display_error_number", Bare},
    {"--exceptions", Bare},
    {"--no_exceptions", Bare},
    {"--gnu_extensions", Bare},
    {"--gnu_version", Valued},
    {"--zc_eh", Bare},
    {"--nozc_eh", Bare},
    {"-alias", Valued},
    {"-byteswapio", Bare},
    {"-fortranlibs", Bare},
    {"-pgf90libs", Bare},
    {"-i4", Bare},
    {"-i8", Bare},
    {"-r4", Bare},
    {"-r8", Bare},
    {"-module", Valued},
    {"-Knoieee", Bare},
    {"-Ktrap", Valued},
    {"-noswitcherror", Bare},
    {"-nvmalloc", Bare},
    {"-nonvmalloc", Bare},
    {"-pc", Valued},
    {"-rc", Valued},
    {"-target=gpu", Bare},
    {"-tp", Valued},
    {"-traceback", Bare},
    {"-notraceback", Bare},
};

} // namespace

bool readNvidiaFlag(ArrayRef<const char *> Words, unsigned &Next,
                    Options &Opts) {
  for (const Translation &Row : Translations) {
    std::optional<StringRef> Value =
        takeFlag(Words, Next, Row.Name, Row.Syntax);
    if (!Value)
      continue;
    if (!Row.Becomes.empty() && !(Row.IsForC && Opts.IsCxx))
      Opts.Host.push_back({HostArgument::Flag, {(Row.Becomes + *Value).str()}});
    return true;
  }
  // The flags for Make's rules go on with a capital.
  StringRef Word = Words[Next];
  if (!Word.consume_front("-M") || Word.empty() || !isLower(Word.front()))
    return false;
  if (Word == "fcon")
    Opts.Host.push_back({HostArgument::Flag, {FloatConstants}});
  ++Next;
  return true;
}

void dropFlagsThatNeedClang(Options &Opts) {
  if (hostIsClang(Opts))
    return;
  for (HostArgument &Arg : Opts.Host) {
    if (!is_contained(Arg.Words, FloatConstants))
      continue;
    Arg.Words.clear();
    WithColor::warning(errs(), "accc")
        << "-Mfcon is ignored, since it needs Clang as the host compiler; "
           "floating constants stay double\n";
  }
}

} // namespace accc::tool
