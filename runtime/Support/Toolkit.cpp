//===- Toolkit.cpp - The libraries of the CUDA toolkit --------------------===//

#include "Support/Toolkit.h"
#include "Support/Messages.h"

#include <dlfcn.h>

namespace accc::runtime {

void *openToolkitLibrary(const std::string &Name) {
  std::vector<std::string> Folders = {""};
  if (Dl_info Runtime; dladdr(dlsym(RTLD_DEFAULT, "cudaMalloc"), &Runtime)) {
    std::string Path = Runtime.dli_fname;
    Folders.push_back(Path.erase(Path.rfind('/') + 1));
  }
  const char *Homes[] = {std::getenv("CUDA_HOME"), std::getenv("CUDA_PATH"),
                         "/usr/local/cuda"};
  for (const char *Home : Homes)
    if (Home)
      Folders.insert(Folders.end(),
                     {concat(Home, "/lib64/"), concat(Home, "/lib/")});
  for (const std::string &Folder : Folders)
    if (void *Library = dlopen((Folder + Name).c_str(), RTLD_LAZY))
      return Library;
  return nullptr;
}

} // namespace accc::runtime
