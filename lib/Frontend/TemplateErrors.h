//===- TemplateErrors.h - Errors in templates that none uses ----*- C++ -*-===//
//
// C++ lets a compiler accept a faulty template that is never instantiated.
// nvc++ does, so libraries that are tested with it have such faults. They are
// warnings here, and the host compiler does not get to see those bodies.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_TEMPLATEERRORS_H
#define ACCC_FRONTEND_TEMPLATEERRORS_H

#include "clang/Basic/Diagnostic.h"

#include "llvm/ADT/MapVector.h"

namespace clang {
class CompilerInstance;
class FunctionDecl;
class Stmt;
} // namespace clang

namespace accc::frontend {

/// While it lives, it stands before the compiler's consumer, and holds back the
/// errors in the bodies of function templates.
class TemplateErrors : public clang::DiagnosticConsumer {
public:
  explicit TemplateErrors(clang::CompilerInstance &Compiler);
  ~TemplateErrors() override;
  TemplateErrors(const TemplateErrors &) = delete;
  TemplateErrors &operator=(const TemplateErrors &) = delete;

  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;
  void noteInstantiation(const clang::FunctionDecl &Instance);
  /// Reports what it held back, after parsing. Returns the faulty bodies if
  /// those were all the errors, and none of them is used.
  std::vector<const clang::Stmt *> release();

private:
  bool isHarmless(const clang::FunctionDecl &Template) const;

  clang::CompilerInstance &Compiler;
  clang::DiagnosticConsumer &Next;
  std::unique_ptr<clang::DiagnosticConsumer> OwnedNext;
  llvm::MapVector<const clang::FunctionDecl *,
                  std::vector<clang::StoredDiagnostic>>
      Held;
  /// Whose error the coming notes belong to, if it is held.
  const clang::FunctionDecl *Current = nullptr;
  bool IsHolding = true, HasOtherErrors = false;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_TEMPLATEERRORS_H
