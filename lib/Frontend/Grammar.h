//===- Grammar.h - The directives and clauses that exist --------*- C++ -*-===//

#ifndef ACCC_FRONTEND_GRAMMAR_H
#define ACCC_FRONTEND_GRAMMAR_H

#include "Frontend/Directive.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace accc::frontend {

/// One bit for each DirectiveKind.
using DirectiveSet = unsigned;
constexpr DirectiveSet setOf(DirectiveKind Kind) {
  return 1U << static_cast<unsigned>(Kind);
}

enum class Syntax {
  Nothing,
  Variables, ///< `(modifier: x, a[0:n])`
  Reduction, ///< `(op: x, a[0:n])`
  Integers,  ///< `(label: n, m)`
  Condition,
  Words,
  Function, ///< A name or a string.
};

struct ArgumentRule {
  Syntax Form = Syntax::Nothing;
  /// With no least number of arguments, the parentheses may be left out.
  unsigned MinArgs = 0;
  unsigned MaxArgs = 0;
  /// The labels, modifiers or words that it takes, with spaces between them.
  llvm::StringRef Keywords = {};
};

/// One name of a clause.
struct ClauseRule : ArgumentRule {
  llvm::StringRef Name;
  ClauseKind Kind;
  DirectiveSet Allowed;

  bool isRepeatable() const;
};

namespace clause {
enum Trait : unsigned {
  /// It gives data a place on the device.
  MapsData = 1 << 0,
  /// RangeRule::Counts applies to its items.
  TakesCounts = 1 << 1,
  /// The report lists its items among a region's transfers.
  IsReported = 1 << 2,
  NeedsPointer = 1 << 3,
  /// The range of a pointer may lack its end.
  NeedsNoLength = 1 << 4,
  /// It may appear twice, as any list of variables may.
  Repeats = 1 << 5,
  /// It may follow `device_type`.
  ByDevice = 1 << 6,
};
} // namespace clause

struct ClauseMeaning {
  unsigned Traits = 0;
  /// Names in accc_runtime.h: what is done with each item of the clause, and a
  /// flag that the clause gives its directive.
  llvm::StringRef Action = {}, Flag = {};
  /// The hint that it sets on a loop, and the one that takes its argument.
  bool ir::LoopHints::*Hint = nullptr;
  unsigned ir::LoopHints::*Width = nullptr;
};

const ClauseMeaning &meaningOf(ClauseKind Kind);
inline bool has(ClauseKind Kind, clause::Trait Wanted) {
  return meaningOf(Kind).Traits & Wanted;
}

struct DirectiveRule {
  /// One word, or several with spaces between them.
  llvm::StringRef Name;
  DirectiveKind Kind;
  bool Combined = false;
  bool Pgi = false;
};

/// A name comes before the names that it begins with.
llvm::ArrayRef<DirectiveRule> directiveRules();
llvm::ArrayRef<ClauseRule> clauseRules();

const ClauseRule *findClauseRule(llvm::StringRef Name, DirectiveSet Where);
/// The directive needs one of these clauses, unless there are none.
std::vector<ClauseKind> requiredClauses(DirectiveKind Kind);
/// Whether two clauses cannot stand on one directive.
bool excludeEachOther(const Directive &D, ClauseKind A, ClauseKind B);

llvm::StringRef nameOf(const Directive &D);
llvm::StringRef nameOf(ClauseKind Kind, DirectiveSet Where = ~0U);

} // namespace accc::frontend

#endif // ACCC_FRONTEND_GRAMMAR_H
