//===- Modules.cpp - The program and its shared libraries -----------------===//

#include "Support/Modules.h"

#include <link.h>
#include <ranges>
#include <span>
#include <string_view>

namespace accc::runtime {

template <typename Function> static bool anyModule(Function Test) {
  return dl_iterate_phdr(
      [](dl_phdr_info *Module, size_t, void *Self) -> int {
        return (*static_cast<Function *>(Self))(*Module);
      },
      &Test);
}

static auto headersOf(const dl_phdr_info &Module) {
  return std::span(Module.dlpi_phdr, Module.dlpi_phnum);
}

/// Those that are loaded with \p Right, such as PF_R. It is a view, since each
/// run of a region may look here.
static auto segmentsOf(const dl_phdr_info &Module, unsigned Right) {
  auto IsWanted = [Right](const auto &Each) {
    return Each.p_type == PT_LOAD && Each.p_flags & Right;
  };
  auto BytesOf = [Base = Module.dlpi_addr](const auto &Each) {
    return Span::at(Int(Base + Each.p_vaddr), Int(Each.p_memsz));
  };
  return headersOf(Module) | std::views::filter(IsWanted) |
         std::views::transform(BytesOf);
}

static Span segmentOf(const dl_phdr_info &Module, Int Address) {
  for (Span Bytes : segmentsOf(Module, PF_R))
    if (Bytes.contains(Address))
      return Bytes;
  return {};
}

Span findSegment(Int Address) {
  Span Found;
  anyModule([&](const dl_phdr_info &Module) {
    Found = segmentOf(Module, Address);
    return !Found.empty();
  });
  return Found;
}

std::vector<Span> listCode() {
  std::vector<Span> Code;
  anyModule([&](const dl_phdr_info &Module) {
    for (Span Bytes : segmentsOf(Module, PF_X))
      Code.push_back(Bytes);
    return false;
  });
  return Code;
}

Int threadLocalBytes() {
  Int Bytes = 0;
  anyModule([&](const dl_phdr_info &Module) {
    for (const auto &Each : headersOf(Module))
      if (Each.p_type == PT_TLS)
        Bytes += Int(Each.p_memsz + Each.p_align);
    return false;
  });
  return Bytes;
}

/// The names of its dynamic symbols, and of the libraries that it needs.
static std::string_view namesOf(const dl_phdr_info &Module) {
  Int Table = 0, Bytes = 0, Base = Int(Module.dlpi_addr);
  for (const auto &Each : headersOf(Module)) {
    if (Each.p_type != PT_DYNAMIC)
      continue;
    for (auto *Entry = reinterpret_cast<const ElfW(Dyn) *>(Base + Each.p_vaddr);
         Entry->d_tag != DT_NULL; ++Entry) {
      if (Entry->d_tag == DT_STRTAB)
        Table = Int(Entry->d_un.d_ptr);
      if (Entry->d_tag == DT_STRSZ)
        Bytes = Int(Entry->d_un.d_val);
    }
  }
  // The loader has relocated it, unless the section is read-only.
  return {toPointer(Table < Base ? Table + Base : Table), size_t(Bytes)};
}

bool importsOpenCLObjects() {
  return anyModule([](const dl_phdr_info &Module) {
    auto Names = [All = namesOf(Module)](std::string_view Part) {
      return All.find(Part) != All.npos;
    };
    // One that holds the runtime defines those names, so its loader must tell.
    if (!segmentOf(Module, toAddress(&importsOpenCLObjects)).empty())
      return Names("libOpenCL.so");
    return Names("acc_get_current_opencl_") || Names("acc_get_opencl_");
  });
}

} // namespace accc::runtime
