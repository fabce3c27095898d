//===- Calls.h - The calls and effects that cross folders -------*- C++ -*-===//

#ifndef ACCC_IR_CALLS_H
#define ACCC_IR_CALLS_H

#include "IR/Stmt.h"

#include <string_view>

namespace accc::ir {

/// (begin, end, whether it is only a view): the addresses between which a
/// container's elements lie.
constexpr char ExtentEffect[] = "extent";
/// (table, address): where the program has the object that a Constant array
/// stands for. That of one of the region's own objects is the table's.
constexpr char OriginalEffect[] = "original";
/// Marks the loops that stand for a sort, in the order that Text names.
constexpr char SortEffect[] = "sort";
/// (address, bytes, whether it may be longer): an array that is a member.
constexpr char SubarrayCall[] = "subarray";
/// (address, bytes): a cast finds a struct of this size at the address, which
/// may have led to one of its arrays until then.
constexpr char EnclosingEffect[] = "enclosing";
constexpr char OnDeviceCall[] = "acc_on_device";

// Lowering cannot inline a routine that another file defines. It leaves these
// effects in the raw IR, and linking takes them out before Normalize.

/// Calls the routine whose symbol is Text. The arguments are the address for a
/// result, that of an object, and then numbers and addresses.
constexpr std::string_view CallEffect = "call";
/// The first statement of a routine. Its arguments are the variables that
/// receive those of a call.
constexpr std::string_view ParametersEffect = "parameters";
/// Says that the captured address is that of the variable whose symbol is Text,
/// so that all files' mentions of it become one.
constexpr std::string_view GlobalEffect = "global";
/// Begins the symbol of a variable that other files cannot name.
constexpr std::string_view FileLocalPrefix = "static ";

inline const Effect *asEffect(const Stmt &S, std::string_view Callee) {
  const auto *Found = S.as<Effect>();
  return Found && Found->Callee == Callee ? Found : nullptr;
}

} // namespace accc::ir

#endif // ACCC_IR_CALLS_H
