//===- Inputs.h - Which of a link's inputs defines a symbol -----*- C++ -*-===//

#ifndef ACCC_LINK_INPUTS_H
#define ACCC_LINK_INPUTS_H

#include "Link/Recipe.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>

namespace accc::link {

struct Input {
  enum Form { Source, Object, Member, SharedLibrary };
  enum Binding { Local, Weak, Strong };

  Form Kind;
  /// Of a member, that of its archive.
  std::string Path;
  size_t IndexInArchive = 0;
  std::optional<Recipe> Made = {};
  /// Only its source tells what it defines, as under GCC's -flto.
  bool IsOpaque = false;
  llvm::StringMap<Binding> Defines = {};
  /// The symbols of type information that it defines or uses.
  std::vector<std::string> Types = {};
};

/// Adds an object, a shared library, or each member of an archive.
void addInputs(llvm::StringRef Path, std::vector<Input> &Inputs);

/// The inputs of which one may give the program \p Symbol. A definition in any
/// of them is the one that the linker takes, or is its equal. Nothing if that
/// cannot be told.
std::optional<std::vector<size_t>> findDefiners(llvm::ArrayRef<Input> Inputs,
                                                llvm::StringRef Symbol);

/// The inputs that may have the virtual table of a class which derives from the
/// one with the type information \p Base.
std::vector<size_t> findDerivers(llvm::ArrayRef<Input> Inputs,
                                 llvm::StringRef Base);

/// Writes to \p To the archive \p From, with files in place of some members.
llvm::Error copyArchive(llvm::StringRef From, llvm::StringRef To,
                        const std::map<size_t, std::string> &Replacements);

} // namespace accc::link

#endif // ACCC_LINK_INPUTS_H
