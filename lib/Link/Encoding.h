//===- Encoding.h - Raw IR and modules as bytes -----------------*- C++ -*-===//

#ifndef ACCC_LINK_ENCODING_H
#define ACCC_LINK_ENCODING_H

#include "Link/Module.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <optional>

namespace accc::link {

/// \p R is not yet normalized.
std::string encode(const ir::Region &R);

/// Gives the number by which the decoded code is to know one of its captures.
using CaptureNumbering =
    llvm::function_ref<int64_t(size_t Index, const ir::Capture &)>;

/// The result's variables, arrays and labels are new ones of \p Names. Returns
/// nothing if \p Code is damaged.
std::optional<ir::Region> decode(llvm::StringRef Code, ir::Symbols &Names,
                                 CaptureNumbering Number);

std::string encode(const Module &M);

/// Adds the modules of a section, which a linker may have made of several.
/// Returns false at one that is damaged, or from another version of accc.
bool decode(llvm::StringRef Section, std::vector<Module> &Modules);

} // namespace accc::link

#endif // ACCC_LINK_ENCODING_H
