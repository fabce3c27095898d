//===- Solver.cpp - Questions about integer conditions --------------------===//
//
// Unknowns are isl parameters, so that isl aligns them by name and no space
// has to be managed here.
//
//===----------------------------------------------------------------------===//

#include "Analysis/Solver.h"

#include "Analysis/Keys.h"
#include "IR/Build.h"
#include "Symbolic/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringRef.h"

#include <isl/cpp.h>
#include <isl/version.h>
#include <numeric>

using namespace accc::ir;
using accc::sym::gainOf;

namespace accc::analysis {

constexpr unsigned long OperationsPerQuestion = 400000;
constexpr unsigned long OperationsPerRegion = 40000000;
/// About what it takes to pose a question, whether or not it is new.
constexpr unsigned long LeastOperations = 256;
/// Merging fewer pieces of a set costs more than it saves.
constexpr unsigned MaxLoosePieces = 8;
/// Larger factors are hashes, which are meant to wrap.
constexpr int64_t MaxFactor = int64_t{1} << 48, MaxUnsignedFactor = 1 << 24;
/// The same for the shift of an `int`, which may overflow without a fault.
constexpr int64_t MaxShiftFactor = 1 << 16;

namespace {

/// Translates between the IR and isl, for one question. A U64 is read as the
/// I64 with the same bits.
class Translator {
public:
  explicit Translator(isl::ctx Context)
      : Context(Context), All(isl::set::universe(isl::space::unit(Context))),
        Facts(All), HugeDivisor(All.complement()) {}

  isl::pw_aff value(const ExprRef &E);
  isl::set holds(const ExprRef &Condition);
  isl::set holds(const Conditions &Given);
  bool mayHold(const Conditions &Given);
  /// What is known of the unknowns so far.
  isl::set facts() const { return Facts; }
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

private:
  isl::pw_aff number(int64_t Value) const {
    return All.pw_aff_on_domain(isl::val(Context, Value));
  }
  isl::id idOf(size_t Index) const {
    std::string Name = std::to_string(Index);
    return isl::manage(
        isl_id_alloc(isl::ctx(Context).get(), Name.c_str(), nullptr));
  }
  std::optional<isl::pw_aff> affine(const ExprRef &E);
  isl::pw_aff unknown(const ExprRef &E);
  isl::set factsOf(const ExprRef &E, const isl::pw_aff &Value);
  isl::set less(const ExprRef &A, const ExprRef &B);
  isl::pw_aff choose(const isl::set &When, const ExprRef &A, const ExprRef &B) {
    return When.indicator_function().cond(value(A), value(B));
  }

  isl::ctx Context;
  isl::set All, Facts;
  isl::set HugeDivisor; ///< Where an unsigned one has its top bit set.
  std::vector<ExprRef> Unknowns;
};

} // namespace

static bool keepsValue(Type From, Type To) {
  return widens(From, To) || (!isFloat(From) && sizeOf(To) == 8);
}

static std::optional<int64_t> positiveOperand(const ExprRef &E) {
  std::optional<int64_t> Value = asInt(E->Ops[1]);
  return Value && *Value > 0 ? Value : std::nullopt;
}

/// Whether \p E looks as if it were meant to lose its top bits.
static bool isMeantToWrap(const ExprRef &E) {
  auto IsData = [](const ExprRef &Operand) {
    return anyNode(Operand, [](const Expr &Node) {
      return Node.Kind == Op::Load || Node.Kind == Op::Call;
    });
  };
  if (E->Kind == Op::Shl)
    return gainOf(E) >
           (sizeOf(E->Ty) == 8 ? MaxUnsignedFactor : MaxShiftFactor);
  if (E->Ty != Type::U64)
    return false;
  // The 64 bits of a hash leave no room to grow.
  if (E->Kind == Op::Mul)
    return gainOf(E) > MaxUnsignedFactor || IsData(E);
  return E->Kind == Op::Add && llvm::all_of(E->Ops, IsData);
}

std::optional<isl::pw_aff> Translator::affine(const ExprRef &E) {
  const std::vector<ExprRef> &Ops = E->Ops;
  switch (E->Kind) {
  case Op::Int:
    return number(E->Int);
  case Op::Cast:
    return keepsValue(Ops[0]->Ty, E->Ty) ? std::optional(value(Ops[0]))
                                         : std::nullopt;
  case Op::Select:
    return choose(holds(Ops[0]), Ops[1], Ops[2]);
  case Op::Min:
    return choose(less(Ops[0], Ops[1]), Ops[0], Ops[1]);
  case Op::Max:
    return choose(less(Ops[0], Ops[1]), Ops[1], Ops[0]);
  default:
    break;
  }
  // `x << 24 >> 24` is meant to lose bits.
  bool Divides = llvm::is_contained({Op::Shr, Op::Div, Op::Rem}, E->Kind);
  if ((E->Ty != Type::I32 && sizeOf(E->Ty) != 8) ||
      (Divides && Ops[0]->Kind == Op::Shl) || isMeantToWrap(E))
    return std::nullopt;
  switch (E->Kind) {
  case Op::Add:
    return value(Ops[0]).add(value(Ops[1]));
  case Op::Sub:
    return value(Ops[0]).sub(value(Ops[1]));
  case Op::Neg:
    return value(Ops[0]).neg();
  case Op::Mul:
    for (unsigned Side : {0, 1})
      if (auto By = asInt(Ops[Side]); By && *By > -MaxFactor && *By < MaxFactor)
        return value(Ops[1 - Side]).mul(number(*By));
    return std::nullopt;
  case Op::Div:
  case Op::Rem:
    if (auto By = positiveOperand(E); By && isSigned(E->Ty))
      return E->Kind == Op::Div ? value(Ops[0]).tdiv_q(number(*By))
                                : value(Ops[0]).tdiv_r(number(*By));
    return std::nullopt;
  case Op::Shl:
  case Op::Shr:
    if (auto By = positiveOperand(E); By && *By < 31 && isSigned(E->Ty))
      return E->Kind == Op::Shl ? value(Ops[0]).scale(1L << *By)
                                : value(Ops[0]).scale_down(1L << *By).floor();
    return std::nullopt;
  case Op::BitAnd:
    if (auto Mask = positiveOperand(E);
        Mask && *Mask < MaxFactor && (*Mask & (*Mask + 1)) == 0)
      return value(Ops[0]).mod(*Mask + 1);
    return std::nullopt;
  default:
    return std::nullopt;
  }
}

isl::pw_aff Translator::value(const ExprRef &E) {
  if (E->Ty == Type::Bool && E->Kind != Op::Int)
    return holds(E).indicator_function();
  std::optional<isl::pw_aff> Value = affine(E);
  return Value ? *Value : unknown(E);
}

isl::set Translator::factsOf(const ExprRef &E, const isl::pw_aff &Value) {
  auto Between = [&](const isl::pw_aff &Low, const isl::pw_aff &High) {
    return Low.le_set(Value).intersect(Value.le_set(High));
  };
  isl::pw_aff Zero = number(0);
  if (E->Ty == Type::Bool)
    return Between(Zero, number(1));
  if (sizeOf(E->Ty) <= 2) {
    int64_t Count = int64_t{1} << 8 * sizeOf(E->Ty);
    int64_t Low = isSigned(E->Ty) ? -Count / 2 : 0;
    return Between(number(Low), number(Low + Count - 1));
  }
  if (E->Kind == Op::BitAnd && positiveOperand(E))
    return Between(Zero, value(E->Ops[1]));
  if (E->Kind == Op::Rem) {
    // A zero divisor may be guarded, and must not be ruled out.
    isl::pw_aff By = value(E->Ops[1]);
    isl::pw_aff Limit = By.max(By.neg()).add_constant(-1).max(Zero);
    if (E->Ty == Type::U32)
      return Between(Zero, Limit);
    isl::pw_aff Whole = value(E->Ops[0]);
    isl::set Negative = Whole.lt_set(Zero);
    if (!isSigned(E->Ty)) {
      isl::set Huge = By.lt_set(Zero);
      HugeDivisor = HugeDivisor.unite(Huge);
      return Between(Zero, Limit)
          .subtract(Huge)
          .unite(Huge.intersect(Negative.unite(Value.eq_set(Whole))));
    }
    return Between(Zero, Limit)
        .unite(Negative.intersect(Between(Limit.neg(), Zero)));
  }
  if ((E->Kind == Op::Div || E->Kind == Op::Shr) && !isSigned(E->Ty))
    if (auto By = positiveOperand(E); By && (E->Kind == Op::Div || *By < 62)) {
      isl::pw_aff Whole = value(E->Ops[0]);
      int64_t Divisor = E->Kind == Op::Div ? *By : int64_t{1} << *By;
      return Whole.lt_set(Zero).unite(
          Value.eq_set(Whole.scale_down(Divisor).floor()));
    }
  return E->Ty == Type::U32 ? Zero.le_set(Value) : All;
}

isl::pw_aff Translator::unknown(const ExprRef &E) {
  auto It = llvm::find_if(Unknowns, [&](auto &Old) { return same(Old, E); });
  isl::pw_aff Value = All.param_pw_aff_on_domain(idOf(It - Unknowns.begin()));
  if (It == Unknowns.end()) {
    Unknowns.push_back(E);
    isl::set Known = factsOf(E, Value);
    Facts = Facts.intersect(Known).coalesce();
  }
  return Value;
}

isl::set Translator::less(const ExprRef &A, const ExprRef &B) {
  isl::pw_aff Left = value(A), Right = value(B);
  isl::set Signed = Left.lt_set(Right);
  if (isSigned(A->Ty) || sizeOf(A->Ty) < 8)
    return Signed;
  isl::set LeftLow = Left.ge_set(number(0)),
           RightHigh = Right.lt_set(number(0));
  return Signed.intersect(LeftLow.unite(RightHigh))
      .unite(LeftLow.intersect(RightHigh));
}

isl::set Translator::holds(const ExprRef &Condition) {
  const std::vector<ExprRef> &Ops = Condition->Ops;
  bool OnIntegers = !Ops.empty() && !isFloat(Ops[0]->Ty);
  switch (OnIntegers || Ops.empty() ? Condition->Kind : Op::Var) {
  case Op::Int:
    return Condition->Int ? All : All.complement();
  case Op::Not:
    return holds(Ops[0]).complement();
  case Op::And:
    return holds(Ops[0]).intersect(holds(Ops[1]));
  case Op::Or:
    return holds(Ops[0]).unite(holds(Ops[1]));
  case Op::Eq:
    return value(Ops[0]).eq_set(value(Ops[1]));
  case Op::Ne:
    return value(Ops[0]).ne_set(value(Ops[1]));
  case Op::Lt:
    return less(Ops[0], Ops[1]);
  case Op::Le:
    return less(Ops[1], Ops[0]).complement();
  case Op::Cast:
    return value(Ops[0]).ne_set(number(0));
  default:
    return unknown(Condition).ge_set(number(1));
  }
}

isl::set Translator::holds(const Conditions &Given) {
  isl::set Set = All;
  for (const ExprRef &Condition : Given) {
    Set = Set.intersect(holds(Condition));
    if (Set.n_basic_set() > 1)
      Set = Set.coalesce();
  }
  return Set;
}

bool Translator::mayHold(const Conditions &Given) {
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

isl::set Translator::eliminate(isl::set Set, IsFixed Fixed) const {
  for (auto [Index, E] : llvm::enumerate(Unknowns))
    if (!Fixed(E))
      Set = Set.project_out_param(idOf(Index));
  return Set.coalesce();
}

bool Translator::isOpaque(const ExprRef &E, IsFixed Fixed) const {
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

ExprRef Translator::toExpr(const isl::ast_expr &E) const {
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

bool Solver::mayHold(const Conditions &Given) {
  Spent += LeastOperations;
  if (Spent > OperationsPerRegion) {
    OutOfQuota = true;
    return true;
  }
  auto [Entry, IsNew] = Answers.try_emplace(formOf(Given));
  if (IsNew) {
    Entry->second =
        ask<bool>(true, [&] { return Translator(Context).mayHold(Given); });
    charge(Given.size() / 2);
  }
  return Entry->second;
}

std::optional<Interval>
Solver::rangeOf(const ExprRef &Value, const Conditions &Given, IsFixed Fixed) {
  using Answer = std::optional<Interval>;
  llvm::scope_exit Charge([&] { charge(Given.size() / 2); });
  return ask<Answer>(std::nullopt, [&]() -> Answer {
    Translator T(Context);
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
  llvm::scope_exit Charge([&] { charge(Given.size() / 2); });
  return ask<bool>(false, [&] {
    Translator T(Context);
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
