// Every directive and clause is accepted, and what stands for them raises no
// warning in either language or host compiler.
// DEFINE: %{flags} = -fsyntax-only -Wall -Wextra -Wshadow -Wcast-qual -Wconversion -pedantic -Werror
// RUN: accc %{flags} -std=c89 -Wno-comment %s
// RUN: accc %{flags} -std=c99 --acc-host-compiler=gcc %s
// RUN: accc++ %{flags} -std=c++11 -Wold-style-cast -x c++ %s
// RUN: accc++ %{flags} -Wold-style-cast --acc-host-compiler=g++ -x c++ %s

// clang-format off
struct Field { int n; float *value; float fixed[4][4]; };
int table[8], scale, resident[4], linked[4];
#pragma acc declare copyin(table) create(scale) device_resident(resident) link(linked)

#pragma acc routine
int twice(int v) { return 2 * v; }
#pragma acc routine seq nohost
int doubled(int v) { return v + v; }
#pragma acc routine(twice) vector bind("doubled") device_type(radeon) gang(dim:2)

void data(float *a, float **rows, struct Field *f, int n, void *raw) {
#pragma acc declare present(a[0:n])
#pragma acc enter data pcopyin(f[:1], f->value[0:f->n]), create(zero: rows[0:n][0:n]) async wait(1)
#pragma acc enter data attach(f->value) copyin(readonly: table[2:], raw[0:n]) if(n > 0)
#pragma acc update self(f->fixed[1:2][:]) device(a[n > 4 ? 1 : 0:n]) host(scale) if_present
#pragma acc wait(devnum: 0 : queues: 1, n) async(3) if(n)
#pragma acc wait
#pragma acc data
#pragma acc data present_or_copy(a[0:n]) present(a[n], rows) no_create(table) default(present)
#pragma acc host_data use_device(a, table, f->value) if(n) if_present
  a[0] = f->value[table[0]];
#pragma acc exit data detach(f->value) delete(rows[0:n][0:n]) copyout(f[0:1]) finalize
#pragma acc init device_type(nvidia, host) device_num(0) if(n)
#pragma acc set default_async(n) device_num(0)
#pragma acc shutdown
}

void compute(float *a, float *device, int n) {
  int i, j, t = 0, most = 0, workers = 4, width = 16;
#pragma acc parallel num_gangs(2, n) num_workers(workers) vector_length(32) firstprivate(t) self(n < 9) \
    deviceptr(device) device_type(*) async(1) dtype(nvidia) async(2) wait
#pragma acc loop gang(static: *) worker vector(length: width) collapse(force: 2) reduction(max:most)
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) {
#pragma acc cache(readonly: a[i:2], table)
#pragma acc atomic update
      device[i] += a[j + most];
#pragma acc atomic capture
      { t = table[0]; table[0] += t; }
    }
#pragma acc kernels loop tile(*, 4) auto private(t) default(none) copy(a[0:n * n], n)
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) a[i * n + j] = 0;
#pragma acc serial loop seq self
  for (i = 0; i < n; i++) a[i] = 1;
}

void pgi(float *a, float *b, int n) {
  int i, j;
#pragma acc local(b[0:n - 1])
#pragma acc data region copy(a[0:n - 1]) updatein(b[0:1])
  {
#pragma acc region update device(a[0:1]) update host(a[0:1]) updateout(b[0:1])
#pragma acc for host(4) parallel(2) seq unroll(2)
    for (i = 0; i < n; i++)
#pragma acc for vector(16) kernel shortloop cache(a) independent
      for (j = 0; j < n; j++) b[j] = a[j];
#pragma acc updateout(a[0:n - 1])
#pragma acc region for parallel, vector(8)
    for (i = 0; i < n; i++) a[i] = 0;
  }
}
