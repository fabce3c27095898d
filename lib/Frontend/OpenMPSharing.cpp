//===- OpenMPSharing.cpp - Whose a variable is in an OpenMP team ----------===//

#include "Frontend/OpenMPSharing.h"

#include "Frontend/AST.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

/// These say nothing of variables, and allow iterations in any order.
constexpr StringRef Harmless[] = {
    "parallel", "for",      "loop",    "simd",        "shared",
    "schedule", "collapse", "nowait",  "num_threads", "proc_bind",
    "simdlen",  "aligned",  "private", "reduction",   "default"};
/// A team of one thread needs nothing for these.
constexpr StringRef InOrder[] = {"firstprivate", "lastprivate", "linear",
                                 "ordered",      "if",          "copyin",
                                 "safelen"};

static std::optional<ir::ReductionOp> operatorNamed(StringRef Name) {
  using enum ir::ReductionOp;
  return StringSwitch<std::optional<ir::ReductionOp>>(Name)
      .Cases({"+", "-"}, Add)
      .Case("*", Mul)
      .Case("min", Min)
      .Case("max", Max)
      .Case("&", BitAnd)
      .Case("|", BitOr)
      .Case("^", BitXor)
      .Case("&&", And)
      .Case("||", Or)
      .Default(std::nullopt);
}

static size_t mentionsOf(const ValueDecl *Variable, const Stmt *Whole) {
  size_t Count = 0;
  anyPart(Whole, [&](const Stmt *S) {
    Count += isa<DeclRefExpr>(S) && cast<DeclRefExpr>(S)->getDecl() == Variable;
    return false;
  });
  return Count;
}

/// The counters that \p Loop and the loops that \p Above collapses with it do
/// not declare.
static std::vector<StringRef> countersOf(const Stmt *Loop,
                                         const OpenMPPragma &Above) {
  unsigned Depth = 1;
  for (StringRef Count : Above.itemsOf("collapse"))
    Depth = to_integer(Count, Depth) ? Depth : 2;
  std::vector<StringRef> Names;
  anyPart(Loop, [&](const Stmt *S) {
    const auto *Counted = dyn_cast<ForStmt>(S);
    if (const Expr *Set = Counted && Counted->getInit()
                              ? targetOf(Counted->getInit())
                              : nullptr)
      if (const ValueDecl *Counter = variableNamedBy(Set))
        Names.push_back(Counter->getName());
    return Counted && --Depth == 0;
  });
  return Names;
}

/// What \p S steps by a constant, or null.
static const Expr *steppedBy(const Stmt *S, const ASTContext &Context) {
  if (const auto *Step = dyn_cast<UnaryOperator>(S))
    return Step->isIncrementDecrementOp() ? Step->getSubExpr() : nullptr;
  const auto *Set = dyn_cast<BinaryOperator>(S);
  if (!Set || !Set->isAssignmentOp())
    return nullptr;
  auto IsFixed = [&](const Expr *E) {
    return !E->isValueDependent() && E->isEvaluatable(Context);
  };
  if (Set->isCompoundAssignmentOp())
    return IsFixed(Set->getRHS()) ? Set->getLHS() : nullptr;
  const auto *Sum =
      dyn_cast<BinaryOperator>(Set->getRHS()->IgnoreParenImpCasts());
  return Sum && Sum->isAdditiveOp() &&
                 (IsFixed(Sum->getLHS()) || IsFixed(Sum->getRHS()))
             ? Set->getLHS()
             : nullptr;
}

namespace {

class SharingReader {
public:
  SharingReader(const Unit &U, const OpenMPPragmas &Pragmas, const Stmt *Team)
      : U(U), Pragmas(Pragmas), Team(Team),
        IsLoop(Pragmas.sharedLoopsIn(Team).front() == Team) {}

  /// Objects if threads count themselves in \p S, outside the shared loops: if
  /// each changes what all share, by a constant or by no partial result.
  /// \p Guard is the `atomic` or `critical` around it, if any.
  void findHeadCount(const Stmt *S, StringRef Guard = {}) {
    if (!S)
      return;
    if (any_of(Pragmas.at(S), std::mem_fn(&OpenMPPragma::sharesLoop)))
      return;
    if (Guard.empty()) {
      Guard = guardOf(S);
      const auto *Call = dyn_cast<CallExpr>(S);
      StringRef Met =
          Call && Guard.empty() ? guardIn(Call->getDirectCallee()) : Guard;
      if (!Met.empty() && !usesPartial(S))
        object(Met, "");
    }
    if (const Expr *Target = targetOf(S))
      if (const ValueDecl *Variable = variableNamedBy(Target);
          Reduced.contains(Variable) && !usesPartial(S))
        object("reduction", Variable->getName());
    // The counter of a loop that merges partial results counts no threads.
    if (const auto *Counted = dyn_cast<ForStmt>(S))
      return findHeadCount(Counted->getBody(), Guard);
    if (const Expr *Count = steppedBy(S, U.Context)) {
      if (!Guard.empty())
        object(Guard, "");
      else if (Reduced.contains(variableNamedBy(Count)))
        object("reduction", variableNamedBy(Count)->getName());
    }
    for (const Stmt *Child : S->children())
      findHeadCount(Child, Guard);
  }

  void read(const Stmt *S, const OpenMPPragma &Above) {
    for (const auto &[Word, List] : Above.Words) {
      if (Word == "reduction")
        readReduction(S, List);
      // Code beside the loops may count on running so many times.
      else if (Word == "num_threads" && !IsLoop)
        object(Word, List);
      else if (Word == "default" ? List != "shared" && List != "none"
                                 : !is_contained(Harmless, Word) &&
                                       !is_contained(InOrder, Word))
        object(Word, List);
      Result.IsWhole &= is_contained(Harmless, Word);
    }
    std::vector<StringRef> Own = Above.itemsOf("private"),
                           Copied = Above.itemsOf("firstprivate");
    append_range(Own, Copied);
    if (Above.sharesLoop())
      append_range(Own, countersOf(S, Above));
    for (StringRef Name : Own)
      if (!is_contained(Above.itemsOf("lastprivate"), Name))
        if (const DeclRefExpr *Use = resolve("private", Name, S)) {
          Private &Entry =
              Privates.try_emplace(Use->getDecl(), Private{Use}).first->second;
          Entry.IsCopied |= is_contained(Copied, Name);
          Entry.Scopes.insert(S);
        }
  }

  Sharing finish() {
    for (const auto &[Variable, Entry] : Privates) {
      size_t Inside = 0;
      for (const Stmt *Scope : Entry.Scopes)
        Inside += mentionsOf(Variable, Scope);
      // A region has one copy, so the team must not use the original too.
      if (Inside < mentionsOf(Variable, Team) ||
          !Entry.Use->getType().isTriviallyCopyableType(U.Context) ||
          (!Entry.IsCopied && !Entry.Use->getType().isTrivialType(U.Context)))
        object("private", Variable->getName());
      bool IsOfIteration = Entry.Scopes.contains(Team);
      Result.IsWhole &= IsOfIteration;
      add({Entry.IsCopied || (IsLoop && !IsOfIteration)
               ? ClauseKind::FirstPrivate
               : ClauseKind::Private},
          Entry.Use);
    }
    if (!Result.Objection.empty())
      Result.Clauses.clear();
    return std::move(Result);
  }

private:
  struct Private {
    const DeclRefExpr *Use;
    bool IsCopied = false;
    /// The statements that have a copy of their own.
    SetVector<const Stmt *> Scopes = {};
  };

  StringRef guardOf(const Stmt *S) const {
    for (const OpenMPPragma &Above : Pragmas.at(S))
      for (StringRef Word : {"atomic", "critical"})
        if (Above.beginsWith({Word}))
          return Word;
    return "";
  }

  /// An `atomic` or `critical` in \p Callee or the functions that it names.
  StringRef guardIn(const FunctionDecl *Callee) const {
    SetVector<const FunctionDecl *> Reached;
    Reached.insert(Callee);
    StringRef Found;
    for (size_t Index = 0; Index < Reached.size() && Found.empty(); ++Index)
      if (Reached[Index] && !isInLibrary(Reached[Index]))
        anyPart(Reached[Index]->getBody(), [&](const Stmt *Part) {
          if (const auto *Call = dyn_cast<CallExpr>(Part))
            Reached.insert(Call->getDirectCallee());
          return !(Found = guardOf(Part)).empty();
        });
    return Found;
  }

  /// Whether \p Code mentions a thread's own variable that a shared loop may
  /// fill, or one that is made from such.
  bool usesPartial(const Stmt *Code) const {
    SmallPtrSet<const VarDecl *, 8> Seen;
    return usesPartial(Code, Seen);
  }

  bool usesPartial(const Stmt *Code,
                   SmallPtrSetImpl<const VarDecl *> &Seen) const {
    return anyPart(Code, [&](const Stmt *Part) {
      const auto *Use = dyn_cast<DeclRefExpr>(Part);
      const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
      if (!Variable || !Seen.insert(Variable).second)
        return false;
      bool IsInside = U.Context.getSourceManager().isPointWithin(
          Variable->getLocation(), Team->getBeginLoc(), Team->getEndLoc());
      auto Mentions = [&](const Stmt *S) { return mentionsOf(Variable, S); };
      return ((IsInside || Privates.contains(Variable)) &&
              any_of(Pragmas.sharedLoopsIn(Team), Mentions)) ||
             (IsInside && usesPartial(Variable->getInit(), Seen));
    });
  }

  void object(StringRef Word, StringRef List) {
    if (Result.Objection.empty())
      Result.Objection =
          List.empty() ? Word.str() : (Word + "(" + List + ")").str();
  }

  void add(Clause Made, const DeclRefExpr *Use) {
    std::string Name = Use->getDecl()->getNameAsString();
    Made.Where = Team->getBeginLoc();
    Made.Sections.push_back({{Name, Use}, {}, Made.Where, Name});
    Result.Clauses.push_back(std::move(Made));
  }

  /// A mention in \p S of the variable \p Name from outside the team, or null.
  const DeclRefExpr *resolve(StringRef Word, StringRef Name, const Stmt *S) {
    const DeclRefExpr *Found = nullptr;
    bool IsMember = anyPart(S, [&](const Stmt *Part) {
      const auto *Use = dyn_cast<DeclRefExpr>(Part);
      if (Use && Use->getDecl()->getNameAsString() == Name &&
          U.Context.getSourceManager().isBeforeInTranslationUnit(
              Use->getDecl()->getLocation(), Team->getBeginLoc()))
        Found = Use;
      const auto *Member = dyn_cast<MemberExpr>(Part);
      return Member && Member->isImplicitAccess() &&
             Member->getMemberDecl()->getNameAsString() == Name;
    });
    if (IsMember || U.PP.isMacroDefined(Name) || Name.contains(':'))
      object(Word, Name);
    return Found;
  }

  /// A thread's copy starts at the identity, which only an assignment can show.
  void readReduction(const Stmt *S, StringRef List) {
    auto [Symbol, Items] = List.split(':');
    std::optional<ir::ReductionOp> Operator = operatorNamed(Symbol);
    bool MayAssign = is_contained({"min", "max", "&&", "||"}, Symbol);
    if (!Operator)
      return object("reduction", List);
    for (StringRef Item : split(Items, ',')) {
      const DeclRefExpr *Use = resolve("reduction", Item.split('[').first, S);
      if (!Use)
        continue;
      if (S == Team)
        Reduced.insert(Use->getDecl());
      if (!MayAssign && anyPart(S, [&](const Stmt *Part) {
            const auto *Set = dyn_cast<BinaryOperator>(Part);
            return Set && Set->getOpcode() == BO_Assign &&
                   variableNamedBy(Set->getLHS()) == Use->getDecl() &&
                   !mentionsOf(Use->getDecl(), Set->getRHS());
          }))
        object("reduction", List);
      if (IsLoop && S == Team && Use->getType()->isArithmeticType())
        add({.Kind = ClauseKind::Reduction, .Operator = Operator}, Use);
      else
        Result.IsWhole = false;
    }
  }

  const Unit &U;
  const OpenMPPragmas &Pragmas;
  const Stmt *Team;
  /// The team's statement is its shared loop.
  bool IsLoop;
  MapVector<const ValueDecl *, Private> Privates;
  /// The variables of the team's own reductions.
  SetVector<const ValueDecl *> Reduced;
  Sharing Result;
};

} // namespace

Sharing readSharing(const Unit &U, const OpenMPPragmas &Pragmas,
                    const Stmt *Team) {
  SharingReader Reader(U, Pragmas, Team);
  anyPart(Team, [&](const Stmt *S) {
    for (const OpenMPPragma &Above : Pragmas.at(S))
      // An expression and its first operand begin at one token.
      if (!isa<Expr>(S) &&
          (Above.beginsWith({"parallel"}) || Above.beginsWith({"for"}) ||
           Above.beginsWith({"simd"})))
        Reader.read(S, Above);
    return false;
  });
  Reader.findHeadCount(Team);
  return Reader.finish();
}

} // namespace accc::frontend
