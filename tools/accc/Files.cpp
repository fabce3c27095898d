//===- Files.cpp - Naming and writing accc's files ------------------------===//

#include "Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace accc::tool {

Error writeFile(const Twine &Path, StringRef Text) {
  return writeToOutput(Path.str(), [&](raw_ostream &Out) {
    Out << Text;
    return Error::success();
  });
}

Error copyFile(const Twine &From, const Twine &To) {
  auto Buffer = MemoryBuffer::getFileOrSTDIN(From);
  return Buffer ? writeFile(To, (*Buffer)->getBuffer())
                : createFileError(From, Buffer.getError());
}

std::string hostSourceName(StringRef Path) {
  StringRef Extension = sys::path::extension(Path);
  StringRef Plain = Extension == ".i"    ? ".c"
                    : Extension == ".ii" ? ".cpp"
                                         : Extension;
  return (sys::path::stem(Path) + Plain).str();
}

std::string headerStem(StringRef Path) {
  std::string Stem = sys::path::stem(Path).str();
  std::ranges::replace_if(
      Stem, [](char C) { return !isAlnum(C) && C != '-'; }, '_');
  return Stem + ".accc";
}

Error writeHostSource(StringRef Folder, StringRef Path,
                      const rewrite::HostSource &Source) {
  for (const auto &[Name, Text] : Source.Headers)
    if (Error Fault = writeFile(Folder + "/" + Name, Text))
      return Fault;
  return writeFile(Folder + "/" + hostSourceName(Path), Source.Text);
}

} // namespace accc::tool
