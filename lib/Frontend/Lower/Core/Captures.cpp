//===- Captures.cpp - What a region takes from the host -------------------===//

#include "Frontend/Lower/Core/Captures.h"

#include "Frontend/Routines.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"

using namespace clang;

namespace accc::frontend::lowering {

ExprRef Captures::capture(ir::Capture Wanted, ir::Type Ty) {
  auto Found = llvm::find_if(Region.Captures, [&](const ir::Capture &Other) {
    return Other.Kind == Wanted.Kind && Other.Text == Wanted.Text &&
           Other.AtFileScope == Wanted.AtFileScope &&
           Other.HostCopy == Wanted.HostCopy;
  });
  int64_t Index = Found - Region.Captures.begin();
  if (Found == Region.Captures.end())
    Region.Captures.push_back(std::move(Wanted));
  return std::make_shared<ir::Expr>(
      ir::Expr{.Kind = ir::Op::Capture, .Ty = Ty, .Int = Index});
}

ExprRef Captures::captureValue(std::string Text, ir::Type Ty) {
  bool IsPointer = Ty == ir::Type::Ptr;
  return convert(Ty, capture({ir::Capture::Value, std::move(Text)},
                             IsPointer ? Ty : ir::Type::I64));
}

void Captures::captureSizes(QualType Ty, const std::string &Text) {
  if (Ty.isNull() || !Ty->isVariablyModifiedType())
    return;
  const ArrayType *Array = Context.getAsArrayType(Ty);
  QualType Element = Array ? Array->getElementType() : Ty->getPointeeType();
  std::string First = Text + "[0]";
  if (const auto *Varying = dyn_cast_or_null<VariableArrayType>(Array)) {
    std::string Length = "sizeof(" + Text + ") / sizeof(" + First + ")";
    if (Element->isVariableArrayType())
      Length = "(sizeof(" + First + ") ? " + Length + " : 0)";
    const Expr *Size = Varying->getSizeExpr();
    if (!Mem.hasLength(Size)) {
      ir::Capture Wanted = {ir::Capture::Value, Length};
      bool IsName = isa<DeclRefExpr>(Size->IgnoreImpCasts());
      llvm::raw_string_ostream Name(Wanted.Name);
      Name << (IsName ? "" : "(");
      Size->printPretty(Name, nullptr, Context.getPrintingPolicy());
      Name << (IsName ? "" : ")");
      Mem.setLength(Size, capture(std::move(Wanted), ir::Type::I64));
    }
  }
  captureSizes(Element, First);
}

Place Captures::object(const ValueDecl *Variable, const Expr *Use,
                       bool HostCopy) {
  if (auto Made = HostObjects.find(Variable);
      !HostCopy && Made != HostObjects.end())
    return Made->second;
  QualType Declared = cast<ValueDecl>(Variable->getMostRecentDecl())->getType();
  QualType Ty = Declared.getNonReferenceType();
  std::string Name = Variable->getNameAsString();
  const auto *Object = dyn_cast<VarDecl>(Variable);
  std::optional<ir::Capture> Wanted = nameOnHost(Variable, Use);
  if (!Wanted || (Use && Use->refersToBitField())) {
    bool IsLocal = Variable->getDeclContext()->isFunctionOrMethod();
    Obstacles.refuse(msg::VariableOutOfReach(Name),
                     isInLibrary(Variable) ? msg::CallOutside()
                     : IsLocal && !(Object && Object->getTLSKind())
                         ? msg::DeclareOrPassPointer()
                         : msg::PassPointer(),
                     msg::NoAddressAtDirective(Name));
    return Obstacles.unknown(Ty, true).At;
  }

  captureSizes(Ty, Wanted->Text);
  Wanted->Rows = rowsIn(Context, Ty);
  const RecordDecl *Record = Ty->getAsRecordDecl();
  bool IsWhole = Object && !Declared->isReferenceType();
  if (!Ty->isVariableArrayType() &&
      (!Record || (IsWhole && !Record->hasFlexibleArrayMember())))
    Wanted->Bytes = bytesOf(Context, Ty);
  Wanted->HostCopy = HostCopy;
  Wanted->IsVariable = IsWhole;
  Wanted->IsConfined = Ty->isScalarType() && Around.isConfined(Variable);
  Wanted->IsScratch = Around.isScratch(Variable);
  Wanted->OwnsScratch = Around.ownsScratch(Variable);
  Wanted->ServesOneRun = (Wanted->IsScratch || Wanted->OwnsScratch) &&
                         Around.runsOnceFor(Variable);
  if (HostCopy || Around.isConfined(Variable))
    Ty.removeLocalVolatile();
  Place Result = completeObject(Ty, capture(*Wanted, ir::Type::Ptr), Name);
  if (!IsWhole)
    Result.Complete = nullptr;
  if (Ty->isVariableArrayType())
    Out.into(Out.Prologue, [&] {
      Out.add(ir::Effect{ir::Intrinsic::Extent,
                         {Result.Address, Result.Address + Mem.sizeOf(Ty),
                          ir::boolean(false)}});
    });
  if (!HostCopy)
    HostObjects[Variable] = Result;
  return Result;
}

void Captures::nameGlobals() {
  std::map<int64_t, ir::Effect> ByCapture;
  for (const auto &[Declaration, Object] : HostObjects) {
    const auto *Variable = dyn_cast<VarDecl>(Declaration);
    if (!Variable || !Variable->hasGlobalStorage() || Variable->isStaticLocal())
      continue;
    std::string Symbol(Variable->isExternallyVisible() ? ""
                                                       : ir::FileLocalPrefix);
    ByCapture[Object.Address->Int] = {
        ir::Intrinsic::Global, {Object.Address}, Symbol + symbolOf(Variable)};
  }
  for (ir::Effect &Naming : llvm::make_second_range(ByCapture))
    Out.add(std::move(Naming));
}

} // namespace accc::frontend::lowering
