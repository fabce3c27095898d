//===- VendorLibraries.cpp - The peers that nvcc has built ----------------===//

#include "Peers.h"

#include <dlfcn.h>

std::vector<Peer> vendorLibraries(const Case &C, Data &Arrays, int N) {
  using Finder = void(const Case &, Data &, int, std::vector<Peer> &);
  static void *Library = dlopen("libbench-nvidia.so", RTLD_NOW);
  std::vector<Peer> Found;
  if (Library)
    reinterpret_cast<Finder *>(dlsym(Library, "findNvidiaPeers"))(C, Arrays, N,
                                                                  Found);
  return Found;
}
