//===- Comparison.cpp - A device's results, beside the host's -------------===//

#include "Verify/Comparison.h"
#include "Support/HostMemory.h"
#include "Support/Settings.h"
#include "Watch/HostCopyWatch.h"

#include <cmath>
#include <cstring>
#include <iomanip>

namespace accc::runtime {

namespace {

template <typename T> T valueAt(const char *Bytes) {
  T Value;
  std::memcpy(&Value, Bytes, sizeof Value);
  return Value;
}

/// Compares the numbers of type T in two versions of the host's \p Bytes.
template <typename T> class Rounding {
public:
  Rounding(Span Bytes, const char *OnDevice, bool Applies)
      : Bytes(Bytes), OnDevice(OnDevice), Applies(Applies) {
    // A sum that cancels is only as exact as its terms, so small values are
    // measured against the array's mean size.
    double Count = 0;
    for (Int At = alignUp(Bytes.Begin, sizeof(T));
         Applies && At + Int(sizeof(T)) <= Bytes.End; At += sizeof(T))
      if (T Value = valueAt<T>(toPointer(At)); std::isfinite(Value))
        Scale += (std::abs(Value) - Scale) / ++Count;
  }

  /// Whether it explains a difference in the byte at \p Address.
  bool explains(Int Address) const {
    Span Number = Span::at(alignDown(Address, sizeof(T)), sizeof(T));
    if (!Applies || !Bytes.contains(Number))
      return false;
    double Host = valueAt<T>(toPointer(Number.Begin));
    double Device = valueAt<T>(OnDevice + (Number.Begin - Bytes.Begin));
    double Tolerance =
        settings().Tolerance.value_or(std::is_same_v<T, float> ? 1e-3 : 1e-8);
    return (std::isnan(Host) && std::isnan(Device)) ||
           (std::isfinite(Host) &&
            std::abs(Host - Device) <=
                Tolerance * std::max(std::abs(Host), Scale));
  }

private:
  Span Bytes;
  const char *OnDevice;
  bool Applies;
  double Scale = 0;
};

/// Empty if it is no number.
std::string valueText(const char *Value, const ArrayAccess &Data) {
  Int Bytes = Data.ElementBytes;
  if (Data.Flags & ACCC_HAS_DOUBLE)
    return Bytes == 8 ? concat(std::setprecision(17), valueAt<double>(Value))
                      : "";
  if (Data.Flags & ACCC_HAS_FLOAT)
    return Bytes == 4 ? concat(std::setprecision(9), valueAt<float>(Value))
                      : "";
  switch (Bytes) {
  case 1:
    return concat(+valueAt<std::int8_t>(Value));
  case 2:
    return concat(valueAt<std::int16_t>(Value));
  case 4:
    return concat(valueAt<std::int32_t>(Value));
  case 8:
    return concat(valueAt<std::int64_t>(Value));
  default:
    return "";
  }
}

} // namespace

void Comparison::addArray(Queue *On, const ArrayAccess &Data, Place At,
                          const Mapping *Home) {
  if (On && !At.Buffer)
    return;
  for (Span Bytes : Data.isUnsure() ? ReadablePages().within(Data.Write)
                                    : coalesce({Data.Write})) {
    Result &New =
        Results.emplace_back(Result{Data, Bytes, std::string(Bytes.size(), 0)});
    if (Data.isUnsure())
      New.Before.assign(toPointer(Bytes.Begin), Bytes.size());
    Place From = At + (Bytes.Begin - Data.Address);
    if (On)
      On->fetch(New.OnDevice.data(), From, Bytes.size(), {Where, Data.Name});
    else
      New.OnDevice.assign(toPointer(From.Offset), Bytes.size());
    if (Home && Home->Watch)
      Home->Watch->noteWrite(Data, Bytes, New.OnDevice.data(), Where);
  }
}

void Comparison::addScalar(const char *Name, Span Bytes, unsigned Flags,
                           std::string Value) {
  ArrayAccess Data = {.Name = Name,
                      .Address = Bytes.Begin,
                      .Flags = Flags,
                      .Array = NoArray,
                      .ElementBytes = Bytes.size()};
  Results.push_back({Data, Bytes, std::move(Value)});
}

void Comparison::noteResidentScalars(const PresentTable &Table) const {
  for (const Result &Each : Results)
    if (Mapping *Home = Table.findOnHost(Each.Bytes.Begin);
        Each.Data.Array == NoArray && Home && Home->Watch && !Home->isOnHost())
      Home->Watch->noteWrite(Each.Data, Each.Bytes, Each.OnDevice.data(),
                             Where);
}

void Comparison::check() const {
  for (const Result &Expected : Results)
    check(Expected);
}

void Comparison::check(const Result &Expected) const {
  const auto &[Data, Bytes, OnDevice, Before] = Expected;
  const char *OnHost = toPointer(Bytes.Begin);
  if (std::memcmp(OnHost, OnDevice.data(), Bytes.size()) == 0)
    return;
  Rounding<float> Floats(Bytes, OnDevice.data(), Data.Flags & ACCC_HAS_FLOAT);
  Rounding<double> Doubles(Bytes, OnDevice.data(),
                           Data.Flags & ACCC_HAS_DOUBLE);
  for (Int I = 0; I < Bytes.size(); ++I) {
    Int Address = Bytes.Begin + I;
    if (OnHost[I] == OnDevice[I] ||
        (!Before.empty() && OnDevice[I] == Before[I]) ||
        Floats.explains(Address) || Doubles.explains(Address))
      continue;
    std::string Message = concat("ACCC_VERIFY: ", nameElement(Data, Address));
    Span Element =
        Span::at(Data.Address + indexOf(Data, Address) * Data.ElementBytes,
                 Data.ElementBytes);
    std::string Host = Bytes.contains(Element)
                           ? valueText(toPointer(Element.Begin), Data)
                           : "";
    if (Host.empty())
      stop(Where, Message + " differs between the device and the host");
    stop(Where, concat(Message, " is ",
                       valueText(&OnDevice[Element.Begin - Bytes.Begin], Data),
                       " on the device, but ", Host, " on the host"));
  }
}

} // namespace accc::runtime
