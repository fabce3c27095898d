//===- Targets.h - What a call that the run decides may reach ---*- C++ -*-===//
//
// A kernel picks such a call's target by comparing a pointer with addresses
// that the host hands it. Most of those have no name that the host source could
// spell, so it asks for them by their symbols. A lambda has no dependable
// symbol either, and is known by where it was made. See Rewrite/Addresses.h.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_TARGETS_H
#define ACCC_FRONTEND_TARGETS_H

#include "clang/AST/DeclTemplate.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringSet.h"

namespace accc::frontend {

/// The names of the host's functions that give an address begin with these. A
/// symbol follows the first two, and an index into Targets::functions the last.
constexpr llvm::StringRef VTablePrefix = "accc_vtable_";
constexpr llvm::StringRef FunctionPrefix = "accc_function_";
constexpr llvm::StringRef ClosurePrefix = "accc_closure_";

/// If \p Function is one of those by which a std::function handles what it
/// holds, their class. Its arguments are the signature and the type held.
const clang::ClassTemplateSpecializationDecl *
handlerOf(const clang::FunctionDecl *Function);
/// The lambda that \p Function calls or handles, if it is made for one.
const clang::CXXRecordDecl *closureBehind(const clang::FunctionDecl *Function);

class Targets {
public:
  /// Lives as long as \p Context, whose file must be parsed to its end.
  static Targets &of(clang::ASTContext &Context);

  /// Those with a virtual table.
  llvm::ArrayRef<const clang::CXXRecordDecl *> classes() const {
    return Classes.getArrayRef();
  }
  /// Those whose address the file takes.
  llvm::ArrayRef<const clang::FunctionDecl *> functions();

  /// The host's function that gives the address, or nothing if there is none.
  std::string addressGiver(const clang::CXXRecordDecl *Class);
  std::string addressGiver(const clang::FunctionDecl *Function);
  /// Whether \p Giver, one of those, gives the same in every file.
  bool isShared(llvm::StringRef Giver) const { return Shared.contains(Giver); }

  /// Functions that stand for a virtual call, by its method and its object's
  /// static class. Lowering makes them.
  llvm::MapVector<
      std::pair<const clang::CXXMethodDecl *, const clang::CXXRecordDecl *>,
      const clang::FunctionDecl *>
      Dispatchers;

private:
  explicit Targets(clang::ASTContext &Context);
  std::string giverFor(const clang::NamedDecl *D, llvm::StringRef Prefix,
                       llvm::StringRef Symbol);

  clang::ASTContext &Context;
  llvm::SetVector<const clang::CXXRecordDecl *> Classes;
  std::optional<llvm::SetVector<const clang::FunctionDecl *>> Functions;
  /// The names that one function gives to several of its classes.
  std::vector<llvm::StringRef> Namesakes;
  llvm::StringSet<> Shared;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_TARGETS_H
