//===- Addresses.h - The addresses of functions and tables ------*- C++ -*-===//
//
// A region's captures may call functions of the host source that give the
// address of a function or of a virtual table; see Frontend/Targets.h.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_ADDRESSES_H
#define ACCC_REWRITE_ADDRESSES_H

#include "Rewrite/Patterns.h"

#include <set>

namespace accc::rewrite {

/// Like the prefixes in Targets.h, for a variable's symbol.
constexpr llvm::StringRef DataPrefix = "accc_data_at_";

/// A call of the giver for the variable \p Symbol, or nothing if other files
/// cannot ask for it.
std::string addressOfData(llvm::StringRef Symbol);
/// Empty unless \p Name is that of a giver which goes by a symbol.
std::string defineGiver(llvm::StringRef Name);

class AddressGivers {
public:
  AddressGivers(const frontend::Unit &U, Patterns &Known)
      : U(U), Known(Known) {}

  /// Defines those that \p Captures call. Must precede Patterns::markLocals.
  void add(llvm::ArrayRef<ir::Capture> Captures);

  /// For the header.
  const Lines &definitions() const { return Definitions; }
  /// For the end of a file that marks local types.
  Lines askClosures() const;

private:
  void addClosure(llvm::StringRef Name, size_t Index);
  bool hasLookalike(const clang::CXXRecordDecl *Closure);

  const frontend::Unit &U;
  Patterns &Known;
  std::set<std::string> Defined;
  Lines Definitions, Cases;
};

} // namespace accc::rewrite

#endif // ACCC_REWRITE_ADDRESSES_H
