//===- OpenMPLoops.cpp - OpenMP's parallel loops as regions ---------------===//

#include "Frontend/OpenMPLoops.h"

#include "Frontend/AST.h"
#include "Frontend/Callees.h"
#include "Frontend/Jumps.h"

#include "clang/AST/ExprCXX.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

/// The words of a pragma, each with what follows it in parentheses.
struct Pragma {
  std::vector<std::pair<StringRef, StringRef>> Words;

  explicit Pragma(StringRef Text) {
    constexpr StringRef Blanks = " \t\r\n\\,";
    while (!(Text = Text.ltrim(Blanks)).empty()) {
      StringRef Word = Text.take_while(
          [](char Letter) { return isAlnum(Letter) || Letter == '_'; });
      // A comment ends it.
      if (Word.empty())
        return;
      Text = Text.drop_front(Word.size()).ltrim(Blanks);
      size_t End = 0;
      for (int Depth = 0;
           End < Text.size() && (Depth || (!End && Text[0] == '(')); ++End)
        Depth += (Text[End] == '(') - (Text[End] == ')');
      Words.emplace_back(Word, End > 1 ? Text.slice(1, End - 1) : "");
      Text = Text.drop_front(End);
    }
  }

  bool beginsWith(ArrayRef<StringRef> Start) const {
    return Words.size() > Start.size() && Words[0].first == "omp" &&
           equal(make_first_range(ArrayRef(Words).slice(1, Start.size())),
                 Start);
  }
  bool sharesLoop() const {
    return beginsWith({"for"}) || beginsWith({"parallel", "for"}) ||
           beginsWith({"parallel", "loop"});
  }
};

/// The entries of OpenMP's pragmas, by the place of the token after them.
using Starts = DenseMap<SourceLocation, SmallVector<size_t, 2>>;

Starts findStarts(const SourceLog &Log) {
  Starts Found;
  for (const auto &[Entry, Logged] : Log.Pragmas) {
    size_t Next = Entry;
    while (Log.Pragmas.contains(Next))
      ++Next;
    if (Logged.Text.starts_with("omp") && Next < Log.Tokens.size())
      Found[Log.Tokens[Next].getLocation()].push_back(Entry);
  }
  return Found;
}

class Finder {
public:
  explicit Finder(const Unit &U) : U(U), Ahead(findStarts(U.Log)) {}

  /// OpenMP's pragmas right above \p S.
  std::vector<std::pair<size_t, Pragma>> pragmasAt(const Stmt *S) const {
    std::vector<std::pair<size_t, Pragma>> Found;
    for (size_t Entry : Ahead.lookup(S->getBeginLoc()))
      Found.emplace_back(Entry, Pragma(U.Log.Pragmas.at(Entry).Text));
    return Found;
  }

  std::vector<const Stmt *> sharedLoopsIn(const Stmt *Whole) const {
    std::vector<const Stmt *> Loops;
    anyPart(Whole, [&](const Stmt *S) {
      if (isa<ForStmt, CXXForRangeStmt>(S) &&
          any_of(make_second_range(pragmasAt(S)),
                 std::mem_fn(&Pragma::sharesLoop)))
        Loops.push_back(S);
      return false;
    });
    return Loops;
  }

  void visit(const Stmt *S, const FunctionDecl *Function,
             std::deque<Site> &Sites) const {
    if (!S || isa<Expr>(S) || U.Pragmas.read(S))
      return;
    auto Own = pragmasAt(S);
    auto Team = find_if(
        Own, [](auto &Each) { return Each.second.beginsWith({"parallel"}); });
    if (Team == Own.end()) {
      for (const Stmt *Child : S->children())
        visit(Child, Function, Sites);
      return;
    }
    if (sharedLoopsIn(S).empty() || !jumpsOutOf(S).empty() ||
        anyPart(S, [&](const Stmt *Part) {
          return U.Pragmas.read(Part).has_value();
        }))
      return;
    Directive Region = {.Kind = DirectiveKind::Kernels,
                        .Where = U.Log.Tokens[Team->first].getLocation(),
                        .Entry = Team->first};
    Region.Combined = sharedLoopsIn(S).front() == S;
    bool IsUnderstood = true;
    for (const Pragma &Each : make_second_range(Own))
      for (auto [Word, List] : Each.Words)
        IsUnderstood &= addClause(Region, Word, List, S);
    if (Region.Combined && IsUnderstood && !mayCooperate(S))
      Region.Clauses.push_back({ClauseKind::Independent, Region.Where});
    Sites.push_back({{Region, S}, Function});
  }

private:
  /// The first mention in \p S of a variable from outside it, or null.
  const DeclRefExpr *mentionOf(StringRef Name, const Stmt *S) const {
    const DeclRefExpr *Found = nullptr;
    anyPart(S, [&](const Stmt *Part) {
      const auto *Use = dyn_cast<DeclRefExpr>(Part);
      const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
      if (Variable && Variable->getName() == Name &&
          U.Context.getSourceManager().isBeforeInTranslationUnit(
              Variable->getLocation(), S->getBeginLoc()))
        Found = Use;
      return Found != nullptr;
    });
    return Found;
  }

  /// Returns false if iterations may use a variable in a way that \p Region
  /// does not tell.
  bool addClause(Directive &Region, StringRef Word, StringRef List,
                 const Stmt *S) const {
    if (Word == "default")
      return List.trim() == "shared" || List.trim() == "none";
    if (!is_contained({"private", "firstprivate", "reduction"}, Word))
      return is_contained({"omp", "parallel", "for", "loop", "simd", "shared",
                           "schedule", "collapse", "nowait", "num_threads",
                           "proc_bind", "simdlen", "aligned"},
                          Word);
    Clause Made = {Word == "firstprivate" ? ClauseKind::FirstPrivate
                                          : ClauseKind::Private,
                   Region.Where};
    if (Word == "reduction") {
      using enum ir::ReductionOp;
      Made.Kind = ClauseKind::Reduction;
      Made.Operator = StringSwitch<std::optional<ir::ReductionOp>>(
                          List.split(':').first.trim())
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
      if (!Made.Operator || !Region.Combined)
        return false;
      List = List.split(':').second;
    }
    bool HasAll = Made.Kind != ClauseKind::FirstPrivate;
    for (StringRef Item : split(List, ',')) {
      StringRef Name = Item.trim(" \t\r\n\\");
      const DeclRefExpr *Use = mentionOf(Name, S);
      if (!Use) {
        // An item that is no plain name may stand for anything.
        HasAll &= Regex("^[[:alpha:]_][[:alnum:]_]*$").match(Name) &&
                  !U.PP.isMacroDefined(Name);
      } else if (!Made.Operator || Use->getType()->isArithmeticType()) {
        Made.Sections.push_back(
            {{Name.str(), Use}, {}, Region.Where, Name.str()});
      } else {
        HasAll = false;
      }
    }
    if (!Made.Sections.empty())
      Region.Clauses.push_back(std::move(Made));
    return HasAll;
  }

  /// Whether iterations of \p Loop may meet on purpose, or have a thread's own
  /// variables: in it or its callees, or in those that this file lacks.
  bool mayCooperate(const Stmt *Loop) const {
    if (any_of(make_second_range(U.Log.Pragmas), [](const LoggedPragma &Each) {
          return Pragma(Each.Text).beginsWith({"threadprivate"});
        }))
      return true;
    auto Cooperates = [&](const Stmt *Part) {
      const auto *Use = dyn_cast<DeclRefExpr>(Part);
      const auto *Variable = Use ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
      return (Variable && Variable->getTLSKind()) ||
             (Part != Loop && any_of(make_second_range(pragmasAt(Part)),
                                     [](const Pragma &Each) {
                                       return !Each.beginsWith({"simd"});
                                     }));
    };
    Callees Calls(U);
    FunctionSet Reached;
    Calls.addWithin(Loop, Reached);
    for (size_t Index = 0; Index < Reached.size(); ++Index) {
      const FunctionDecl *Callee = Reached[Index];
      if (!Callee->getBody() && !isInLibrary(Callee) && !Callee->isTrivial() &&
          !Callee->getBuiltinID())
        return true;
      if (anyPart(Callee->getBody(), Cooperates))
        return true;
      Calls.addWithin(Callee->getBody(), Reached);
      Calls.addBesideBody(Callee, Reached);
    }
    return anyPart(Loop, Cooperates);
  }

  const Unit &U;
  Starts Ahead;
};

} // namespace

void addOpenMPSites(Unit &U) {
  Finder Search(U);
  for (const FunctionDecl *F : U.Functions)
    if (!F->isImplicit() && !F->isConstexprSpecified() && !isInLibrary(F))
      Search.visit(F->getBody(), F, U.Sites);
}

bool isOpenMP(const Unit &U, const Site &S) {
  auto Logged = U.Log.Pragmas.find(S.What.Pragma.Entry);
  return !S.What.Pragma.Implied && Logged != U.Log.Pragmas.end() &&
         Logged->second.Text.starts_with("omp");
}

std::vector<ir::Location> sharedLoopsOf(const Unit &U, const Site &S) {
  std::vector<ir::Location> Places;
  if (isOpenMP(U, S))
    for (const Stmt *Loop : Finder(U).sharedLoopsIn(S.What.Governed))
      Places.push_back(locate(U, Loop->getBeginLoc()));
  return Places;
}

} // namespace accc::frontend
