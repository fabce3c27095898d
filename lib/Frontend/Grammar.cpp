//===- Grammar.cpp - The directives and clauses that exist ----------------===//

#include "Frontend/Grammar.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accc::frontend {
namespace {

using D = DirectiveKind;
using C = ClauseKind;
using ir::LoopHints;
using enum clause::Trait;

constexpr DirectiveRule Directives[] = {
    // Name, kind, combined, PGI.
    {"parallel loop", D::Parallel, true},
    {"parallel", D::Parallel},
    {"serial loop", D::Serial, true},
    {"serial", D::Serial},
    {"kernels loop", D::Kernels, true},
    {"kernels for", D::Kernels, true},
    {"kernels", D::Kernels},
    {"region for", D::Kernels, true, true},
    {"region loop", D::Kernels, true, true},
    {"region", D::Kernels, false, true},
    {"loop", D::Loop},
    {"for", D::Loop, false, true},
    {"data region", D::Data, false, true},
    {"data", D::Data},
    {"enter data", D::EnterData},
    {"exit data", D::ExitData},
    {"host_data", D::HostData},
    {"update", D::Update},
    {"wait", D::Wait},
    {"atomic", D::Atomic},
    {"cache", D::Cache},
    {"declare", D::Declare},
    {"routine", D::Routine},
    {"init", D::Init},
    {"shutdown", D::Shutdown},
    {"set", D::Set},
};

constexpr DirectiveSet Parallel = setOf(D::Parallel);
constexpr DirectiveSet Serial = setOf(D::Serial);
constexpr DirectiveSet Kernels = setOf(D::Kernels);
constexpr DirectiveSet Loop = setOf(D::Loop);
constexpr DirectiveSet Data = setOf(D::Data);
constexpr DirectiveSet Enter = setOf(D::EnterData);
constexpr DirectiveSet Exit = setOf(D::ExitData);
constexpr DirectiveSet HostData = setOf(D::HostData);
constexpr DirectiveSet Update = setOf(D::Update);
constexpr DirectiveSet Wait = setOf(D::Wait);
constexpr DirectiveSet Atomic = setOf(D::Atomic);
constexpr DirectiveSet Cache = setOf(D::Cache);
constexpr DirectiveSet Set = setOf(D::Set);
constexpr DirectiveSet Declare = setOf(D::Declare);
constexpr DirectiveSet Routine = setOf(D::Routine);
constexpr DirectiveSet Compute = Parallel | Serial | Kernels;
constexpr DirectiveSet Structured = Compute | Data;
constexpr DirectiveSet Maps = Structured | Declare;
constexpr DirectiveSet Queued = Structured | Enter | Exit | Update | Wait;
constexpr DirectiveSet Devices = setOf(D::Init) | setOf(D::Shutdown) | Set;
constexpr DirectiveSet PerDevice =
    Structured | Loop | Update | Routine | Devices;

constexpr unsigned Many = ~0U;

ArgumentRule nothing() { return {}; }
ArgumentRule variables(StringRef Modifiers = {}) {
  return {Syntax::Variables, 1, Many, Modifiers};
}
ArgumentRule reduction() { return {Syntax::Reduction, 1, Many}; }
ArgumentRule integers(unsigned Least, unsigned Most, StringRef Labels = {}) {
  return {Syntax::Integers, Least, Most, Labels};
}
ArgumentRule condition(unsigned Least) { return {Syntax::Condition, Least, 1}; }
ArgumentRule words(unsigned Most, StringRef Choices = {}) {
  return {Syntax::Words, 1, Most, Choices};
}
ArgumentRule functionName() { return {Syntax::Function, 1, 1}; }

constexpr ClauseMeaning Meanings[] = {
#define CLAUSE(Kind, Names, Allowed, Arguments, ...) {__VA_ARGS__},
#include "Frontend/Clauses.def"
};

} // namespace

const ClauseMeaning &meaningOf(ClauseKind Kind) {
  return Meanings[static_cast<size_t>(Kind)];
}

bool ClauseRule::isRepeatable() const {
  return Form == Syntax::Variables || Form == Syntax::Reduction ||
         has(Kind, Repeats);
}

ArrayRef<DirectiveRule> directiveRules() { return Directives; }

ArrayRef<ClauseRule> clauseRules() {
  static const std::vector<ClauseRule> Rules = [] {
    const ClauseRule Rows[] = {
#define CLAUSE(Kind, Names, Allowed, Arguments, ...)                           \
  {Arguments, Names, C::Kind, Allowed},
#define SPELLING CLAUSE
#include "Frontend/Clauses.def"
    };
    std::vector<ClauseRule> All;
    for (const ClauseRule &Row : Rows)
      for (StringRef Name : split(Row.Name, '|'))
        All.emplace_back(Row).Name = Name;
    return All;
  }();
  return Rules;
}

const ClauseRule *findClauseRule(StringRef Name, DirectiveSet Where) {
  for (const ClauseRule &Rule : clauseRules())
    if (Rule.Name == Name && (Rule.Allowed & Where))
      return &Rule;
  return nullptr;
}

std::vector<ClauseKind> requiredClauses(DirectiveKind Kind) {
  if (Kind == D::Set)
    return {C::DefaultAsync, C::DeviceNum, C::DeviceType};
  // These directives do nothing but act on variables.
  DirectiveSet Where =
      setOf(Kind) & (Enter | Exit | HostData | Update | Declare);
  std::vector<ClauseKind> Kinds;
  for (const ClauseRule &Rule : clauseRules())
    if ((Rule.Allowed & Where) && Rule.Form == Syntax::Variables &&
        !is_contained(Kinds, Rule.Kind))
      Kinds.push_back(Rule.Kind);
  return Kinds;
}

bool excludeEachOther(const Directive &Pragma, ClauseKind A, ClauseKind B) {
  auto BothIn = [&](std::initializer_list<ClauseKind> Group) {
    return A != B && is_contained(Group, A) && is_contained(Group, B);
  };
  if (Pragma.Kind == D::Routine)
    return BothIn({C::Gang, C::Worker, C::Vector, C::Seq});
  // Several of PGI's schedules may share a loop, which they strip-mine.
  if (Pragma.Pgi)
    return false;
  return BothIn({C::Read, C::Write, C::Update, C::Capture}) ||
         BothIn({C::Seq, C::Auto, C::Independent}) ||
         BothIn({C::Seq, C::Gang}) || BothIn({C::Seq, C::Worker}) ||
         BothIn({C::Seq, C::Vector});
}

StringRef nameOf(const Directive &Pragma) {
  for (const DirectiveRule &Rule : Directives)
    if (Rule.Kind == Pragma.Kind && Rule.Combined == Pragma.Combined &&
        Rule.Pgi == Pragma.Pgi)
      return Rule.Name;
  llvm_unreachable("every directive comes from a rule");
}

StringRef nameOf(ClauseKind Kind, DirectiveSet Where) {
  for (const ClauseRule &Rule : clauseRules())
    if (Rule.Kind == Kind && (Rule.Allowed & Where))
      return Rule.Name;
  llvm_unreachable("every clause comes from a rule");
}

} // namespace accc::frontend
