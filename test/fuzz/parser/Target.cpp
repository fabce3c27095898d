//===- Target.cpp - Any text after `#pragma acc`, from libFuzzer ----------===//
//
// The parser must give a directive or one error, and stay within its tokens.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Parser.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"

#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace {

/// One source file, whose only line each input overwrites.
class Line {
public:
  Line() {
    Clang.createVirtualFileSystem();
    Clang.createDiagnostics(new DiagnosticConsumer);
    CompilerInvocation::CreateFromArgs(Clang.getInvocation(), {"-xc++"},
                                       Clang.getDiagnostics());
    Clang.createTarget();
    Clang.createFileManager();
    Clang.createSourceManager();
    Clang.createPreprocessor(TU_Complete);
    File = Clang.getSourceManager().createFileID(
        llvm::MemoryBufferRef(Text, "directive"));
  }

  void parse(llvm::StringRef Input) {
    std::ranges::fill(Text, ' ');
    llvm::copy(Input.take_front(Text.size()), Text.begin());
    std::vector<Token> Tokens = lex();
    DiagnosticConsumer &Messages = Clang.getDiagnosticClient();
    Messages.clear();
    auto Parsed = accc::frontend::parseDirective(
        Clang.getPreprocessor(), Tokens[0].getLocation(), Tokens,
        Input.size() % 2 ? accc::frontend::RangeRule::Counts
                         : accc::frontend::RangeRule::ByDirective);
    if (Messages.getNumErrors() != (Parsed ? 0 : 1))
      std::abort();
    if (Parsed)
      for (llvm::ArrayRef<Token> Operand : Parsed->Expressions)
        if (Operand.empty() || Operand.back().is(tok::eod))
          std::abort();
  }

private:
  std::vector<Token> lex() {
    const SourceManager &Sources = Clang.getSourceManager();
    Lexer Raw(File, Sources.getBufferOrFake(File), Sources,
              Clang.getLangOpts());
    std::vector<Token> Tokens;
    do {
      Raw.LexFromRawLexer(Tokens.emplace_back());
      if (Tokens.back().is(tok::raw_identifier))
        Clang.getPreprocessor().LookUpIdentifierInfo(Tokens.back());
    } while (Tokens.back().isNot(tok::eof));
    Tokens.back().setKind(tok::eod);
    // With no slack, ASan sees a step past the end.
    return {Tokens.begin(), Tokens.end()};
  }

  std::string Text = std::string(200, ' ');
  CompilerInstance Clang;
  FileID File;
};

} // namespace

// NOLINTBEGIN(readability-identifier-naming, bugprone-reserved-identifier)
/// Clang's allocators are inline, and its library does not poison as they do.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:detect_leaks=0";
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  static Line &Source = *new Line;
  Source.parse({Data, Size});
  return 0;
}
// NOLINTEND(readability-identifier-naming, bugprone-reserved-identifier)
