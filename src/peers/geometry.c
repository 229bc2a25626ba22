#include "peers/geometry.h"

#include <math.h>

void tw_peer_letterbox(tw_shape input, tw_shape output, tw_peer_rect parts[TW_LETTERBOX_PARTS]) {
    const double scale = fmin((double)output.width / input.width, (double)output.height / input.height);
    const int width = (int)fmax(1, rint(input.width * scale));
    const int height = (int)fmax(1, rint(input.height * scale));
    const int left = (output.width - width) / 2, top = (output.height - height) / 2;
    parts[0] = (tw_peer_rect){left, top, width, height};
    parts[1] = (tw_peer_rect){0, 0, output.width, top};
    parts[2] = (tw_peer_rect){0, top + height, output.width, output.height - top - height};
    parts[3] = (tw_peer_rect){0, top, left, height};
    parts[4] = (tw_peer_rect){left + width, top, output.width - left - width, height};
}

int tw_peer_quarter_turns(double degrees) {
    return fmod(degrees, 90) == 0 ? ((int)fmod(degrees / 90, 4) + 4) % 4 : -1;
}

void tw_peer_rotation(tw_shape input, tw_shape output, double degrees, double matrix[6]) {
    const double radians = degrees * acos(-1) / 180, c = cos(radians), s = sin(radians);
    const double x = (input.width - 1) / 2.0, y = (input.height - 1) / 2.0;
    matrix[0] = c;
    matrix[1] = -s;
    matrix[2] = (output.width - 1) / 2.0 - c * x + s * y;
    matrix[3] = s;
    matrix[4] = c;
    matrix[5] = (output.height - 1) / 2.0 - s * x - c * y;
}

tw_peer_camera tw_peer_camera_of(tw_shape input, const double *numbers, int count) {
    if (count == 9)
        return (tw_peer_camera){numbers[0], numbers[4], numbers[2], numbers[5], numbers[1]};
    if (count == 4)
        return (tw_peer_camera){numbers[0], numbers[1], numbers[2], numbers[3], 0};
    const double focal = fmax(input.width, input.height);
    return (tw_peer_camera){focal, focal, (input.width - 1) / 2.0, (input.height - 1) / 2.0, 0};
}
