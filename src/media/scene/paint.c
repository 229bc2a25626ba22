#include "paint.h"

#include <math.h>

/* The lamp is above the top left corner. */
static const float light[3] = {-0.42F, -0.56F, 0.714F};
static const float halfway[3] = {-0.227F, -0.302F, 0.926F};

typedef struct placed {
    scene_outline outline;
    float cosine, sine;
} placed;

static float larger(float a, float b) {
    return a > b ? a : b;
}

static float clamp(float value, float low, float high) {
    return value > high ? high : larger(value, low);
}

scene_outline scene_box(float x, float y, float half_width, float half_height, float corner) {
    return (scene_outline){
        .x = x, .y = y, .half_width = half_width, .half_height = half_height, .corner = corner};
}

scene_outline scene_disc(float x, float y, float radius) {
    return scene_box(x, y, radius, radius, radius);
}

scene_outline scene_line(float x0, float y0, float x1, float y1, float width) {
    scene_outline line =
        scene_box((x0 + x1) / 2, (y0 + y1) / 2, (hypotf(x1 - x0, y1 - y0) + width) / 2, width / 2, width / 2);
    line.angle = atan2f(y1 - y0, x1 - x0);
    return line;
}

/* From the outline to a point that is given from its centre; negative inside. */
static inline float distance(const placed *shape, float dx, float dy) {
    const scene_outline *outline = &shape->outline;
    const float u = dx * shape->cosine + dy * shape->sine, v = dy * shape->cosine - dx * shape->sine;
    const float past_x = fabsf(u) - outline->half_width + outline->corner;
    const float past_y = fabsf(v) - outline->half_height + outline->corner;
    float result =
        past_x > 0 && past_y > 0 ? sqrtf(past_x * past_x + past_y * past_y) : larger(past_x, past_y);
    result -= outline->corner;
    if (outline->teeth > 0 && result > -0.35F * outline->corner) {
        const float wave = clamp(1.6F * sinf((float)outline->teeth * atan2f(v, u)), -1, 1);
        result += outline->corner * 1.5F / (float)outline->teeth * (1 + wave);
    }
    return outline->hole > 0 ? larger(result, outline->hole - sqrtf(u * u + v * v)) : result;
}

/* Smooth noise from -0.5 to 0.5, with one random value at each whole coordinate. */
static inline float noise(float x, float y) {
    const int column = (int)x - (x < 0), row = (int)y - (y < 0);
    const float across = x - (float)column, down = y - (float)row;
    const uint32_t i = (uint32_t)column, j = (uint32_t)row;
    const float top = scene_random(i, j) * (1 - across) + scene_random(i + 1, j) * across;
    const float bottom = scene_random(i, j + 1) * (1 - across) + scene_random(i + 1, j + 1) * across;
    return top + (bottom - top) * down - 0.5F;
}

static float texture(const scene_surface *surface, float dx, float dy) {
    if (surface->grain == 0)
        return 1;
    const float along = dx / larger(surface->grain_length, 1);
    return 1 + surface->grain * (noise(along * 0.6F, dy * 0.6F) + 0.5F * noise(along * 0.09F, dy * 0.09F));
}

static void shade_pixel(const placed *shape, const scene_surface *surface, float dx, float dy,
                        uint8_t *pixel) {
    const float outside = distance(shape, dx, dy), cover = clamp(0.5F - outside / 1.3F, 0, 1);
    float behind = 1 - cover;
    if (surface->height > 0 && cover < 1) {
        const float from_shadow = distance(shape, dx - 0.45F * surface->height, dy - 0.6F * surface->height);
        const float depth = clamp(0.5F - from_shadow / (2 * surface->height), 0, 1);
        behind *= 1 - 0.6F * depth * depth * (3 - 2 * depth);
    }
    if (behind == 1)
        return;

    float diffuse = cover > 0 ? texture(surface, dx, dy) : 0, highlight = 0;
    if (cover > 0 && surface->bevel > 0 && outside > -surface->bevel) {
        const float slope_x = distance(shape, dx + 0.5F, dy) - distance(shape, dx - 0.5F, dy);
        const float slope_y = distance(shape, dx, dy + 0.5F) - distance(shape, dx, dy - 0.5F);
        const float tilt = clamp(1 + outside / surface->bevel, 0, 1), up = sqrtf(1 - tilt * tilt);
        const float scale = tilt / larger(sqrtf(slope_x * slope_x + slope_y * slope_y), 1e-3F);
        const float facing = (slope_x * light[0] + slope_y * light[1]) * scale + up * light[2];
        diffuse *= 0.4F + 0.6F * larger(facing, 0) / light[2];
        highlight = larger((slope_x * halfway[0] + slope_y * halfway[1]) * scale + up * halfway[2], 0);
        for (int squaring = 0; squaring < 6; squaring++)
            highlight *= highlight;
    }
    for (int channel = 0; channel < 3; channel++) {
        const float own = (float)(surface->color >> (16 - 8 * channel) & 255);
        const float lit = clamp(own * diffuse + 255 * surface->gloss * highlight, 0, 255);
        pixel[channel] = (uint8_t)(lit * cover + (float)pixel[channel] * behind + 0.5F);
    }
}

void scene_paint(const tw_image *canvas, scene_outline outline, scene_surface surface) {
    const placed shape = {outline, cosf(outline.angle), sinf(outline.angle)};
    const float cosine = fabsf(shape.cosine), sine = fabsf(shape.sine), margin = 2 + 1.6F * surface.height;
    const float inner_x = outline.half_width - outline.corner, inner_y = outline.half_height - outline.corner;
    const float reach_x = inner_x * cosine + inner_y * sine + outline.corner + margin;
    const float reach_y = inner_x * sine + inner_y * cosine + outline.corner + margin;
    const float width = (float)canvas->shape.width, height = (float)canvas->shape.height;
    const int left = (int)clamp(outline.x - reach_x, 0, width),
              right = (int)clamp(outline.x + reach_x, 0, width);
    const int top = (int)clamp(outline.y - reach_y, 0, height),
              bottom = (int)clamp(outline.y + reach_y, 0, height);

    int y;
#ifndef __SANITIZE_THREAD__ /* which cannot see how libgomp orders its threads */
#pragma omp parallel for schedule(dynamic, 8) if ((right - left) * (bottom - top) > 100000)
#endif
    for (y = top; y < bottom; y++) {
        uint8_t *row = tw_image_row(canvas, y);
        for (int x = left; x < right; x++)
            shade_pixel(&shape, &surface, (float)x + 0.5F - outline.x, (float)y + 0.5F - outline.y,
                        row + 3 * x);
    }
}

/* A glyph is pen strokes with spaces between them. A stroke is points: a digit across (0 to 4) and one down
 * (0 to 6). */
static const char *const glyphs[128] = {['0'] = "103041453616050110",
                                        ['1'] = "112026 1636",
                                        ['2'] = "0110304142050646",
                                        ['3'] = "01103041423323 334445361605",
                                        ['4'] = "36300444",
                                        ['5'] = "400002324345361605",
                                        ['6'] = "30100105163645443303",
                                        ['7'] = "004016",
                                        ['8'] = "13020110304142331304051636454433",
                                        ['9'] = "16364541301001021343",
                                        ['A'] = "062046 1434",
                                        ['B'] = "033342413000063645443303",
                                        ['C'] = "4130100105163645",
                                        ['D'] = "00063645413000",
                                        ['E'] = "40000646 0333",
                                        ['F'] = "400006 0333",
                                        ['G'] = "41301001051636454323",
                                        ['H'] = "0006 4046 0343",
                                        ['I'] = "1030 2026 1636",
                                        ['J'] = "4045361605",
                                        ['K'] = "0006 4004 1346",
                                        ['L'] = "000646",
                                        ['M'] = "0600234046",
                                        ['N'] = "06004640",
                                        ['O'] = "103041453616050110",
                                        ['P'] = "06003041423303",
                                        ['Q'] = "103041453616050110 2446",
                                        ['R'] = "06003041423303 2346",
                                        ['S'] = "413010010213334445361605",
                                        ['T'] = "0040 2026",
                                        ['U'] = "000516364540",
                                        ['V'] = "002640",
                                        ['W'] = "0016223640",
                                        ['X'] = "0046 4006",
                                        ['Y'] = "002340 2326",
                                        ['Z'] = "00400646"};

void scene_print(const tw_image *canvas, const char *text, float x, float y, float height, uint32_t color) {
    const float step = height / 6;
    for (int place = 0; text[place]; place++) {
        const float left = x + (float)place * 5.8F * step;
        for (const char *pen = glyphs[text[place] & 127]; pen && pen[2]; pen += pen[2] == ' ' ? 3 : 2) {
            if (pen[2] == ' ')
                continue;
            const scene_outline stroke = scene_line(
                left + (float)(pen[0] - '0') * step, y + (float)(pen[1] - '0') * step,
                left + (float)(pen[2] - '0') * step, y + (float)(pen[3] - '0') * step, 0.85F * step);
            scene_paint(canvas, stroke, (scene_surface){.color = color});
        }
    }
}
