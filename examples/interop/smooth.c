// A shared library for smooth.py. Its caller needs to know nothing of accc.
//   accc -O2 -shared -fPIC smooth.c -o libsmooth.so
//   python3 smooth.py ./libsmooth.so

// Between these two calls, the signal stays on the device.
void signal_attach(double *x, int n) {
#pragma acc enter data copyin(x[0:n])
}

void signal_detach(double *x, int n) {
#pragma acc exit data copyout(x[0:n])
}

// Replaces each inner value by a mean of three. Returns the sum of squares.
double smooth(double *x, double *scratch, int n) {
  double energy = 0;
#pragma acc kernels create(scratch[0:n])
  {
    for (int i = 1; i < n - 1; i++)
      scratch[i] = (x[i - 1] + 2 * x[i] + x[i + 1]) / 4;
    for (int i = 1; i < n - 1; i++) {
      x[i] = scratch[i];
      energy += x[i] * x[i];
    }
  }
  return energy;
}
