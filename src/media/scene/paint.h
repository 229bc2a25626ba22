/* A small painter of lit, textured, anti-aliased solids, seen from above. Lengths are in pixels. */
#ifndef TWINFRAME_MEDIA_SCENE_PAINT_H
#define TWINFRAME_MEDIA_SCENE_PAINT_H

#include <twinframe/image.h>

#include <stdint.h>

/* A rounded box, which is also a disc, a bar or, with teeth, a gear. */
typedef struct scene_outline {
    float x, y; /* the centre */
    float half_width, half_height, corner, angle;
    float hole; /* the radius of a hole through the centre */
    int teeth;
} scene_outline;

typedef struct scene_surface {
    uint32_t color;     /* 0xRRGGBB */
    float grain;        /* the texture's contrast, as a share of the colour */
    float grain_length; /* above 1 the texture is drawn out into brush marks */
    float bevel;        /* the width of the rounded edge; a disc's radius makes it a ball */
    float gloss;
    float height; /* casts a shadow */
} scene_surface;

static inline uint32_t scene_hash(uint32_t a, uint32_t b) {
    uint32_t mixed = a * 0x9E3779B1U + b * 0x85EBCA77U;
    mixed = (mixed ^ (mixed >> 15)) * 0x2C1B3C6DU;
    mixed = (mixed ^ (mixed >> 13)) * 0x297A2D39U;
    return mixed ^ (mixed >> 16);
}

/* From 0 to 1. */
static inline float scene_random(uint32_t a, uint32_t b) {
    return (float)(scene_hash(a, b) >> 8) / (float)(1 << 24);
}

scene_outline scene_box(float x, float y, float half_width, float half_height, float corner);
scene_outline scene_disc(float x, float y, float radius);
scene_outline scene_line(float x0, float y0, float x1, float y1, float width);

/* The canvas is RGB u8. What falls outside it is left out. */
void scene_paint(const tw_image *canvas, scene_outline outline, scene_surface surface);
/* Capitals, digits and spaces, from their top left corner. */
void scene_print(const tw_image *canvas, const char *text, float x, float y, float height, uint32_t color);

#endif
