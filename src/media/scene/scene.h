/* The test scene: an inspection line seen from above, whose two belts come full circle in SCENE_FRAMES. */
#ifndef TWINFRAME_MEDIA_SCENE_SCENE_H
#define TWINFRAME_MEDIA_SCENE_SCENE_H

#include <twinframe/image.h>

TW_BEGIN_DECLARATIONS

enum { SCENE_FRAMES = 300, SCENE_FRAME_RATE = 60, SCENE_BLACK_LEVEL = 256, SCENE_WHITE_LEVEL = 4095 };

typedef struct test_scene test_scene;

/* Paints everything once, so that a frame costs little more than a copy. */
tw_status scene_create(int width, int height, test_scene **scene, tw_error *error);
void scene_destroy(test_scene *scene);

/* `frame` has the scene's size. It is RGB u8, or gray u16 for the RGGB mosaic in linear light. */
void scene_render(const test_scene *scene, int number, const tw_image *frame);

TW_END_DECLARATIONS
#endif
