//===- SourceLog.cpp - What the preprocessor saw, in order ----------------===//

#include "Frontend/SourceLog.h"

#include "clang/Lex/Preprocessor.h"
#include "clang/Lex/TokenConcatenation.h"

using namespace clang;

namespace accc::frontend {
namespace {

class Listener : public PPCallbacks {
public:
  Listener(Preprocessor &PP, SourceLog &Log) : PP(PP), Log(Log) {}

  void PragmaDirective(SourceLocation Where,
                       PragmaIntroducerKind Introducer) override {
    if (Introducer == PIK___pragma)
      return;
    auto &Current = *static_cast<Lexer *>(PP.getCurrentLexer());
    const char *Begin = Current.getBufferLocation();
    const char *End = endOfLine(Current);
    LoggedPragma Pragma{StringRef(Begin, End - Begin).trim().str(), {}};
    if (Introducer == PIK_HashPragma)
      Pragma.End = Current.getSourceLocation(End);
    else // This place reads as an expansion of the whole `_Pragma(...)`.
      Where = Current.getSourceLocation();
    Log.Pragmas[Log.Tokens.size()] = std::move(Pragma);
    Token &Mark = Log.Tokens.emplace_back();
    Mark.startToken();
    Mark.setLocation(Where);
  }

  void InclusionDirective(SourceLocation Hash, const Token &Keyword, StringRef,
                          bool IsAngled, CharSourceRange Name,
                          OptionalFileEntryRef File, StringRef Folder,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (!File)
      return;
    const SourceManager &SM = PP.getSourceManager();
    SourceLocation End = Name.getEnd();
    if (End.isMacroID())
      End = PP.getLocForEndOfToken(
          SM.getExpansionRange(Name.getBegin()).getEnd());
    OptionalFileEntryRef Includer = SM.getFileEntryRefForID(SM.getFileID(Hash));
    Log.Includes.push_back({Hash, End, *File,
                            PP.getSpelling(Keyword) == "include_next" ||
                                (!IsAngled && Includer &&
                                 Includer->getDir().getName() == Folder)});
  }

  void MacroExpands(const Token &Name, const MacroDefinition &, SourceRange,
                    const MacroArgs *) override {
    if (Name.getIdentifierInfo()->isStr("__COUNTER__"))
      Log.Counts.push_back(
          PP.getSourceManager().getExpansionLoc(Name.getLocation()));
  }

  void LexedFileChanged(FileID File, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::EnterFile && !Log.Includes.empty())
      Log.Includes.back().Entered = File;
  }

private:
  /// Looks ahead, past continued lines and comments.
  const char *endOfLine(const Lexer &Current) const {
    StringRef Buffer = Current.getBuffer();
    Lexer Ahead(SourceLocation(), PP.getLangOpts(), Buffer.begin(),
                Current.getBufferLocation(), Buffer.end());
    Ahead.setParsingPreprocessorDirective(true);
    Token Tok;
    do
      Ahead.LexFromRawLexer(Tok);
    while (!Tok.isOneOf(tok::eod, tok::eof));
    return Ahead.getBufferLocation() - Tok.getLength();
  }

  Preprocessor &PP;
  SourceLog &Log;
};

} // namespace

void SourceLog::listenTo(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Listener>(PP, *this));
  PP.setTokenWatcher([this](const Token &Tok) {
    if (!Tok.isAnnotation())
      Tokens.push_back(Tok);
  });
}

std::optional<size_t> SourceLog::find(SourceLocation Where, size_t From) const {
  for (size_t Entry = From; Entry < Tokens.size(); ++Entry)
    if (Tokens[Entry].getLocation() == Where)
      return Entry;
  return std::nullopt;
}

bool SourceLog::hasOpenMP(size_t First, size_t Last) const {
  return std::any_of(
      Pragmas.lower_bound(First), Pragmas.upper_bound(Last),
      [](const auto &Entry) { return Entry.second.Text.starts_with("omp"); });
}

std::string spell(const Preprocessor &PP, ArrayRef<Token> Tokens) {
  TokenConcatenation Gluing(PP);
  std::string Text;
  Token Previous, BeforePrevious;
  Previous.startToken();
  BeforePrevious.startToken();
  for (const Token &Tok : Tokens) {
    if (!Text.empty() && (Tok.hasLeadingSpace() || Tok.isAtStartOfLine() ||
                          Gluing.AvoidConcat(BeforePrevious, Previous, Tok)))
      Text += ' ';
    Text += PP.getSpelling(Tok);
    BeforePrevious = std::exchange(Previous, Tok);
  }
  return Text;
}

} // namespace accc::frontend
