//===- Inline.h - Putting routines into their regions -----------*- C++ -*-===//

#ifndef ACCC_LINK_INLINE_H
#define ACCC_LINK_INLINE_H

#include "Link/Module.h"

#include "llvm/ADT/StringMap.h"

namespace accc::link {

/// The cause and the remedy for each symbol that is known not to be had.
using Absences = llvm::StringMap<std::pair<ir::Message, ir::Message>>;

/// How the host gets the captures that a linked region has beyond its own.
struct Imports {
  struct Source {
    const Fragment *Routine;
    size_t Capture;
    /// A C expression that spares the routine's host function.
    std::string Otherwise = {};
  };
  /// The number of captures that come from the directive.
  size_t OwnCaptures = 0;
  /// One for each further capture.
  std::vector<Source> Sources;
  /// Those that were inlined, and whose host functions are to be called.
  std::vector<const Fragment *> Routines;
  /// The symbols of those that the link has lowered.
  std::vector<std::string> OnDemand;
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
                            llvm::ArrayRef<Module> Modules,
                            const Absences &Absent);

/// Makes each call into another file an obstacle.
void refuseCalls(ir::Region &R);

} // namespace accc::link

#endif // ACCC_LINK_INLINE_H
