// Standard algorithms in a region. The data stays on the device between them.
#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

int main() {
  std::vector<unsigned> keys(100000);
  long even = 0;
#pragma acc region
  {
    std::iota(keys.begin(), keys.end(), 0u);
    std::transform(keys.begin(), keys.end(), keys.begin(),
                   [](unsigned key) { return key * 2654435761u >> 8; });
    std::sort(keys.begin(), keys.end());
    even = std::count_if(keys.begin(), keys.end(), [](unsigned key) { return key % 2 == 0; });
  }
  std::printf("median %u, %ld even\n", keys[keys.size() / 2], even);
}
