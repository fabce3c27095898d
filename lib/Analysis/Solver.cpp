//===- Solver.cpp - Questions about integer conditions --------------------===//
//
// Unknowns are isl parameters, so that isl aligns them by name and no space
// has to be managed here.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Solver.h"

#include "Analysis/Cases.h"
#include "Analysis/Keys.h"
#include "Analysis/Translator.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringRef.h"

#include <isl/cpp.h>
#include <isl/version.h>
#include <numeric>

using namespace accc::ir;

namespace accc::analysis {

constexpr unsigned long OperationsPerQuestion = 400000;
constexpr unsigned long OperationsPerRegion = 40000000;
/// About what it takes to pose a question, whether or not it is new.
constexpr unsigned long LeastOperations = 256;
/// Merging fewer pieces of a set costs more than it saves.
constexpr unsigned MaxLoosePieces = 8;
namespace {

struct Isl {
  using Set = isl::set;
  using Number = isl::pw_aff;

  isl::ctx Context;
  Set All = Set::universe(isl::space::unit(Context));

  Set all() const { return All; }
  Number number(int64_t Value) const {
    return All.pw_aff_on_domain(isl::val(Context, Value));
  }
  isl::id idOf(size_t Index) const {
    std::string Name = std::to_string(Index);
    return isl::manage(
        isl_id_alloc(isl::ctx(Context).get(), Name.c_str(), nullptr));
  }
  Number unknown(size_t Index) const {
    return All.param_pw_aff_on_domain(idOf(Index));
  }
  static Number choose(const Set &When, const Number &Then,
                       const Number &Else) {
    return When.indicator_function().cond(Then, Else);
  }
  static Number quotient(const Number &Whole, int64_t Divisor) {
    return Whole.scale_down(Divisor).floor();
  }
};

/// Translates to isl and back.
class IslTranslator : public Translator<Isl> {
public:
  using Translator::holds;
  using Translator::Translator;

  isl::set holds(const Conditions &Given);
  bool mayHold(const Conditions &Given);
  /// \p Set without the values of \p Value that only a huge divisor allows, and
  /// that no array is large enough for.
  isl::set withinMemory(const isl::set &Set, const isl::pw_aff &Value) const {
    isl::set Beyond = Value.max(Value.neg()).ge_set(number(MaxFactor));
    return HugeDivisor.is_empty() ? Set
                                  : Set.subtract(HugeDivisor.intersect(Beyond));
  }
  isl::set eliminate(isl::set Set, IsFixed Fixed) const;
  /// Whether \p E is or holds an unknown that varies and is not a counter.
  bool isOpaque(const ExprRef &E, IsFixed Fixed) const;
  ExprRef toExpr(const isl::ast_expr &E) const;
};

} // namespace

isl::set IslTranslator::holds(const Conditions &Given) {
  isl::set Set = All;
  for (const ExprRef &Condition : Given) {
    Set = Set.intersect(holds(Condition));
    if (Set.n_basic_set() > 1)
      Set = Set.coalesce();
  }
  return Set;
}

bool IslTranslator::mayHold(const Conditions &Given) {
  // Each later condition is dealt to every piece, so pieces are made last.
  isl::set Set = All;
  std::vector<isl::set> Unions;
  for (const ExprRef &Condition : Given) {
    isl::set One = holds(Condition);
    if (One.n_basic_set() > 1)
      Unions.push_back(One.coalesce());
    else
      Set = Set.intersect(One);
  }
  Unions.push_back(Facts);
  for (const isl::set &Union : Unions) {
    Set = Set.intersect(Union);
    if (Set.n_basic_set() > MaxLoosePieces)
      Set = Set.coalesce();
  }
  return !Set.is_empty();
}

isl::set IslTranslator::eliminate(isl::set Set, IsFixed Fixed) const {
  for (auto [Index, E] : llvm::enumerate(Unknowns))
    if (!Fixed(E))
      Set = Set.project_out_param(Space.idOf(Index));
  return Set.coalesce();
}

bool IslTranslator::isOpaque(const ExprRef &E, IsFixed Fixed) const {
  bool Opaque = false;
  forEachNode(E, [&](const ExprRef &Node) {
    Opaque |= !asVar(Node) && !Fixed(Node) &&
              llvm::any_of(Unknowns, [&](auto &U) { return same(U, Node); });
  });
  return Opaque;
}

static ExprRef truth(const ExprRef &E) {
  return E->Ty == Type::Bool ? E : ne(E, i64(0));
}

ExprRef IslTranslator::toExpr(const isl::ast_expr &E) const {
  if (E.isa<isl::ast_expr_int>()) {
    isl::val Value = E.as<isl::ast_expr_int>().val();
    if (Value.abs().gt(INT64_MAX))
      isl::exception::throw_invalid("a bound overflows", __FILE__, __LINE__);
    return i64(Value.num_si());
  }
  if (E.isa<isl::ast_expr_id>())
    return cast(Type::I64,
                Unknowns[std::stoul(E.as<isl::ast_expr_id>().id().name())]);

  auto Operation = E.as<isl::ast_expr_op>();
  std::vector<ExprRef> Args;
  Args.reserve(Operation.n_arg());
  for (unsigned I = 0; I < Operation.n_arg(); ++I)
    Args.push_back(toExpr(Operation.arg(static_cast<int>(I))));
  auto Fold = [&](Op Kind) {
    return std::accumulate(Args.begin() + 1, Args.end(), Args[0],
                           std::bind_front(binary, Kind));
  };
  switch (isl_ast_expr_op_get_type(E.get())) {
  case isl_ast_expr_op_and:
  case isl_ast_expr_op_and_then:
    return both(truth(Args[0]), truth(Args[1]));
  case isl_ast_expr_op_or:
  case isl_ast_expr_op_or_else:
    return either(truth(Args[0]), truth(Args[1]));
  case isl_ast_expr_op_max:
    return Fold(Op::Max);
  case isl_ast_expr_op_min:
    return Fold(Op::Min);
  case isl_ast_expr_op_minus:
    return unary(Op::Neg, Args[0]);
  case isl_ast_expr_op_add:
    return Fold(Op::Add);
  case isl_ast_expr_op_sub:
    return Fold(Op::Sub);
  case isl_ast_expr_op_mul:
    return Fold(Op::Mul);
  case isl_ast_expr_op_div:
  case isl_ast_expr_op_pdiv_q:
    return Fold(Op::Div);
  case isl_ast_expr_op_fdiv_q:
    return select(lt(Args[0], i64(0)), Args[0] - Args[1] + 1, Args[0]) /
           Args[1];
  case isl_ast_expr_op_pdiv_r:
  case isl_ast_expr_op_zdiv_r:
    return Fold(Op::Rem);
  case isl_ast_expr_op_cond:
  case isl_ast_expr_op_select:
    return select(truth(Args[0]), Args[1], Args[2]);
  case isl_ast_expr_op_eq:
    return Fold(Op::Eq);
  case isl_ast_expr_op_le:
    return Fold(Op::Le);
  case isl_ast_expr_op_lt:
    return Fold(Op::Lt);
  case isl_ast_expr_op_ge:
    return le(Args[1], Args[0]);
  case isl_ast_expr_op_gt:
    return lt(Args[1], Args[0]);
  default:
    isl::exception::throw_invalid("not an integer operation", __FILE__,
                                  __LINE__);
    return nullptr;
  }
}

Solver::Solver() : Context(isl_ctx_alloc()) {
  isl_options_set_on_error(Context, ISL_ON_ERROR_CONTINUE);
}

Solver::~Solver() { isl_ctx_free(Context); }

std::string Solver::version() {
  return llvm::StringRef(isl_version()).trim().str();
}

/// Adds the last question's operations to Spent. isl does not tell their count,
/// but fails to allocate while its limit is below that, so the limit is raised
/// until an allocation succeeds.
void Solver::charge(size_t Unknowns) {
  for (unsigned long Count = LeastOperations;; Count += Count / 4) {
    isl_ctx_set_max_operations(Context, Count);
    if (isl_val *Probe = isl_val_zero(Context)) {
      isl_val_free(Probe);
      isl_ctx_reset_error(Context);
      // An operation on a tableau grows with both of its sides.
      Spent += Count + Count * Unknowns * Unknowns / 200;
      return;
    }
  }
}

template <typename T>
T Solver::ask(T Cautious, llvm::function_ref<T()> Question) {
  // Footprints are asked for last, and get as much again.
  if (Spent > 2 * OperationsPerRegion) {
    OutOfQuota = true;
    return Cautious;
  }
  isl_ctx_reset_operations(Context);
  isl_ctx_set_max_operations(Context, OperationsPerQuestion);
  try {
    return Question();
  } catch (const isl::exception_quota &) {
    OutOfQuota = true;
    return Cautious;
  } catch (const isl::exception &) {
    return Cautious;
  }
}

static linear::Set allOf(Translator<linear::Problem> &T,
                         const Conditions &Given) {
  linear::Set Points = T.holds(boolean(true));
  for (const ExprRef &Condition : Given)
    Points = Points.intersect(T.holds(Condition));
  return Points;
}

/// Whether \p Given may hold, if that can be told without isl.
static std::optional<bool> searchForPoint(const Conditions &Given,
                                          linear::Effort &Work) {
  try {
    linear::Problem Space(Work);
    Translator T(Space);
    linear::Set Points = allOf(T, Given);
    return Space.pointOf(Points.intersect(T.facts())).has_value();
  } catch (const linear::TooHard &) {
    return std::nullopt;
  }
}

/// Whether one point of \p Given shows that it implies none of \p Options. The
/// point lies near 0, where loops have their first iterations.
static bool findsCounterexample(const Conditions &Given,
                                llvm::ArrayRef<Conditions> Options,
                                IsFixed Fixed, linear::Effort &Work) {
  try {
    linear::Problem Space(Work);
    Translator T(Space);
    linear::Set Points = allOf(T, Given), Here = Space.all();
    std::vector<linear::Set> Sets;
    for (const Conditions &Option : Options)
      Sets.push_back(allOf(T, Option));
    std::optional<linear::Point> Values =
        Space.pointOf(Points.intersect(T.facts()));
    if (!Values)
      return false;
    for (auto [Index, E] : llvm::enumerate(T.unknowns()))
      if (linear::Number Unknown = Space.unknown(Index); Fixed(E))
        Here = Here.intersect(
            Unknown.eq_set(Space.number(Unknown.Value.at(*Values))));
    return llvm::none_of(Sets, [&](const linear::Set &Option) {
      return Space.pointOf(Here.intersect(Option)).has_value();
    });
  } catch (const linear::TooHard &) {
    return false;
  }
}

bool Solver::mayHold(const Conditions &Given) {
  Spent += LeastOperations;
  if (Spent > OperationsPerRegion) {
    OutOfQuota = true;
    return true;
  }
  auto [Entry, IsNew] = Answers.try_emplace(formOf(Given));
  if (!IsNew)
    return Entry->second;
  linear::Effort Work(OperationsPerQuestion);
  std::optional<bool> Answer = searchForPoint(Given, Work);
  Spent += LeastOperations + Work.spent();
  if (!Answer) {
    Answer = ask<bool>(true, [&] {
      Isl Space = {Context};
      return IslTranslator(Space).mayHold(Given);
    });
    charge(Given.size() / 2);
  }
  return Entry->second = *Answer;
}

std::optional<Interval>
Solver::rangeOf(const ExprRef &Value, const Conditions &Given, IsFixed Fixed) {
  using Answer = std::optional<Interval>;
  llvm::scope_exit Charge([&] { charge(Given.size() / 2); });
  return ask<Answer>(std::nullopt, [&]() -> Answer {
    Isl Space = {Context};
    IslTranslator T(Space);
    isl::set Set = T.holds(Given);
    isl::id Name(Context, "value");
    isl::pw_aff Number = T.value(Value);
    Set = T.withinMemory(Set, Number).intersect(Number.bind(Name));
    Set = T.eliminate(Set.intersect(T.facts()), Fixed);
    if (Set.is_empty())
      return Interval{i64(0), i64(-1), boolean(false)};
    isl::set Values = Set.unbind_params(isl::multi_id(Context, "{ [value] }"));
    if (isl_set_is_bounded(Values.get()) != isl_bool_true)
      return std::nullopt;

    isl::set Reached = Values.params().coalesce();
    auto Inside = isl::ast_build::from_context(Reached);
    auto Anywhere =
        isl::ast_build::from_context(isl::set::universe(Reached.space()));
    auto Opaque = [&](const ExprRef &E) { return T.isOpaque(E, Fixed); };
    return Interval{
        T.toExpr(Inside.expr_from(Values.min_multi_pw_aff().at(0).coalesce())),
        T.toExpr(Inside.expr_from(Values.max_multi_pw_aff().at(0).coalesce())),
        truth(T.toExpr(Anywhere.expr_from(Reached))),
        !Opaque(Value) && llvm::none_of(Given, Opaque)};
  });
}

bool Solver::impliesAny(const Conditions &Given,
                        llvm::ArrayRef<Conditions> Options, IsFixed Fixed) {
  linear::Effort Work(Spent > 2 * OperationsPerRegion ? 0
                                                      : OperationsPerQuestion);
  bool IsRefuted = findsCounterexample(Given, Options, Fixed, Work);
  Spent += Work.spent();
  if (IsRefuted)
    return false;
  llvm::scope_exit Charge([&] { charge(Given.size() / 2); });
  return ask<bool>(false, [&] {
    Isl Space = {Context};
    IslTranslator T(Space);
    isl::set Rest = T.holds(Given);
    for (const Conditions &Option : Options) {
      isl::set Set = T.holds(Option);
      if (llvm::any_of(Option, [&](auto &E) { return T.isOpaque(E, Fixed); }))
        continue;
      Rest = Rest.subtract(T.eliminate(Set, Fixed));
      if (Rest.is_empty())
        return true;
    }
    return Rest.intersect(T.facts()).is_empty();
  });
}

} // namespace accc::analysis
