/* What the peers' libraries need worked out for them. It is derived apart from the core, so that a peer stays
 * an independent check. */
#ifndef TWINFRAME_PEERS_GEOMETRY_H
#define TWINFRAME_PEERS_GEOMETRY_H

#include <twinframe/image.h>

TW_BEGIN_DECLARATIONS

enum { TW_LETTERBOX_PARTS = 5 };

typedef struct tw_peer_rect {
    int x, y, width, height;
} tw_peer_rect;

typedef struct tw_peer_camera {
    double fx, fy, cx, cy, skew;
} tw_peer_camera;

/* The picture, then the four bars around it, some of them empty. */
void tw_peer_letterbox(tw_shape input, tw_shape output, tw_peer_rect parts[TW_LETTERBOX_PARTS]);
/* Clockwise, 0 to 3; -1 when the angle is no multiple of 90. */
int tw_peer_quarter_turns(double degrees);
/* The 2x3 matrix from source to destination. */
void tw_peer_rotation(tw_shape input, tw_shape output, double degrees, double matrix[6]);
/* From the 0, 4 or 9 numbers of undistort's `camera`. */
tw_peer_camera tw_peer_camera_of(tw_shape input, const double *numbers, int count);

TW_END_DECLARATIONS
#endif
