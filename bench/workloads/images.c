// images png|jpeg: draws a picture, and takes it through a codec and back.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { SIDE = 768, CHANNELS = 3, BYTES = SIDE * SIDE * CHANNELS };

struct file {
  unsigned char *bytes;
  int size;
};

static void append(void *context, void *data, int size) {
  struct file *file = context;
  memcpy(file->bytes + file->size, data, size);
  file->size += size;
}

int main(int argc, char **argv) {
  const int is_png = argc > 1 && strcmp(argv[1], "png") == 0;
  unsigned char *pixels = malloc(BYTES);
  struct file file = {malloc((size_t)2 * BYTES), 0};
  unsigned digest = 0;
  for (int round = 0; round < (is_png ? 2 : 8); round++) {
    for (int i = 0; i < BYTES; i++)
      pixels[i] =
          (i / CHANNELS % SIDE * (round + 1) / 3 ^ i / (CHANNELS * SIDE)) + i % CHANNELS * 40;
    file.size = 0;
    if (is_png)
      stbi_write_png_to_func(append, &file, SIDE, SIDE, CHANNELS, pixels, 0);
    else
      stbi_write_jpg_to_func(append, &file, SIDE, SIDE, CHANNELS, pixels, 90);
    int width, height, channels;
    unsigned char *decoded =
        stbi_load_from_memory(file.bytes, file.size, &width, &height, &channels, CHANNELS);
    for (int i = 0; i < BYTES; i++)
      digest = digest * 31 + decoded[i];
    free(decoded);
  }
  printf("%u\n", digest);
}
