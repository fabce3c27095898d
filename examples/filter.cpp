// A 5x5 blur of an image that is held in a std::vector.
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <vector>

struct Image {
  int width, height;
  std::vector<std::uint8_t> pixels = std::vector<std::uint8_t>(width * height);

  // Past the edge, the edge repeats.
  int at(int x, int y) const {
    return pixels[std::clamp(y, 0, height - 1) * width + std::clamp(x, 0, width - 1)];
  }
};

Image blurred(const Image &in) {
  static constexpr std::array<int, 5> taps = {1, 4, 6, 4, 1};
  Image out{in.width, in.height};
#pragma acc region
  for (int y = 0; y < out.height; ++y)
    for (int x = 0; x < out.width; ++x) {
      int sum = 0;
      for (int dy = 0; dy < 5; ++dy)
        for (int dx = 0; dx < 5; ++dx)
          sum += taps[dy] * taps[dx] * in.at(x + dx - 2, y + dy - 2);
      out.pixels[y * out.width + x] = sum / 256;
    }
  return out;
}

int main() {
  Image image{640, 480};
  for (std::size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = i * i % 251;
  long brightness = 0;
  for (int pixel : blurred(image).pixels)
    brightness += pixel;
  std::printf("brightness %ld\n", brightness);
}
