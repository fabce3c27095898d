//===- Printer.h - Statements and expressions as text -----------*- C++ -*-===//
//
// It prints the part of GNU C89 that is also C++. The printer for OpenCL C
// overrides what differs there.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_CODEGEN_PRINTER_H
#define ACCC_CODEGEN_PRINTER_H

#include "CodeGen/Names.h"
#include "IR/Walk.h"

#include "llvm/Support/FormatVariadic.h"

namespace accc::codegen {

class Printer {
public:
  virtual ~Printer() = default;

protected:
  /// C's precedence levels, from the loosest.
  enum Level {
    Any,
    Ternary,
    LogicalOr,
    LogicalAnd,
    Bitwise,
    Comparison,
    Shift,
    Sum,
    Product,
    Prefix,
    Primary
  };
  struct Text {
    std::string Code;
    Level Binds = Primary;
  };

  /// A call or an effect.
  struct Use {
    Use(const ir::Expr &E) : Callee(E.Callee), Args(E.Ops), Result(E.Ty) {}
    Use(const ir::Effect &E)
        : Callee(E.Callee), Args(E.Args), Literal(E.Text) {}

    ir::Intrinsic Callee;
    llvm::ArrayRef<ir::ExprRef> Args;
    ir::Type Result = ir::Type::Bool;
    llvm::StringRef Literal;
  };

  virtual std::string typeName(ir::Type Ty) const;
  /// Loads, calls, captures and addresses.
  virtual Text special(const ir::ExprRef &E) = 0;
  virtual Text reinterpreted(const ir::ExprRef &Bitcast);
  /// A Min or Max with each operand spelled once. The macros repeat theirs, so
  /// that a chain of them doubles with each link.
  virtual Text deepExtremum(const ir::ExprRef &E);
  virtual std::string nonFinite(ir::Type Ty, double Value) const;
  /// Declare, Store, Atomic and Effect.
  virtual void special(const ir::Stmt &S) = 0;
  void assign(const ir::Assign &Set);
  /// Prints the loop's hints. Returns what goes before its counter.
  virtual std::string beforeLoop(const ir::Stmt &) { return ""; }
  virtual void startIteration() {}

  virtual std::string macroOf(const ir::ExprRef &Extremum) {
    return Extremum->Kind == ir::Op::Min ? "ACCC_MIN" : "ACCC_MAX";
  }
  /// The spelling \p Form from Intrinsics.def, filled in for one call.
  Text spell(const char *Form, const Use &Call);
  /// What the escape `$` \p Letter gives for operand \p Index. It is ' ' for
  /// the operand itself.
  virtual std::string operand(char Letter, const Use &Call, size_t Index);
  std::string expr(const ir::ExprRef &E, Level Within = Any);
  virtual Text text(const ir::ExprRef &E);
  std::string arguments(llvm::ArrayRef<ir::ExprRef> Args);
  const std::string &nameOf(const ir::Var *V) {
    return Identifiers.of(V, V->Name);
  }
  const std::string &nameOf(const ir::Array *A) {
    return Identifiers.of(A, A->Name);
  }

  virtual void list(ir::Stmts List);
  void stmt(const ir::Stmt &S);
  virtual void startLine() {}
  template <typename... Ts> void line(const char *Format, Ts &&...Values) {
    startLine();
    Out.append(2 * Depth, ' ');
    Out +=
        llvm::formatv(false, Format, std::forward<Ts>(Values)...).str() + '\n';
  }
  /// `Head {`, then \p Inside one level deeper, then \p Tail.
  void braces(const std::string &Head, llvm::function_ref<void()> Inside,
              const std::string &Tail = "}");
  /// The initializer of a table of bytes.
  void bytes(const std::string &Declaration, llvm::ArrayRef<uint8_t> Contents);

  std::string Out;
  Names Identifiers;

private:
  Text literal(const ir::ExprRef &E) const;
  Text infix(const ir::ExprRef &E);
  void branch(const ir::If &Branch);

  unsigned Depth = 0;
  std::map<unsigned, std::string> Labels;
};

} // namespace accc::codegen

#endif // ACCC_CODEGEN_PRINTER_H
