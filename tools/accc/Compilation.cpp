//===- Compilation.cpp - One run of the driver ----------------------------===//

#include "Compilation.h"

#include "Attempts.h"
#include "Commands.h"
#include "Exports.h"
#include "Files.h"
#include "Linking.h"
#include "OtherFiles.h"

#include "Frontend/Errors.h"
#include "Frontend/LibraryCalls.h"
#include "Frontend/OpenMPLoops.h"
#include "Frontend/StatusTests.h"
#include "Link/Objects.h"
#include "Report/Profile.h"

#include "clang/AST/ASTContext.h"
#include "clang/Lex/Preprocessor.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace accc::tool {

Compilation::~Compilation() {
  for (const std::string &Folder : ScratchFolders)
    std::ignore = sys::fs::remove_directories(Folder);
}

Expected<int> Compilation::run() {
  Expected<bool> AllRead =
      Opts.Suggest ? Suggestions.readDatabases(Opts) : true;
  if (!AllRead)
    return AllRead.takeError();
  for (HostArgument &Arg : Opts.Host)
    if (Opts.Compiles &&
        (Arg.Kind == HostArgument::Source || Arg.Kind == HostArgument::Header))
      if (Error Fault = prepare(Arg))
        return Fault;
  if (Opts.Links && !Failed) {
    if (Error Fault = readLinkedFiles())
      return Fault;
    if (Error Fault = planAtLinkTime())
      return Fault;
  }
  std::vector<report::Suggestion> Advice = Suggestions.finish(Opts);
  if (Failed)
    return 1;
  if (Error Fault = writeReports(std::move(Advice)))
    return Fault;
  if (!Opts.Databases.empty() && ScratchFolders.empty())
    return !*AllRead;
  if (HoldsForcedHeaders)
    dropForcedHeaders(Opts);
  Opts.Host.push_back({HostArgument::HostOnly, Added});
  Expected<int> Status = runHostCompiler(Opts);
  if (!Status)
    return Status;
  if (Error Fault = restoreRules())
    return Fault;
  if (Opts.MakesObjects && *Status == 0)
    if (Error Fault = appendRecipes())
      return Fault;
  return Status;
}

Expected<std::string> Compilation::makeScratchFolder() {
  SmallString<128> Folder;
  if (std::error_code Fault = sys::fs::createUniqueDirectory("accc", Folder))
    return createFileError("a temporary folder", Fault);
  return ScratchFolders.emplace_back(Folder);
}

Error Compilation::prepare(HostArgument &Source) {
  Expected<std::string> Folder = makeScratchFolder();
  if (!Folder)
    return Folder.takeError();
  // A stream can be read only once.
  std::string &Path = Source.Words[0];
  bool IsStream = Path == "-" ||
                  sys::fs::get_file_type(Path) == sys::fs::file_type::fifo_file;
  if (IsStream) {
    std::string Copy = *Folder + "/stdin";
    if (Error Fault = copyFile(std::exchange(Path, Copy), Copy))
      return Fault;
  }

  std::string Rule = *Folder + "/rule.accc.d";
  frontend::Survey Found = frontend::survey(readingCommand(Opts, Source), Rule);
  // accc's own Clang will say the same as the host compiler, and stop.
  if (Found.Refusal && !Opts.HostCompiler.empty() && sys::fs::exists(Path)) {
    std::string Text =
        "the directives of '" + Path +
        "' are ignored, as Clang cannot read it: " + *Found.Refusal;
    if (Opts.RequireOffload)
      return createStringError(Text);
    WithColor::warning(errs(), "accc") << Text << '\n';
  }
  if (Source.Kind == HostArgument::Source && !IsStream && !Found.Refusal)
    noteRecipe(Source, Found.Digest);
  Opts.Restrict |= Found.UsesRestrict;
  if (Opts.Suggest)
    Failed |= !Suggestions.read(Opts, Source);
  if (Opts.Suggest && Failed)
    return Error::success();

  std::optional<Translation> Result;
  // A source that is given a precompiled header with directives reads its text.
  bool HasDirectives = Source.Kind == HostArgument::Source &&
                       !Opts.IgnoresDirectives &&
                       (!Found.Directives.empty() ||
                        (Opts.FromOpenMP && Found.HasParallelOpenMP));
  if (HasDirectives || !Opts.Exported.empty()) {
    Result = translate(Source, Found.Digest);
    Failed |= !Result;
  } else if ((Found.NamesStatus || Found.HasDeviceTests) &&
             Source.Kind == HostArgument::Source) {
    Result = adapt(Source, Found.HasDeviceTests);
  }
  if (!Result)
    return Error::success();
  if (!Found.DependencyFile.empty())
    Rules.emplace_back(Rule, Found.DependencyFile);
  if (!Opts.EmitFolder.empty())
    if (Error Fault = emit(Path, *Result))
      return Fault;
  return substitute(Source, *Result, *Folder);
}

void Compilation::noteRecipe(const HostArgument &Source, uint64_t Digest) {
  SmallString<128> Folder;
  std::ignore = sys::fs::current_path(Folder);
  link::Recipe Made{Folder.str().str(), Opts.Recipe, Opts.Restrict, Digest};
  // These flags ask for an object that is the same wherever it is made.
  if (sys::path::is_relative(Source.Words[0]) &&
      std::erase_if(Made.Command, [&](StringRef Flag) {
        return (Flag.consume_front("-ffile-prefix-map=") ||
                Flag.consume_front("-fdebug-prefix-map=")) &&
               Folder.starts_with(Flag.split('=').first);
      }))
    Made.Folder.clear();
  if (!Source.Language.empty())
    append_values(Made.Command, "-x", Source.Language);
  Made.Command.push_back(Source.Words[0]);
  Sources.push_back({.Kind = link::Input::Source,
                     .Path = Source.Words[0],
                     .Made = Made,
                     .IsOpaque = true});
}

Error Compilation::appendRecipes() const {
  for (const link::Input &Source : Sources) {
    std::string Object = Opts.Output;
    if (Object == "-")
      Object = (sys::path::stem(Source.Made->Command.back()) + ".o").str();
    if (!sys::fs::is_regular_file(Object))
      continue;
    auto Bytes = MemoryBuffer::getFile(Object);
    if (!Bytes)
      return createFileError(Object, Bytes.getError());
    std::error_code Fault;
    raw_fd_ostream Out(Object, Fault, sys::fs::OF_Append);
    if (Fault)
      return createFileError(Object, Fault);
    Out << link::trailerFor((*Bytes)->getBuffer(), *Source.Made);
  }
  return Error::success();
}

std::optional<Compilation::Translation>
Compilation::translate(const HostArgument &Source, uint64_t Digest) {
  Translation Result;
  auto Use = [&](frontend::Unit &U) {
    if (Opts.FromOpenMP)
      frontend::addOpenMPSites(U);
    Result.Regions = compileRegions(U, Opts);
    rewrite::Exports Offered{{flagsToKeep(Opts), Digest}};
    exportRoutines(U, Offered);
    // The link has their code already, and needs only their host functions.
    size_t Marked = Offered.Module.Routines.size();
    if (!Opts.Exported.empty())
      exportOnDemand(U, Opts, Offered);
    Offered.Module.Routines.resize(Marked);
    std::vector<rewrite::PlannedRegion> Plans;
    for (const CompiledRegion &Region : Result.Regions) {
      Plans.push_back(Region.Host);
      if (Region.Waiting)
        Offered.Module.Regions.push_back(*Region.Waiting);
    }
    Modules.push_back(Offered.Module);
    if (Opts.Exported.empty())
      announce(U, Result.Regions);
    Result.Source = rewrite::rewrite(U, Plans, Offered,
                                     {.HeaderStem = headerStem(Source.Words[0]),
                                      .Ranges = Opts.Ranges,
                                      .Readable = !Opts.EmitFolder.empty(),
                                      .Profile = Opts.Profile,
                                      .Managed = Opts.Managed,
                                      .Multicore = Opts.Multicore,
                                      .Macros = definedMacros(Opts)});
  };
  if (!frontend::read(readingCommand(Opts, Source), Opts.Ranges, Use))
    return std::nullopt;
  return Result;
}

/// A file without directives is edited only if it tests what the regions of
/// others may set, or where it runs. Its faults are for the host compiler to
/// find.
std::optional<Compilation::Translation>
Compilation::adapt(const HostArgument &Source, bool HasDeviceTests) {
  std::optional<Translation> Result;
  auto Use = [&](frontend::Unit &U) {
    // Those that -noacc ignores.
    U.Sites.clear();
    // Nothing may stand before the first line of a module.
    if (!U.Context.getCurrentNamedModule() &&
        (HasDeviceTests || !frontend::StatusTests(U).findWatches().empty()))
      Result = Translation{
          rewrite::rewrite(U, {}, {},
                           {.HeaderStem = headerStem(Source.Words[0]),
                            .Macros = definedMacros(Opts)}),
          {}};
  };
  frontend::read(readingCommand(Opts, Source), Opts.Ranges, Use,
                 /*Quietly=*/true);
  return Result;
}

static void moveRemarks(std::vector<ir::Remark> &Remarks, StringRef File,
                        const ir::Location &To) {
  for (ir::Remark &Each : Remarks) {
    if (Each.Where.File == File)
      Each.Where = To;
    moveRemarks(Each.Details, File, To);
  }
}

/// The lines of a library's header, such as that of -stdpar, tell a user
/// little.
static report::RegionReport atUserCall(const frontend::Unit &U,
                                       const CompiledRegion &Region) {
  report::RegionReport Report = Region.Report;
  if (auto Call = frontend::userCallOf(U, *Region.Host.Where)) {
    moveRemarks(Report.Remarks, Report.Where.File, Call->Where);
    Report.Where = Call->Where;
    Report.Function = Call->Function;
    report::arrange(Report);
  }
  return Report;
}

void Compilation::announce(const frontend::Unit &U,
                           ArrayRef<CompiledRegion> Regions) {
  size_t Earlier = Reports.size();
  for (const CompiledRegion &Region : Regions)
    if (Opts.Links && !Region.Waiting && !Region.StandsInFor.empty())
      StandIns.emplace_back(Region.StandsInFor, Region.Report);
    else if (!Region.Waiting || (!Opts.Links && Region.StandsInFor.empty()))
      Reports.push_back(atUserCall(U, Region));
  printRemarks(ArrayRef(Reports).drop_front(Earlier), Opts);
  for (const CompiledRegion &Region : Regions)
    if (Opts.RequireOffload && !Region.Report.Offloaded && !Region.Waiting)
      frontend::reportError(U.PP.getDiagnostics(),
                            Region.Host.Where->What.Pragma.Where,
                            Region.whyOnHost());
}

Error Compilation::readLinkedFiles() {
  Opts.HasRegions = !Modules.empty();
  for (const std::string &Path : listLinkedFiles(Opts)) {
    Opts.HasRegions |= link::hasRegions(Path);
    if (Error Fault = link::readModules(Path, Modules))
      return Fault;
  }
  return Error::success();
}

/// The plans go into one more object, which joins the link.
Error Compilation::planAtLinkTime() {
  if (all_of(Modules, [](auto &Each) { return Each.Regions.empty(); }))
    return Error::success();
  Expected<std::string> Folder = makeScratchFolder();
  if (!Folder)
    return Folder.takeError();
  OtherFiles Files(Opts, Sources, Modules, *Folder);
  Files.gatherRoutines();
  LinkedPlans Plans = planWaitingRegions(Modules, Files, Opts);
  append_range(Reports, Plans.Reports);
  for (const auto &[Whole, Loop] : StandIns)
    if (!Plans.Covered.contains(Whole))
      printRemarks(Reports.emplace_back(Loop), Opts);
  Failed = Plans.Failed;
  if (Failed || Plans.Source.empty())
    return Error::success();
  std::string Source = *Folder + "/accc-linked.c",
              Object = *Folder + "/accc-linked.o";
  if (Error Fault = writeFile(Source, Plans.Source))
    return Fault;
  Expected<int> Status = runHostCompiler(
      {.Host = {{HostArgument::Flag,
                 {"-O2", "-fPIC", "-w", "-c", "-xc", Source, "-o", Object}}},
       .HostCompiler = Opts.HostCompiler,
       .Links = false});
  if (!Status)
    return Status.takeError();
  Failed = *Status != 0;
  append_values(Added, "-xnone", Object);
  return Error::success();
}

/// The host source has the name of the user's, so that outputs get their usual
/// names, and the folder's name is mapped away wherever it would show.
Error Compilation::substitute(HostArgument &Source, const Translation &Result,
                              const std::string &Folder) {
  std::string &Path = Source.Words[0];
  if (Error Fault = writeHostSource(Folder, Path, Result.Source))
    return Fault;
  HoldsForcedHeaders |= Result.Source.HoldsForcedHeaders;
  StringRef UserFolder =
      StringRef(Path).drop_back(sys::path::filename(Path).size());
  Added.push_back(("-ffile-prefix-map=" + Folder + "/=" + UserFolder).str());
  Added.push_back("-ffile-prefix-map=" + rewrite::workingDirectoryPrefix() +
                  "=");
  // Or those would take the dots out of the user's paths.
  if (hostIsClang(Opts))
    Added.emplace_back("-fno-file-reproducible");
  // For __has_include, and for includes that only the host compiler reaches.
  // A folder that -I names too would lose its place in the search.
  for (const std::string &Home : Result.Source.Folders)
    append_values(Added, "-idirafter", Home);
  std::string Copy = Folder + "/" + hostSourceName(Path);
  if (!Sources.empty() && Sources.back().Path == Path)
    Sources.back().Path = Copy;
  Path = Copy;
  if (StringRef(Source.Language).ends_with("cpp-output"))
    Source.Language =
        StringRef(Source.Language).starts_with("c++") ? "c++" : "c";
  return Error::success();
}

Error Compilation::emit(StringRef Path, const Translation &Result) {
  const std::string &Folder = Opts.EmitFolder;
  if (std::error_code Fault = sys::fs::create_directories(Folder))
    return createFileError(Folder, Fault);
  if (sys::fs::equivalent(Path, Folder + "/" + hostSourceName(Path)))
    return createStringError("--acc-emit would overwrite '" + Path +
                             "'; name another folder");
  if (!Emitted.insert(headerStem(Path)).second)
    return createStringError("--acc-emit cannot keep two sources named '" +
                             sys::path::stem(Path) + "'; compile them apart");
  for (const CompiledRegion &Region : Result.Regions) {
    std::string Stem = formatv("{0}/{1}.{2}", Folder, sys::path::stem(Path),
                               Region.Host.Symbol);
    for (auto [Suffix, Program] : {std::pair(".gpu.cl", &Region.Report.Gpu),
                                   std::pair(".cpu.cl", &Region.Report.Cpu)})
      if (!Program->Kernels.empty())
        if (Error Fault = writeFile(Stem + Suffix, Program->whole()))
          return Fault;
    if (!Region.Report.Gpu.Kernels.empty())
      if (Error Fault = writeFile(Stem + ".cu", "#include <accc_cuda.h>\n" +
                                                    Region.Report.Gpu.whole()))
        return Fault;
  }
  return writeHostSource(Folder, Path, Result.Source);
}

Error Compilation::writeReports(std::vector<report::Suggestion> Advice) const {
  // Makefiles repeat their flags on the link line, which has nothing to tell.
  if (Opts.ReportFiles.empty() ||
      (ScratchFolders.empty() && Opts.Databases.empty()))
    return Error::success();
  report::Profile Run;
  for (const std::string &Path : Opts.Profiles)
    if (Error Fault = Run.read(Path))
      return Fault;
  report::Findings All = {Reports, std::move(Advice),
                          Opts.Profiles.empty() ? nullptr : &Run};
  for (const auto &[Path, Print] : Opts.ReportFiles) {
    std::string Text;
    raw_string_ostream Out(Text);
    Print(All, Out);
    if (Error Fault = writeFile(Path, Text))
      return Fault;
  }
  return Error::success();
}

/// The host compiler's rules name the host source.
Error Compilation::restoreRules() const {
  for (const auto &[Rule, Place] : Rules)
    if (Error Fault = copyFile(Rule, Place))
      return Fault;
  return Error::success();
}

} // namespace accc::tool
