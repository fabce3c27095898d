//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef ACCC_TOOL_OPTIONS_H
#define ACCC_TOOL_OPTIONS_H

#include "Frontend/Reader.h"
#include "Report/Report.h"
#include "Schedule/Plan.h"

#include "llvm/Support/Error.h"

#include <set>

namespace accc::tool {

/// One flag with its values, or one input, for the host compiler.
struct HostArgument {
  enum Role {
    Flag,
    /// A flag that accc's own reading of the source leaves out.
    HostOnly,
    /// C or C++.
    Source,
    /// A header that is to be precompiled.
    Header,
    /// An object, a library, or a source in another language.
    OtherInput,
  };
  Role Kind;
  std::vector<std::string> Words;
  /// For an input, the language that `-x` gave it, if any.
  std::string Language = {};
};

using ReportPrinter = void (*)(const report::Findings &, llvm::raw_ostream &);

/// A function's symbol, and the kind of construct that calls it.
using RoutineCall = std::pair<std::string, ir::ConstructKind>;

struct Options {
  /// The program was called as accc++.
  bool IsCxx = false;
  std::vector<HostArgument> Host;
  std::vector<std::string> LibraryFolders;
  std::string HostCompiler;
  std::string Output = "-";
  /// -E
  bool Preprocesses = false;
  bool Compiles = true;
  bool Links = true;
  /// -c, for object files.
  bool MakesObjects = false;
  /// The program's name, and the flags that bear on an object's contents.
  std::vector<std::string> Recipe;
  /// What the link wants from a file that it reads again.
  std::set<RoutineCall> Exported;
  bool WarningsAreErrors = false;
  bool OpenMP = false;
  bool Restrict = false;
  bool IgnoresDirectives = false;
  bool FromOpenMP = false;
  bool Stdpar = false;

  schedule::Options Schedule;
  frontend::RangeRule Ranges = frontend::RangeRule::ByDirective;
  bool Profile = false;
  bool Managed = false;
  bool Multicore = false;
  bool Cuda = false;
  /// As -l names them.
  std::vector<std::string> CudaLibraries;
  /// Under -acc too, nvc finds the toolkit's headers.
  bool SeeksCuda = false;
  /// The toolkit's folder, if it was sought and found.
  std::string CudaHome;
  bool StaticRuntime = false;
  bool SharedLibrary = false;
  /// Some input of the link has a compute construct.
  bool HasRegions = false;

  report::Detail Report = report::Detail::Warnings;
  std::vector<std::pair<std::string, ReportPrinter>> ReportFiles;
  report::CaretStyle Carets;
  /// Traces and peaks, for the report's page.
  std::vector<std::string> Profiles;
  /// Compilation databases, for the suggestions.
  std::vector<std::string> Databases;
  std::string EmitFolder;
  /// The pass or step after which the IR is printed.
  std::string Dump;
  bool VerifyEach = false;
  bool RequireOffload = false;
  bool Suggest = false;
  bool Help = false;
  bool Version = false;
};

/// \p Arguments begin with the program's name.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Arguments);

} // namespace accc::tool

#endif // ACCC_TOOL_OPTIONS_H
