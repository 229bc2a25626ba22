/* The things on the inspection line. Each is placed by its centre, and `size` is half its height. */
#ifndef TWINFRAME_MEDIA_SCENE_PARTS_H
#define TWINFRAME_MEDIA_SCENE_PARTS_H

#include "paint.h"

enum { SCENE_TAG_SIDE = 64 };

void scene_label(const tw_image *canvas, float x, float y, float size);
void scene_color_chart(const tw_image *canvas, float x, float y, float size);
void scene_screw(const tw_image *canvas, float x, float y, float size);
void scene_gear(const tw_image *canvas, float x, float y, float size, uint32_t color, int teeth);
void scene_circuit_board(const tw_image *canvas, float x, float y, float size);
void scene_flawed_tile(const tw_image *canvas, float x, float y, float size);
void scene_ball(const tw_image *canvas, float x, float y, float size, uint32_t color);
/* Has the same pixels at every size of the scene, so that one copy is a template for the others. */
void scene_tag(const tw_image *canvas, int left, int top);

#endif
