//===- Profile.cpp - A run, as ACCC_PROFILE recorded it -------------------===//

#include "Report/Profile.h"

#include "Report/Report.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace accc::report {
namespace {

/// Calls \p Use for each object in the lists of the outer object. A tree of a
/// whole trace would take gigabytes.
Error forEachRecord(StringRef Text, function_ref<void(json::Object &)> Use) {
  int Depth = 0;
  bool InString = false;
  size_t Start = 0;
  for (size_t At = 0; At < Text.size(); ++At) {
    char C = Text[At];
    if (C == '"')
      InString = !InString;
    else if (InString)
      At += C == '\\';
    else if ((C == '{' || C == '[') && Depth++ == 2)
      Start = At;
    else if ((C == '}' || C == ']') && --Depth == 2) {
      Expected<json::Value> Record =
          json::parse(asUtf8(Text.slice(Start, At + 1)));
      if (!Record)
        return Record.takeError();
      if (json::Object *Fields = Record->getAsObject())
        Use(*Fields);
    }
  }
  return Depth ? createStringError("the profile is cut short")
               : Error::success();
}

std::optional<Activity> activityNamed(StringRef Category) {
  return StringSwitch<std::optional<Activity>>(Category)
      .Case("start-up", Activity::Start)
      .Case("build", Activity::Build)
      .Case("region", Activity::Region)
      .Case("host run", Activity::HostRun)
      .Case("kernel", Activity::Kernel)
      .Case("upload", Activity::Upload)
      .Case("download", Activity::Download)
      .Default(std::nullopt);
}

/// No field can be negative, and none comes near the limits of a double.
double amount(const json::Object &Fields, StringRef Key) {
  return std::clamp(Fields.getNumber(Key).value_or(0), 0.0, 1e30);
}

void addRecord(Profile &Run, const json::Object &Record) {
  const json::Object *Args = Record.getObject("args");
  if (!Args)
    return;
  auto Text = [&](const json::Object &Fields, StringRef Key) {
    return Run.Strings.insert(Fields.getString(Key).value_or(""))
        .first->getKey();
  };
  StringRef Name = Text(Record, "name");
  // A transfer of a region's scalars is named after its category.
  if (Name == Text(Record, "cat"))
    Name = "";
  int64_t Track = Record.getInteger("tid").value_or(0);
  if (std::optional<Activity> What = activityNamed(Text(Record, "cat")))
    Run.Events.push_back(
        {*What, What == Activity::HostRun ? Text(*Args, "cause") : Name,
         Text(*Args, "file"), unsigned(Args->getInteger("line").value_or(0)),
         Track, amount(Record, "ts") * 1e-6, amount(Record, "dur") * 1e-6,
         amount(*Args, "bytes"), amount(*Args, "flops")});
  else if (Name == "thread_name")
    Run.TrackNames[Track] = Text(*Args, "name");
  else if (Name == "peaks" && amount(*Args, "bytes") > 0 &&
           amount(*Args, "floats") > 0)
    Run.Limits = {Text(*Args, "device").str(), amount(*Args, "bytes"),
                  amount(*Args, "floats"), amount(*Args, "doubles")};
}

} // namespace

Error Profile::read(StringRef Path) {
  auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return createFileError(Path, Buffer.getError());
  StringRef Text = (*Buffer)->getBuffer();
  if (!Text.contains("\"traceEvents\""))
    return createStringError("'" + Path +
                             "' is neither a trace of ACCC_PROFILE nor the "
                             "output of accc-info --peaks");
  if (Error Fault = forEachRecord(
          Text, [&](json::Object &Record) { addRecord(*this, Record); }))
    return createFileError(Path, std::move(Fault));
  std::ranges::stable_sort(Events, {}, &Event::Start);
  return Error::success();
}

double Profile::end() const {
  double End = 0;
  for (const Event &E : Events)
    End = std::max(End, E.Start + E.Duration);
  return End;
}

} // namespace accc::report
