//===- Summary.cpp - The profile as text, with advice ---------------------===//

#include "Trace/Summary.h"

#include <iomanip>

namespace accc::runtime {

namespace profile {
namespace {

std::string timeText(double Seconds) { return fixed(Seconds * 1e3, 3) + " ms"; }

std::string rateText(double Amount, double Seconds, const char *Unit) {
  if (Amount <= 0 || Seconds <= 0)
    return "";
  return concat(", ", fixed(Amount / Seconds / 1e9, 2), " ", Unit);
}

std::string placeText(const Subject &Of) {
  return Of.File.empty() ? Of.Function : concat(Of.File, ":", Of.Line);
}

bool isTransfer(Kind What) {
  return What == Kind::Upload || What == Kind::Download || What == Kind::Pull;
}

std::string countText(const Subject &Of, Int Count) {
  if (Of.What == Kind::Launch)
    return concat(Count, Count == 1 ? " launch" : " launches");
  return concat(Count, Count == 1 ? " time" : " times");
}

std::string lineText(const Subject &Of, const Total &Sum) {
  std::string Text = nameOf(Of.What);
  // A routine such as acc_copyin knows neither a line nor a name.
  if (isTransfer(Of.What) && (Of.Line > 0 || !Of.Name.empty()))
    Text += Of.Name.empty() ? " of scalars" : " " + quote(Of.Name.c_str());
  Text += concat(": ", countText(Of, Sum.Count), ", ", timeText(Sum.Duration));
  if (Of.What == Kind::HostFallback)
    return Text + ", because " + Of.Name;
  if (isTransfer(Of.What))
    Text += concat(", ", Sum.Bytes, " bytes");
  return Text + rateText(double(Sum.Bytes), Sum.Duration, "GB/s") +
         rateText(Sum.Flops, Sum.Duration, "GFLOP/s");
}

/// The data clause that would keep the array of the upload \p Of on the device.
std::string clauseFor(Subject Of, const Summary &Seen) {
  auto Found = Seen.Arrays.find({Of.File, Of.Line, Of.Name});
  Named Array = Found == Seen.Arrays.end() ? Named() : Found->second;
  Touch All = Array.Own;
  for (Int Address : Array.Addresses)
    All.add(Seen.Touches.at(Address));
  Of.What = Kind::Download;
  std::string Range = Found == Seen.Arrays.end() ? "" : "[FIRST:COUNT]";
  if (Int Size = Array.IndexBytes) {
    Int First = All.Offsets.Begin / Size;
    Range = concat("[", First, ":", (All.Offsets.End + Size - 1) / Size - First,
                   "]");
  }
  return concat(All.Writes || Seen.Totals.contains(Of) ? " copy(" : " copyin(",
                Of.Name, Range, ")");
}

/// For the uploads of one directive that were repeated.
struct Waste {
  acc_construct_t Construct = acc_construct_runtime_api;
  std::string Arrays, Clauses;

  std::string remedy() const {
    switch (Construct) {
    case acc_construct_kernels:
    case acc_construct_parallel:
      if (Clauses.empty())
        return "allocate the rows in one block, which then stays on the device";
      return "put `#pragma acc data" + Clauses +
             "` around the loop that repeats this region, unless the host uses "
             "that data in between";
    case acc_construct_update:
      return "update only after the host has changed the data";
    default:
      return "keep the data on the device around the loop that repeats this";
    }
  }
};

std::string transferAdvice(const Summary &Seen) {
  constexpr Int LeastRepeats = 2;
  std::map<std::string, Waste> ByPlace;
  for (const auto &[Of, Sum] : Seen.Totals) {
    if (Sum.Repeats < LeastRepeats || Of.Name.empty())
      continue;
    Waste &Here = ByPlace[placeText(Of)];
    Here.Construct = Sum.Construct;
    Here.Arrays += concat("advice: ", placeText(Of), ": '", Of.Name,
                          "' went to the device unchanged ", Sum.Repeats,
                          " times (", Sum.RepeatedBytes, " bytes)\n");
    // Rows have no name that a clause could take.
    if (Of.Name.find("[]") == std::string::npos)
      Here.Clauses += clauseFor(Of, Seen);
  }
  std::string Text;
  for (const auto &[Place, Here] : ByPlace)
    Text += concat(Here.Arrays, "advice: ", Place, ": ", Here.remedy(), "\n");
  return Text;
}

std::string pullAdvice(const Summary &Seen) {
  bool LacksLines = std::ranges::any_of(Seen.Totals, [](const auto &Entry) {
    return Entry.first.What == Kind::Pull && Entry.first.Line == 0;
  });
  return LacksLines ? "advice: compile with -g to see which lines pulled data "
                      "back\n"
                    : "";
}

/// Where the time went, and Amdahl's bound.
std::string shareAdvice(const Summary &Seen, double Elapsed) {
  double Kernels = 0, Transfers = 0, Once = 0;
  for (const auto &[Of, Sum] : Seen.Totals) {
    Kernels += Of.What == Kind::Launch ? Sum.Duration : 0;
    Transfers += isTransfer(Of.What) ? Sum.Duration : 0;
    Once += Of.What == Kind::Start || Of.What == Kind::Build ? Sum.Duration : 0;
  }
  auto Share = [&](double Part) {
    return fixed(100 * Part / Elapsed, 1) + "%";
  };
  // Queues that run side by side may add up to more than the whole.
  double OnHost = Elapsed - Kernels - Transfers;
  if (Kernels + Transfers <= 0 || OnHost <= 0)
    return "";
  return concat("advice: kernels take ", Share(Kernels),
                " of the run, and transfers ", Share(Transfers),
                ". The host takes ", Share(OnHost), " (", Share(Once),
                " to start and build), so faster kernels and fewer transfers "
                "can speed it up ",
                fixed(Elapsed / OnHost, 2), " times at most\n");
}

} // namespace

std::string formatSummary(const Summary &Seen, double Elapsed) {
  std::string Text = "accc profile: " + timeText(Elapsed) + " in all\n";
  std::string Heading;
  for (const auto &[Of, Sum] : Seen.Totals) {
    std::string Own =
        Of.File.empty() ? Of.Function : Of.File + ", " + Of.Function;
    if (std::exchange(Heading, Own) != Own)
      Text += Own + ":\n";
    Text += concat(std::setw(7), Of.Line ? concat(Of.Line, ",") : "", " ",
                   lineText(Of, Sum), "\n");
  }
  return Text + transferAdvice(Seen) + pullAdvice(Seen) +
         shareAdvice(Seen, Elapsed);
}

} // namespace profile

} // namespace accc::runtime
