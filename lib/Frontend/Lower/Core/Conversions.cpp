//===- Conversions.cpp - Between scalar types -----------------------------===//

#include "Frontend/Lower/Core/Conversions.h"

#include "Frontend/Lower/Core/Layout.h"

using namespace clang;

namespace accc::frontend::lowering {

using ir::Op;

ExprRef asBits(ir::Type Ty, const ExprRef &Value) {
  if (ir::isFloat(Ty) == ir::isFloat(Value->Ty))
    return convert(Ty, Value);
  return ir::bitcast(Ty, Value);
}

ExprRef truthOf(const ExprRef &Value) {
  if (Value->Ty == ir::Type::Bool)
    return Value;
  if (Value->Kind == Op::Cast && Value->Ops[0]->Ty == ir::Type::Bool)
    return Value->Ops[0];
  return ir::ne(Value, ir::constant(Value->Ty, 0));
}

ExprRef convert(ir::Type Ty, const ExprRef &Value) {
  return Ty == ir::Type::Bool ? truthOf(Value) : ir::cast(Ty, Value);
}

ir::Type unsignedOfSize(uint64_t Bytes) {
  switch (Bytes) {
  case 1:
    return ir::Type::U8;
  case 2:
    return ir::Type::U16;
  case 4:
    return ir::Type::U32;
  default:
    return ir::Type::U64;
  }
}

Value convertTo(const ASTContext &Context, QualType Ty, const Value &V) {
  ir::Type Part = typeOf(Context, partTypeOf(Ty));
  if (Ty->isAnyComplexType())
    return {convert(Part, V.Real),
            V.Imag ? convert(Part, V.Imag) : ir::constant(Part, 0)};
  if (V.Imag && Part == ir::Type::Bool)
    return {ir::either(truthOf(V.Real), truthOf(V.Imag))};
  return {convert(Part, V.Real)};
}

} // namespace accc::frontend::lowering
