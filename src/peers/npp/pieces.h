/* Point work that several operators are made of. `out` may be an input of the same type. */
#ifndef TWINFRAME_PEERS_NPP_PIECES_H
#define TWINFRAME_PEERS_NPP_PIECES_H

#include "step.h"

typedef union npp_pixel {
    Npp8u u8[4];
    Npp16u u16[4];
    Npp32f f32[4];
} npp_pixel;

typedef struct npp_matrix {
    Npp32f rows[3][4]; /* offsets last */
} npp_matrix;

double npp_saturate(tw_type type, double value);
npp_pixel npp_pixel_of(tw_type type, const double values[4]);
/* Into a host table of an integer type. */
void npp_store_level(tw_type type, void *table, int index, double level);

/* Between any memories. */
void npp_copy(npp_step *step, tw_image in, tw_image out);
void npp_clear(npp_step *step, tw_image out);
/* `mask` may be NULL, and must be for a gray image. */
void npp_fill(npp_step *step, tw_image out, const double values[4], const tw_image *mask);
void npp_keep_alpha(npp_step *step, tw_image in, tw_image out);
void npp_twist(npp_step *step, tw_image in, tw_image out, const npp_matrix *matrix);
void npp_convert(npp_step *step, tw_image in, tw_image out, double scale, double offset);
void npp_look_up(npp_step *step, tw_image in, tw_image out, const void *table);
void npp_add(npp_step *step, tw_image a, tw_image b, tw_image out);
void npp_subtract(npp_step *step, tw_image a, tw_image b, tw_image out);
void npp_threshold(npp_step *step, tw_image in, tw_image out, double value, bool inverse);
/* An 8-bit image that is 255 where a gray one is not zero. */
tw_image npp_non_zero(npp_step *step, tw_image gray);

#endif
