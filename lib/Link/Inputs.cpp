//===- Inputs.cpp - Which of a link's inputs defines a symbol -------------===//

#include "Link/Inputs.h"

#include "llvm/ADT/StringSet.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/Object/ArchiveWriter.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace llvm::object;

namespace accc::link {

static void addSymbol(const BasicSymbolRef &Symbol, Input &To) {
  std::string Name;
  raw_string_ostream Out(Name);
  uint32_t Flags = expectedToOptional(Symbol.getFlags()).value_or(0);
  if (errorToBool(Symbol.printName(Out)))
    return;
  if (Name.starts_with("_ZTI"))
    To.Types.push_back(Name);
  if (Flags & SymbolRef::SF_Undefined)
    return;
  To.IsOpaque |= Name == "__gnu_lto_slim";
  To.Defines[Name] = !(Flags & SymbolRef::SF_Global) ? Input::Local
                     : Flags & SymbolRef::SF_Weak    ? Input::Weak
                                                     : Input::Strong;
}

static void addFile(MemoryBufferRef Bytes, Input Found,
                    std::vector<Input> &Inputs) {
  LLVMContext Context;
  auto File = expectedToOptional(SymbolicFile::createSymbolicFile(
                                     Bytes, file_magic::unknown, &Context))
                  .value_or(nullptr);
  if (!File)
    return;
  const auto *Elf = dyn_cast<ELFObjectFileBase>(File.get());
  if (Elf && !Elf->isRelocatableObject()) {
    Found.Kind = Input::SharedLibrary;
    for (const BasicSymbolRef &Symbol : Elf->getDynamicSymbolIterators())
      addSymbol(Symbol, Found);
  } else {
    Found.Made = recipeOf(Bytes.getBuffer());
    for (const BasicSymbolRef &Symbol : File->symbols())
      addSymbol(Symbol, Found);
  }
  Inputs.push_back(std::move(Found));
}

void addInputs(StringRef Path, std::vector<Input> &Inputs) {
  // A library may be named twice.
  if (!sys::fs::is_regular_file(Path) || any_of(Inputs, [&](const Input &Old) {
        return !Old.IndexInArchive && sys::fs::equivalent(Old.Path, Path);
      }))
    return;
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return;
  auto Library = expectedToOptional(Archive::create(**File)).value_or(nullptr);
  if (!Library)
    return addFile(**File, {Input::Object, Path.str()}, Inputs);
  Error Fault = Error::success();
  size_t Index = 0;
  for (const Archive::Child &Member : Library->children(Fault)) {
    if (auto Bytes = expectedToOptional(Member.getMemoryBufferRef()))
      addFile(*Bytes, {Input::Member, Path.str(), Index}, Inputs);
    ++Index;
  }
  consumeError(std::move(Fault));
}

std::optional<std::vector<size_t>> findDefiners(ArrayRef<Input> Inputs,
                                                StringRef Symbol) {
  std::vector<size_t> Direct, Opaque, InLibraries, Weak;
  bool MayBeHidden = false;
  for (auto [Index, Each] : enumerate(Inputs)) {
    bool IsDirect = Each.Kind == Input::Source || Each.Kind == Input::Object;
    Input::Binding Binds = Each.Defines.lookup(Symbol);
    if (Binds == Input::Strong)
      (IsDirect ? Direct : InLibraries).push_back(Index);
    else if (Binds == Input::Weak)
      Weak.push_back(Index);
    else if (Each.IsOpaque && IsDirect && Each.Made)
      Opaque.push_back(Index);
    else
      MayBeHidden |= Each.IsOpaque;
  }
  if (!Direct.empty())
    return Direct.size() == 1 ? std::optional(Direct) : std::nullopt;
  // Which library is asked depends on where the symbol is first missed.
  bool IsUnclear = InLibraries.size() + !Weak.empty() + MayBeHidden > 1;
  if (IsUnclear && Opaque.empty())
    return std::nullopt;
  if (!IsUnclear)
    append_range(Opaque, InLibraries.empty() ? Weak : InLibraries);
  return Opaque;
}

/// A class's type information names that of its direct bases. A file that only
/// uses that of a base knows no more, and under -fno-rtti there is none.
std::vector<size_t> findDerivers(ArrayRef<Input> Inputs, StringRef Base) {
  StringSet<> Family = {Base};
  auto IsRelated = [&](const Input &File) {
    return any_of(File.Types,
                  [&](StringRef Type) { return Family.contains(Type); });
  };
  for (bool Grew = true; std::exchange(Grew, false);)
    for (const Input &File : make_filter_range(Inputs, IsRelated))
      for (StringRef Type : File.Types)
        if (File.Defines.lookup(Type) == Input::Strong)
          Grew |= Family.insert(Type).second;
  std::vector<size_t> Found;
  for (auto [Index, File] : enumerate(Inputs))
    if (File.Types.empty() || IsRelated(File))
      Found.push_back(Index);
  return Found;
}

Error copyArchive(StringRef From, StringRef To,
                  const std::map<size_t, std::string> &Replacements) {
  auto File = MemoryBuffer::getFile(From);
  if (!File)
    return createFileError(From, File.getError());
  Expected<std::unique_ptr<Archive>> Library = Archive::create(**File);
  if (!Library)
    return Library.takeError();
  Error Fault = Error::success();
  std::vector<Archive::Child> Children;
  for (const Archive::Child &Each : (*Library)->children(Fault))
    Children.push_back(Each);
  if (Fault)
    return Fault;
  std::vector<NewArchiveMember> Members;
  for (const Archive::Child &Old : Children) {
    auto Other = Replacements.find(Members.size());
    Expected<NewArchiveMember> Member =
        Other == Replacements.end()
            ? NewArchiveMember::getOldMember(Old, /*Deterministic=*/true)
            : NewArchiveMember::getFile(Other->second, /*Deterministic=*/true);
    if (!Member)
      return Member.takeError();
    Member->MemberName = sys::path::filename(Member->MemberName);
    Members.push_back(std::move(*Member));
  }
  return writeArchive(To, Members, SymtabWritingMode::NormalSymtab,
                      Archive::K_GNU, /*Deterministic=*/true, /*Thin=*/false);
}

} // namespace accc::link
