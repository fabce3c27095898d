//===- Errors.h - Located errors --------------------------------*- C++ -*-===//

#ifndef ACCC_FRONTEND_ERRORS_H
#define ACCC_FRONTEND_ERRORS_H

#include "IR/Message.h"

#include "clang/Basic/Diagnostic.h"

#include "llvm/ADT/Twine.h"

namespace accc::frontend {

inline clang::DiagnosticBuilder reportError(clang::DiagnosticsEngine &Diags,
                                            clang::SourceLocation Where,
                                            const llvm::Twine &Message) {
  clang::DiagnosticBuilder Builder = Diags.Report(
      Where, Diags.getCustomDiagID(clang::DiagnosticsEngine::Error, "%0"));
  Builder << Message.str();
  return Builder;
}

inline void reportWarning(clang::DiagnosticsEngine &Diags,
                          clang::SourceLocation Where,
                          const ir::Message &Message) {
  Diags.Report(Where,
               Diags.getCustomDiagID(clang::DiagnosticsEngine::Warning, "%0"))
      << Message.text();
}

} // namespace accc::frontend

#endif // ACCC_FRONTEND_ERRORS_H
