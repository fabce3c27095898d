//===- Objects.cpp - Finding the modules in a linker's inputs -------------===//

#include "Link/Objects.h"

#include "Link/Encoding.h"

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

static bool readBinary(const Binary &File, std::vector<Module> &Modules) {
  if (const auto *Object = dyn_cast<ObjectFile>(&File))
    return readObject(*Object, Modules);
  const auto *Library = dyn_cast<Archive>(&File);
  if (!Library)
    return true;
  bool IsSound = true;
  Error Fault = Error::success();
  for (const Archive::Child &Member : Library->children(Fault))
    if (auto Inner = expectedToOptional(Member.getAsBinary()))
      IsSound &= readBinary(**Inner, Modules);
  consumeError(std::move(Fault));
  return IsSound;
}

Error readModules(StringRef Path, std::vector<Module> &Modules) {
  auto File = expectedToOptional(createBinary(Path));
  if (!File || readBinary(*File->getBinary(), Modules))
    return Error::success();
  return createStringError(
      "'" + Path +
      "' is damaged, or from another version of accc; compile it again");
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
