//===- Recipe.h - How an object file was made -------------------*- C++ -*-===//
//
// Which functions a region will call is not known when their files are
// compiled, and reading each file twice would slow every build. So an object
// only says where its source is, and the link reads the few that it needs.
//
// The recipe follows the object's last byte. Archives keep it there. Linkers
// leave it out of their output, and so does any tool that changes the object.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_LINK_RECIPE_H
#define ACCC_LINK_RECIPE_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace accc::link {

struct Recipe {
  /// Where the command ran. Empty if the flags keep that out of the object.
  std::string Folder;
  /// accc's name and its flags, without those for outputs, and then the source.
  std::vector<std::string> Command;
  /// An earlier source of the command has made `restrict` a macro.
  bool Restrict = false;
  /// Of all the text that the preprocessor read.
  uint64_t Digest = 0;
};

/// The bytes to append to \p Object. None if it is no ELF or bitcode file.
std::string trailerFor(llvm::StringRef Object, const Recipe &Made);
std::optional<Recipe> recipeOf(llvm::StringRef Object);

} // namespace accc::link

#endif // ACCC_LINK_RECIPE_H
