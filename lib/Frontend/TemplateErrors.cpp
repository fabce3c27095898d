//===- TemplateErrors.cpp - Errors in templates that none uses ------------===//

#include "Frontend/TemplateErrors.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Sema/Sema.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

/// The outermost function template whose definition is being parsed.
static const FunctionDecl *templateBeingParsed(const Sema &S) {
  const FunctionDecl *Outermost = nullptr;
  for (const DeclContext *Scope = S.CurContext; Scope;
       Scope = Scope->getLexicalParent())
    if (const auto *Function = dyn_cast<FunctionDecl>(Scope))
      Outermost = Function;
  return Outermost && Outermost->isDependentContext() &&
                 !S.inTemplateInstantiation()
             ? Outermost
             : nullptr;
}

TemplateErrors::TemplateErrors(CompilerInstance &Compiler)
    : Compiler(Compiler), Next(Compiler.getDiagnosticClient()),
      OwnedNext(Compiler.getDiagnostics().takeClient()) {
  Compiler.getDiagnostics().setClient(this, /*ShouldOwnClient=*/false);
}

TemplateErrors::~TemplateErrors() {
  Compiler.getDiagnostics().setClient(&Next, OwnedNext.release() != nullptr);
}

void TemplateErrors::HandleDiagnostic(DiagnosticsEngine::Level Level,
                                      const Diagnostic &Info) {
  if (Level != DiagnosticsEngine::Note) {
    // After an error of syntax, what follows may be misread.
    bool IsSemantic = Info.getID() >= diag::DIAG_START_SEMA &&
                      Info.getID() < diag::DIAG_START_ANALYSIS;
    Current = IsHolding && Level == DiagnosticsEngine::Error && IsSemantic
                  ? templateBeingParsed(Compiler.getSema())
                  : nullptr;
  }
  if (Current) {
    Held[Current].emplace_back(Level, Info);
    return;
  }
  HasOtherErrors |= Level >= DiagnosticsEngine::Error;
  Next.HandleDiagnostic(Level, Info);
}

void TemplateErrors::noteInstantiation(const FunctionDecl &Instance) {
  HasOtherErrors |= Held.contains(Instance.getTemplateInstantiationPattern());
}

bool TemplateErrors::isHarmless(const FunctionDecl &Template) const {
  const SourceManager &SM = Compiler.getSourceManager();
  const auto *Body = dyn_cast_or_null<CompoundStmt>(Template.getBody());
  return Body && !Template.isInvalidDecl() &&
         SM.isBeforeInTranslationUnit(
             Body->getBeginLoc(),
             Held.find(&Template)->second[0].getLocation());
}

std::vector<const Stmt *> TemplateErrors::release() {
  IsHolding = false;
  if (Held.empty())
    return {};
  DiagnosticsEngine &Diags = Compiler.getDiagnostics();
  if (HasOtherErrors || !all_of(Held, [&](const auto &Each) {
        return isHarmless(*Each.first);
      })) {
    for (const auto &Errors : make_second_range(Held))
      for (const StoredDiagnostic &Each : Errors)
        Diags.Report(Each);
    return {};
  }
  Diags.Reset(/*soft=*/true);
  std::vector<const Stmt *> Bodies;
  for (const auto &[Template, Errors] : Held) {
    Diags.Report(Errors[0].getLocation(),
                 Diags.getCustomDiagID(DiagnosticsEngine::Warning,
                                       "%0; this template cannot be used"))
        << Errors[0].getMessage();
    Bodies.push_back(Template->getBody());
  }
  return Bodies;
}

} // namespace accc::frontend
