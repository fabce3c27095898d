//===- Patterns.h - Recognizing an instantiation ----------------*- C++ -*-===//
//
// The end of the host source picks a template's plan by matching its key
// against these patterns; accc_instances.h does the matching.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_REWRITE_PATTERNS_H
#define ACCC_REWRITE_PATTERNS_H

#include "Frontend/Unit.h"
#include "Rewrite/Text.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/MapVector.h"

namespace clang {
class CXXRecordDecl;
class DeclContext;
class QualType;
class TemplateArgument;
} // namespace clang

namespace accc::rewrite {

class Editor;

struct Pattern {
  enum Form {
    Exact,    ///< Head names the type.
    Any,      ///< Nothing can be said of it.
    Compound, ///< The template Head, of Parts.
    Instance, ///< The class template that Head matches, of the types Parts.
    Local,    ///< Made at Place, in the instantiation that Parts[0] matches.
  };
  Form Kind;
  std::string Head;
  std::vector<Pattern> Parts = {};
  size_t Place = 0;

  std::string text() const;
  /// Whether one type might match both.
  bool overlaps(const Pattern &Other) const;
  bool needsLocal() const;
};

class Patterns {
public:
  explicit Patterns(const frontend::Unit &U) : U(U) {}

  /// Matches the TemplateKey of \p Scope.
  Pattern of(const clang::DeclContext *Scope);
  Pattern of(clang::QualType Ty);

  /// Makes the local types in the patterns so far record where they were made.
  /// Returns the code for the end of the file.
  Lines markLocals(Editor &Source) const;
  /// Code for the end of the file, which takes apart the instances of the class
  /// templates in the patterns so far.
  Lines matchTemplates() const;

private:
  Pattern of(const clang::TemplateArgument &Argument);
  Pattern ofAll(llvm::ArrayRef<clang::TemplateArgument> Arguments);
  std::optional<Pattern> ofInstance(clang::QualType Ty);
  Pattern ofLocal(const clang::CXXRecordDecl &Class);
  void mark(Editor &Source, const clang::CXXRecordDecl &Class,
            size_t Place) const;

  const frontend::Unit &U;
  llvm::MapVector<const clang::CXXRecordDecl *, Pattern> Locals;
  /// Each with its constant arguments, and the count of its type arguments.
  std::vector<std::pair<std::string, size_t>> Templates;
};

/// The compute constructs in templates whose plan the host source cannot pick.
llvm::DenseSet<const frontend::Site *> findLookalikes(const frontend::Unit &U);

/// Whether the host source might take one of \p Others for \p Function.
bool looksLikeAny(const frontend::Unit &U, const clang::FunctionDecl *Function,
                  llvm::ArrayRef<const clang::FunctionDecl *> Others);

} // namespace accc::rewrite

#endif // ACCC_REWRITE_PATTERNS_H
