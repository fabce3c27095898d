//===- TentativeRegions.cpp - Loops that could take a directive -----------===//

#include "Frontend/TentativeRegions.h"

#include "Frontend/AST.h"
#include "Frontend/Jumps.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {
namespace {

bool holdsDirective(const Unit &U, const Stmt *S) {
  return anyPart(
      S, [&](const Stmt *Part) { return U.Pragmas.read(Part).has_value(); });
}

class Search {
public:
  Search(const Unit &U, const FunctionDecl *Function,
         function_ref<bool(const TentativeRegion &)> Try)
      : U(U), Function(Function), Try(Try) {}

  /// Returns whether \p S itself was taken.
  bool visit(const Stmt *S, bool MovesData) {
    if (!S || isa<Expr>(S))
      return false;
    if (std::optional<Construct> C = U.Pragmas.read(S)) {
      if (!C->Pragma.isCompute() && !C->Pragma.isLoop())
        visit(C->Governed, MovesData && C->Pragma.Kind != DirectiveKind::Data);
      return false;
    }
    if (isLoop(S) && offer(S, MovesData))
      return true;
    if (const auto *Block = dyn_cast<CompoundStmt>(S))
      visitBlock(*Block, MovesData);
    else
      for (const Stmt *Child : S->children())
        visit(Child, MovesData);
    return false;
  }

private:
  bool offer(const Stmt *S, bool MovesData,
             std::optional<ir::Location> End = {}) {
    Directive Region = {.Kind = DirectiveKind::Kernels,
                        .Where = S->getBeginLoc()};
    return !holdsDirective(U, S) && jumpsOutOf(S).empty() &&
           (End || jumpsInto(S, Function->getBody()).empty()) &&
           Try({{{Region, S}, Function}, MovesData, std::move(End)});
  }

  void visitBlock(const CompoundStmt &Block, bool MovesData) {
    ArrayRef<Stmt *> All(Block.body_begin(), Block.body_end());
    std::vector<size_t> Taken;
    for (auto [Index, S] : enumerate(All))
      if (isa<Expr>(S) ? callsAlgorithm(U.Context, S) && offer(S, MovesData)
                       : visit(S, MovesData))
        Taken.push_back(Index);
    if (Taken.size() < 2)
      return;
    ArrayRef<Stmt *> Row = All.take_front(Taken.back() + 1).slice(Taken[0]);
    ir::Location Last = locate(U, Row.back()->getEndLoc());
    const Stmt *Next =
        Taken.back() + 1 < All.size() ? All[Taken.back() + 1] : nullptr;
    bool EndsLine =
        locate(U, Next ? Next->getBeginLoc() : Block.getRBracLoc()).Line >
        Last.Line;
    if (EndsLine && none_of(Row, IsaPred<LabelStmt, SwitchCase>))
      offer(CompoundStmt::Create(U.Context, Row, {}, Row.front()->getBeginLoc(),
                                 Row.back()->getEndLoc()),
            MovesData, ir::Location{Last.File, Last.Line + 1, 1});
  }

  const Unit &U;
  const FunctionDecl *Function;
  function_ref<bool(const TentativeRegion &)> Try;
};

} // namespace

void forEachTentativeRegion(const Unit &U,
                            function_ref<bool(const TentativeRegion &)> Try) {
  for (const FunctionDecl *F : U.Functions)
    if (!F->isImplicit() && !F->isConstexprSpecified() && !isInLibrary(F))
      Search(U, F, Try).visit(F->getBody(), true);
}

} // namespace accc::frontend
