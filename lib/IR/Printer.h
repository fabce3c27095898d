//===- Printer.h - The state of one dump ------------------------*- C++ -*-===//
//
// For dumps that hold several lists of statements, with one name for each
// variable throughout. Others use Print.h.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_PRINTER_H
#define ACCC_IR_PRINTER_H

#include "IR/Print.h"

#include "llvm/ADT/StringMap.h"

namespace accc::ir {

class Printer {
public:
  enum Style { ForUsers, Exact };
  Printer(llvm::raw_ostream &OS, Style Manner) : OS(OS), Manner(Manner) {}
  virtual ~Printer() = default;

  /// In parentheses if \p E binds less tightly than \p Context.
  std::string text(const ExprRef &E, int Context = 0);
  void print(const Region &R);
  void print(Stmts List);

protected:
  /// Without the indentation before it, or the end of its last line.
  virtual void printStmt(const Stmt &S);
  /// In braces.
  void printNested(Stmts List);
  std::string name(const Var *V) { return name(V, V->Name, VarNames); }
  std::string name(const Array *A) { return name(A, A->Name, ArrayNames); }

  llvm::raw_ostream &OS;
  unsigned Indent = 0;

private:
  std::string name(const void *Object, const std::string &Name,
                   llvm::StringMap<unsigned> &Uses);

  std::string callText(llvm::StringRef Callee, llvm::ArrayRef<ExprRef> Args);
  std::string loadText(const Expr &E);
  std::string castText(const Expr &E, int Context);
  std::string hintsText(const LoopHints &Hints);
  void printArray(const Array *Memory);

  void print(const Declare &S);
  void print(const Assign &S) {
    OS << name(S.Target) << " = " << text(S.Value);
  }
  void print(const Store &S) { OS << text(S.Place) << " = " << text(S.Value); }
  void print(const Atomic &S);
  void print(const If &S);
  void print(const For &S);
  void print(const While &S);
  void print(const Block &S) {
    OS << "block " << S.Label;
    printNested(S.Stmts);
  }
  void print(const Leave &S) { OS << "leave " << S.Label; }
  void print(const Trap &) { OS << "trap"; }
  void print(const Obstacle &S) { OS << "obstacle: " << S.Why.text(); }
  void print(const Effect &S);
  void print(const Sort &S);

  Style Manner;
  llvm::DenseMap<const void *, std::string> Names;
  /// How many of each name have been seen.
  llvm::StringMap<unsigned> VarNames, ArrayNames;
};

} // namespace accc::ir

#endif // ACCC_IR_PRINTER_H
