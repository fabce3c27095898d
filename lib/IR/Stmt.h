//===- Stmt.h - Structured statements ---------------------------*- C++ -*-===//
//
// Statements are values: copying one copies its subtree.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_STMT_H
#define ACCC_IR_STMT_H

#include "IR/Expr.h"
#include "IR/Remark.h"

#include <variant>

namespace accc::ir {

struct Stmt;
using Body = std::vector<Stmt>;

/// Begins a new life of a variable or a Private array, with no value. Nothing
/// flows through it, so what a loop's body declares is private to an iteration.
struct Declare {
  const Var *Variable = nullptr;
  const Array *Memory = nullptr;
};

struct Assign {
  const Var *Target;
  ExprRef Value;
};

struct Store {
  /// A Load that names the place.
  ExprRef Place;
  ExprRef Value;
};

/// In one step: `Old = Place; Place = Value`. Value may read Old. An atomic
/// read has no Value.
struct Atomic {
  ExprRef Place;
  const Var *Old;
  ExprRef Value;
};

struct If {
  ExprRef Condition;
  Body Then;
  Body Else;
};

enum class ReductionOp { Add, Mul, Min, Max, BitAnd, BitOr, BitXor, And, Or };

/// An entry of a reduction clause: one scalar, or an array.
struct ReductionClause {
  ReductionOp Operator;
  const Var *Variable = nullptr;
  const Array *Memory = nullptr;
  /// Before Normalize only: the Ptr to an item that lies in memory.
  ExprRef Address = nullptr;
};

/// What the user said about a loop. A width is 0 where it was left open or is
/// not a constant.
struct LoopHints {
  /// By the clause, or by being a `loop` of a `parallel` construct.
  bool Independent = false;
  bool Seq = false;
  bool Gang = false;
  bool Worker = false;
  bool Vector = false;
  bool Host = false;
  bool Kernel = false;
  bool Short = false;
  unsigned GangWidth = 0;
  unsigned VectorWidth = 0;
  unsigned SeqWidth = 0;
  unsigned Unroll = 0;
  unsigned Tile = 0;
  /// From Schedule: its sums may be reordered to fill vector lanes.
  bool Lanes = false;
  std::vector<ReductionClause> Reductions = {};
  std::vector<std::string> Cached = {};
};

/// `for (Counter = Begin; Counter < End; ++Counter)`. Counter is an I32 or an
/// I64 that belongs to this loop alone and is read only inside it. Nothing in
/// the body changes Counter, Begin or End, but a Leave may end the loop.
struct For {
  const Var *Counter;
  ExprRef Begin;
  ExprRef End;
  Body Stmts;
  LoopHints Hints = {};
  /// In kernels only: a positive step other than 1.
  ExprRef Step = nullptr;
};

/// Any other loop.
struct While {
  ExprRef Condition;
  Body Stmts;
  LoopHints Hints = {};
  /// Why this is no For, for the report.
  Message Uncounted = {};
};

/// Puts in order the numbers that Key names for Index in [0, Count). Equal ones
/// keep their order. Index is an I64 that only Key reads, and nothing in Count
/// or in the address of Key depends on those numbers.
struct Sort {
  const Var *Index;
  ExprRef Count;
  /// A Load.
  ExprRef Key;
  bool Descends = false;
};

/// The target of Leave. Together they stand for break, continue and return.
struct Block {
  unsigned Label;
  Body Stmts;
};

/// Jumps past the end of the enclosing Block with this label.
struct Leave {
  unsigned Label;
};

/// If it is reached, the region runs again from its starting state.
struct Trap {
  enum Cause {
    Error,  ///< A branch that never returns. The host takes it.
    Rare,   ///< A branch that only the host can take, and that goes on.
    NoRoom, ///< A stack or a heap is full. Intrinsic::Room grows for a new run.
  };
  Cause Kind = Error;
  /// Rare: what keeps the branch from a device, for the report.
  Message Why = {};
};

/// Code that cannot run on a device, and so keeps its region on the host.
struct Obstacle {
  /// A Refusal, with the chain of calls as causes, and a remedy.
  Remark Why;
};

/// A call for its effect: `printf`, or from Schedule a barrier, a vector store
/// or a service of the runtime.
struct Effect {
  Intrinsic Callee;
  std::vector<ExprRef> Args = {};
  std::string Text = {};
};

struct Stmt {
  std::variant<Declare, Assign, Store, Atomic, If, For, While, Block, Leave,
               Trap, Obstacle, Effect, Sort>
      Node;
  Location Where = {};

  template <typename T> const T *as() const { return std::get_if<T>(&Node); }
  template <typename T> T *as() { return std::get_if<T>(&Node); }
  template <typename T> bool is() const {
    return std::holds_alternative<T>(Node);
  }
};

} // namespace accc::ir

#endif // ACCC_IR_STMT_H
