#include "scene.h"

#include "parts.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NOISE_STARTS = 1 << 16, MOSAIC_RUN = 1024, FIXED_TAG_CORNER = 32 };

/* Shares of the height. The first belt starts below the fixed tag from a height of 240 up. */
typedef struct belt {
    float top, bottom;
    int direction;
} belt;
static const belt wide_belt = {0.425F, 0.795F, 1}, narrow_belt = {0.845F, 0.965F, -1};

struct test_scene {
    tw_image canvas; /* frame 0, evenly lit and without noise */
    uint16_t *light; /* for each sample of a row; 65535 is full */
    int8_t *noise;   /* a row's worth from any of NOISE_STARTS places */
    uint16_t linear[256];
};

/* ---- The still life */

static void paint_band(const tw_image *canvas, float top, float bottom, scene_surface surface) {
    const float width = (float)canvas->shape.width, height = (float)canvas->shape.height;
    scene_paint(
        canvas,
        scene_box(width / 2, (top + bottom) / 2 * height, width + height, (bottom - top) / 2 * height, 0),
        surface);
}

static void paint_table(const tw_image *canvas, float unit) {
    const float width = (float)canvas->shape.width, height = (float)canvas->shape.height;
    paint_band(canvas, -1, wide_belt.top, (scene_surface){0xA9B3BE, .grain = 0.13F, .grain_length = 40});
    scene_label(canvas, 0.49F * width, 0.2F * height, 0.135F * unit);
    scene_color_chart(canvas, 0.81F * width, 0.2F * height, 0.135F * unit);
    scene_gear(canvas, 0.2F * width, 0.22F * height, 0.115F * unit, 0xC9774A, 18);
    scene_screw(canvas, 0.97F * width, 0.06F * height, 0.018F * unit);
    scene_screw(canvas, 0.97F * width, 0.34F * height, 0.018F * unit);
    scene_screw(canvas, 0.03F * width, 0.34F * height, 0.018F * unit);
}

/* A rib lies on the left and right edges, which meet when the belt moves. */
static void paint_belt(const tw_image *canvas, belt lane, uint32_t color, int ribs, float unit) {
    const float width = (float)canvas->shape.width, height = (float)canvas->shape.height;
    paint_band(canvas, lane.top - 0.01F, lane.bottom + 0.01F, (scene_surface){color, .grain = 0.16F});
    for (int rib = 0; rib <= ribs; rib++)
        scene_paint(canvas,
                    scene_box(width * (float)rib / (float)ribs, (lane.top + lane.bottom) / 2 * height,
                              0.004F * unit, (lane.bottom - lane.top) / 2 * height, 0),
                    (scene_surface){color, .grain = 0.1F, .bevel = 0.004F * unit});
}

static void paint_rail(const tw_image *canvas, float top, float bottom, float unit) {
    paint_band(canvas, top, bottom,
               (scene_surface){0xC6CCD4, .grain = 0.1F, .grain_length = 60, .bevel = 0.009F * unit,
                               .gloss = 0.4F, .height = 0.012F * unit});
}

static void paint_goods(const tw_image *canvas, float unit) {
    static const uint32_t colors[] = {0xD8382E, 0xF2B824, 0x2E7FDC, 0xEDEAE2, 0x48AE48, 0xEE7A22, 0x9452C8};
    const float width = (float)canvas->shape.width, height = (float)canvas->shape.height;
    const float middle = (wide_belt.top + wide_belt.bottom) / 2 * height;
    scene_circuit_board(canvas, 0.13F * width, middle, 0.14F * unit);
    scene_gear(canvas, 0.43F * width, middle, 0.155F * unit, 0xD6AE52, 24);
    scene_flawed_tile(canvas, 0.625F * width, middle, 0.13F * unit);
    scene_gear(canvas, 0.885F * width, middle - 0.045F * unit, 0.11F * unit, 0xBCC4CE, 16);
    scene_screw(canvas, 0.955F * width, middle + 0.11F * unit, 0.028F * unit);
    scene_screw(canvas, 0.84F * width, middle + 0.125F * unit, 0.022F * unit);
    for (uint32_t ball = 0; ball < 11; ball++)
        scene_ball(canvas, width * ((float)ball + 0.3F + 0.4F * scene_random(ball, 1)) / 11,
                   (narrow_belt.top + narrow_belt.bottom) / 2 * height,
                   unit * (0.03F + 0.016F * scene_random(ball, 2)), colors[ball % 7]);

    const int half = SCENE_TAG_SIDE / 2;
    scene_tag(canvas, (int)(0.29F * width) - half, (int)(middle - 0.04F * unit) - half);
    scene_tag(canvas, (int)(0.76F * width) - half, (int)(middle + 0.04F * unit) - half);
    scene_tag(canvas, FIXED_TAG_CORNER, FIXED_TAG_CORNER);
}

static void paint_still_life(const tw_image *canvas) {
    const float unit = fminf((float)canvas->shape.height, (float)canvas->shape.width * 9 / 16);
    memset(canvas->data, 128, canvas->stride * (size_t)canvas->shape.height);
    paint_table(canvas, unit);
    paint_belt(canvas, wide_belt, 0x35506E, 24, unit);
    paint_belt(canvas, narrow_belt, 0x3C4046, 48, unit);
    paint_rail(canvas, wide_belt.top - 0.03F, wide_belt.top, unit);
    paint_rail(canvas, wide_belt.bottom, narrow_belt.top, unit);
    paint_rail(canvas, narrow_belt.bottom, 1.03F, unit);
    paint_goods(canvas, unit);
}

/* ---- The camera */

/* The lamp's share of full brightness, along either axis. */
static float falloff(int position, int length, float strength) {
    const float from_lamp = ((float)position + 0.5F) / (float)length - 0.42F;
    return 1 - strength * from_lamp * from_lamp;
}

static void prepare_camera(test_scene *scene) {
    /* Blue falls off least, as if daylight filled the shade. */
    static const float strengths[3] = {0.85F, 0.78F, 0.62F};
    const int width = scene->canvas.shape.width;
    for (int sample = 0; sample < 3 * width; sample++)
        scene->light[sample] = (uint16_t)(65535 * falloff(sample / 3, width, strengths[sample % 3]));
    for (uint32_t sample = 0; sample < 3U * (uint32_t)width + NOISE_STARTS; sample++) {
        const float bell = scene_random(sample, 1) + scene_random(sample, 2) + scene_random(sample, 3) - 1.5F;
        scene->noise[sample] = (int8_t)lroundf(3 * bell);
    }
    for (int level = 0; level < 256; level++)
        scene->linear[level] = (uint16_t)lround(SCENE_BLACK_LEVEL + (SCENE_WHITE_LEVEL - SCENE_BLACK_LEVEL) *
                                                                        pow(level / 255.0, 2.2));
}

tw_status scene_create(int width, int height, test_scene **scene, tw_error *error) {
    tw_image canvas;
    TW_TRY(tw_image_allocate((tw_shape){width, height, TW_U8, TW_RGB, false}, TW_HOST, &canvas, error));
    const size_t samples = 3 * (size_t)width;
    test_scene *made = malloc(sizeof *made + samples * sizeof *made->light + samples + NOISE_STARTS);
    if (!made) {
        tw_image_free(&canvas);
        return tw_fail(error, TW_ERROR_MEMORY, "there is not enough memory");
    }
    made->canvas = canvas;
    made->light = (uint16_t *)(made + 1);
    made->noise = (int8_t *)(made->light + samples);
    paint_still_life(&canvas);
    prepare_camera(made);
    *scene = made;
    return TW_OK;
}

void scene_destroy(test_scene *scene) {
    if (scene)
        tw_image_free(&scene->canvas);
    free(scene);
}

/* In 16-bit steps, which every x86-64 and Arm processor does eight at a time. */
static void expose(const uint8_t *restrict paint, const uint16_t *restrict light, uint16_t row_light,
                   const int8_t *restrict noise, uint8_t *restrict out, int samples) {
    for (int i = 0; i < samples; i++) {
        const uint16_t gain = (uint16_t)((uint32_t)light[i] * row_light >> 16) >> 8;
        const int16_t value = (int16_t)(((uint16_t)(paint[i] * gain + 255) >> 8) + noise[i]);
        const int16_t positive = value < 0 ? 0 : value;
        out[i] = (uint8_t)(positive > 255 ? 255 : positive);
    }
}

/* How far to the right of the canvas a row is shown. */
static int travel(tw_shape shape, int y, int number) {
    const float down = ((float)y + 0.5F) / (float)shape.height;
    const belt lane = down < wide_belt.bottom ? wide_belt : narrow_belt;
    if (down < lane.top || down >= lane.bottom)
        return 0;
    return (int)((int64_t)shape.width * (SCENE_FRAMES + lane.direction * number) / SCENE_FRAMES %
                 shape.width);
}

static void render_run(const test_scene *scene, int number, int y, int x, int count, uint8_t *rgb) {
    const tw_shape shape = scene->canvas.shape;
    const uint8_t *paint = tw_image_row(&scene->canvas, y);
    const int8_t *noise = scene->noise + scene_hash((uint32_t)y, (uint32_t)number) % NOISE_STARTS + 3 * x;
    const uint16_t *light = scene->light + 3 * x,
                   row_light = (uint16_t)(65535 * falloff(y, shape.height, 0.45F));
    const int from = (x + shape.width - travel(shape, y, number)) % shape.width;
    const int unwrapped = 3 * (count < shape.width - from ? count : shape.width - from);
    expose(paint + 3 * from, light, row_light, noise, rgb, unwrapped);
    expose(paint, light + unwrapped, row_light, noise + unwrapped, rgb + unwrapped, 3 * count - unwrapped);
}

static void render_mosaic_row(const test_scene *scene, int number, int y, uint16_t *out) {
    const int width = scene->canvas.shape.width;
    uint8_t rgb[3 * MOSAIC_RUN] = {0};
    for (int x = 0; x < width; x += MOSAIC_RUN) {
        const int count = width - x < MOSAIC_RUN ? width - x : MOSAIC_RUN;
        render_run(scene, number, y, x, count, rgb);
        const uint8_t *pair = rgb + (y & 1);
        for (int i = 0; i < count; i += 2, pair += 6) {
            out[x + i] = scene->linear[pair[0]];
            if (i + 1 < count)
                out[x + i + 1] = scene->linear[pair[4]];
        }
    }
}

void scene_render(const test_scene *scene, int number, const tw_image *frame) {
    /* On one thread: OpenMP's threads would spin while the engines are being timed. */
    for (int y = 0; y < frame->shape.height; y++) {
        if (frame->shape.channels == TW_GRAY)
            render_mosaic_row(scene, number, y, tw_image_row(frame, y));
        else
            render_run(scene, number, y, 0, frame->shape.width, tw_image_row(frame, y));
    }
}
