//===- Version.cpp - Refusing code from another version of accc -----------===//

#include "Api/Version.h"
#include "Support/Messages.h"

namespace accc::runtime {

void stopForVersion(const accc_directive *Directive) {
  stop(Directive ? Location{Directive->file, "", Directive->line} : Location{},
       "this code and its runtime library are from different versions of accc; "
       "rebuild all objects and the program with one version");
}

} // namespace accc::runtime

unsigned accc_interface(void) { return ACCC_INTERFACE; }

// Functions that earlier versions had. Without them, older code would fail to
// link or to load, with no word of why.
extern "C" void accc_stand_in() { accc::runtime::stopForVersion(nullptr); }
