//===- HandWritten.cpp - Hand-written OpenCL as a peer --------------------===//
//
// A kernel has several shapes, and the fastest on the problem at hand is the
// peer. Its arithmetic is that of the plain loop, rounded as accc rounds it.
//
//===----------------------------------------------------------------------===//

#include "Peers.h"
#include "Timing.h"

#include <CL/opencl.hpp>
#include <openacc.h>

#include <array>
#include <map>

constexpr char Triad[] = R"(
KERNEL {
  int i = get_global_id(0) * WIDE;
  if (WIDE == 4 && i + 4 <= n)
    *(__global float4 *)(a + i) = *(__global const float4 *)(b + i) +
                                  3 * *(__global const float4 *)(c + i);
  else
    for (int k = i; k < min(i + WIDE, n); ++k)
      a[k] = b[k] + 3 * c[k];
})";

// A work-item moves WIDE bodies; its group stages the others in local memory.
constexpr char Bodies[] = R"(
KERNEL {
  __local float4 tile[ITEMS_X];
  int item = get_local_id(0), first = get_group_id(0) * ITEMS_X * WIDE + item;
  float3 own[WIDE], force[WIDE];
  for (int w = 0; w < WIDE; ++w) {
    int i = min(first + w * ITEMS_X, n - 1);
    own[w] = (float3)(b[i], b[n + i], b[2 * n + i]);
    force[w] = 0;
  }
  for (int from = 0; from < n; from += ITEMS_X) {
    int j = min(from + item, n - 1);
    tile[item] = (float4)(b[j], b[n + j], b[2 * n + j],
                          from + item < n ? b[3 * n + j] : 0);
    barrier(CLK_LOCAL_MEM_FENCE);
    #pragma unroll 8
    for (int k = 0; k < ITEMS_X; ++k) {
      float4 other = tile[k];
      #pragma unroll
      for (int w = 0; w < WIDE; ++w) {
        float3 d = other.xyz - own[w];
        float inverse = 1 / sqrt(d.x * d.x + d.y * d.y + d.z * d.z + SOFTENING);
        force[w] += d * (other.w * inverse * inverse * inverse);
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int w = 0; w < WIDE; ++w) {
    int i = first + w * ITEMS_X;
    if (i < n)
      a[i] = force[w].x, a[n + i] = force[w].y, a[2 * n + i] = force[w].z;
  }
})";

// A work-item keeps TALL x WIDE sums in registers, and reads each row once.
constexpr char Convolution[] = R"(
KERNEL {
  int x = get_global_id(0) * WIDE, y = get_global_id(1) * TALL + 2;
  if (x >= n || y >= n - 2)
    return;
  bool aligned = WIDE == 4 && n % 4 == 0 && x >= 2 && x + WIDE + 2 <= n;
  float weight[25], sum[TALL][WIDE] = {{0}};
  #pragma unroll
  for (int k = 0; k < 25; ++k)
    weight[k] = c[k];
  #pragma unroll
  for (int r = 0; r < TALL + 4; ++r) {
    __global const float *row = b + min(y + r - 2, n - 1) * n;
    float in[8];
    if (aligned) {
      float2 left = *(__global const float2 *)(row + x - 2);
      float4 middle = *(__global const float4 *)(row + x);
      float2 right = *(__global const float2 *)(row + x + 4);
      in[0] = left.x, in[1] = left.y, in[2] = middle.x, in[3] = middle.y;
      in[4] = middle.z, in[5] = middle.w, in[6] = right.x, in[7] = right.y;
    } else {
      #pragma unroll
      for (int k = 0; k < WIDE + 4; ++k)
        in[k] = row[clamp(x + k - 2, 0, n - 1)];
    }
    #pragma unroll
    for (int t = 0; t < TALL; ++t)
      if (r >= t && r < t + 5) {
        #pragma unroll
        for (int k = 0; k < 5 * WIDE; ++k)
          sum[t][k / 5] += weight[(r - t) * 5 + k % 5] * in[k / 5 + k % 5];
      }
  }
  #pragma unroll
  for (int t = 0; t < TALL; ++t) {
    __global float *out = a + (y + t) * n + x;
    if (y + t >= n - 2)
      break;
    if (aligned) {
      *(__global float4 *)out = (float4)(sum[t][0], sum[t][1 % WIDE],
                                         sum[t][2 % WIDE], sum[t][3 % WIDE]);
    } else {
      #pragma unroll
      for (int w = 0; w < WIDE; ++w)
        if (x + w >= 2 && x + w < n - 2)
          out[w] = sum[t][w];
    }
  }
})";

namespace {

/// The work-items of a group, and the elements of a work-item.
struct Shape {
  int ItemsX, Wide, ItemsY = 1, Tall = 1;
};

struct Family {
  const char *Source;
  bool IsSquare;
  std::vector<Shape> Shapes;
  int Repeats = 1;
  cl::Program Built = {};
};

using Buffers = std::array<cl::Buffer, 3>;

} // namespace

static Family *familyOf(const std::string &Name) {
  // Never destroyed: the driver may be gone by then.
  static auto &Families = *new std::map<std::string, Family>{
      {"triad", {Triad, false, {{256, 1}, {128, 4}, {256, 4}, {1024, 4}}}},
      {"tiny", {Triad, false, {{256, 1}}, TinyRepeats}},
      {"nbody",
       {Bodies, false, {{128, 1}, {256, 1}, {64, 2}, {128, 2}, {128, 4}}}},
      {"convolution",
       {Convolution,
        true,
        {{32, 4, 4, 4}, {32, 4, 4, 8}, {128, 4, 1, 2}, {128, 1, 2, 8}}}},
  };
  auto Found = Families.find(Name);
  return Found == Families.end() ? nullptr : &Found->second;
}

static cl::Context context() {
  return cl::Context(static_cast<cl_context>(acc_get_current_opencl_context()),
                     true);
}

static cl::CommandQueue queue() {
  return cl::CommandQueue(
      static_cast<cl_command_queue>(acc_get_opencl_queue(acc_async_sync)),
      true);
}

static std::string kernelName(size_t Number) {
  return "shape" + std::to_string(Number);
}

static void build(Family &F) {
  std::string Text;
  auto Define = [&](const std::string &Name, const std::string &Value) {
    Text += "\n#undef " + Name + "\n#define " + Name + " " + Value + "\n";
  };
  Define("SOFTENING", std::to_string(Softening) + "f");
  for (size_t I = 0; I < F.Shapes.size(); ++I) {
    Define("ITEMS_X", std::to_string(F.Shapes[I].ItemsX));
    Define("WIDE", std::to_string(F.Shapes[I].Wide));
    Define("TALL", std::to_string(F.Shapes[I].Tall));
    Define("KERNEL",
           "__kernel void " + kernelName(I) +
               "(__global float *restrict a, __global const float "
               "*restrict b, __global const float *restrict c, int n)");
    Text += F.Source;
  }
  F.Built = cl::Program(context(), Text);
  F.Built.build("-cl-fp32-correctly-rounded-divide-sqrt");
}

static std::function<void()> launcher(const Family &F, size_t Number,
                                      const Buffers &Arrays, int N) {
  cl::Kernel Kernel(F.Built, kernelName(Number).c_str());
  for (cl_uint I = 0; I < Arrays.size(); ++I)
    Kernel.setArg(I, Arrays[I]);
  Kernel.setArg(Arrays.size(), N);
  auto Cover = [&](size_t Items, size_t Each) {
    return (N + Items * Each - 1) / (Items * Each) * Items;
  };
  const Shape &S = F.Shapes[Number];
  cl::NDRange Local(S.ItemsX, S.ItemsY),
      Global(Cover(S.ItemsX, S.Wide), F.IsSquare ? Cover(S.ItemsY, S.Tall) : 1);
  return [=, Queue = queue(), Repeats = F.Repeats] {
    for (int I = 0; I < Repeats; ++I) {
      Queue.enqueueNDRangeKernel(Kernel, cl::NullRange, Global, Local);
      Queue.finish();
    }
  };
}

static std::function<void()> fastest(Family &F, const Buffers &Arrays, int N) {
  if (!F.Built())
    build(F);
  std::map<double, size_t> ByTime;
  for (size_t I = 0; I < F.Shapes.size(); ++I)
    ByTime[measure(launcher(F, I, Arrays, N), 0.005).Seconds] = I;
  return launcher(F, ByTime.begin()->second, Arrays, N);
}

static cl::Buffer zeros(size_t Bytes) {
  Bytes = std::max(Bytes, sizeof(float));
  cl::Buffer Memory(context(), CL_MEM_READ_WRITE, Bytes);
  queue().enqueueFillBuffer(Memory, 0.0F, 0, Bytes);
  return Memory;
}

/// Between a kernel's own buffer and accc's, whose transfers are the faster.
static void copy(const cl::Buffer &Own, const Array<float> &Resident, bool In) {
  if (Resident.empty())
    return;
  size_t At = 0;
  cl::Buffer Theirs(
      static_cast<cl_mem>(acc_get_opencl_buffer(Resident.data(), &At)), true);
  queue().enqueueCopyBuffer(In ? Theirs : Own, In ? Own : Theirs, In ? At : 0,
                            In ? 0 : At, bytesOf(Resident));
  queue().finish();
}

static std::function<void()> fetcher(const cl::Buffer &From, Data &D) {
  return [Result = From, Kept = makeResident(D)] {
    copy(Result, Kept->A, false);
    fetchResults(*Kept);
  };
}

static Trial startKernel(Family &F, Data &D, int N) {
  Buffers Arrays{zeros(bytesOf(D.A)), zeros(bytesOf(D.B)), zeros(bytesOf(D.C))};
  std::function<void()> Fetch = fetcher(Arrays[0], D);
  copy(Arrays[1], D.B, true);
  copy(Arrays[2], D.C, true);
  std::function<void()> Run = fastest(F, Arrays, N);
  // What the other shapes wrote must not pass for this one's result.
  copy(Arrays[0], D.A, true);
  return {Run, [Fetch, Arrays] { Fetch(); }};
}

static Trial startUpload(Data &D) {
  cl::Buffer Target = zeros(bytesOf(D.B));
  return {[Target, &D] {
            queue().enqueueWriteBuffer(Target, true, 0, bytesOf(D.B),
                                       D.B.data());
            queue().finish();
          },
          fetcher(Target, D)};
}

void findHandWritten(const Problem &P, std::vector<Peer> &Found) {
  if (P.Name == "upload")
    Found.push_back({"clEnqueueWriteBuffer", [=] { return startUpload(P.D); }});
  if (Family *F = familyOf(P.Name))
    Found.push_back({F->Repeats > 1 ? "raw launch and wait" : "hand-written",
                     [=] { return startKernel(*F, P.D, P.N); }});
}

double handWrittenTriadBandwidth(int N) {
  size_t Bytes = N * sizeof(float);
  Buffers Arrays{zeros(Bytes), zeros(Bytes), zeros(Bytes)};
  return 3e-9 * Bytes /
         measure(fastest(*familyOf("triad"), Arrays, N), 0.1).Seconds;
}
