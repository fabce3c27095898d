//===- Files.h - Naming and writing accc's files ----------------*- C++ -*-===//

#ifndef ACCC_TOOL_FILES_H
#define ACCC_TOOL_FILES_H

#include "Rewrite/Rewrite.h"

#include "llvm/Support/Error.h"

namespace accc::tool {

llvm::Error writeFile(const llvm::Twine &Path, llvm::StringRef Text);
llvm::Error copyFile(const llvm::Twine &From, const llvm::Twine &To);

/// The name of the host source that is made from \p Path. It includes its
/// header, and so must not count as preprocessed.
std::string hostSourceName(llvm::StringRef Path);
/// What the names of its headers begin with, fit to stand in an #include.
std::string headerStem(llvm::StringRef Path);
llvm::Error writeHostSource(llvm::StringRef Folder, llvm::StringRef Path,
                            const rewrite::HostSource &Source);

} // namespace accc::tool

#endif // ACCC_TOOL_FILES_H
