//===- HostAccesses.cpp - Host code that touches resident data ------------===//

#include "Rewrite/HostAccesses.h"

#include "Frontend/Grammar.h"
#include "Frontend/Holders.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;

namespace accc::rewrite {
namespace {

using Declarations = SmallPtrSet<const Decl *, 8>;

/// Walks one function in the order of its text.
class AccessMarker {
public:
  AccessMarker(const Unit &U, Editor &Source,
               const Declarations &WithDirectives, size_t FirstEntry)
      : U(U), Source(Source), WithDirectives(WithDirectives),
        FirstEntry(FirstEntry) {}

  void walk(const Stmt *S) {
    if (!S || isa<LambdaExpr, UnaryExprOrTypeTraitExpr, AsmStmt>(S))
      return;
    if (std::optional<Construct> C = U.Pragmas.read(S))
      return construct(*C);
    if (auto [Place, Reads] = accessBy(S); Place)
      access(S, Place->IgnoreParens(), Reads);
    if (const auto *Call = dyn_cast<CallExpr>(S); Call && !OnDevice)
      passes(Call);
    for (const Stmt *Child : S->children())
      walk(Child);
  }

private:
  bool mentionsResident(const Stmt *S) const {
    const auto *Part = dyn_cast_or_null<Expr>(S);
    return Part && (isResident(holdersOf(Part, U.Context)) ||
                    any_of(Part->children(), [&](const Stmt *Child) {
                      return mentionsResident(Child);
                    }));
  }

  bool isResident(ArrayRef<const Decl *> Holders) const {
    return any_of(Holders,
                  [&](const Decl *Each) { return Resident.contains(Each); });
  }

  /// A function with directives is taken to work on the device's copy.
  void passes(const CallExpr *Call) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    if (Callee && WithDirectives.contains(Callee->getCanonicalDecl()))
      return;
    for (const Expr *Arg : Call->arguments()) {
      QualType Ty = Arg->getType();
      if (Ty->isObjectPointerType() &&
          !Ty->getPointeeType().isConstQualified() &&
          !Arg->HasSideEffects(U.Context) && mentionsResident(Arg))
        mark(Arg, Arg, "ACCC_HOST_PASS");
    }
  }

  Declarations namedBy(const Directive &D,
                       function_ref<bool(ClauseKind)> Counts) const {
    Declarations Named;
    for (const Clause &C : D.Clauses)
      if (Counts(C.Kind))
        for (const Section &Item : C.Sections)
          if (auto Holders = holdersOf(Item.Base.Value, U.Context);
              !Holders.empty())
            Named.insert(Holders.front());
    return Named;
  }

  void construct(const Construct &C) {
    using enum ClauseKind;
    const Directive &D = C.Pragma;
    if (D.isCompute() || D.Kind == DirectiveKind::HostData) {
      SaveAndRestore Inside(OnDevice, true);
      return walk(C.Governed);
    }
    auto Holds = [](ClauseKind Kind) {
      return has(Kind, clause::MapsData) || Kind == Present;
    };
    Declarations Before = Resident;
    if (D.Kind != DirectiveKind::ExitData)
      Resident.insert_range(namedBy(D, Holds));
    walk(C.Governed);
    if (D.Kind != DirectiveKind::Data && D.Kind != DirectiveKind::ExitData)
      return;
    // What a kernel wrote stays stale unless it is copied back.
    Declarations Returned = namedBy(D, [](ClauseKind Kind) {
      return is_contained({Copy, CopyOut, Present}, Kind);
    });
    for (const Decl *Gone : namedBy(
             D, [&](ClauseKind Kind) { return Holds(Kind) || Kind == Delete; }))
      if ((Returned.contains(Gone) || !WrittenOnDevice.contains(Gone)) &&
          (D.Kind == DirectiveKind::ExitData || !Before.contains(Gone)))
        Resident.erase(Gone);
  }

  void access(const Stmt *Whole, const Expr *Place, bool Reads) {
    if (!Place->getType()->isRealType() ||
        Place->getObjectKind() != OK_Ordinary)
      return;
    SmallVector<const Decl *> Holders = holdersOf(Place, U.Context);
    if (OnDevice && !isa<CastExpr>(Whole))
      WrittenOnDevice.insert_range(Holders);
    bool MayBeConstant =
        !Holders.empty() &&
        cast<ValueDecl>(Holders.back())->getType().isConstant(U.Context) &&
        !cast<ValueDecl>(Holders.back())->getType()->isPointerType();
    if (!OnDevice && !MayBeConstant && isResident(Holders))
      mark(Whole, Place, Reads ? "ACCC_HOST_READ" : "ACCC_HOST_WRITE");
  }

  /// Null inside a macro, which an edit would expand.
  std::optional<size_t> entryOf(SourceLocation Where, size_t From) const {
    return Where.isFileID() ? U.Log.find(Where, From) : std::nullopt;
  }

  void mark(const Stmt *Whole, const Expr *Place, StringRef Macro) {
    std::optional<size_t> First = entryOf(Whole->getBeginLoc(), FirstEntry);
    if (!First)
      return;
    std::optional<size_t> Last = entryOf(Whole->getEndLoc(), *First),
                          Begin = entryOf(Place->getBeginLoc(), *First),
                          End = entryOf(Place->getEndLoc(), *First);
    if (!Last || !Begin || !End)
      return;
    auto Tokens = ArrayRef(U.Log.Tokens).slice(*Begin, *End + 1 - *Begin);
    if (any_of(Tokens, std::mem_fn(&Token::isExpandDisabled)) ||
        !Marked.insert({*First, *Last}).second)
      return;
    Source.insertBefore(
        *First, ("(" + Macro + "((" + spell(U.PP, Tokens) + ")), ").str());
    Source.insertAfter(*Last, ")");
  }

  const Unit &U;
  Editor &Source;
  const Declarations &WithDirectives;
  const size_t FirstEntry;
  Declarations Resident, WrittenOnDevice;
  DenseSet<std::pair<size_t, size_t>> Marked;
  bool OnDevice = false;
};

} // namespace

void markHostAccesses(const Unit &U, Editor &Source) {
  Declarations WithDirectives, Done;
  for (const Site &S : U.Sites)
    if (S.Function)
      WithDirectives.insert(S.Function->getCanonicalDecl());
  for (const Site &S : U.Sites) {
    const Directive &D = S.What.Pragma;
    // The text of a template has to serve all of its instantiations.
    if (!S.Function || S.Function->isTemplateInstantiation() ||
        S.Function->isConstexpr() ||
        !is_contained({DirectiveKind::Data, DirectiveKind::EnterData,
                       DirectiveKind::Declare},
                      D.Kind) ||
        !Done.insert(S.Function).second)
      continue;
    std::optional<size_t> End = U.Log.find(S.Function->getEndLoc(), D.Entry);
    std::optional<size_t> Begin = U.Log.find(S.Function->getLocation());
    // OpenMP insists on the forms of its statements.
    if (Begin && End && !U.Log.hasOpenMP(*Begin, *End))
      AccessMarker(U, Source, WithDirectives, D.Entry)
          .walk(S.Function->getBody());
  }
}

} // namespace accc::rewrite
