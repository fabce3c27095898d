//===- Launch.cpp - From a compute construct to its plan ------------------===//

#include "Rewrite/Launch.h"

#include "IR/Messages.h"
#include "Rewrite/Linked.h"
#include "Rewrite/TemplateKey.h"

#include "clang/AST/Decl.h"

using namespace llvm;

namespace accc::rewrite {

std::string valueOf(const ir::Capture &C, ArrayRef<std::string> Decayed) {
  std::string Text = parenthesize(C.Text);
  if (C.Kind == ir::Capture::Address && !is_contained(Decayed, Text))
    return "(accc_int)ACCC_ADDRESS(" + Text + ")";
  return "(accc_int)" + Text;
}

std::string declareCaptures(const Lines &Values) {
  return "const accc_int accc_captures[] = {" +
         (Values.empty() ? "0" : join(Values, ", ")) + "};";
}

std::string definePlan(const PlannedRegion &Plan) {
  if (Plan.Code.empty())
    return formatv("static const accc_plan {0} = {{0, {1}};", Plan.Symbol,
                   quote(Plan.Obstacle));
  if (!Plan.ReadsClosure)
    return Plan.Code;
  std::string Otherwise = definePlan(
      {.Symbol = Plan.Symbol, .Obstacle = msg::LambdaCaptures().text()});
  if (Plan.isImplied())
    Otherwise += "\n#define " + Plan.Symbol + "_work(captures) 0";
  return formatv("#ifdef __clang__\n{0}\n#else\n{1}\n#endif", Plan.Code,
                 Otherwise);
}

namespace {

/// \p Context is the first two arguments.
std::string start(const PlannedRegion &Plan, const std::string &Context) {
  if (!Plan.Start.empty())
    return formatv("{0}({1}, accc_captures)", Plan.Start, Context);
  if (Plan.isImplied())
    return formatv("accc_compute_if_large({0}, &{1}, accc_captures, "
                   "{1}_work(accc_captures))",
                   Context, Plan.Symbol);
  return formatv("accc_compute({0}, &{1}, accc_captures)", Context,
                 Plan.Symbol);
}

/// Calls \p Plan from the end of the file, and adds to \p Shared what that
/// needs from the construct.
Lines callFromBehind(const PlannedRegion &Plan, Lines &Shared,
                     ArrayRef<std::string> Decayed) {
  Lines Values;
  for (const ir::Capture &C : Plan.Captures) {
    if (C.AtFileScope) {
      Values.push_back(valueOf(C));
      continue;
    }
    std::string Value = valueOf(C, Decayed);
    if (!is_contained(Shared, Value))
      Shared.push_back(Value);
    Values.push_back(
        formatv("accc_shared[{0}]", find(Shared, Value) - Shared.begin()));
  }
  return {declareCaptures(Values),
          "return " + start(Plan, "accc_guard, accc_here") + ";"};
}

/// For an instantiation that only the host compiler has.
PlannedRegion planForUnknown(const PlannedRegion &First) {
  return {.Symbol = First.Symbol + "_other",
          .Obstacle = msg::LikeInstantiations().text()};
}

Lines chooseInstance(ArrayRef<const PlannedRegion *> Plans, Patterns &Known,
                     Lines &Shared, ArrayRef<std::string> Decayed) {
  Lines Code;
  for (const PlannedRegion *Plan : Plans) {
    Code.push_back("if (accc_match<accc_Key, " +
                   Known.of(Plan->Where->Function).text() + ">::holds()) {");
    append_range(Code, callFromBehind(*Plan, Shared, Decayed));
    Code.push_back("}");
  }
  append_range(
      Code, Plans[0]->isImplied()
                ? Lines{"return 0;"}
                : callFromBehind(planForUnknown(*Plans[0]), Shared, Decayed));
  return Code;
}

} // namespace

Launch makeLaunch(ArrayRef<const PlannedRegion *> Plans, Patterns &Known,
                  StringRef Scope, ArrayRef<std::string> Decayed,
                  bool HidesPlan) {
  Launch Result;
  for (const PlannedRegion *Plan : Plans) {
    Result.Ahead.push_back(definePlan(*Plan));
    if (!Plan->Start.empty())
      Result.Ahead.push_back(defineWeakStart(*Plan));
  }
  const PlannedRegion &First = *Plans[0];
  bool IsTemplate = Plans.size() > 1 || First.HasTwins;
  if (IsTemplate && !First.isImplied())
    Result.Ahead.push_back(definePlan(planForUnknown(First)));
  Lines Shared;
  if (!IsTemplate && !HidesPlan &&
      none_of(First.Captures, std::mem_fn(&ir::Capture::AtFileScope))) {
    for (const ir::Capture &C : First.Captures)
      Shared.push_back(valueOf(C, Decayed));
    Result.Call = start(First, "&" + Scope.str() + ", &accc_here");
  } else {
    std::string Function = First.Symbol + "_run";
    std::string Signature =
        formatv("{0}static int {1}({2})",
                IsTemplate ? "template <class accc_Key> " : "", Function,
                StartParameters);
    Result.Ahead.push_back(Signature + ";");
    Result.Behind = {Signature + " {"};
    append_range(Result.Behind,
                 IsTemplate ? chooseInstance(Plans, Known, Shared, Decayed)
                            : callFromBehind(First, Shared, Decayed));
    Result.Behind.push_back("}");
    if (IsTemplate)
      Function += "<" + keyOf(First.Where->Function).Text + ">";
    Result.Call =
        formatv("{0}(&{1}, &accc_here, accc_captures)", Function, Scope);
  }
  Result.Captures = {declareCaptures(Shared)};
  return Result;
}

} // namespace accc::rewrite
