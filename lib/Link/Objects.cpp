//===- Objects.cpp - Finding the modules in a linker's inputs -------------===//

#include "Link/Objects.h"

#include "Link/Encoding.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/Archive.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
using namespace llvm::object;

namespace accc::link {

static bool readObject(const ObjectFile &Object, std::vector<Module> &Modules) {
  size_t Earlier = Modules.size();
  for (const SectionRef &Section : Object.sections())
    if (expectedToOptional(Section.getName()) == SectionName &&
        !decode(expectedToOptional(Section.getContents()).value_or(""),
                Modules))
      return false;
  // A shared library's regions were planned when it was linked.
  if (!Object.isRelocatableObject())
    for (Module &M : drop_begin(Modules, Earlier))
      M.Regions.clear();
  return true;
}

/// An object that was compiled with -flto.
static bool readBitcode(MemoryBufferRef Bytes, std::vector<Module> &Modules) {
  LLVMContext Context;
  auto Code = expectedToOptional(getLazyBitcodeModule(Bytes, Context));
  return !Code || all_of((*Code)->globals(), [&](const GlobalVariable &Global) {
    const auto *Text =
        Global.getSection() == SectionName
            ? dyn_cast<ConstantDataArray>(Global.getInitializer())
            : nullptr;
    return !Text || decode(Text->getRawDataValues(), Modules);
  });
}

static bool readFile(MemoryBufferRef Bytes, std::vector<Module> &Modules) {
  if (identify_magic(Bytes.getBuffer()) == file_magic::bitcode)
    return readBitcode(Bytes, Modules);
  auto File = expectedToOptional(createBinary(Bytes)).value_or(nullptr);
  if (const auto *Object = dyn_cast_or_null<ObjectFile>(File.get()))
    return readObject(*Object, Modules);
  const auto *Library = dyn_cast_or_null<Archive>(File.get());
  if (!Library)
    return true;
  bool IsSound = true;
  Error Fault = Error::success();
  for (const Archive::Child &Member : Library->children(Fault))
    if (auto Inner = expectedToOptional(Member.getMemoryBufferRef()))
      IsSound &= readFile(*Inner, Modules);
  consumeError(std::move(Fault));
  return IsSound;
}

Error readModules(StringRef Path, std::vector<Module> &Modules) {
  if (!sys::fs::is_regular_file(Path))
    return Error::success();
  auto File = MemoryBuffer::getFile(Path);
  if (!File || readFile(**File, Modules))
    return Error::success();
  return createStringError(
      "'" + Path +
      "' is damaged, or from another version of accc; compile it again");
}

bool hasRegions(StringRef Path) {
  if (!sys::fs::is_regular_file(Path))
    return false;
  auto File = MemoryBuffer::getFile(Path);
  return File && (*File)->getBuffer().contains("accc_compute");
}

std::string findLibrary(StringRef Name, ArrayRef<std::string> Folders) {
  std::vector<std::string> Files = {("lib" + Name + ".so").str(),
                                    ("lib" + Name + ".a").str()};
  if (Name.consume_front(":"))
    Files = {Name.str()};
  for (const std::string &Folder : Folders)
    for (const std::string &File : Files)
      if (sys::fs::exists(Folder + "/" + File))
        return Folder + "/" + File;
  return "";
}

} // namespace accc::link
