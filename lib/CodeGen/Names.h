//===- Names.h - Identifiers and literals for generated code ----*- C++ -*-===//

#ifndef ACCC_CODEGEN_NAMES_H
#define ACCC_CODEGEN_NAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

#include <map>
#include <string>

namespace accc::codegen {

/// Gives each object of one function an identifier close to its name, that is
/// its own and means nothing else in C, C++ or OpenCL C.
class Names {
public:
  const std::string &of(const void *Object, llvm::StringRef Name);
  std::string fresh(llvm::StringRef Name);

private:
  std::map<const void *, std::string> Given;
  llvm::StringSet<> Taken;
  /// The last number that each stem was given.
  llvm::StringMap<unsigned> Numbers;
};

/// \p Text as a C string literal, which is also safe in a `//` comment.
std::string quoted(llvm::StringRef Text);

/// The flags that apply, as an expression of C.
std::string joinFlags(llvm::ArrayRef<std::pair<bool, const char *>> All);

} // namespace accc::codegen

#endif // ACCC_CODEGEN_NAMES_H
