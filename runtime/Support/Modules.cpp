//===- Modules.cpp - The program and its shared libraries -----------------===//

#include "Support/Modules.h"
#include "Support/Elf.h"

#include <string_view>

namespace accc::runtime {

Span findSegment(Int Address) {
  Span Found;
  anyModule([&](const dl_phdr_info &Module) {
    Found = segmentOf(Module, Address, PF_R);
    return !Found.empty();
  });
  return Found;
}

Span findVariables(Int Address) {
  Span Found;
  anyModule([&](const dl_phdr_info &Module) {
    Found = segmentOf(Module, Address, PF_W);
    if (Span Constants = relocatedConstantsOf(Module);
        Constants.overlaps(Found))
      Found = Found.above(Constants);
    return Found.contains(Address);
  });
  return Found.contains(Address) ? Found : Span{};
}

std::vector<Span> listCode() {
  std::vector<Span> Code;
  anyModule([&](const dl_phdr_info &Module) {
    for (Span Bytes : segmentsOf(Module, PT_LOAD, PF_X))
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
  return {dynamicTableOf<char>(Module, DT_STRTAB),
          size_t(dynamicValueOf(Module, DT_STRSZ))};
}

bool importsOpenCLObjects() {
  return anyModule([](const dl_phdr_info &Module) {
    auto Names = [All = namesOf(Module)](std::string_view Part) {
      return All.find(Part) != All.npos;
    };
    // One that holds the runtime defines those names, so its loader must tell.
    if (!segmentOf(Module, toAddress(&importsOpenCLObjects), PF_R).empty())
      return Names("libOpenCL.so");
    return Names("acc_get_current_opencl_") || Names("acc_get_opencl_");
  });
}

bool asksForCuda() {
  return anyModule([](const dl_phdr_info &Module) {
    auto Names = [All = namesOf(Module)](std::string_view Part) {
      return All.find(Part) != All.npos;
    };
    if (!segmentOf(Module, toAddress(&asksForCuda), PF_R).empty())
      return Names("libcudart.so");
    return Names("libaccc.so") &&
           (Names("libcudart.so") || Names("acc_get_cuda_") ||
            Names("acc_set_cuda_") || Names("acc_get_current_cuda_"));
  });
}

} // namespace accc::runtime
