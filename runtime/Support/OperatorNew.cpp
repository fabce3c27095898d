//===- OperatorNew.cpp - Whose operator new the program calls -------------===//

#include "Support/OperatorNew.h"

#include <algorithm>
#include <array>
#include <dlfcn.h>

namespace accc::runtime {

static void *moduleDefining(const char *Symbol) {
  Dl_info Found = {};
  void *Address = dlsym(RTLD_DEFAULT, Symbol);
  return Address && dladdr(Address, &Found) ? Found.dli_fbase : nullptr;
}

static bool isReplaced(const char *Operator) {
  void *Module = moduleDefining(Operator);
  // The first is std::get_new_handler.
  return Module && Module != moduleDefining("_ZSt15get_new_handlerv") &&
         Module != moduleDefining("malloc_usable_size");
}

bool replacesOperatorNew() {
  static const bool Replaces =
      std::ranges::any_of(std::array{"_Znwm", "_Znam", "_ZnwmSt11align_val_t",
                                     "_ZdlPv", "_ZdlPvm", "_ZdaPv"},
                          isReplaced);
  return Replaces;
}

} // namespace accc::runtime
