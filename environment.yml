# What accc needs to build and run, from conda-forge. See docs/install.md.
name: accc
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake >=3.25
  - ninja
  - clangxx 22.1.*
  - clangdev 22.1.*
  - llvmdev 22.1.*
  # The C++ library that accc is tested with.
  - libstdcxx-devel_linux-64 12.*
  - libgcc-devel_linux-64 12.*
  - llvm-openmp 22.1.*
  # For OpenMP's timers in a program with no flag for them.
  - libgomp
  - lld 22.1.*
  - isl
  - gmp
  - zlib
  - zstd
  - ocl-icd
  - ocl-icd-system
  - clhpp
  - opencl-headers
