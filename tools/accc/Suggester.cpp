//===- Suggester.cpp - --acc-suggest over many sources --------------------===//

#include "Suggester.h"

#include "Advice.h"
#include "Commands.h"

#include "Schedule/Summary.h"

#include "clang/Tooling/JSONCompilationDatabase.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;
using clang::tooling::CompileCommand;

namespace accc::tool {
namespace {

bool isSource(const HostArgument &Arg) {
  return Arg.Kind == HostArgument::Source;
}

Error loadDatabase(std::string Path, std::vector<CompileCommand> &Into) {
  if (sys::fs::is_directory(Path))
    Path += "/compile_commands.json";
  std::string Fault;
  auto Database = clang::tooling::JSONCompilationDatabase::loadFromFile(
      Path, Fault, clang::tooling::JSONCommandLineSyntax::Gnu);
  if (!Database)
    return createStringError("'" + Path + "': " + Fault);
  append_range(Into, Database->getAllCompileCommands());
  return Error::success();
}

/// Makes the places of \p R, which are relative to \p From, so to \p Home.
void rebase(ir::Remark &R, StringRef From, StringRef Home) {
  SmallString<128> Path(R.Where.File);
  sys::path::make_absolute(From, Path);
  sys::path::remove_dots(Path, true);
  StringRef Short = Path;
  Short.consume_front((Home + "/").str());
  R.Where.File = Short;
  for (ir::Remark &Detail : R.Details)
    rebase(Detail, From, Home);
}

Expected<Options> optionsOf(const CompileCommand &Command) {
  if (std::error_code Fault = sys::fs::set_current_path(Command.Directory))
    return createFileError(Command.Directory, Fault);
  if (Command.CommandLine.empty())
    return createStringError("its command is empty");
  Expected<Options> Opts = parseOptions(
      map_to_vector(Command.CommandLine,
                    [](const std::string &Word) { return Word.c_str(); }));
  if (!Opts)
    return Opts;
  for (const HostArgument &Source : make_filter_range(Opts->Host, isSource))
    Opts->Restrict |=
        frontend::survey(readingCommand(*Opts, Source), "/dev/null")
            .UsesRestrict;
  return Opts;
}

} // namespace

Expected<bool> Suggester::readDatabases(const Options &Opts) {
  std::vector<CompileCommand> Commands;
  for (const std::string &Path : Opts.Databases)
    if (Error Fault = loadDatabase(Path, Commands))
      return Fault;
  Sources = Commands.size() + count_if(Opts.Host, isSource);
  SmallString<128> Home;
  if (std::error_code Fault = sys::fs::current_path(Home))
    return createFileError("the working folder", Fault);
  for (const CompileCommand &Command : Commands) {
    scope_exit GoHome([&] { std::ignore = sys::fs::set_current_path(Home); });
    Expected<Options> Own = optionsOf(Command);
    size_t Earlier = Found.size();
    if (!Own) {
      showProgress(Command.Filename);
      errs() << Command.Filename << ": error: " << toString(Own.takeError())
             << '\n';
      ++Unread;
    } else if (auto Source = find_if(Own->Host, isSource);
               Source != Own->Host.end()) {
      read(*Own, *Source);
    } else {
      showProgress(Command.Filename + " is neither C nor C++");
    }
    for (report::Suggestion &S : drop_begin(Found, Earlier))
      rebase(S.Advice, Command.Directory, Home);
  }
  return Unread == 0;
}

void Suggester::showProgress(StringRef Path) {
  if (Sources > 1)
    errs() << formatv("[{0}/{1}] {2}\n", ++Begun, Sources, Path);
}

bool Suggester::read(const Options &Opts, const HostArgument &Source) {
  showProgress(Source.Words[0]);
  bool IsSound = frontend::read(
      readingCommand(Opts, Source), Opts.Ranges,
      [&](frontend::Unit &U) { append_range(Found, advise(U, Opts)); });
  Unread += !IsSound;
  return IsSound;
}

std::vector<report::Suggestion> Suggester::finish(const Options &Opts) {
  if (Sources == 0 && Opts.Databases.empty())
    return {};
  // The best loops first; then those that need a promise; then data regions.
  std::ranges::stable_sort(Found, {}, [](const report::Suggestion &S) {
    const ir::Remark &R = S.Advice;
    return std::tuple(-S.WorkPerByte, R.kind() == ir::RemarkKind::Transfer,
                      StringRef(R.Where.File), R.Where.Line);
  });
  // A header is read with each source, and a template with each instantiation.
  std::set<std::tuple<std::string, unsigned, std::string>> Seen;
  llvm::erase_if(Found, [&](const report::Suggestion &S) {
    const ir::Remark &R = S.Advice;
    return !Seen.emplace(R.Where.File, R.Where.Line, R.Details[0].Directive)
                .second;
  });
  report::printCarets(Found, Opts.Carets, errs());
  auto Count = [&](ir::RemarkKind Kind) {
    return count_if(Found, [&](auto &S) { return S.Advice.kind() == Kind; });
  };
  size_t Loops = Count(ir::RemarkKind::Verdict);
  if (Found.empty())
    errs()
        << "No loop would gain from a directive. To learn what holds one "
           "back, put '#pragma acc region' above it, and add --acc-remarks.\n";
  else
    errs() << formatv(
        "Loops for the device: {0}. Data regions: {1}. The figures "
        "take each unknown size as {2}.\n",
        Loops, Count(ir::RemarkKind::Transfer), int(schedule::AssumedSize));
  if (Unread)
    errs() << formatv("{0} of {1} sources could not be read.\n", Unread,
                      Sources);
  return std::move(Found);
}

} // namespace accc::tool
