//===- Callbacks.cpp - Events for the users of acc_callback.h -------------===//

#include "Trace/Callbacks.h"
#include "Support/Settings.h"

#include <array>
#include <atomic>
#include <cstring>
#include <dlfcn.h>
#include <mutex>
#include <unistd.h>

namespace accc::runtime {

namespace {

constexpr int OpenAccVersion = 202506;

struct Listener {
  acc_prof_callback Callback;
  int Registrations = 0;
  bool Enabled = true;
};

struct Registry {
  std::mutex Mutex;
  std::array<std::vector<Listener>, acc_ev_last> Listeners;
  /// The entry of acc_ev_none mutes all events.
  std::array<bool, acc_ev_last> Muted = {};
};

Registry &registry() {
  static Registry &Instance = *new Registry;
  return Instance;
}

std::atomic<bool> HasListeners = false, HasErrorListeners = false;
thread_local bool ThreadMuted = false;

bool isEnd(acc_event_t Event) {
  if (Event >= acc_ev_enter_data_start && Event <= acc_ev_wait_end)
    return (Event - acc_ev_enter_data_start) % 2 != 0;
  return Event == acc_ev_device_init_end || Event == acc_ev_device_shutdown_end;
}

std::vector<acc_prof_callback> callbacksFor(acc_event_t Event) {
  Registry &All = registry();
  std::lock_guard Lock(All.Mutex);
  std::vector<acc_prof_callback> Callbacks;
  if (!ThreadMuted && !All.Muted[acc_ev_none] && !All.Muted[Event])
    for (const Listener &Each : All.Listeners[Event])
      if (Each.Enabled)
        Callbacks.push_back(Each.Callback);
  if (isEnd(Event))
    std::ranges::reverse(Callbacks);
  return Callbacks;
}

/// The answer points into \p Gangs.
acc_event_info describeEvent(acc_event_t Event, const Occasion &What,
                             void *ToolInfo, std::array<size_t, 4> &Gangs) {
  acc_event_info Info;
  acc_construct_t Parent = What.For.Where.Construct;
  if (const accc_grid *Grid = What.Grid) {
    std::ranges::copy(Grid->groups, Gangs.begin() + 1);
    Gangs[0] = Gangs[3] > 1 ? 3 : Gangs[2] > 1 ? 2 : 1;
    Info.launch_event = {
        Event,
        sizeof Info.launch_event,
        Parent,
        0,
        ToolInfo,
        What.For.Name,
        size_t(Grid->groups[0] * Grid->groups[1] * Grid->groups[2]),
        size_t(Grid->items[1]) * Grid->items[2],
        size_t(Grid->items[0]),
        Gangs.data()};
  } else if (const FatalError *Met = What.Met) {
    Info.error_event = {Event,
                        sizeof Info.error_event,
                        Parent,
                        1,
                        nullptr,
                        Met->Code,
                        Met->Message.c_str(),
                        size_t(Met->Status)};
  } else if (!What.Host.empty()) {
    Info.data_event = {Event,
                       sizeof Info.data_event,
                       Parent,
                       0,
                       ToolInfo,
                       What.For.Name,
                       size_t(What.Host.size()),
                       toPointer(What.Host.Begin),
                       nullptr};
  } else {
    Info.other_event = {Event, sizeof Info.other_event, Parent, 0, ToolInfo};
  }
  return Info;
}

void startTool(void *Library) {
  void *Entry = dlsym(Library, "acc_register_library");
  Dl_info Owner;
  // GCC's OpenMP library has a function of this name, which only aborts.
  if (Entry && dladdr(Entry, &Owner) &&
      !std::strstr(Owner.dli_fname, "libgomp"))
    reinterpret_cast<decltype(&acc_register_library)>(Entry)(
        acc_callback_register, acc_callback_unregister, acc_callback_lookup);
}

void changeListener(acc_event_t Event, acc_prof_callback Callback,
                    acc_register_t How, bool On) {
  if (Event < acc_ev_none || Event >= acc_ev_last)
    return;
  if (How == acc_toggle_per_thread) {
    ThreadMuted = !On;
    return;
  }
  Registry &All = registry();
  std::lock_guard Lock(All.Mutex);
  if (!Callback) {
    if (How == acc_toggle)
      All.Muted[Event] = !On;
    return;
  }
  std::vector<Listener> &Listeners = All.Listeners[Event];
  auto Found = std::ranges::find(Listeners, Callback, &Listener::Callback);
  if (Found == Listeners.end())
    Found = Listeners.insert(Found, {Callback});
  if (How == acc_toggle)
    Found->Enabled = On;
  else
    Found->Registrations += On ? 1 : -1;
  if (Found->Registrations <= 0)
    Listeners.erase(Found);
  (Event == acc_ev_error ? HasErrorListeners : HasListeners) = true;
}

} // namespace

void loadTools() {
  static std::atomic<bool> Loaded = false;
  if (Loaded || Loaded.exchange(true))
    return;
  startTool(RTLD_DEFAULT);
  std::istringstream Paths(settings().ToolLibraries);
  for (std::string Path; std::getline(Paths, Path, ';');) {
    void *Library = dlopen(Path.c_str(), RTLD_NOW);
    if (!Library)
      halt({}, concat("ACC_PROFLIB: ", dlerror()));
    startTool(Library);
  }
}

bool hasListeners() { return HasListeners; }

bool hasErrorCallbacks() {
  loadTools();
  return HasErrorListeners && !callbacksFor(acc_ev_error).empty();
}

void *announce(acc_event_t Event, const Occasion &What, void *ToolInfo) {
  if (!HasListeners && Event != acc_ev_error)
    return nullptr;
  const Location &Where = What.For.Where;
  const Driver *On = What.On;
  acc_device_t Type = On ? On->Info.Type : acc_device_host;
  acc_prof_info General = {Event,
                           sizeof General,
                           OpenAccVersion,
                           Type,
                           On ? On->Info.Index : 0,
                           gettid(),
                           What.Async,
                           What.Async,
                           Where.File,
                           Where.Function,
                           Where.Line,
                           Where.Line,
                           -1,
                           -1};
  std::array<size_t, 4> Gangs = {};
  acc_event_info Specific = describeEvent(Event, What, ToolInfo, Gangs);
  acc_api_info Api = {On ? On->Info.Api : acc_device_api_none,
                      sizeof Api,
                      Type,
                      0,
                      On ? On->nativeDevice() : nullptr,
                      On ? On->nativeContext() : nullptr,
                      nullptr};
  for (acc_prof_callback Callback : callbacksFor(Event))
    Callback(&General, &Specific, &Api);
  return Specific.other_event.tool_info;
}

extern "C" {

void acc_callback_register(acc_event_t Event, acc_callback Callback,
                           acc_register_t How) {
  changeListener(Event, Callback, How, true);
}

void acc_callback_unregister(acc_event_t Event, acc_callback Callback,
                             acc_register_t How) {
  changeListener(Event, Callback, How, false);
}

acc_query_fn acc_callback_lookup(const char *Name) {
  if (!Name || !std::string_view(Name).starts_with("acc_"))
    return nullptr;
  return reinterpret_cast<acc_query_fn>(dlsym(RTLD_DEFAULT, Name));
}

void acc_prof_register(acc_event_t Event, acc_callback Callback,
                       acc_register_t How) {
  acc_callback_register(Event, Callback, How);
}

void acc_prof_unregister(acc_event_t Event, acc_callback Callback,
                         acc_register_t How) {
  acc_callback_unregister(Event, Callback, How);
}

acc_query_fn acc_prof_lookup(const char *Name) {
  return acc_callback_lookup(Name);
}

} // extern "C"

} // namespace accc::runtime
