//===- Context.cpp - What the steps share ---------------------------------===//

#include "Normalize/Context.h"

#include "Symbolic/Polynomial.h"

namespace accc::norm {

const Var *Context::addInput(std::string Name, ExprRef Value, bool HostCopy) {
  const Var *Target = makeVar(std::move(Name), Value->Ty);
  Inputs[Target] = R.Entry.size();
  R.Entry.push_back({Target, std::move(Value), HostCopy});
  return Target;
}

const Capture *Context::captureIn(const Var *V) const {
  const ExprRef &Value = valueOf(V);
  return Value->Kind == Op::Capture ? &R.Captures[Value->Int] : nullptr;
}

const Extent *Context::extentFrom(const Var *V) const {
  auto Found = llvm::find_if(
      Extents, [&](const Extent &Known) { return asVar(Known.Begin) == V; });
  return Found == Extents.end() ? nullptr : &*Found;
}

bool Context::isKnownAtEntry(const ExprRef &E) const {
  return isSpeculatable(E) && !anyNode(E, [&](const Expr &Node) {
           return Node.Kind == Op::AddressOf || Node.Kind == Op::Call ||
                  (Node.Variable && !isInput(Node.Variable));
         });
}

/// Both are of the form `a <= b`.
static bool implies(const Assumption &Strong, const Assumption &Weak) {
  auto Slack = [](const Assumption &Fact) {
    return Fact.Holds->Ops[1] - Fact.Holds->Ops[0];
  };
  return Polynomial::linear(Slack(Weak) - Slack(Strong)).asConstant() >= 0;
}

void Context::assume(Assumption Fact) {
  if (llvm::any_of(R.Assumptions, [&](const Assumption &Known) {
        return implies(Known, Fact);
      }))
    return;
  llvm::erase_if(R.Assumptions,
                 [&](const Assumption &Known) { return implies(Fact, Known); });
  R.Assumptions.push_back(std::move(Fact));
}

} // namespace accc::norm
