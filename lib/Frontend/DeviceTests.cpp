//===- DeviceTests.cpp - `if constexpr` on where code runs ----------------===//

#include "Frontend/DeviceTests.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

constexpr StringRef Routine = "acc_on_device", StandIn = "accc_runs_on",
                    Builtin = "__builtin_is_device_code";

bool isWord(const Token &Tok, StringRef Word) {
  return Tok.is(tok::raw_identifier) && Tok.getRawIdentifier() == Word;
}

/// \p Text ends with a null, as Clang's buffers do.
std::string loosened(StringRef Text, const LangOptions &Language) {
  std::string Result = Text.str();
  Lexer Words(SourceLocation(), Language, Text.begin(), Text.begin(),
              Text.end());
  auto Replace = [&](const Token &Word, StringRef By) {
    StringRef Old = Word.getRawIdentifier();
    Result.replace(Old.data() - Text.data(), Old.size(),
                   By.str().append(Old.size() - By.size(), ' '));
  };
  Token Tok;
  auto Next = [&] {
    Words.LexFromRawLexer(Tok);
    return Tok.isNot(tok::eof);
  };
  while (Next()) {
    if (!isWord(Tok, "if") || !Next() || !isWord(Tok, "constexpr"))
      continue;
    const Token Keyword = Tok;
    SmallVector<Token> Names;
    int Depth = 0;
    while (Next() && (Depth += Tok.is(tok::l_paren) - Tok.is(tok::r_paren)) > 0)
      if (Tok.is(tok::raw_identifier) && !isWord(Tok, "not") &&
          !Tok.getRawIdentifier().starts_with("acc_device_"))
        Names.push_back(Tok);
    // Any other part of a condition may be there to discard a branch.
    if (Names.empty() || !all_of(Names, [](const Token &Name) {
          return isWord(Name, Routine) || isWord(Name, Builtin);
        }))
      continue;
    Replace(Keyword, "");
    for (const Token &Name : Names)
      if (isWord(Name, Routine))
        Replace(Name, StandIn);
  }
  return Result;
}

void loosen(Preprocessor &PP, FileEntryRef File) {
  SourceManager &SM = PP.getSourceManager();
  std::optional<MemoryBufferRef> Buffer = SM.getMemoryBufferForFileOrNone(File);
  if (!Buffer)
    return;
  StringRef Text = Buffer->getBuffer();
  if (!Text.contains(Routine) && !Text.contains(Builtin))
    return;
  if (std::string New = loosened(Text, PP.getLangOpts()); New != Text)
    SM.overrideFileContents(
        File, MemoryBuffer::getMemBufferCopy(New, File.getName()));
}

class IncludeListener : public PPCallbacks {
public:
  explicit IncludeListener(Preprocessor &PP) : PP(PP) {}

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (File && Seen.insert(*File).second)
      loosen(PP, *File);
  }

private:
  Preprocessor &PP;
  DenseSet<const FileEntry *> Seen;
};

} // namespace

void loosenDeviceTests(Preprocessor &PP) {
  if (!PP.getLangOpts().CPlusPlus)
    return;
  PP.setPredefines(
      ("#define " + StandIn + " " + Routine + "\n" + PP.getPredefines()).str());
  const SourceManager &SM = PP.getSourceManager();
  if (OptionalFileEntryRef Main = SM.getFileEntryRefForID(SM.getMainFileID()))
    loosen(PP, *Main);
  PP.addPPCallbacks(std::make_unique<IncludeListener>(PP));
}

SmallVector<FileID> filesWithDeviceTests(const Preprocessor &PP) {
  const SourceManager &SM = PP.getSourceManager();
  SmallVector<FileID> Files;
  for (unsigned Index = 1; Index < SM.local_sloc_entry_size(); ++Index)
    if (const SrcMgr::SLocEntry &Entry = SM.getLocalSLocEntry(Index);
        Entry.isFile() && Entry.getFile().getContentCache().BufferOverridden)
      Files.push_back(
          SM.getFileID(SourceLocation::getFromRawEncoding(Entry.getOffset())));
  return Files;
}

} // namespace accc::frontend
