//===- BuildKernels.cpp - Builds kept kernels as the CUDA driver would ----===//
//
// accc-nvrtc FILE.gpu.cl... needs NVRTC, but no card. With no file, its status
// tells whether NVRTC is installed.
//
//===----------------------------------------------------------------------===//

#include "CUDA/Compiler.h"
#include "CUDA/Loader.h"

#include <fstream>
#include <iostream>

using namespace accc::runtime;

static void build(const char *Path) {
  std::string Text = concat(std::ifstream(Path).rdbuf());
  // The checked variant has all the code of the other, if there is one.
  cuda::compileToBinary(
      cuda::asCuda({Text, " -DACCC_CHECKED"},
                   {.Api = acc_device_api_cuda, .Capability = 90}));
  std::cout << "built " << Path << '\n';
}

int main(int Count, char **Arguments) {
  constexpr int LatestMajor = 13;
  const char *Path = "accc-nvrtc";
  try {
    cuda::openCompiler(LatestMajor);
    for (const char *Each : std::span(Arguments + 1, Count - 1))
      build(Path = Each);
  } catch (const std::exception &Error) {
    std::cerr << Path << ": " << Error.what() << '\n';
    return EXIT_FAILURE;
  }
}
