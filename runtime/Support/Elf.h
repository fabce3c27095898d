//===- Elf.h - The headers of loaded modules --------------------*- C++ -*-===//

#ifndef ACCC_RUNTIME_SUPPORT_ELF_H
#define ACCC_RUNTIME_SUPPORT_ELF_H

#include "Support/Span.h"

#include <link.h>
#include <span>

namespace accc::runtime {

/// Calls \p Test for the program, and then for its libraries in the order of
/// their loading, until it returns true.
template <typename Function> bool anyModule(Function Test) {
  return dl_iterate_phdr(
      [](dl_phdr_info *Module, size_t, void *Self) -> int {
        return (*static_cast<Function *>(Self))(*Module);
      },
      &Test);
}

inline auto headersOf(const dl_phdr_info &Module) {
  return std::span(Module.dlpi_phdr, Module.dlpi_phnum);
}

/// Those of a \p Type such as PT_LOAD, with a \p Right such as PF_R. It is a
/// view, since each run of a region may look here.
inline auto segmentsOf(const dl_phdr_info &Module, unsigned Type,
                       unsigned Right) {
  auto IsWanted = [=](const auto &Each) {
    return Each.p_type == Type && Each.p_flags & Right;
  };
  auto BytesOf = [Base = Module.dlpi_addr](const auto &Each) {
    return Span::at(Int(Base + Each.p_vaddr), Int(Each.p_memsz));
  };
  return headersOf(Module) | std::views::filter(IsWanted) |
         std::views::transform(BytesOf);
}

/// The loaded one with \p Right that holds \p Address; or an empty one.
inline Span segmentOf(const dl_phdr_info &Module, Int Address, unsigned Right) {
  for (Span Bytes : segmentsOf(Module, PT_LOAD, Right))
    if (Bytes.contains(Address))
      return Bytes;
  return {};
}

/// What the loader has made read-only, after relocating it.
inline Span relocatedConstantsOf(const dl_phdr_info &Module) {
  for (Span Bytes : segmentsOf(Module, PT_GNU_RELRO, PF_R))
    return Bytes;
  return {};
}

inline std::span<const ElfW(Dyn)> dynamicEntriesOf(const dl_phdr_info &Module) {
  for (Span Bytes : segmentsOf(Module, PT_DYNAMIC, PF_R)) {
    const auto *First = reinterpret_cast<const ElfW(Dyn) *>(Bytes.Begin);
    size_t Count = 0;
    while (First[Count].d_tag != DT_NULL)
      ++Count;
    return {First, Count};
  }
  return {};
}

/// 0 if there is no entry with \p Tag.
inline Int dynamicValueOf(const dl_phdr_info &Module, Int Tag) {
  for (const auto &Entry : dynamicEntriesOf(Module))
    if (Entry.d_tag == Tag)
      return Int(Entry.d_un.d_val);
  return 0;
}

/// The table that the entry with \p Tag leads to.
template <typename T>
const T *dynamicTableOf(const dl_phdr_info &Module, Int Tag) {
  Int Table = dynamicValueOf(Module, Tag), Base = Int(Module.dlpi_addr);
  // The loader has relocated it, unless the section is read-only.
  return reinterpret_cast<const T *>(Table < Base ? Table + Base : Table);
}

} // namespace accc::runtime

#endif // ACCC_RUNTIME_SUPPORT_ELF_H
