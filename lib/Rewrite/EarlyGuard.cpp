//===- EarlyGuard.cpp - A `declare` that a jump may pass ------------------===//

#include "Rewrite/EarlyGuard.h"

#include "Frontend/Jumps.h"

#include "clang/AST/Decl.h"
#include "clang/AST/Stmt.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;

namespace accc::rewrite {
namespace {

/// A block, and the index of one of its statements.
struct Position {
  const CompoundStmt *Block;
  size_t Index;

  ArrayRef<const Stmt *> rest() const {
    return ArrayRef<const Stmt *>(Block->body_begin(), Block->size())
        .drop_front(Index);
  }
};

/// Adds the positions under \p S that hold the directive at \p Entry, from the
/// innermost. Returns whether the directive is there.
bool findPositions(const Unit &U, const Stmt *S, size_t Entry,
                   std::vector<Position> &Found) {
  if (!S)
    return false;
  if (std::optional<Construct> C = U.Pragmas.read(S);
      C && C->Pragma.Entry == Entry)
    return true;
  for (auto [Index, Child] : enumerate(S->children()))
    if (findPositions(U, Child, Entry, Found)) {
      if (const auto *Block = dyn_cast<CompoundStmt>(S))
        Found.push_back({Block, Index});
      return true;
    }
  return false;
}

/// The last position that no jump passes, at or before one of \p Around.
Position findUnpassed(ArrayRef<Position> Around, const Stmt *Body) {
  for (Position At : Around)
    for (++At.Index; At.Index-- > 0;)
      if (jumpsInto(At.rest(), Body).empty())
        return At;
  llvm_unreachable("nothing jumps into a function");
}

/// The entry that ends the statement before \p At, or opens its block.
size_t entryBefore(const Unit &U, Position At) {
  const Stmt *Next = At.rest().front();
  std::optional<Construct> C = U.Pragmas.read(Next);
  size_t Entry = C ? C->Pragma.Entry : *U.Log.find(Next->getBeginLoc());
  do
    --Entry;
  while (!U.Log.Tokens[Entry].isOneOf(tok::semi, tok::l_brace, tok::r_brace));
  return Entry;
}

/// Runs \p Leave at each exit from \p Block, but for a return.
void leaveWith(const Unit &U, Editor &Source, const CompoundStmt &Block,
               const std::string &Leave) {
  for (const Stmt *Jump : jumpsOutOf(&Block))
    if (isa<BreakStmt, ContinueStmt, GotoStmt>(Jump)) {
      size_t First = *U.Log.find(Jump->getBeginLoc());
      Source.insertBefore(First, "{ " + Leave);
      Source.insertAfter(lastEntryOf(U, *Jump, First), " }");
    }
  Source.insertBefore(*U.Log.find(Block.getRBracLoc()), Leave);
}

} // namespace

bool declareGuardEarly(const Unit &U, Editor &Source, const Site &Declare,
                       const std::string &Guard) {
  const Stmt *Body = Declare.Function->getBody();
  std::vector<Position> Around;
  findPositions(U, Body, Declare.What.Pragma.Entry, Around);
  const Position &Own = Around.front();
  if (jumpsInto(Own.rest().drop_front(), Body).empty())
    return false;
  Position Early = findUnpassed(Around, Body);
  Source.insertAfter(entryBefore(U, Early),
                     " ACCC_QUIET ACCC_SCOPE(" + Guard + "); ACCC_LOUD ");
  if (Early.Block != Own.Block)
    leaveWith(U, Source, *Own.Block, "accc_leave(&" + Guard + "); ");
  return true;
}

} // namespace accc::rewrite
