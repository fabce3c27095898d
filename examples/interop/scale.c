// A shared library for scale.py, which works in place on an array of PyTorch's.
//   accc -O2 -cuda -shared -fPIC scale.c -o libscale.so
//   python3 scale.py ./libscale.so

// Divides each row by its sum.
void normalize_rows(float *x, int rows, int columns) {
#pragma acc kernels deviceptr(x)
  for (int i = 0; i < rows; i++) {
    float sum = 0;
    for (int j = 0; j < columns; j++)
      sum += x[i * columns + j];
    for (int j = 0; j < columns; j++)
      x[i * columns + j] /= sum;
  }
}
