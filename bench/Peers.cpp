//===- Peers.cpp - The builds of the loops, and the libraries -------------===//

#include "Peers.h"

#include <dlfcn.h>
#include <openacc.h>

#include <algorithm>
#include <cstdio>
#include <stdexcept>

using LoopFinder = void(std::vector<Loop> &);

/// Null, with a message, if the library cannot be loaded. Each library looks in
/// its own dependencies first, since libgomp and accc share the acc_ names.
template <typename F> static F *load(const char *Library, const char *Name) {
  void *Handle = dlopen(Library, RTLD_NOW | RTLD_DEEPBIND);
  if (!Handle)
    std::fprintf(stderr, "bench: a peer is left out: %s\n", dlerror());
  return Handle ? reinterpret_cast<F *>(dlsym(Handle, Name)) : nullptr;
}

static std::vector<Loop> loopsOf(const Problem &P, LoopFinder *Build) {
  std::vector<Loop> Loops;
  Build(Loops);
  std::erase_if(Loops, [&](const Loop &L) { return L.Name != P.Name; });
  return Loops;
}

static std::function<void()> runner(const Problem &P, const Loop &L) {
  return [=] { L.Run(P.D, P.N); };
}

std::shared_ptr<Data> makeResident(Data &D) {
  D.forEachArray([](auto &Each) { acc_copyin(Each.data(), bytesOf(Each)); });
  return {&D, [](Data *Owner) {
            Owner->forEachArray(
                [](auto &Each) { acc_delete(Each.data(), bytesOf(Each)); });
          }};
}

void fetchResults(Data &D) {
  D.forEachResult(
      [](auto &Each) { acc_update_self(Each.data(), bytesOf(Each)); });
}

static Trial startResident(const Problem &P, const Loop &L) {
  return {runner(P, L), [Kept = makeResident(P.D)] { fetchResults(*Kept); }};
}

void findAccc(const Problem &P, std::vector<Peer> &Found) {
  Loop Plain = loopsOf(P, loopsByAccc).front();
  Found.push_back({"accc", [=] { return startResident(P, Plain); }});
  Found.push_back(
      {"accc", [=] { return Trial{runner(P, Plain)}; }, Role::WithTransfers});
}

void findSpellings(const Problem &P, std::vector<Peer> &Found) {
  for (const Loop &L : loopsOf(P, loopsByAccc))
    if (!L.Spelling.empty())
      Found.push_back({"accc with " + L.Spelling,
                       [=] { return startResident(P, L); }, Role::Spelling});
}

void runWithOpenMP(const Problem &P) {
  static auto *Build = load<LoopFinder>("libbench-openmp.so", "loopsByOpenMP");
  if (!Build)
    throw std::runtime_error("results cannot be checked without OpenMP");
  loopsOf(P, Build).front().Run(P.D, P.N);
}

void findHostLoops(const Problem &P, std::vector<Peer> &Found) {
  Found.push_back({"g++", [=] {
                     return Trial{runner(P, loopsOf(P, loopsByHost).front())};
                   }});
  Found.push_back({"OpenMP", [=] { return Trial{[=] { runWithOpenMP(P); }}; }});
}

constexpr char OpenBlas[] = "libopenblas.so.0";

template <typename T>
static void multiply(const char *Routine, const Problem &P, Array<T> &A,
                     const Array<T> &B, const Array<T> &C) {
  constexpr int RowMajor = 101, Plain = 111;
  static auto *Gemm =
      load<void(int, int, int, int, int, int, T, const T *, int, const T *, int,
                T, T *, int)>(OpenBlas, Routine);
  Gemm(RowMajor, Plain + P.transposesLeft(), Plain + P.transposesRight(), P.N,
       P.N, P.N, 1, B.data(), P.N, C.data(), P.N, 0, A.data(), P.N);
}

void findOpenBlas(const Problem &P, std::vector<Peer> &Found) {
  if (!P.isProduct())
    return;
  // It falls back to slow kernels on a processor that it does not know.
  static auto *Core = load<const char *()>(OpenBlas, "openblas_get_corename");
  auto Run = [P, &D = P.D] {
    if (D.A.empty())
      multiply("cblas_dgemm", P, D.WideA, D.WideB, D.WideC);
    else
      multiply("cblas_sgemm", P, D.A, D.B, D.C);
  };
  if (Core)
    Found.push_back(
        {std::string("OpenBLAS for ") + Core(), [=] { return Trial{Run}; }});
}

void findNvidia(const Problem &P, std::vector<Peer> &Found) {
  static auto *Find = load<PeerFinder>("libbench-nvidia.so", "findPeers");
  if (Find)
    Find(P, Found);
}

void findGccOpenAcc(const Problem &P, std::vector<Peer> &Found) {
  static auto *Find = load<PeerFinder>("libbench-gcc.so", "findPeers");
  if (Find)
    Find(P, Found);
}
