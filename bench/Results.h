//===- Results.h - The figures, as a table and as a plot --------*- C++ -*-===//

#ifndef ACCC_BENCH_RESULTS_H
#define ACCC_BENCH_RESULTS_H

#include "Cases.h"
#include "Timing.h"

#include <ostream>

struct Figure {
  std::string Name;
  Role Kind;
  double Rate;
  Timing Time;
  bool IsRight;
};

/// accc's speed over a peer's, both resident or both with transfers.
struct Ratio {
  std::string Peer;
  double Value;
  const Figure *Theirs;
};

struct Row {
  const Case *Measured;
  int N;
  bool IsMainSize;
  /// accc's own come first.
  std::vector<Figure> Figures = {};

  const Figure *own(Role Kind) const;
  std::vector<Ratio> ratios() const;
};

void writeHeading(std::ostream &Out, const std::string &Device);
void writeRow(std::ostream &Out, const Row &R);
void writeMeans(std::ostream &Out, std::span<const Row> Rows);
/// An SVG image of the ratios with resident data, at the main sizes.
void writePlot(std::ostream &Out, const std::string &Device,
               std::span<const Row> Rows);

#endif // ACCC_BENCH_RESULTS_H
