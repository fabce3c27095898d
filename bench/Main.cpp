//===- Main.cpp - Measures and checks each case beside its peers ----------===//
//
// usage: bench [NAME-PREFIX...]. Prints a Markdown table.
//
//===----------------------------------------------------------------------===//

#include "Peers.h"

#include <openacc.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>

constexpr int Runs = 9;
constexpr int MeanRowLength = 16;

static size_t elementsOf(const Case &C, size_t N) {
  switch (C.Layout) {
  case Shape::Line:
    return N;
  case Shape::Square:
    return N * N;
  case Shape::Cube:
    return N * N * N;
  default:
    return N * MeanRowLength;
  }
}

static unsigned scatter(size_t I) {
  return static_cast<unsigned>(I * 2654435761U) >> 12;
}

/// Small whole numbers, so that sums are exact in any order; a square's are
/// symmetric.
template <typename T>
static void fill(std::vector<T> &Out, std::vector<T> &Left,
                 std::vector<T> &Right, size_t Count, size_t Side,
                 unsigned Range) {
  Out.assign(Count, 0);
  Left.resize(Count);
  Right.resize(Count);
  for (size_t Row = 0, I = 0; I < Count; ++Row)
    for (size_t Column = 0; Column < Side && I < Count; ++Column, ++I) {
      unsigned Bits = scatter(Row * Column + Row + Column);
      Left[I] = static_cast<T>(Bits % Range);
      Right[I] = static_cast<T>(Bits >> 8 & 3) - 1;
    }
}

static Data makeData(const Case &C, int N) {
  Data D;
  size_t Count = elementsOf(C, N);
  if (C.Type == Element::Float)
    fill(D.A, D.B, D.C, Count, N, 4);
  else if (C.Type == Element::Double)
    fill(D.WideA, D.WideB, D.WideC, Count, N, 4);
  else
    fill(D.IntA, D.IntB, D.IntC, Count, N, 256);
  if (C.Layout != Shape::Sparse)
    return D;
  // Rows of 8 to 24 entries, within 4096 columns of the diagonal.
  D.IntB = {0};
  for (int Row = 0; Row < N; ++Row) {
    size_t Length = MeanRowLength +
                    (Row % 2 ? 1 : -1) * static_cast<int>(scatter(Row / 2) % 9);
    for (size_t I = 0; I < Length; ++I)
      D.IntC.push_back(
          static_cast<int>((Row + I * 160 + scatter(D.IntC.size()) % 160) % N));
    D.IntB.push_back(static_cast<int>(D.IntC.size()));
  }
  return D;
}

static void forEachArray(Data &D, bool OnlyResults,
                         void (*Action)(void *, size_t)) {
  auto Apply = [&](auto &Result, auto &Left, auto &Right) {
    for (auto *Array : {&Result, &Left, &Right})
      if (!Array->empty() && (!OnlyResults || Array == &Result))
        Action(Array->data(), Array->size() * sizeof Array->front());
  };
  Apply(D.A, D.B, D.C);
  Apply(D.WideA, D.WideB, D.WideC);
  Apply(D.IntA, D.IntB, D.IntC);
}

struct Timing {
  double Median;
  /// Between the second fastest run and the second slowest, over the median.
  double Spread;
};

static Timing measure(const std::function<void()> &Run) {
  Run();
  std::vector<double> Seconds;
  for (int I = 0; I < Runs; ++I) {
    auto Start = std::chrono::steady_clock::now();
    Run();
    Seconds.push_back(
        std::chrono::duration<double>(std::chrono::steady_clock::now() - Start)
            .count());
  }
  std::ranges::sort(Seconds);
  return {Seconds[Runs / 2],
          (Seconds[Runs - 2] - Seconds[1]) / Seconds[Runs / 2]};
}

static Loop findLoop(const std::vector<Case> &Cases, const std::string &Name) {
  return std::ranges::find(Cases, Name, &Case::Name)->Run;
}

/// Returns whether all results were right.
static bool runCase(const Case &C, bool OnGpu) {
  int N = C.Sizes[OnGpu ? 0 : 1];
  const std::string &Reference = C.Reference.empty() ? C.Name : C.Reference;
  Data Arrays = makeData(C, N), Right = Arrays;
  findLoop(casesByOpenMP(), Reference)(Right, N);
  forEachArray(Arrays, false,
               [](void *Host, size_t Bytes) { acc_copyin(Host, Bytes); });

  bool AllRight = true;
  auto Rate = [&](const Peer &P, double *Spread = nullptr) {
    if (P.Checked) {
      forEachArray(Arrays, true, [](void *Host, size_t Bytes) {
        std::fill_n(static_cast<char *>(Host), Bytes, 0);
        acc_update_device(Host, Bytes);
      });
    }
    Timing Time = measure(P.Run);
    if (P.Checked) {
      forEachArray(Arrays, true, acc_update_self);
      AllRight &= Arrays.A == Right.A && Arrays.WideA == Right.WideA &&
                  Arrays.IntA == Right.IntA && Arrays.Total == Right.Total;
    }
    if (Spread)
      *Spread = Time.Spread;
    return static_cast<double>(elementsOf(C, N)) * C.PerElement *
           (C.Sweeps ? N : 1) / Time.Median / 1e9;
  };

  double Spread = 0,
         Own = Rate({"accc", [&] { C.Run(Arrays, N); }, true}, &Spread);
  std::printf("| %s | %d | %.1f %s | %.0f%% |", C.Name.c_str(), N, Own, C.Unit,
              100 * Spread);
  std::vector<Peer> Peers;
  if (OnGpu) {
    Peers = handWritten(C, Arrays, N);
    std::ranges::move(vendorLibraries(C, Arrays, N), std::back_inserter(Peers));
  } else {
    for (auto [Name, Run] :
         {std::pair("g++", findLoop(casesByHost(), Reference)),
          {"OpenMP", findLoop(casesByOpenMP(), Reference)}})
      Peers.push_back({Name, [&, Run] { Run(Right, N); }});
  }
  for (const Peer &P : Peers) {
    double Theirs = Rate(P);
    std::printf("%s %s %.1f (x%.2f)", &P == Peers.data() ? "" : ";",
                P.Name.c_str(), Theirs, Own / Theirs);
  }
  std::printf("%s |\n", AllRight ? "" : " **WRONG**");
  std::fflush(stdout);
  forEachArray(Arrays, false, acc_delete);
  return AllRight;
}

int main(int Count, char **Arguments) try {
  std::vector<std::string> Wanted(Arguments + 1, Arguments + Count);
  acc_device_t Type = acc_get_device_type();
  int Number = acc_get_device_num(Type);
  bool OnGpu =
      !acc_get_property(Number, Type, acc_property_shared_memory_support);
  std::printf("%s\n\n| case | n | accc | spread | peers (accc's speed over "
              "theirs) |\n|---|---|---|---|---|\n",
              acc_get_property_string(Number, Type, acc_property_name));
  bool AllRight = true;
  for (const Case &C : casesByAccc())
    if (Wanted.empty() || std::ranges::any_of(Wanted, [&](auto &W) {
          return C.Name.starts_with(W);
        }))
      AllRight &= runCase(C, OnGpu);
  return AllRight ? 0 : 1;
} catch (const std::exception &Error) {
  std::fprintf(stderr, "bench: %s\n", Error.what());
  return 1;
}
