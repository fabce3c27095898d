//===- Objects.h - Finding the modules in a linker's inputs -----*- C++ -*-===//

#ifndef ACCC_LINK_OBJECTS_H
#define ACCC_LINK_OBJECTS_H

#include "Link/Module.h"

#include "llvm/Support/Error.h"

namespace accc::link {

/// Adds the modules of an object, an archive or a shared library. Anything
/// else, and a file that cannot be read, is the linker's business.
llvm::Error readModules(llvm::StringRef Path, std::vector<Module> &Modules);

/// Whether the code in such a file has a compute construct.
bool hasRegions(llvm::StringRef Path);

/// The file that `-lName` stands for in one of \p Folders, or nothing.
std::string findLibrary(llvm::StringRef Name,
                        llvm::ArrayRef<std::string> Folders);

} // namespace accc::link

#endif // ACCC_LINK_OBJECTS_H
