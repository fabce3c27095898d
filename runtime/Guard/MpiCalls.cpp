//===- MpiCalls.cpp - The buffers of Open MPI's functions -----------------===//
//
// Another rank or a network card may copy straight from a buffer. The library
// touches no other memory of the program's, so its own imports are trusted.
//
//===----------------------------------------------------------------------===//

#include "Guard/Guard.h"
#include "Guard/Routes.h"

#include <dlfcn.h>

namespace accc::runtime {

namespace {

/// Handles are pointers, and MPI_Aint is a long.
using Handle = Int;
constexpr Int InPlace = 1;

/// The functions that the wrappers call.
struct Library {
  int (*ExtentOf)(Handle Type, Int *Lower, Int *Extent);
  int (*TrueExtentOf)(Handle Type, Int *Lower, Int *Extent);
  int (*SizeOf)(Handle Group, int *Size);
  int (*RankIn)(Handle Group, int *Rank);
  int (*IsBetweenGroups)(Handle Group, int *Answer);
  Handle NoType;
} Mpi;

/// The elements from \p First up to \p End of a buffer.
Span bytesOf(Int Buffer, Int First, Int End, Handle Type) {
  if (Buffer == InPlace || First >= End || !Type || Type == Mpi.NoType)
    return {};
  Int Lower = 0, Stride = 0, Bytes = 0;
  Mpi.ExtentOf(Type, &Lower, &Stride);
  Mpi.TrueExtentOf(Type, &Lower, &Bytes);
  Span One = Span::at(Buffer + Lower, Bytes);
  return One.shifted(First * Stride).hull(One.shifted((End - 1) * Stride));
}

/// For a buffer whose count and type come next. It holds \p Parts of that.
Span bufferAt(const Call &Made, int Index, Int Parts = 1) {
  return bytesOf(Made[Index], 0, Made.integer(Index + 1) * Parts,
                 Made[Index + 2]);
}

/// For one that is followed by counts, displacements and a type.
Span scatteredBufferAt(const Call &Made, int Index, int Parts) {
  Span Elements;
  for (int Rank = 0; Made[Index] != InPlace && Rank < Parts; ++Rank)
    Elements = Elements.hull(Span::at(Made.pointer<int>(Index + 2)[Rank],
                                      Made.pointer<int>(Index + 1)[Rank]));
  return bytesOf(Made[Index], Elements.Begin, Elements.End, Made[Index + 3]);
}

Int exchange(Call &Made, Span Sent, Span Received) {
  Made.use(Sent.Begin, Sent.size(), false);
  Made.use(Received.Begin, Received.size(), true);
  return Made.forward();
}

/// The ranks of the communicator at \p Index. Between two groups the counts
/// mean other things, so residency ends.
int ranksAt(const Call &Made, int Index) {
  int IsInter = 0, Size = 0;
  Mpi.IsBetweenGroups(Made[Index], &IsInter);
  if (IsInter)
    switchOff("the program uses an intercommunicator in ", Made.Name);
  else
    Mpi.SizeOf(Made[Index], &Size);
  return Size;
}

/// The same if this rank is the root, which comes just before; or else 0.
int ranksAtRoot(const Call &Made, int Index) {
  int Rank = 0, Size = ranksAt(Made, Index);
  Mpi.RankIn(Made[Index], &Rank);
  return Rank == Made.integer(Index - 1) ? Size : 0;
}

/// The buffers stay open until the request, the call's last argument, ends.
Int startExchange(Call &Made, Span Sent, Span Received) {
  int Pins[] = {Call::useFromNowOn(Sent.Begin, Sent.size(), false),
                Call::useFromNowOn(Received.Begin, Received.size(), true)};
  int Status = int(Made.forward());
  for (int Pin : Pins)
    Status == 0 ? setOwner(Pin, *Made.pointer<Handle>(6)) : unpin(Pin);
  return Status;
}

/// A request that has ended is set to null, and its handle may be used again
/// at once. So the pins are found before the call.
Int complete(Call &Made, std::span<const Handle> Requests) {
  std::vector<std::tuple<const Handle *, Handle, int>> Before;
  for (const Handle &Each : Requests)
    for (int Pin; (Pin = takePinOf(Each)) != NoPin;)
      Before.emplace_back(&Each, Each, Pin);
  Int Status = Made.forward();
  for (auto [Now, Request, Pin] : Before)
    *Now == Request ? setOwner(Pin, Request) : unpin(Pin);
  return Status;
}

Int completeOne(Call &Made) {
  return complete(Made, {Made.pointer<Handle>(0), Made[0] != 0});
}

Int completeSome(Call &Made) {
  return complete(Made, {Made.pointer<Handle>(1),
                         size_t(Made[1] ? std::max(Made.integer(0), 0) : 0)});
}

/// Nothing tells when a send ends after this, so its pin stays.
Int freeRequest(Call &Made) {
  while (Made[0] && takePinOf(*Made.pointer<Handle>(0)) != NoPin) {
  }
  return Made.forward();
}

using Exchange = Int(Call &, Span Sent, Span Received);

template <int Buffer, bool Writes, Exchange *Make = exchange>
Int transfer(Call &Made) {
  Span Bytes = bufferAt(Made, Buffer);
  return Make(Made, Writes ? Span{} : Bytes, Writes ? Bytes : Span{});
}

template <Exchange *Make> Int reduce(Call &Made) {
  return Make(Made, bytesOf(Made[0], 0, Made.integer(2), Made[3]),
              bufferAt(Made, 1));
}

constexpr Wrapper Wrappers[] = {
    {"MPI_Send MPI_Ssend MPI_Rsend", "", transfer<0, false>},
    {"MPI_Recv MPI_Sendrecv_replace MPI_Bcast", "", transfer<0, true>},
    {"MPI_Sendrecv", "",
     [](Call &Made) {
       return exchange(Made, bufferAt(Made, 0), bufferAt(Made, 5));
     }},
    {"MPI_Isend MPI_Issend MPI_Irsend MPI_Send_init MPI_Ssend_init", "",
     transfer<0, false, startExchange>},
    {"MPI_Irecv MPI_Recv_init", "", transfer<0, true, startExchange>},
    {"MPI_Wait MPI_Test", "", completeOne},
    {"MPI_Waitall MPI_Waitany MPI_Waitsome MPI_Testall MPI_Testany "
     "MPI_Testsome",
     "", completeSome},
    {"MPI_Request_free", "", freeRequest},
    {"MPI_Reduce MPI_Allreduce MPI_Scan MPI_Exscan", "", reduce<exchange>},
    {"MPI_Iallreduce", "", reduce<startExchange>},
    {"MPI_Gather", "",
     [](Call &Made) {
       return exchange(Made, bufferAt(Made, 0),
                       bufferAt(Made, 3, ranksAtRoot(Made, 7)));
     }},
    {"MPI_Gatherv", "",
     [](Call &Made) {
       return exchange(Made, bufferAt(Made, 0),
                       scatteredBufferAt(Made, 3, ranksAtRoot(Made, 8)));
     }},
    {"MPI_Scatter", "",
     [](Call &Made) {
       return exchange(Made, bufferAt(Made, 0, ranksAtRoot(Made, 7)),
                       bufferAt(Made, 3));
     }},
    {"MPI_Scatterv", "",
     [](Call &Made) {
       return exchange(Made, scatteredBufferAt(Made, 0, ranksAtRoot(Made, 8)),
                       bufferAt(Made, 4));
     }},
    {"MPI_Allgather", "",
     [](Call &Made) {
       return exchange(Made, bufferAt(Made, 0),
                       bufferAt(Made, 3, ranksAt(Made, 6)));
     }},
    {"MPI_Allgatherv", "",
     [](Call &Made) {
       return exchange(Made, bufferAt(Made, 0),
                       scatteredBufferAt(Made, 3, ranksAt(Made, 7)));
     }},
    {"MPI_Alltoall", "",
     [](Call &Made) {
       int Ranks = ranksAt(Made, 6);
       return exchange(Made, bufferAt(Made, 0, Ranks),
                       bufferAt(Made, 3, Ranks));
     }},
    {"MPI_Alltoallv", "",
     [](Call &Made) {
       int Ranks = ranksAt(Made, 8);
       return exchange(Made, scatteredBufferAt(Made, 0, Ranks),
                       scatteredBufferAt(Made, 4, Ranks));
     }},
    {"MPI_File_open", ".p"},
    {"MPI_File_delete", "p"},
    {"MPI_File_read MPI_File_read_all", "", transfer<1, true>},
    {"MPI_File_write MPI_File_write_all", "", transfer<1, false>},
    {"MPI_File_read_at MPI_File_read_at_all", "", transfer<2, true>},
    {"MPI_File_write_at MPI_File_write_at_all", "", transfer<2, false>}};

template <typename T> bool lookUp(T &Found, const char *Name) {
  Found = reinterpret_cast<T>(dlsym(RTLD_DEFAULT, Name));
  return Found;
}

} // namespace

void addMpiRoutes(Routes &All) {
  if (!lookUp(Mpi.NoType, "ompi_mpi_datatype_null") ||
      !lookUp(Mpi.ExtentOf, "PMPI_Type_get_extent") ||
      !lookUp(Mpi.TrueExtentOf, "PMPI_Type_get_true_extent") ||
      !lookUp(Mpi.SizeOf, "PMPI_Comm_size") ||
      !lookUp(Mpi.RankIn, "PMPI_Comm_rank") ||
      !lookUp(Mpi.IsBetweenGroups, "PMPI_Comm_test_inter"))
    return;
  All.add(Wrappers);
  All.addHarmless(
      "MPI_Init* MPI_Finalize* MPI_Abort MPI_Query_thread MPI_Is_thread_main "
      "MPI_Wtime MPI_Wtick MPI_Barrier MPI_Ibarrier MPI_Topo_test "
      "MPI_Dist_graph_* MPI_Graph* MPI_Comm_* MPI_Group_* MPI_Cart* "
      "MPI_Dims_create MPI_Type_* MPI_Op_* MPI_Info_* MPI_Err* MPI_Get_* "
      "MPI_Probe MPI_Iprobe MPI_Cancel MPI_Start MPI_Startall MPI_Pack* "
      "MPI_Unpack* MPI_Alloc_mem MPI_Free_mem MPI_Pcontrol MPI_File_close "
      "MPI_File_set_* MPI_File_get_* MPI_File_seek MPI_File_sync");
}

} // namespace accc::runtime
