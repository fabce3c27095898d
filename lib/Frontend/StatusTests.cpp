//===- StatusTests.cpp - Code that reads errno or the float flags ---------===//

#include "Frontend/StatusTests.h"

#include "Frontend/StatusCode.h"
#include "Frontend/StatusFlow.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/Sorts.h"
#include "IR/Walk.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

using namespace status;

static bool mayReportError(const ir::Expr &E) {
  return ir::has(E.Callee, ir::trait::SetsErrno);
}

/// A routine of another file may do anything.
static bool mayDo(const ir::Region &R,
                  function_ref<bool(const ir::Expr &)> Test) {
  return ir::anyOperation(R.Stmts, Test) ||
         ir::hasEffect(R.Stmts, ir::Intrinsic::CallRoutine);
}

StatusTests::StatusTests(const Unit &U)
    : U(U), OfErrno(std::make_unique<StatusFlow>(U, Status::Errno)),
      OfClearedErrno(std::make_unique<StatusFlow>(U, Status::ClearedErrno)),
      OfFlags(std::make_unique<StatusFlow>(U, Status::Flags)) {}

StatusTests::~StatusTests() = default;

const Stmt *StatusTests::readerOfClearedErrno(const FunctionDecl *Function,
                                              const Stmt *Start) {
  auto [Holder, Clearing] = OfClearedErrno->clearingBefore(Function, Start);
  if (!Clearing)
    return nullptr;
  // What is cleared and not read in this file is read in another.
  return OfClearedErrno->readerAfter(Holder, Clearing)
             ? OfClearedErrno->readerAfter(Function, Start)
             : Clearing;
}

unsigned StatusTests::statusesSetBy(const ir::Region &R) const {
  const LangOptions &Language = U.Context.getLangOpts();
  return (Language.MathErrno && mayDo(R, mayReportError) ? ErrnoBit : 0U) |
         (!Language.FastMath && mayDo(R, ir::roundsOrRaises) ? FlagsBit : 0U);
}

/// Whether \p Function clears some flags for its own test of them.
static bool clearsBefore(const Stmt *Reader, const FunctionDecl *Function) {
  bool Clears = false;
  anyPart(Function->getBody(), [&](const Stmt *S) {
    Clears = calls(S, {"feclearexcept", "feholdexcept"});
    return Clears || S == Reader;
  });
  return Clears;
}

Watches StatusTests::findWatches() {
  Watches Found;
  for (const FunctionDecl *Function : U.Functions) {
    const Stmt *Body = Function->getBody();
    if (const Stmt *Reader = OfFlags->readerForOtherFiles(Function);
        Reader && !clearsBefore(Reader, Function))
      Found.Always |= FlagsBit;
    if (const Stmt *Reader = OfErrno->readerForOtherFiles(Function);
        Reader && !reportsErrno(Reader) && namesMathError(Body, U.Context))
      Found.Always |= ErrnoBit;
    anyPart(Body, [&](const Stmt *S) {
      if (!callsOtherFile(S))
        return false;
      unsigned Meant = (readerOfClearedErrno(Function, S) ? ErrnoBit : 0U) |
                       (OfFlags->readerAfter(Function, S) ? FlagsBit : 0U);
      if (unsigned Statuses =
              Meant | (OfErrno->isReadWithin(Function, S) ? ErrnoBit : 0U))
        Found.Calls.push_back({Function, cast<Expr>(S), Statuses, Meant});
      return false;
    });
  }
  return Found;
}

std::optional<ir::Remark> StatusTests::findObstacle(const Site &S,
                                                    const ir::Region &R) {
  const Stmt *Code = S.What.Governed;
  const LangOptions &Language = U.Context.getLangOpts();
  unsigned Set = statusesSetBy(R);
  const Stmt *Reader = nullptr;
  if (Set & ErrnoBit) {
    Reader = readerOfClearedErrno(S.Function, Code);
    Reader = Reader ? Reader : OfErrno->readerAfter(S.Function, Code);
  }
  if (Reader)
    return ir::Remark{R.Where,
                      msg::Prevents(msg::TestOfErrno()),
                      {{locate(U, Reader->getBeginLoc()), msg::ErrnoNotSet()},
                       {R.Where, msg::TestResultsOrNoErrno()}}};

  if (!(Set & FlagsBit))
    return std::nullopt;
  Reader = OfFlags->readerAfter(S.Function, Code);
  // `#pragma STDC FENV_ACCESS ON` tells of a test that may be in any file.
  if (!Reader && !anyPart(Code, [&](const Stmt *Part) {
        const auto *E = dyn_cast<Expr>(Part);
        return E && E->getFPFeaturesInEffect(Language).getAllowFEnvAccess();
      }))
    return std::nullopt;
  return ir::Remark{R.Where,
                    msg::Prevents(msg::TestOfFlags()),
                    {{Reader ? locate(U, Reader->getBeginLoc()) : R.Where,
                      msg::FlagsNotRaised()},
                     {R.Where, msg::TestResults()}}};
}

} // namespace accc::frontend
