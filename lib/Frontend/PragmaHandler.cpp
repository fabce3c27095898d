//===- PragmaHandler.cpp - Taking `#pragma acc` from Clang ----------------===//

#include "Frontend/PragmaHandler.h"

#include "Frontend/Errors.h"
#include "Frontend/Grammar.h"

#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

/// Pragmas that insist on a loop right after them, where a carrier may stand.
constexpr std::pair<StringRef, StringRef> LoopPragmas[] = {
    {"", "unroll"},           {"", "nounroll"},  {"", "unroll_and_jam"},
    {"", "nounroll_and_jam"}, {"GCC", "unroll"}, {"GCC", "nounroll"},
    {"clang", "loop"},
};

/// The parser adds its handlers when it is made, which is after our last hook
/// and before the first pragma.
struct BeforeFirstPragma : PPCallbacks {
  explicit BeforeFirstPragma(std::function<void()> Action)
      : Action(std::move(Action)) {}
  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    if (Action)
      std::exchange(Action, nullptr)();
  }
  std::function<void()> Action;
};

bool checkFollower(Preprocessor &PP, const Directive &D) {
  if (!D.governsStatement())
    return true;
  Token Next;
  PP.Lex(Next);
  PP.EnterToken(Next, /*IsReinject=*/false);
  if (!Next.isOneOf(tok::r_brace, tok::kw_else, tok::eof))
    return true;
  reportError(PP.getDiagnostics(), D.Where,
              "'" + nameOf(D) + "' must be followed by a statement");
  return false;
}

} // namespace

void DirectiveHandler::install(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<BeforeFirstPragma>(
      [this, &PP] { replaceParserHandlers(PP); }));
}

void DirectiveHandler::replaceParserHandlers(Preprocessor &PP) {
  // Handlers are removed by name, so the parser will remove ours in the end.
  auto Replace = [&](StringRef Space, PragmaHandler *Handler) {
    PP.RemovePragmaHandler(Space, Handler);
    PP.AddPragmaHandler(Space, Handler);
  };
  Replace("", this);
  for (auto [Space, Name] : LoopPragmas)
    Replace(Space, &Silencers.emplace_back(Name));
}

void DirectiveHandler::HandlePragma(Preprocessor &PP,
                                    PragmaIntroducer Introducer, Token &) {
  auto &[Entry, Logged] = *Log.Pragmas.rbegin();
  std::vector<Token> Tokens;
  do {
    Token &Tok = Tokens.emplace_back();
    PP.Lex(Tok);
    if (Tok.isExpandDisabled())
      Logged.Unexpanded.insert(PP.getSpelling(Tok));
  } while (Tokens.back().isNot(tok::eod));

  std::optional<ParsedDirective> Parsed =
      parseDirective(PP, Introducer.Loc, Tokens, Ranges);
  if (!Parsed)
    return;
  Directive &D = Parsed->Pragma;
  D.Entry = Entry;
  if (Ranges != RangeRule::ByDirective)
    D.InclusiveRanges = Ranges == RangeRule::Inclusive;
  // As a mere hint, it must not take the place of the body.
  D.LeadsBody = D.Kind == DirectiveKind::Cache &&
                (AwaitsBody == Entry ||
                 (Entry && Log.Tokens[Entry - 1].isOneOf(
                               tok::r_paren, tok::kw_else, tok::kw_do)));
  if (D.governsStatement())
    AwaitsBody = Entry + 1;
  if (checkPosition(PP, D) && checkFollower(PP, D))
    Pragmas.insert(PP, *Parsed);
}

/// Catches what Clang would blame on the tokens of the carrier.
bool DirectiveHandler::checkPosition(Preprocessor &PP, const Directive &D) {
  if (D.Kind == DirectiveKind::Routine)
    return true;
  for (; Counted < D.Entry; ++Counted)
    Depth += Log.Tokens[Counted].is(tok::l_brace) -
             Log.Tokens[Counted].is(tok::r_brace);
  auto Before = reverse(ArrayRef(Log.Tokens).take_front(D.Entry));
  auto Previous =
      find_if(Before, [](const Token &Tok) { return Tok.isNot(tok::unknown); });
  StringRef Fault;
  if (Depth == 0 && D.Kind != DirectiveKind::Declare)
    Fault = "must be inside a function";
  else if (Previous != Before.end() &&
           !Previous->isOneOf(tok::semi, tok::l_brace, tok::r_brace,
                              tok::r_paren, tok::r_square, tok::colon,
                              tok::kw_else, tok::kw_do))
    Fault = "cannot stand in the middle of a statement";
  if (!Fault.empty())
    reportError(PP.getDiagnostics(), D.Where, "'" + nameOf(D) + "' " + Fault);
  return Fault.empty();
}

} // namespace accc::frontend
