//===- Build.h - Making expressions -----------------------------*- C++ -*-===//
//
// Every maker folds integer constants and identities. None changes the value
// of a floating-point expression.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_BUILD_H
#define ACCC_IR_BUILD_H

#include "IR/Expr.h"

#include <optional>

namespace accc::ir {

/// \p Value converted to \p Ty, which may be any type.
ExprRef constant(Type Ty, int64_t Value);
ExprRef floating(Type Ty, double Value);
inline ExprRef real(double Value) { return floating(Type::F64, Value); }
inline ExprRef i64(int64_t Value) { return constant(Type::I64, Value); }
inline ExprRef i32(int64_t Value) { return constant(Type::I32, Value); }
inline ExprRef boolean(bool Value) { return constant(Type::Bool, Value); }
ExprRef use(const Var *V);
ExprRef load(Type Ty, const Array *Memory, ExprRef Offset);
ExprRef addressOf(const Array *Memory);
ExprRef cast(Type Ty, ExprRef Value);
/// Between an integer and a floating type of one size.
ExprRef bitcast(Type Ty, const ExprRef &Value);
ExprRef unary(Op Kind, ExprRef Value);
ExprRef binary(Op Kind, ExprRef Left, ExprRef Right);
ExprRef select(ExprRef Condition, ExprRef Then, ExprRef Else);
ExprRef call(Type Ty, Intrinsic Callee, std::vector<ExprRef> Args = {});

/// \p E with other operands, folded again.
ExprRef withOps(const ExprRef &E, std::vector<ExprRef> Ops);
/// The Load \p Place, at another offset or address.
ExprRef withOffset(const ExprRef &Place, ExprRef Offset);

std::optional<int64_t> asInt(const ExprRef &E);
/// The variable that \p E is, or null.
inline const Var *asVar(const ExprRef &E) { return E->Variable; }
/// Whether \p E itself divides integers by what may be 0, or -1.
bool mayDivideBadly(const Expr &E);
/// Structural equality.
bool same(const ExprRef &A, const ExprRef &B);

ExprRef operator+(const ExprRef &A, const ExprRef &B);
ExprRef operator-(const ExprRef &A, const ExprRef &B);
ExprRef operator*(const ExprRef &A, const ExprRef &B);
ExprRef operator/(const ExprRef &A, const ExprRef &B);
ExprRef operator%(const ExprRef &A, const ExprRef &B);
ExprRef operator+(const ExprRef &A, int64_t B);
ExprRef operator-(const ExprRef &A, int64_t B);
ExprRef operator*(const ExprRef &A, int64_t B);
ExprRef operator/(const ExprRef &A, int64_t B);
ExprRef operator%(const ExprRef &A, int64_t B);
ExprRef minOf(const ExprRef &A, const ExprRef &B);
ExprRef maxOf(const ExprRef &A, const ExprRef &B);
ExprRef eq(const ExprRef &A, const ExprRef &B);
ExprRef ne(const ExprRef &A, const ExprRef &B);
ExprRef lt(const ExprRef &A, const ExprRef &B);
ExprRef le(const ExprRef &A, const ExprRef &B);
ExprRef both(const ExprRef &A, const ExprRef &B);
ExprRef either(const ExprRef &A, const ExprRef &B);
ExprRef negate(const ExprRef &Condition);
/// \p Index within [0, \p Count). That changes no valid index, but shows
/// analysis its range.
ExprRef clampedIndex(const ExprRef &Index, const ExprRef &Count);

// An empty loop may go from INT_MAX to INT_MIN, where `End - Begin` and
// `End - 1` overflow. These two do not.

/// How often a loop with these bounds runs.
ExprRef passesBetween(const ExprRef &Begin, const ExprRef &End);
/// The end of a loop that stops one pass before the signed \p End.
ExprRef onePassBefore(const ExprRef &End);

} // namespace accc::ir

#endif // ACCC_IR_BUILD_H
