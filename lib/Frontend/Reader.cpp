//===- Reader.cpp - Running Clang over a file -----------------------------===//

#include "Frontend/Reader.h"

#include "Frontend/DeviceTests.h"
#include "Frontend/PragmaHandler.h"
#include "Frontend/TemplateErrors.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Driver/CreateInvocationFromArgs.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Serialization/ASTReader.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

/// The host compiler is the judge of the flags, so faults in them pass here.
std::shared_ptr<CompilerInvocation>
makeInvocation(ArrayRef<std::string> Command) {
  DiagnosticOptions Quiet;
  CreateInvocationOptions Options;
  Options.Diags = CompilerInstance::createDiagnostics(
      *vfs::getRealFileSystem(), Quiet, new IgnoringDiagConsumer);
  Options.RecoverOnError = true;
  return createInvocation(
      map_to_vector(Command,
                    [](const std::string &Arg) { return Arg.c_str(); }),
      Options);
}

/// A precompiled header fits only the host compiler's flags, so its source is
/// read in its place.
void avoidPrecompiledHeader(CompilerInstance &Compiler) {
  PreprocessorOptions &Opts = Compiler.getPreprocessorOpts();
  if (Opts.ImplicitPCHInclude.empty())
    return;
  FileManager Files(Compiler.getFileSystemOpts());
  std::string Header = ASTReader::getOriginalSourceFile(
      std::exchange(Opts.ImplicitPCHInclude, ""), Files,
      Compiler.getPCHContainerReader(), Compiler.getDiagnostics());
  // CMake names both.
  llvm::erase_if(Opts.Includes, [&](StringRef Other) {
    return sys::fs::equivalent(Other, Header);
  });
  if (!Header.empty())
    Opts.Includes.insert(Opts.Includes.begin(), Header);
}

bool execute(std::shared_ptr<CompilerInvocation> Invocation,
             FrontendAction &Action, DiagnosticConsumer *Consumer) {
  CompilerInstance Compiler(std::move(Invocation));
  Compiler.createVirtualFileSystem();
  Compiler.createDiagnostics(Consumer, /*ShouldOwnClient=*/!Consumer);
  avoidPrecompiledHeader(Compiler);
  return Compiler.ExecuteAction(Action);
}

/// Counts nothing, so that Clang prints no sum of errors.
struct FirstError : DiagnosticConsumer {
  void HandleDiagnostic(DiagnosticsEngine::Level Level,
                        const Diagnostic &Info) override {
    if (Level >= DiagnosticsEngine::Error && Text.empty())
      Info.FormatDiagnostic(Text);
  }
  SmallString<64> Text;
};

class SurveyAction : public PreprocessorFrontendAction {
public:
  explicit SurveyAction(Survey &Found) : Found(Found) {}

  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    Found.Refusal.reset();
    PP.IgnorePragmas();
    PP.AddPragmaHandler(new Spotter(Found));
    PP.AddPragmaHandler(new OpenMPSpotter(Found));
    loosenDeviceTests(PP);
    PP.EnterMainSourceFile();
    const IdentifierInfo *Restrict = PP.getIdentifierInfo("restrict");
    Token Tok;
    bool AfterPointer = false, MayQualify = false;
    do {
      PP.Lex(Tok);
      // `*restrict p` and `*restrict,` qualify; `*restrict = p` declares.
      Found.UsesRestrict |=
          MayQualify && Tok.isOneOf(tok::identifier, tok::kw_const, tok::star);
      MayQualify = AfterPointer && Tok.is(tok::identifier) &&
                   Tok.getIdentifierInfo() == Restrict;
      Found.NamesStatus |= Tok.is(tok::identifier) && namesStatus(PP, Tok);
      AfterPointer =
          Tok.isOneOf(tok::star, tok::amp, tok::kw_const, tok::identifier);
    } while (Tok.isNot(tok::eof));
    Found.UsesRestrict &= PP.getLangOpts().CPlusPlus;
    Found.HasDeviceTests = !filesWithDeviceTests(PP).empty();
    Found.Digest = digestOf(PP.getSourceManager());
  }

private:
  static uint64_t digestOf(const SourceManager &Sources) {
    std::string Digests;
    for (unsigned Index = 1; Index < Sources.local_sloc_entry_size(); ++Index)
      if (const SrcMgr::SLocEntry &Entry = Sources.getLocalSLocEntry(Index);
          Entry.isFile())
        Digests += utohexstr(xxh3_64bits(
            Entry.getFile().getContentCache().getBufferDataIfLoaded().value_or(
                "")));
    return xxh3_64bits(Digests);
  }

  static bool namesStatus(const Preprocessor &PP, const Token &Tok) {
    const SourceManager &Sources = PP.getSourceManager();
    return is_contained({"__errno_location", "perror", "fetestexcept",
                         "fegetexceptflag", "feupdateenv"},
                        Tok.getIdentifierInfo()->getName()) &&
           !Sources.isInSystemHeader(
               Sources.getExpansionLoc(Tok.getLocation()));
  }

  struct Spotter : PragmaHandler {
    explicit Spotter(Survey &Found) : PragmaHandler("acc"), Found(Found) {}
    void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Tok) override {
      std::vector<Token> Tokens;
      for (PP.Lex(Tok); Tok.isNot(tok::eod); PP.Lex(Tok))
        Tokens.push_back(Tok);
      Found.Directives.push_back("#pragma acc " + spell(PP, Tokens));
    }
    Survey &Found;
  };

  struct OpenMPSpotter : PragmaHandler {
    explicit OpenMPSpotter(Survey &Found)
        : PragmaHandler("omp"), Found(Found) {}
    void HandlePragma(Preprocessor &PP, PragmaIntroducer, Token &Tok) override {
      PP.LexUnexpandedToken(Tok);
      Found.HasParallelOpenMP |= PP.getSpelling(Tok) == "parallel";
    }
    Survey &Found;
  };

  Survey &Found;
};

/// libstdc++ keeps the members of std::string in its binary, unless this macro
/// is -1. Kernels need their bodies.
class StringInstantiator : public PPCallbacks {
public:
  explicit StringInstantiator(Preprocessor &PP) : PP(PP) {
    // The others end with the headers that -include names.
    PP.setPredefines("#define __ACCC_OWN_STRINGS -1\n" + PP.getPredefines());
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    if (Name.getIdentifierInfo()->isStr("_GLIBCXX_EXTERN_TEMPLATE"))
      PP.appendDefMacroDirective(
          Name.getIdentifierInfo(),
          PP.getMacroInfo(PP.getIdentifierInfo("__ACCC_OWN_STRINGS")),
          Name.getLocation());
  }

private:
  Preprocessor &PP;
};

class ReadAction : public ASTFrontendAction {
public:
  ReadAction(RangeRule Ranges, function_ref<void(Unit &)> Use)
      : Handler(Log, Pragmas, Ranges), Use(Use) {}

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Preprocessor &PP = Compiler.getPreprocessor();
    Log.listenTo(PP);
    Handler.install(PP);
    loosenDeviceTests(PP);
    PP.addPPCallbacks(std::make_unique<StringInstantiator>(PP));
    return std::make_unique<InstantiationListener>(Errors);
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    Errors.emplace(Compiler);
    ASTFrontendAction::ExecuteAction();
    const DiagnosticsEngine &Diags = Compiler.getDiagnostics();
    Unit U{Compiler.getASTContext(), Compiler.getPreprocessor(), Log, Pragmas};
    U.FaultyBodies = Errors->release();
    Errors.reset();
    if (!Diags.hasErrorOccurred())
      findSites(U);
    if (!Diags.hasErrorOccurred())
      Use(U);
  }

private:
  struct InstantiationListener : ASTConsumer {
    explicit InstantiationListener(std::optional<TemplateErrors> &Errors)
        : Errors(Errors) {}
    void HandleCXXImplicitFunctionInstantiation(FunctionDecl *F) override {
      Errors->noteInstantiation(*F);
    }
    bool HandleTopLevelDecl(DeclGroupRef Group) override {
      for (const Decl *D : Group)
        if (const auto *F = dyn_cast<FunctionDecl>(D))
          Errors->noteInstantiation(*F);
      return true;
    }
    std::optional<TemplateErrors> &Errors;
  };

  std::optional<TemplateErrors> Errors;
  SourceLog Log;
  Carriers Pragmas;
  DirectiveHandler Handler;
  function_ref<void(Unit &)> Use;
};

} // namespace

Survey survey(ArrayRef<std::string> Command, StringRef ScratchFile) {
  Survey Found{.Refusal = "it takes no such command"};
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Command);
  if (!Invocation)
    return Found;
  std::string &Rule = Invocation->getDependencyOutputOpts().OutputFile;
  if (!Rule.empty())
    Found.DependencyFile = std::exchange(Rule, ScratchFile.str());
  SurveyAction Action(Found);
  FirstError Objection;
  execute(Invocation, Action, &Objection);
  if (Found.Refusal)
    Found.Refusal = Objection.Text.str();
  return Found;
}

bool read(ArrayRef<std::string> Command, RangeRule Ranges,
          function_ref<void(Unit &)> Use, bool Quietly) {
  std::shared_ptr<CompilerInvocation> Invocation = makeInvocation(Command);
  if (!Invocation)
    return false;
  Invocation->getDependencyOutputOpts() = {};
  // Warnings come from the host compiler, once.
  Invocation->getDiagnosticOpts().Warnings = {"no-everything"};
  Invocation->getDiagnosticOpts().IgnoreWarnings = true;
  ReadAction Action(Ranges, Use);
  FirstError Unheard;
  return execute(Invocation, Action, Quietly ? &Unheard : nullptr);
}

} // namespace accc::frontend
