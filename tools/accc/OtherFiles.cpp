//===- OtherFiles.cpp - Functions that no directive has exported ----------===//

#include "OtherFiles.h"

#include "Commands.h"
#include "Compilation.h"
#include "Exports.h"
#include "Linking.h"

#include "IR/Messages.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace accc::tool {

/// Calls \p Use with the options of \p Made, in its folder. Returns false if
/// the source is not what it was.
static bool follow(const link::Recipe &Made,
                   function_ref<void(Options &, const HostArgument &)> Use) {
  SmallString<128> Here;
  if (sys::fs::current_path(Here))
    return false;
  scope_exit Back([&] { std::ignore = sys::fs::set_current_path(Here); });
  std::optional<Options> Opts = expectedToOptional(parseOptions(map_to_vector(
      Made.Command, [](const std::string &Word) { return Word.c_str(); })));
  if (!Opts || Opts->Host.empty())
    return false;
  // The whole build may have been moved.
  for (StringRef Folder : {StringRef(Made.Folder), Here.str()}) {
    if (Folder.empty() || sys::fs::set_current_path(Folder))
      continue;
    Opts->Restrict = Made.Restrict;
    HostArgument Source = Opts->Host.back();
    frontend::Survey Found =
        frontend::survey(readingCommand(*Opts, Source), "/dev/null");
    if (Found.Digest != Made.Digest)
      continue;
    Opts->Restrict |= Found.UsesRestrict;
    Use(*Opts, Source);
    return true;
  }
  return false;
}

OtherFiles::OtherFiles(Options &Opts, std::vector<link::Input> Sources,
                       std::vector<link::Module> &Modules, std::string Scratch)
    : Opts(Opts), Inputs(std::move(Sources)), Modules(Modules),
      Scratch(std::move(Scratch)) {
  for (const std::string &Path : listLinkedFiles(Opts))
    link::addInputs(Path, Inputs);
}

bool OtherFiles::isSettled(const RoutineCall &Call) const {
  return Absent.contains(Call.first) ||
         link::findRoutine(Modules, Call.first, Call.second).second;
}

/// Whether a flag may have the linker give \p Symbol another meaning.
bool OtherFiles::isRedirected(StringRef Symbol) const {
  SmallVector<StringRef> Words;
  for (const HostArgument &Arg : Opts.Host)
    for (StringRef Word : Arg.Words)
      if (Word != "-Xlinker" && Word != "-Wl")
        SplitString(Word.starts_with("-Wl,") ? Word.substr(4) : Word, Words,
                    ",=");
  return any_of(zip(Words, drop_begin(Words)), [&](auto Pair) {
    auto [Flag, Value] = Pair;
    return (Flag.ends_with("-wrap") || Flag.ends_with("-defsym")) &&
           Value == Symbol;
  });
}

/// Whether \p File has the virtual table of a class of the program's that \p
/// Call has not covered.
static bool mayHaveOtherClass(const link::Input &File,
                              const ir::OpenCall &Call) {
  return File.IsOpaque ? !StringRef(File.Made->Command.back()).ends_with(".c")
                       : any_of(File.Defines.keys(), [&](StringRef Symbol) {
                           return Symbol.starts_with("_ZTV") &&
                                  !Symbol.starts_with("_ZTVSt") &&
                                  !Symbol.starts_with("_ZTVNSt") &&
                                  none_of(Call.Covered, [&](StringRef Giver) {
                                    return Giver.ends_with(Symbol);
                                  });
                         });
}

bool OtherFiles::isInvolved(size_t Index) const {
  return any_of(Modules, [&](const link::Module &Known) {
    return Known.Digest == Inputs[Index].Made->Digest;
  });
}

/// No symbol tells which functions have their address taken. So only a pointer
/// with no target yet is worth reading more files than are involved anyway.
std::vector<size_t> OtherFiles::candidatesFor(const ir::OpenCall &Call) const {
  std::vector<size_t> Found;
  if (Call.IsVirtual)
    Found = link::findDerivers(Inputs, Call.Class);
  else
    append_range(Found, seq(Inputs.size()));
  erase_if(Found, [&](size_t Index) {
    return !Inputs[Index].Made ||
           !(Call.IsVirtual ? mayHaveOtherClass(Inputs[Index], Call)
                            : Call.Targets.empty() || isInvolved(Index));
  });
  std::ranges::stable_partition(
      Found, [&](size_t Index) { return isInvolved(Index); });
  return Found;
}

/// If a file has served the open \p Call, its last branch goes on with the
/// inputs that are \p Left.
void OtherFiles::passOn(const RoutineCall &Call, std::vector<size_t> Left,
                        bool WasInvolved) {
  std::optional<ir::OpenCall> Open = ir::OpenCall::parse(Call.first);
  const link::Fragment *Served =
      link::findRoutine(Modules, Call.first, Call.second).second;
  if (!Open || !Served || Served->Calls.empty())
    return;
  if (!Open->IsVirtual && WasInvolved)
    erase_if(Left, [&](size_t Other) { return !isInvolved(Other); });
  LeftToAsk[Served->Calls.back()] = std::move(Left);
}

/// In the order in which to read them.
std::vector<size_t> OtherFiles::candidatesFor(StringRef Symbol) {
  if (auto Left = LeftToAsk.find(Symbol); Left != LeftToAsk.end())
    return Left->second;
  if (std::optional<ir::OpenCall> Open = ir::OpenCall::parse(Symbol))
    return candidatesFor(*Open);
  std::string Name = link::readableName(Symbol);
  std::optional<std::vector<size_t>> Found = link::findDefiners(Inputs, Symbol);
  if (!Found || isRedirected(Symbol)) {
    Absent[Symbol] = {msg::DefinitionUnclear(Name), msg::LinkOneDefinition()};
    return {};
  }
  erase_if(*Found, [&](size_t Index) { return !Inputs[Index].Made; });
  // A source that has the name in its own text is the likelier one.
  StringRef Bare = StringRef(Name).split('<').first;
  Bare = Bare.substr(Bare.rfind(':') + 1);
  auto Opaque = std::ranges::find_if_not(
      *Found, [&](size_t Index) { return Inputs[Index].IsOpaque; });
  std::stable_partition(Found->begin(), Opaque, [&](size_t Index) {
    auto Text = MemoryBuffer::getFile(Inputs[Index].Made->Command.back());
    return Text && (*Text)->getBuffer().contains(Bare);
  });
  return *Found;
}

void OtherFiles::add(size_t Index, link::Module Offered, Calls &Next) {
  if (Offered.Routines.empty())
    return;
  auto Home = find_if(Modules, [&](const link::Module &Known) {
    return Known.Digest == Offered.Digest;
  });
  if (Home == Modules.end())
    Home = Modules.insert(Home, {Offered.CompiledWith, Offered.Digest});
  for (link::Fragment &Routine : Offered.Routines) {
    Owners[Routine.HostFunction] = Index;
    for (ir::ConstructKind Kind : link::kindsIn(Routine.Kinds)) {
      Exported[Index].emplace(Routine.Symbol, Kind);
      for (const std::string &Symbol : Routine.Calls)
        Next.emplace(Symbol, Kind);
    }
    Home->Routines.push_back(std::move(Routine));
  }
}

void OtherFiles::exportFrom(size_t Index, const Calls &Wanted, Calls &Next) {
  const link::Recipe &Made = *Inputs[Index].Made;
  auto Read = [&](Options &Own, const HostArgument &Source) {
    auto Use = [&](frontend::Unit &U) {
      rewrite::Exports Offered{{flagsToKeep(Own), Made.Digest}};
      Own.Exported = Wanted;
      exportOnDemand(U, Own, Offered);
      add(Index, std::move(Offered.Module), Next);
    };
    frontend::read(readingCommand(Own, Source), Own.Ranges, Use,
                   /*Quietly=*/true);
  };
  if (Changed.contains(Index) || !follow(Made, Read))
    Changed.insert(Index);
}

void OtherFiles::gatherRoutines() {
  Calls Next, Seen;
  for (const link::Module &Home : Modules)
    for (const link::Fragment &Region : Home.Regions)
      for (const std::string &Symbol : Region.Calls)
        Next.emplace(Symbol, link::kindsIn(Region.Kinds).front());
  while (!Next.empty()) {
    std::map<RoutineCall, std::vector<size_t>> Open;
    for (const RoutineCall &Call : std::exchange(Next, {})) {
      if (!Seen.insert(Call).second)
        continue;
      if (const link::Fragment *Known =
              link::findRoutine(Modules, Call.first, Call.second).second)
        for (const std::string &Symbol : Known->Calls)
          Next.emplace(Symbol, Call.second);
      else
        Open[Call] = candidatesFor(Call.first);
    }
    // A file is read once for all that it may have.
    for (auto &[Call, Candidates] : Open)
      while (!Candidates.empty() && !isSettled(Call)) {
        size_t Index = Candidates.front();
        Calls Wanted;
        for (auto &[Other, Files] : Open)
          if (!Files.empty() && !isSettled(Other) &&
              (Files.front() == Index || Inputs[Index].IsOpaque ||
               ir::OpenCall::parse(Other.first)) &&
              std::erase(Files, Index))
            Wanted.insert(Other);
        bool WasInvolved = isInvolved(Index);
        exportFrom(Index, Wanted, Next);
        for (const RoutineCall &Each : Wanted)
          passOn(Each, Open[Each], WasInvolved);
        if (!Changed.contains(Index))
          continue;
        for (StringRef Symbol : make_first_range(Wanted))
          if (!ir::OpenCall::parse(Symbol))
            Absent[Symbol] = {
                msg::SourceChanged(link::readableName(Symbol),
                                   Inputs[Index].Made->Command.back()),
                msg::CompileAgainOrMark()};
      }
  }
}

/// The files that these flags name after the object would be lost.
static bool tiesFilesToObject(StringRef Flag) {
  return Flag.ends_with("-coverage") || Flag.starts_with("-fprofile-") ||
         Flag.starts_with("-gsplit-dwarf");
}

bool OtherFiles::replace(const link::Input &Old, const std::string &Object) {
  std::string New = Object;
  if (Old.Kind == link::Input::Member) {
    // Such members would get no entries in the copy's index.
    if (any_of(Inputs, [&](const link::Input &Other) {
          return Other.Path == Old.Path && Other.IsOpaque;
        }))
      return false;
    auto &Members = NewMembers[Old.Path];
    Members[Old.IndexInArchive] = Object;
    New = formatv("{0}/{1}-{2}", Scratch, xxh3_64bits(Old.Path),
                  sys::path::filename(Old.Path));
    if (errorToBool(link::copyArchive(Old.Path, New, Members)))
      return false;
  }
  for (HostArgument &Arg : Opts.Host)
    if ((Arg.Kind == HostArgument::Source ||
         Arg.Kind == HostArgument::OtherInput) &&
        sys::fs::equivalent(fileNamedBy(Arg, Opts), Old.Path))
      Arg = {HostArgument::OtherInput, {New}, "none"};
  return true;
}

bool OtherFiles::compileAgain(size_t Index) {
  const link::Recipe &Made = *Inputs[Index].Made;
  std::string Object = formatv("{0}/{1}-{2}.o", Scratch, Index,
                               sys::path::stem(Made.Command.back()));
  bool IsBuilt = false;
  auto Build = [&](Options &Own, const HostArgument &) {
    Own.Exported = Exported[Index];
    Own.Links = Own.RequireOffload = Own.Suggest = false;
    Own.ReportFiles.clear();
    Own.EmitFolder.clear();
    Own.Dump.clear();
    Own.Host.push_back({HostArgument::HostOnly, {"-w", "-c", "-o", Object}});
    IsBuilt = expectedToOptional(Compilation(Own).run()) == 0;
  };
  return none_of(Made.Command, tiesFilesToObject) && follow(Made, Build) &&
         IsBuilt && replace(Inputs[Index], Object);
}

bool OtherFiles::provide(ArrayRef<const link::Fragment *> Routines) {
  bool HasAll = true;
  std::set<size_t> Failed;
  for (const link::Fragment *Routine : Routines) {
    auto Owner = Owners.find(Routine->HostFunction);
    if (Owner == Owners.end() || Replaced.contains(Owner->second))
      continue;
    size_t Index = Owner->second;
    if (!Failed.contains(Index) && compileAgain(Index)) {
      Replaced.insert(Index);
      continue;
    }
    Failed.insert(Index);
    HasAll = false;
    Absent[Routine->Symbol] = {
        msg::StaticsOutOfReach(link::readableName(Routine->Symbol),
                               Inputs[Index].Made->Command.back()),
        msg::MarkAsRoutine()};
  }
  return HasAll;
}

} // namespace accc::tool
