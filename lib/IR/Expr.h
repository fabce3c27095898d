//===- Expr.h - Typed, pure expressions -------------------------*- C++ -*-===//
//
// Expressions are immutable and shared, and have no side effects. Conversions
// are explicit: both operands of an arithmetic node have the node's type.
// Signed overflow does not happen; unsigned arithmetic wraps.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_EXPR_H
#define ACCC_IR_EXPR_H

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace accc::ir {

/// Ptr is a 64-bit address, without a pointee: offsets are counted in bytes.
enum class Type { Bool, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, Ptr };

unsigned sizeOf(Type Ty);
bool isFloat(Type Ty);
bool isSigned(Type Ty); ///< Signed integers only.
/// Whether every value of the integer type \p From is one of \p To.
bool widens(Type From, Type To);

struct Expr;
using ExprRef = std::shared_ptr<const Expr>;

/// A scalar whose address is never taken. The object is its identity; names
/// may repeat.
struct Var {
  std::string Name;
  Type Ty;
  /// Above 1, a short vector. Only Schedule makes these.
  unsigned Lanes = 1;
};

enum class Storage {
  Host,     ///< The program's memory, at Base.
  Rows,     ///< Reached through pointers that are stored in Parent.
  Linked,   ///< What any other pointer leads to. An offset is a host address.
  Private,  ///< Made anew by each run of its Declare statement.
  Constant, ///< A table whose Contents are known when compiling.
  Scratch,  ///< Device memory that lasts for the region. From Schedule.
  Group,    ///< Memory shared by one work-group. From Schedule.
};

/// An array within an object's type, such as the `[N]` of `a[3][N]`.
struct DeclaredRow {
  /// Of the first of its kind.
  int64_t Offset;
  int64_t Bytes;
};
using DeclaredRows = std::vector<DeclaredRow>;

/// A stretch of memory. Two arrays are taken to be apart, and the launch tests
/// that they are.
struct Array {
  /// As the user would write it: `a`, `heat`, `f->value`.
  std::string Name;
  Storage Kind;
  /// Host: the address of offset 0, in terms of Region::Entry's variables.
  ExprRef Base = nullptr;
  /// If set, valid offsets lie in [0, Bytes). An I64 in terms of
  /// Region::Entry's variables. Host and Rows arrays may lack it.
  ExprRef Bytes = nullptr;
  /// The size of an element, for reports.
  unsigned ElementBytes = 1;
  const Array *Parent = nullptr;
  std::vector<uint8_t> Contents = {};
  /// The sizes of its declared rows and planes, rising. A subscript may run
  /// past its row, so they only tell what is worth a test at launch.
  std::vector<int64_t> RowBytes = {};
  /// What a data clause counts after Name, which may be a row or a struct of
  /// elements. 0 for rows whose length only the run will tell.
  int64_t IndexBytes = 0;
  /// Host: the source of a firstprivate. It is read from the host's copy even
  /// where the device has one, and is never written.
  bool HostCopy = false;
  /// Host, without Bytes: a size that a valid program may still go beyond, as
  /// that of a view, or of a struct's last member.
  ExprRef LikelyBytes = nullptr;
};

/// A row of Intrinsics.def.
enum class Intrinsic : uint8_t;

enum class Op {
  Int,   ///< Expr::Int, sign- or zero-extended as its type says.
  Float, ///< Expr::Float.
  Var,   ///< Expr::Variable.
  /// Entry Expr::Int of Region::Captures, a Ptr or an I64.
  Capture,
  /// Reads Expr::Memory at the I64 byte offset Ops[0]. From a Rows array,
  /// Ops[1] is the Load from its parent that yields the row. With no array,
  /// Ops[0] is an address: before Normalize anywhere, afterwards only in
  /// Region::Entry.
  Load,
  /// The Ptr to offset 0 of Expr::Memory. Before Normalize only.
  AddressOf,
  Cast,
  Bitcast,
  Neg,
  Not, ///< On Bool.
  Complement,
  /// Add also takes a Ptr and an I64.
  Add,
  Sub,
  Mul,
  Div,
  Rem,
  Shl,
  Shr,
  BitAnd,
  BitOr,
  BitXor,
  /// On integers. On floats they mean `b < a ? b : a` and `a < b ? b : a`.
  Min,
  Max,
  Eq,
  Ne,
  Lt,
  Le,
  /// And, Or and Select evaluate only the operands that they need.
  And,
  Or,
  Select,
  /// The pure function Expr::Callee.
  Call,
};

struct Expr {
  Op Kind;
  Type Ty;
  std::vector<ExprRef> Ops = {};
  int64_t Int = 0;
  double Float = 0;
  const Var *Variable = nullptr;
  const Array *Memory = nullptr;
  Intrinsic Callee = {};
  /// Loads only: where the user wrote the access, and how (`x[i - 1]`). They
  /// take no part in equality.
  unsigned Line = 0;
  std::string Spelling = {};
  /// For the Load of a pointer: its Array::IndexBytes, or -1 if its type does
  /// not tell.
  int64_t PointeeBytes = -1;
  /// For the same: the rows of what it points to.
  DeclaredRows PointeeRows = {};
};

} // namespace accc::ir

#endif // ACCC_IR_EXPR_H
