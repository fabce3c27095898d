//===- Print.cpp - Outlines and plans as text -----------------------------===//

#include "IR/Printer.h"
#include "Schedule/Draft.h"
#include "Schedule/Explain.h"
#include "Schedule/Loops/TeamLevels.h"
#include "Schedule/Schedule.h"

#include "llvm/ADT/StringExtras.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

namespace {

class DraftPrinter : public Printer {
public:
  DraftPrinter(const Draft &D, llvm::raw_ostream &OS)
      : Printer(OS, Exact), D(D) {}

  void printOutline() {
    heading("outline");
    for (const Assumption &Test : D.Cut.Owed.Tests)
      line() << "test " << text(Test.Holds) << "\n";
    if (D.Cut.Owed.ArraysApart)
      line() << "test arrays apart\n";
    for (const Var *V : varsWritten(D.Cut.Stmts))
      if (ExprRef Cell = D.Scalars.Places.lookup(V))
        line() << "cell " << name(V) << " = " << text(Cell) << "\n";
    Indent = 0;
    section("body", D.Cut.Stmts);
  }

  void printPlan() {
    const Plan &Result = D.Result;
    heading("plan");
    for (auto [IsSet, Words] : {std::pair(Result.Offloaded, "offloaded"),
                                {Result.Undoable, "undoable"},
                                {Result.MayOverlap, "arrays may overlap"},
                                {Result.HasChecks, "has checks"},
                                {Result.Repeats, "repeats"},
                                {!Result.Tasks.empty(), "has tasks"},
                                {Result.SumsFloats, "sums floats"}})
      if (IsSet)
        line() << Words << "\n";
    line() << "parallel work " << text(Result.ParallelWork) << "\n";
    line() << "serial work " << text(Result.SerialWork) << "\n";
    line() << "launches " << text(Result.Launches) << "\n";
    for (const Transfer &T : Result.Transfers)
      line() << "transfer " << name(T.Memory) << " reads "
             << range(T.ReadBegin, T.ReadEnd) << " writes "
             << range(T.WriteBegin, T.WriteEnd) << (T.IsExact ? " exact" : "")
             << (T.Steers ? " steers" : "") << "\n";
    for (const LastValue &Last : Result.LastValues)
      line() << "result " << text(Last.Value) << " to " << text(Last.Address)
             << "\n";
    for (const Location &Sum : Result.VectorSums)
      line() << "host sum at line " << Sum.Line << "\n";
    Indent = 0;
    section("prologue", Result.Prologue);
    section("replay", Result.Replay);
    printProgram("gpu", Result.Gpu);
    printProgram("cpu", Result.Cpu);
    for (const Remark &Said : Result.Remarks)
      OS << "remark at line " << Said.Where.Line << ": " << Said.text() << "\n";
  }

private:
  llvm::raw_ostream &line() { return OS.indent(Indent); }

  std::string range(const ExprRef &Begin, const ExprRef &End) {
    std::string First = text(Begin);
    return "[" + First + ", " + text(End) + ")";
  }

  template <typename Range> std::string names(const Range &Objects) {
    llvm::SmallVector<std::string> All;
    for (const auto *Object : Objects)
      All.push_back(name(Object));
    return llvm::join(All, ", ");
  }

  void heading(const char *What) {
    OS << What << " in " << D.P.R.Function << " at line " << D.P.R.Where.Line
       << "\n";
    Indent = 2;
  }

  void section(const llvm::Twine &Title, Stmts List) {
    if (List.empty())
      return;
    line() << Title;
    printNested(List);
    OS << "\n";
  }

  void printReductions(const char *What, llvm::ArrayRef<Reduction> All) {
    for (const Reduction &R : All) {
      line() << What << " "
             << (R.Variable ? clauseOperator(R.Step.Operator) +
                                  (":" + name(R.Variable))
                            : "last");
      OS << (R.Riders.empty() ? "" : " with " + names(R.Riders)) << "\n";
    }
  }

  void printNest(const Nest &N) {
    OS << "kernel at line " << N.Source.front().Where.Line << " {\n";
    Indent += 2;
    if (!N.MadeBy.empty())
      line() << "made by " << llvm::join(llvm::reverse(N.MadeBy), ", ") << "\n";
    for (const Dim &Each : N.Band)
      line() << "parallel " << name(Each.Counter) << " in "
             << range(Each.Begin, Each.End)
             << (N.At.Given.Parallel.contains(Each.Counter) ? " proved" : "")
             << (Each.Hints.Independent ? " independent" : "") << "\n";
    printReductions("reduction", N.Reductions);
    printReductions("scan", N.Scans);
    for (const auto &[Memory, Step] : N.Updates)
      line() << "atomic " << clauseOperator(Step.Operator) << ":"
             << name(Memory) << "\n";
    forEachStmt(N.Point, [&](const Stmt &S) {
      if (!N.isTeamLoop(S))
        return;
      for (const For *Level : levelsOf(N, *S.as<For>()))
        line() << "team " << name(Level->Counter) << "\n";
      printReductions("  reduction", N.TeamLoops.at(varSetBy(S)));
    });
    if (D.Parts && D.Parts->cuts(N))
      line() << "in chunks\n";
    if (!N.InRegisters.empty())
      line() << "registers " << names(N.InRegisters) << "\n";
    section(N.Point.empty() ? "source" : "point",
            N.Point.empty() ? N.Source : N.Point);
    Indent -= 2;
    line() << "}";
  }

  void printStmt(const Stmt &S) override {
    if (const Nest *N =
            D.Latest == Product::Outline ? D.Cut.kernelAt(S) : nullptr)
      printNest(*N);
    else
      Printer::printStmt(S);
  }

  void printProgram(llvm::StringRef Device, const Program &Whole) {
    for (auto [Index, K] : llvm::enumerate(Whole.Kernels)) {
      OS << Device << " kernel " << Index << " at line " << K.Where.Line;
      if (!K.Way.empty())
        OS << " way " << K.Way;
      OS << " arrays(" << names(K.Arrays) << ") scalars(" << names(K.Scalars)
         << ")";
      printNested(K.Stmts);
      OS << "\n";
    }
    section(Device + " host", Whole.Host);
  }

  const Draft &D;
};

} // namespace

void print(const Draft &D, llvm::raw_ostream &OS) {
  switch (D.Latest) {
  case Product::Region:
    return ir::print(D.P.R, OS);
  case Product::Outline:
    return DraftPrinter(D, OS).printOutline();
  case Product::Plan:
    return DraftPrinter(D, OS).printPlan();
  }
}

} // namespace accc::schedule
