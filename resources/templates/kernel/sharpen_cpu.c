/* The kernel's twin: loops take the place of the grid of threads. */
#include "sharpen.h"

void sharpen_on_cpu(const unsigned char *in, unsigned char *out, layout size) {
    for (int y = 0; y < size.height; y++, out += size.stride) {
        /* With the ends apart, the compiler drops the edge tests from the loop and vectorises it. */
        out[0] = sharpened(in, size, 0, y);
        for (int x = 1; x + 1 < size.width; x++)
            out[x] = sharpened(in, size, x, y);
        out[size.width - 1] = sharpened(in, size, size.width - 1, y);
    }
}
