//===- Inline.h - Putting routines into their regions -----------*- C++ -*-===//

#ifndef ACCC_LINK_INLINE_H
#define ACCC_LINK_INLINE_H

#include "Link/Module.h"

namespace accc::link {

/// How the host gets the captures that a linked region has beyond its own.
struct Imports {
  struct Source {
    const Fragment *Routine;
    size_t Capture;
  };
  /// The number of captures that come from the directive.
  size_t OwnCaptures = 0;
  /// One for each further capture.
  std::vector<Source> Sources;
  /// All that were inlined.
  std::vector<const Fragment *> Routines;
};

struct LinkedRegion {
  ir::Region Region;
  Imports Needs;
  /// Those of the region's file, made as strict as those of its routines'
  /// files.
  Flags CompiledWith;
};

/// \p Region belongs to \p Home, which is one of \p Modules. The first module
/// that has a routine supplies it. A call that cannot be inlined becomes an
/// obstacle.
LinkedRegion inlineRoutines(const Fragment &Region, const Module &Home,
                            llvm::ArrayRef<Module> Modules);

/// Makes each call into another file an obstacle.
void refuseCalls(ir::Region &R);

} // namespace accc::link

#endif // ACCC_LINK_INLINE_H
