// The same work for GCC's OpenACC, with clauses placed by hand. OpenACC has no
// scan and no sort, so those are written out in blocks.
#include "../Peers.h"

#include <map>
#include <openacc.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)
// One level of parallelism; or rows, each with a LANES loop in it. A warp to a
// row lets GCC reduce by shuffles.
#define FLAT(...) PRAGMA(acc parallel loop gang vector vector_length(128) __VA_ARGS__)
#define WARPS(...) PRAGMA(acc parallel loop gang worker num_workers(8) vector_length(32) __VA_ARGS__)
#define LANES(...) PRAGMA(acc loop vector __VA_ARGS__)
#define POINTERS float *__restrict a = d.A.data(), *__restrict b = d.B.data(), *__restrict c = d.C.data(); (void)c
#define INTS int *__restrict out = d.IntA.data(), *__restrict in = d.IntB.data()

namespace {

template <bool left, bool right, class T>
void multiply(T *__restrict a, const T *__restrict b, const T *__restrict c, int n) {
  if constexpr (right && !left) { // Both operands run along k.
    WARPS(collapse(2) copyin(b[:n * n], c[:n * n]) copyout(a[:n * n]))
    for (int i = 0; i < n; ++i)
      for (int j = 0; j < n; ++j) {
        T sum = 0;
        LANES(reduction(+ : sum)) for (int k = 0; k < n; ++k) sum += b[i * n + k] * c[j * n + k];
        a[i * n + j] = sum;
      }
  } else { // Neighbouring lanes read neighbouring elements.
    FLAT(collapse(2) copyin(b[:n * n], c[:n * n]) copyout(a[:n * n]))
    for (int slow = 0; slow < n; ++slow)
      for (int fast = 0; fast < n; ++fast) {
        int i = right ? fast : slow, j = right ? slow : fast;
        T sum = 0;
        for (int k = 0; k < n; ++k) sum += b[left ? k * n + i : i * n + k] * c[right ? j * n + k : k * n + j];
        a[i * n + j] = sum;
      }
  }
}

template <bool left, bool right> void product(Data &d, int n) { POINTERS; multiply<left, right>(a, b, c, n); }
void productDouble(Data &d, int n) { multiply<false, false>(d.WideA.data(), d.WideB.data(), d.WideC.data(), n); }

void triad(Data &d, int n) {
  POINTERS;
  FLAT(copyin(b[:n], c[:n]) copyout(a[:n])) for (int i = 0; i < n; ++i) a[i] = b[i] + 3 * c[i];
}

void dot(Data &d, int n) {
  const double *x = d.WideB.data(), *y = d.WideC.data();
  double sum = 0;
  PRAGMA(acc parallel loop gang worker vector num_gangs(528) num_workers(16) vector_length(32) reduction(+ : sum) copyin(x[:n], y[:n]))
  for (int i = 0; i < n; ++i) sum += x[i] * y[i];
  d.Total = sum;
}

void transpose(Data &d, int n) {
  POINTERS;
  int tiles = (n + 31) / 32;
  PRAGMA(acc parallel loop gang collapse(2) num_workers(8) vector_length(32) copyin(b[:n * n]) copyout(a[:n * n]))
  for (int down = 0; down < tiles; ++down)
    for (int across = 0; across < tiles; ++across)
      PRAGMA(acc loop worker) for (int y = 0; y < 32; ++y)
        LANES() for (int x = 0; x < 32; ++x) {
          int j = down * 32 + y, i = across * 32 + x;
          if (i < n && j < n) a[j * n + i] = b[i * n + j];
        }
}

void rowSums(Data &d, int n) {
  POINTERS;
  WARPS(copyin(b[:n * n], c[:n]) copyout(a[:n])) for (int i = 0; i < n; ++i) {
    float sum = 0;
    LANES(reduction(+ : sum)) for (int j = 0; j < n; ++j) sum += b[i * n + j] * c[j];
    a[i] = sum;
  }
}

void columnSums(Data &d, int n) {
  POINTERS;
  FLAT(copyin(b[:n * n], c[:n]) copyout(a[:n])) for (int j = 0; j < n; ++j) {
    float sum = 0;
    for (int i = 0; i < n; ++i) sum += b[i * n + j] * c[i];
    a[j] = sum;
  }
}

void relax(float *__restrict a, const float *__restrict b, int n) {
  WARPS(copyin(b[:n * n]) copy(a[:n * n])) for (int i = 1; i < n - 1; ++i)
    LANES() for (int j = 1; j < n - 1; ++j)
      a[i * n + j] = 0.25f * (b[(i - 1) * n + j] + b[(i + 1) * n + j] + b[i * n + j - 1] + b[i * n + j + 1]);
}

void stencil(Data &d, int n) { POINTERS; relax(a, b, n); }

void stencil3d(Data &d, int n) {
  POINTERS;
  WARPS(collapse(2) copyin(b[:n * n * n]) copy(a[:n * n * n])) for (int i = 1; i < n - 1; ++i)
    for (int j = 1; j < n - 1; ++j)
      LANES() for (int k = 1; k < n - 1; ++k) {
        int at = (i * n + j) * n + k;
        a[at] = b[at - n * n] + b[at + n * n] + b[at - n] + b[at + n] + b[at - 1] + b[at + 1] - 6 * b[at];
      }
}

void jacobi(Data &d, int n) {
  POINTERS;
  PRAGMA(acc data copyin(b[:n * n]) create(c[:n * n]) copyout(a[:n * n])) {
    FLAT() for (int i = 0; i < n * n; ++i) a[i] = c[i] = b[i];
    for (int step = 0; step < JacobiSteps; step += 2) relax(c, a, n), relax(a, c, n);
  }
}

void convolution(Data &d, int n) {
  POINTERS;
  WARPS(copyin(b[:n * n], c[:25]) copy(a[:n * n])) for (int i = 2; i < n - 2; ++i)
    LANES() for (int j = 2; j < n - 2; ++j) {
      float sum = 0;
      PRAGMA(acc loop seq) for (int p = 0; p < 5; ++p)
        PRAGMA(acc loop seq) for (int q = 0; q < 5; ++q) sum += c[p * 5 + q] * b[(i + p - 2) * n + j + q - 2];
      a[i * n + j] = sum;
    }
}

void nbody(Data &d, int n) {
  POINTERS;
  FLAT(copyin(b[:4 * n]) copyout(a[:3 * n])) for (int i = 0; i < n; ++i) {
    float x = b[i], y = b[n + i], z = b[2 * n + i], fx = 0, fy = 0, fz = 0;
    for (int j = 0; j < n; ++j) {
      float dx = b[j] - x, dy = b[n + j] - y, dz = b[2 * n + j] - z;
      float inverse = 1 / __builtin_sqrtf(dx * dx + dy * dy + dz * dz + Softening);
      float pull = b[3 * n + j] * inverse * inverse * inverse;
      fx += dx * pull, fy += dy * pull, fz += dz * pull;
    }
    a[i] = fx, a[n + i] = fy, a[2 * n + i] = fz;
  }
}

constexpr int Block = 32;
int blocksOf(int n) { return (n + Block - 1) / Block; }
#define EACH_BLOCK(...) FLAT(__VA_ARGS__) for (int block = 0; block < blocks; ++block)
#define IN_BLOCK for (int i = block * Block; i < n && i < (block + 1) * Block; ++i)

// Device memory that is allocated once.
int *workspace(int n) {
  static std::map<int, int *> bySize;
  return bySize[n] ? bySize[n] : bySize[n] = static_cast<int *>(acc_malloc(n * sizeof(int)));
}

// An inclusive scan of device memory; `sums` has room for all upper levels.
void scan(int *out, const int *in, int n, int *sums) {
  int blocks = blocksOf(n);
  EACH_BLOCK(deviceptr(in, sums)) {
    int sum = 0;
    IN_BLOCK sum += in[i];
    sums[block] = sum;
  }
  if (blocks > 1) scan(sums, sums, blocks, sums + blocks);
  EACH_BLOCK(deviceptr(out, in, sums)) {
    int sum = block ? sums[block - 1] : 0;
    IN_BLOCK out[i] = sum += in[i];
  }
}

void prefixSum(Data &d, int n) {
  INTS;
  PRAGMA(acc data copyin(in[:n]) copyout(out[:n]))
  scan(static_cast<int *>(acc_deviceptr(out)), static_cast<int *>(acc_deviceptr(in)), n, workspace(2 * blocksOf(n)));
}

void filter(Data &d, int n) {
  INTS;
  int blocks = blocksOf(n), total = 0, *ends = workspace(2 * blocks);
  PRAGMA(acc data copyin(in[:n]) copy(out[:n])) {
    EACH_BLOCK(deviceptr(ends)) {
      int count = 0;
      IN_BLOCK count += (in[i] & 16) != 0;
      ends[block] = count;
    }
    scan(ends, ends, blocks, ends + blocks);
    EACH_BLOCK(deviceptr(ends)) {
      int at = block ? ends[block - 1] : 0;
      IN_BLOCK if (in[i] & 16) out[at++] = in[i];
    }
  }
  acc_memcpy_from_device(&total, ends + blocks - 1, sizeof total);
  d.Total = total;
}

// A least-significant-digit radix sort, four bits at a time.
void sort(Data &d, int n) {
  INTS;
  int blocks = blocksOf(n), *other = workspace(n + 32 * blocks), *ends = other + n;
  PRAGMA(acc data copyin(in[:n]) copyout(out[:n])) {
    int *from = static_cast<int *>(acc_deviceptr(in));
    for (int shift = 0; shift < 32; shift += 4) {
      int *to = shift % 8 ? static_cast<int *>(acc_deviceptr(out)) : other;
      EACH_BLOCK(deviceptr(from, ends)) {
        int counts[16] = {};
        IN_BLOCK ++counts[(from[i] ^ 0x80000000u) >> shift & 15];
        for (int digit = 0; digit < 16; ++digit) ends[digit * blocks + block] = counts[digit];
      }
      scan(ends, ends, 16 * blocks, ends + 16 * blocks);
      EACH_BLOCK(deviceptr(from, to, ends)) {
        int at[16];
        for (int digit = 0; digit < 16; ++digit) at[digit] = digit || block ? ends[digit * blocks + block - 1] : 0;
        IN_BLOCK to[at[(from[i] ^ 0x80000000u) >> shift & 15]++] = from[i];
      }
      from = to;
    }
  }
}

// Many copies of the bins keep the atomics apart.
void histogram(Data &d, int n) {
  INTS;
  constexpr int copies = 256;
  int *bins = workspace(256 * copies);
  FLAT(deviceptr(bins)) for (int i = 0; i < 256 * copies; ++i) bins[i] = 0;
  FLAT(deviceptr(bins) copyin(in[:n])) for (int i = 0; i < n; ++i) {
    PRAGMA(acc atomic) ++bins[i / 32 % copies * 256 + (in[i] & 255)];
  }
  FLAT(deviceptr(bins) copyout(out[:256])) for (int bin = 0; bin < 256; ++bin) {
    int sum = 0;
    for (int copy = 0; copy < copies; ++copy) sum += bins[copy * 256 + bin];
    out[bin] = sum;
  }
}

void sparse(Data &d, int n) {
  POINTERS;
  const int *start = d.IntB.data(), *column = d.IntC.data(), entries = start[n];
  WARPS(copyin(start[:n + 1], column[:entries], b[:entries], c[:n]) copyout(a[:n])) for (int r = 0; r < n; ++r) {
    float sum = 0;
    int first = start[r], end = start[r + 1];
    LANES(reduction(+ : sum)) for (int k = first; k < end; ++k) sum += b[k] * c[column[k]];
    a[r] = sum;
  }
}

void upload(Data &d, int) { acc_memcpy_to_device(acc_deviceptr(d.A.data()), d.B.data(), bytesOf(d.B)); }

void tiny(Data &d, int n) {
  for (int repeat = 0; repeat < TinyRepeats; ++repeat) triad(d, n);
}

Trial startResident(const Problem &p, void (*run)(Data &, int)) {
  p.D.forEachArray([](auto &each) { acc_copyin(each.data(), bytesOf(each)); });
  std::shared_ptr<Data> kept(&p.D, [](Data *d) {
    d->forEachArray([](auto &each) { acc_delete(each.data(), bytesOf(each)); });
  });
  return {[=] { run(p.D, p.N); },
          [kept] { kept->forEachResult([](auto &each) { acc_update_self(each.data(), bytesOf(each)); }); }};
}

} // namespace

extern "C" void findPeers(const Problem &p, std::vector<Peer> &found) {
  static const std::map<std::string, void (*)(Data &, int)> loops = {
      {"product", product<false, false>}, {"product-tn", product<true, false>},
      {"product-nt", product<false, true>}, {"product-tt", product<true, true>},
      {"product-double", productDouble}, {"triad", triad}, {"dot", dot}, {"transpose", transpose},
      {"matvec-rows", rowSums}, {"matvec-columns", columnSums}, {"stencil", stencil},
      {"stencil-3d", stencil3d}, {"jacobi", jacobi}, {"convolution", convolution}, {"nbody", nbody},
      {"prefix-sum", prefixSum}, {"filter", filter}, {"histogram", histogram}, {"sparse", sparse},
      {"sparse-unequal", sparse}, {"sort", sort}, {"upload", upload}, {"tiny", tiny}};
  if (!loops.contains(p.Name)) return;
  auto run = loops.at(p.Name);
  bool onGpu = acc_get_num_devices(acc_device_nvidia) > 0;
  if (!onGpu) acc_set_device_type(acc_device_host);
  const char *name = onGpu ? "GCC OpenACC" : "GCC OpenACC on the host";
  found.push_back({name, [=] { return startResident(p, run); }});
  found.push_back({name, [=] { return Trial{[=] { run(p.D, p.N); }}; }, Role::WithTransfers});
}
