//===- Lowering.cpp - The walk over one construct -------------------------===//

#include "Frontend/Lower/Lowering.h"

#include "Frontend/Lower/Objects.h"

namespace accc::frontend::lowering {

Lowering::Lowering(const LoweringSite &Site, Usage Given, ir::Region &Region)
    : Site(Site), Context(Site.Context), Region(Region), Uses(std::move(Given)),
      Around(Site), Out(Region.Names, Region.Stmts),
      Lives(Out, [this](const Place &Object) { destroy(*this, Object); }),
      Stack(Site.Function, Uses), Obstacles(Context, Out, Stack),
      Mem(Context, Out, Obstacles),
      Host(Site, Around, Region, Out, Stack, Obstacles, Mem),
      Constants(Site, Region.Names, Out, Stack, Host) {
  if (Site.Compute.Pragma.Kind == DirectiveKind::Parallel)
    Region.Kind = ir::ConstructKind::Parallel;
  else if (Site.Compute.Pragma.Kind == DirectiveKind::Serial)
    Region.Kind = ir::ConstructKind::Serial;
}

ir::Location Lowering::userPlaceOf(SourceLocation Where) const {
  return frame().InLibrary ? Out.Here
                           : locate(Context, Where).value_or(Out.Here);
}

} // namespace accc::frontend::lowering
