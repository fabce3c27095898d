//===- Ranges.cpp - Regions as ranges in NVIDIA's tools -------------------===//

#include "Trace/Ranges.h"
#include "Support/Toolkit.h"

#include <dlfcn.h>

namespace accc::runtime {

namespace {

struct Nvtx {
  int (*Push)(const char *) = nullptr;
  int (*Pop)() = nullptr;
};

Nvtx openNvtx() {
  // A tool names its own library in this variable.
  if (!std::getenv("NVTX_INJECTION64_PATH"))
    return {};
  for (const char *Name : {"libnvtx3interop.so.1", "libnvToolsExt.so.1"})
    if (void *Library = openToolkitLibrary(Name))
      return {reinterpret_cast<int (*)(const char *)>(
                  dlsym(Library, "nvtxRangePushA")),
              reinterpret_cast<int (*)()>(dlsym(Library, "nvtxRangePop"))};
  warn({}, "regions are no NVTX ranges: libnvtx3interop.so.1, of the CUDA "
           "toolkit, is not found; set CUDA_HOME");
  return {};
}

const Nvtx &nvtx() {
  static const Nvtx Calls = openNvtx();
  return Calls;
}

} // namespace

ToolRange::ToolRange(const Location &Where) {
  if (nvtx().Push)
    nvtx().Push(
        concat(Where.Function, " ", Where.File, ":", Where.Line).c_str());
}

ToolRange::~ToolRange() {
  if (nvtx().Pop)
    nvtx().Pop();
}

} // namespace accc::runtime
