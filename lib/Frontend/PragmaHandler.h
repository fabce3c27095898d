//===- PragmaHandler.h - Taking `#pragma acc` from Clang --------*- C++ -*-===//

#ifndef ACCC_FRONTEND_PRAGMAHANDLER_H
#define ACCC_FRONTEND_PRAGMAHANDLER_H

#include "Frontend/Reader.h"

#include "clang/Lex/Pragma.h"

namespace accc::frontend {

/// Parses each directive, and hands Clang's parser its carrier.
class DirectiveHandler : public clang::PragmaHandler {
public:
  DirectiveHandler(SourceLog &Log, Carriers &Pragmas, RangeRule Ranges)
      : PragmaHandler("acc"), Log(Log), Pragmas(Pragmas), Ranges(Ranges) {}

  /// The handler must outlive the parser.
  void install(clang::Preprocessor &PP);
  void HandlePragma(clang::Preprocessor &PP, clang::PragmaIntroducer Introducer,
                    clang::Token &Name) override;

private:
  void replaceParserHandlers(clang::Preprocessor &PP);
  bool checkPosition(clang::Preprocessor &PP, const Directive &D);

  SourceLog &Log;
  Carriers &Pragmas;
  RangeRule Ranges;
  std::deque<clang::EmptyPragmaHandler> Silencers;
  /// The depth of braces before the entry Counted.
  int Depth = 0;
  size_t Counted = 0;
  /// The entry after the last directive that governs a statement.
  std::optional<size_t> AwaitsBody;
};

} // namespace accc::frontend

#endif // ACCC_FRONTEND_PRAGMAHANDLER_H
