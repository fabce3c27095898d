"""Call the region of scale.c on a tensor that lives on the GPU."""
import ctypes
import sys

import torch  # type: ignore


def main() -> None:
    library = ctypes.CDLL(sys.argv[1])
    x = torch.rand(1000, 300, device="cuda")
    expected = x / x.sum(dim=1, keepdim=True)
    # For CuPy, the address is x.data.ptr.
    library.normalize_rows(ctypes.c_void_p(x.data_ptr()), *x.shape)
    if not torch.allclose(x, expected):
        sys.exit("the results differ")
    print("the results agree")


if __name__ == "__main__":
    main()
