//===- Table.cpp - The figures in Markdown --------------------------------===//

#include "Results.h"

#include <cmath>
#include <iomanip>
#include <map>
#include <sstream>
#include <utility>

const Figure *Row::own(Role Kind) const {
  for (const Figure &F : Figures)
    if (F.Name == "accc" && F.Kind == Kind)
      return &F;
  return nullptr;
}

std::vector<Ratio> Row::ratios() const {
  std::vector<Ratio> Found;
  for (const Figure &F : Figures) {
    bool Moves = F.Kind == Role::WithTransfers;
    if (F.Name != "accc")
      Found.push_back({F.Name + (Moves ? " with transfers" : ""),
                       own(Moves ? F.Kind : Role::Resident)->Rate / F.Rate,
                       &F});
  }
  return Found;
}

/// Three digits at least, and no exponent.
static std::string number(double Value) {
  std::ostringstream Text;
  Text << std::fixed
       << std::setprecision(
              std::clamp<int>(2 - std::floor(std::log10(Value)), 0, 4))
       << Value;
  return Text.str();
}

static std::string describe(const Figure &F) {
  std::string Spread = F.Time.Runs == 1 ? " (one run)" : "";
  if (F.Time.Runs > 1)
    Spread = " ±" + std::to_string(std::lround(50 * F.Time.Spread)) + "%";
  return number(F.Rate) + Spread + (F.IsRight ? "" : " **WRONG**");
}

void writeHeading(std::ostream &Out, const std::string &Device) {
  Out << "## " << Device
      << "\n\nMedians, ± half the distance between the quartiles. After each "
         "peer stands accc's speed over the peer's.\n\n"
         "| case | n | unit | ms | resident | with transfers | peers |\n"
         "|---|---|---|---|---|---|---|\n";
}

void writeRow(std::ostream &Out, const Row &R) {
  const Figure *Resident = R.own(Role::Resident),
               *Moving = R.own(Role::WithTransfers);
  Out << "| " << R.Measured->Name << " | " << R.N << " | " << R.Measured->Unit
      << " | " << number(1e3 * Resident->Time.Seconds) << " | "
      << describe(*Resident) << " | " << (Moving ? describe(*Moving) : "")
      << " |";
  const char *Separator = " ";
  for (const Ratio &Each : R.ratios())
    Out << std::exchange(Separator, "; ") << Each.Peer << " "
        << describe(*Each.Theirs) << ": **" << number(Each.Value) << "**";
  Out << " |\n" << std::flush;
}

static std::string geometricMean(const std::vector<double> &Values) {
  double Sum = 0;
  for (double Value : Values)
    Sum += std::log(Value);
  return Values.empty() ? "" : number(std::exp(Sum / Values.size()));
}

void writeMeans(std::ostream &Out, std::span<const Row> Rows) {
  struct Ratios {
    std::vector<double> Main, All;
    std::map<double, std::string> Cases;
  };
  std::map<std::string, Ratios> ByPeer;
  for (const Row &R : Rows)
    for (const Ratio &Each : R.ratios()) {
      Ratios &Peer = ByPeer[Each.Peer];
      Peer.All.push_back(Each.Value);
      if (R.IsMainSize)
        Peer.Main.push_back(Each.Value);
      Peer.Cases[Each.Value] = R.Measured->Name + (", " + std::to_string(R.N));
    }
  Out << "\n| accc's speed over | geometric mean at the main sizes | at all "
         "sizes | lowest |\n|---|---|---|---|\n";
  for (const auto &[Name, Peer] : ByPeer)
    Out << "| " << Name << " | " << geometricMean(Peer.Main) << " | "
        << geometricMean(Peer.All) << " | " << number(Peer.Cases.begin()->first)
        << " (" << Peer.Cases.begin()->second << ") |\n";
}
