//===- Cases.h - The loops that are measured --------------------*- C++ -*-===//

#ifndef ACCC_BENCH_CASES_H
#define ACCC_BENCH_CASES_H

#include <string>
#include <vector>

/// What a case works on. It writes the first array of a type, and Total.
struct Data {
  std::vector<float> A, B, C;
  std::vector<double> WideA, WideB, WideC;
  std::vector<int> IntA, IntB, IntC;
  double Total = 0;
};

using Loop = void (*)(Data &, int N);

enum class Shape { Line, Square, Cube, Sparse };
enum class Element { Float, Double, Int };

struct Case {
  std::string Name;
  Loop Run;
  Shape Layout;
  Element Type;
  /// N on a GPU, and on a CPU.
  int Sizes[2];
  /// GFLOP/s or GB/s, and the operations or bytes for each element.
  const char *Unit;
  double PerElement;
  /// Each element takes N steps.
  bool Sweeps = false;
  /// The case whose host build gives the right answer sooner, if not its own.
  std::string Reference = {};
};

/// The same source, as accc and as the host's compiler have built it.
std::vector<Case> casesByAccc();
std::vector<Case> casesByHost();
std::vector<Case> casesByOpenMP();

#endif // ACCC_BENCH_CASES_H
