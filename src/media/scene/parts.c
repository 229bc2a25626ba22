#include "parts.h"

#include <math.h>

enum { INK = 0x20242C, GOLD = 0xD9B45A, STEEL = 0xC4C9D0 };

static scene_surface flat(uint32_t color) {
    return (scene_surface){.color = color};
}

static scene_surface metal(uint32_t color, float bevel, float height) {
    return (scene_surface){color,          .grain = 0.13F, .grain_length = 14,
                           .bevel = bevel, .gloss = 0.5F,  .height = height};
}

static scene_surface plastic(uint32_t color, float bevel, float height) {
    return (scene_surface){color, .grain = 0.06F, .bevel = bevel, .gloss = 0.35F, .height = height};
}

void scene_label(const tw_image *canvas, float x, float y, float size) {
    const float left = x - 2.1F * size;
    scene_paint(canvas, scene_box(x, y, 2.35F * size, size, 0.06F * size),
                (scene_surface){0xF4F0E6, .grain = 0.04F, .height = 0.04F * size});
    scene_print(canvas, "TWINFRAME", left, y - 0.76F * size, 0.4F * size, INK);
    scene_paint(canvas, scene_disc(x + 1.7F * size, y - 0.56F * size, 0.22F * size), flat(0x2F7FD8));
    scene_paint(canvas, scene_disc(x + 1.93F * size, y - 0.56F * size, 0.22F * size), flat(0x62B43C));
    scene_paint(canvas, scene_box(x, y - 0.16F * size, 2.12F * size, 0.012F * size, 0), flat(0xC8452F));
    scene_print(canvas, "LINE 4  LOT 20735", left, y + 0.04F * size, 0.14F * size, INK);
    scene_print(canvas, "THE QUICK BROWN FOX", left, y + 0.36F * size, 0.11F * size, 0x50545C);
    scene_print(canvas, "JUMPS OVER A LAZY DOG", left, y + 0.62F * size, 0.11F * size, 0x9A9A98);
    for (int bar = 0; bar < 20; bar++) {
        const float half_width = size * (0.008F + 0.009F * (float)(scene_hash((uint32_t)bar, 7) % 3));
        const float across = x + size * (0.62F + 0.077F * (float)bar);
        scene_paint(canvas, scene_box(across, y + 0.39F * size, half_width, 0.36F * size, 0), flat(INK));
    }
}

void scene_color_chart(const tw_image *canvas, float x, float y, float size) {
    static const uint32_t patches[4][6] = {{0x7A5240, 0xCB9880, 0x5F7FA6, 0x587040, 0x8682BA, 0x62C0AE},
                                           {0xE0802C, 0x485CB0, 0xCA5662, 0x603C70, 0xA2C040, 0xE8A82C},
                                           {0x2E3E9C, 0x429A4A, 0xB8323A, 0xF0CE20, 0xC05498, 0x108AAC},
                                           {0xF4F4F0, 0xC8C8C8, 0xA0A0A0, 0x787878, 0x545454, 0x303030}};
    const float pitch = 0.46F * size;
    scene_paint(canvas, scene_box(x, y, 1.46F * size, size, 0.07F * size),
                plastic(0x24262A, 0.03F * size, 0.07F * size));
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 6; column++)
            scene_paint(canvas,
                        scene_box(x + ((float)column - 2.5F) * pitch, y + ((float)row - 1.5F) * pitch,
                                  0.42F * pitch, 0.42F * pitch, 0.04F * pitch),
                        (scene_surface){patches[row][column], .grain = 0.03F});
}

void scene_screw(const tw_image *canvas, float x, float y, float size) {
    scene_paint(canvas, scene_disc(x, y, size), metal(STEEL, 0.7F * size, 0.3F * size));
    scene_outline slot = scene_box(x, y, 0.62F * size, 0.13F * size, 0.08F * size);
    slot.angle = 3 * scene_random((uint32_t)x, (uint32_t)y);
    scene_paint(canvas, slot, flat(0x33363C));
    slot.angle += 1.5708F;
    scene_paint(canvas, slot, flat(0x33363C));
}

void scene_gear(const tw_image *canvas, float x, float y, float size, uint32_t color, int teeth) {
    scene_outline wheel = scene_disc(x, y, size), rim = scene_disc(x, y, 0.7F * size);
    scene_outline hub = scene_disc(x, y, 0.3F * size);
    wheel.teeth = teeth;
    wheel.hole = 0.58F * size;
    rim.hole = 0.56F * size;
    hub.hole = 0.13F * size;
    for (int spoke = 0; spoke < 5; spoke++) {
        const float angle = 1.2566F * (float)spoke + (float)teeth;
        const float dx = size * cosf(angle), dy = size * sinf(angle);
        scene_paint(canvas,
                    scene_line(x + 0.26F * dx, y + 0.26F * dy, x + 0.6F * dx, y + 0.6F * dy, 0.15F * size),
                    metal(color, 0.05F * size, 0.06F * size));
    }
    scene_paint(canvas, wheel, metal(color, 0.035F * size, 0.08F * size));
    scene_paint(canvas, rim, metal(color, 0.05F * size, 0.02F * size));
    scene_paint(canvas, hub, metal(color, 0.07F * size, 0.04F * size));
}

static void chip(const tw_image *canvas, float x, float y, float size, const char *name) {
    for (int pin = -4; pin <= 4; pin++) {
        const float offset = 0.19F * size * (float)pin;
        const scene_surface tin = metal(STEEL, 0.04F * size, 0);
        scene_paint(canvas, scene_box(x + offset, y, 0.05F * size, 1.25F * size, 0), tin);
        scene_paint(canvas, scene_box(x, y + offset, 1.25F * size, 0.05F * size, 0), tin);
    }
    scene_paint(canvas, scene_box(x, y, size, size, 0.08F * size),
                plastic(0x2A2C31, 0.08F * size, 0.1F * size));
    scene_print(canvas, name, x - 0.62F * size, y - 0.23F * size, 0.46F * size, 0xC9CBCD);
}

void scene_circuit_board(const tw_image *canvas, float x, float y, float size) {
    scene_paint(canvas, scene_box(x, y, 1.3F * size, size, 0.09F * size),
                plastic(0x17744A, 0.025F * size, 0.08F * size));
    for (int track = 0; track < 11; track++) {
        const float start_y = y + size * 0.075F * (float)(track - 6),
                    end_y = y + size * 0.14F * (float)(track - 5.6);
        const float bend_x = x + 1.02F * size - 0.12F * size - fabsf(end_y - start_y);
        const scene_surface copper = flat(0x2F9A62);
        scene_paint(canvas, scene_line(x - 1.1F * size, start_y, bend_x, start_y, 0.028F * size), copper);
        scene_paint(canvas, scene_line(bend_x, start_y, x + 0.9F * size, end_y, 0.028F * size), copper);
        scene_paint(canvas, scene_line(x + 0.9F * size, end_y, x + 1.18F * size, end_y, 0.085F * size),
                    metal(GOLD, 0.02F * size, 0));
    }
    chip(canvas, x - 0.62F * size, y - 0.1F * size, 0.33F * size, "CPU");
    chip(canvas, x + 0.28F * size, y - 0.1F * size, 0.33F * size, "GPU");
    for (int place = 0; place < 7; place++) {
        const float across = x + size * (0.22F * (float)place - 0.8F), down = y + 0.66F * size;
        scene_paint(canvas, scene_box(across, down, 0.05F * size, 0.13F * size, 0.01F * size),
                    metal(STEEL, 0.02F * size, 0.02F * size));
        scene_paint(canvas, scene_box(across, down, 0.052F * size, 0.075F * size, 0),
                    flat(place % 3 ? 0xB08850 : INK));
    }
    scene_print(canvas, "REV B 0427", x - 0.85F * size, y - 0.84F * size, 0.12F * size, 0xE6EEE8);
    scene_screw(canvas, x - 1.1F * size, y - 0.8F * size, 0.09F * size);
    scene_screw(canvas, x - 1.1F * size, y + 0.8F * size, 0.09F * size);
}

void scene_flawed_tile(const tw_image *canvas, float x, float y, float size) {
    scene_paint(canvas, scene_box(x, y, size, size, 0.14F * size),
                plastic(0xE9E4DA, 0.1F * size, 0.1F * size));
    /* A faint ring, for weak edges. */
    scene_outline glaze = scene_disc(x, y, 0.66F * size);
    glaze.hole = 0.54F * size;
    scene_paint(canvas, glaze, plastic(0xC9D2D6, 0, 0));

    /* The flaws stay narrower than the structuring element of a usual black-hat. */
    const float flaw = fminf(0.075F * size, 16);
    for (uint32_t pit = 0; pit < 6; pit++) {
        const float across = x + size * 1.5F * (scene_random(pit, 21) - 0.5F);
        const float down = y + size * (0.27F * (float)pit - 0.7F),
                    radius = flaw * (0.45F + 0.5F * scene_random(pit, 3));
        scene_outline spot = scene_box(across, down, 1.3F * radius, radius, radius);
        spot.angle = (float)pit;
        scene_paint(canvas, spot, (scene_surface){0x40342C, .grain = 0.5F});
    }
    float crack_x = x + 0.35F * size, crack_y = y + 0.95F * size;
    for (uint32_t piece = 0; piece < 6; piece++) {
        const float next_x = crack_x + size * 0.22F * (scene_random(piece, 5) - 0.6F),
                    next_y = crack_y - 0.11F * size;
        scene_paint(canvas,
                    scene_line(crack_x, crack_y, next_x, next_y, flaw * (0.5F - 0.06F * (float)piece)),
                    flat(0x4A4038));
        crack_x = next_x;
        crack_y = next_y;
    }
}

void scene_ball(const tw_image *canvas, float x, float y, float size, uint32_t color) {
    scene_paint(canvas, scene_disc(x, y, size),
                (scene_surface){color, .grain = 0.03F, .bevel = size, .gloss = 0.8F, .height = 0.35F * size});
}

void scene_tag(const tw_image *canvas, int left, int top) {
    const float half = SCENE_TAG_SIDE / 2.0F, x = (float)left + half, y = (float)top + half;
    scene_paint(canvas, scene_box(x, y, half, half, 3), plastic(0xF0A828, 3, 4));
    for (int row = 0; row < 7; row++)
        for (int column = 0; column < 7; column++)
            if (column == 0 || row == 6 || scene_hash((uint32_t)(row * 7 + column), 12) % 2)
                scene_paint(
                    canvas,
                    scene_box(x + 7.0F * (float)(column - 3), y + 7.0F * (float)(row - 3), 3.2F, 3.2F, 1),
                    flat(INK));
}
