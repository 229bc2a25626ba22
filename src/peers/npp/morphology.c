#include "pieces.h"

#include <math.h>
#include <stdlib.h>

#define EDGE NPP_BORDER_REPLICATE

/* A rectangle is two lines, or a run of the small squares that NPP has tuned kernels for. A cross is the
 * union of two lines. Any shape can be a mask. */
enum { LINES, SQUARES_OF_3, SQUARES_OF_5, MASK, FORMS };

typedef struct element {
    bool grows; /* dilates */
    NppiSize size;
    const Npp8u *mask; /* NULL for a full rectangle */
} element;

static void fill_mask(const npp_step *step, void *host, const void *user) {
    const int size = *(const int *)user, radius = size / 2;
    for (int y = -radius; y <= radius; ++y) {
        int reach = radius;
        if (npp_chose(step, "shape", "ellipse"))
            reach = (int)lrint(sqrt(radius * radius - y * y));
        else if (npp_chose(step, "shape", "cross") && y != 0)
            reach = 0;
        for (int x = -radius; x <= radius; ++x)
            ((Npp8u *)host)[(y + radius) * size + x + radius] = abs(x) <= reach;
    }
}

static void pass(npp_step *step, tw_image in, tw_image out, element by) {
    const NppiPoint anchor = {by.size.width / 2, by.size.height / 2};
    if (by.mask && by.grows)
        NPP(step, "nppim", in, nppiDilateBorder_8u_C1R, BORDERED(in), AREA(out), by.mask, by.size, anchor,
            EDGE);
    else if (by.mask)
        NPP(step, "nppim", in, nppiErodeBorder_8u_C1R, BORDERED(in), AREA(out), by.mask, by.size, anchor,
            EDGE);
    else if (step->form == SQUARES_OF_3 && by.grows)
        NPP(step, "nppim", in, nppiDilate3x3Border_8u_C1R, BORDERED(in), AREA(out), EDGE);
    else if (step->form == SQUARES_OF_3)
        NPP(step, "nppim", in, nppiErode3x3Border_8u_C1R, BORDERED(in), AREA(out), EDGE);
    else if (by.grows)
        NPP(step, "nppif", in, nppiFilterMaxBorder_8u_C1R, BORDERED(in), AREA(out), by.size, anchor, EDGE);
    else
        NPP(step, "nppif", in, nppiFilterMinBorder_8u_C1R, BORDERED(in), AREA(out), by.size, anchor, EDGE);
}

static void cross_of_lines(npp_step *step, tw_image in, tw_image out, tw_image spare, element by) {
    pass(step, in, out, (element){by.grows, {by.size.width, 1}, nullptr});
    pass(step, in, spare, (element){by.grows, {1, by.size.height}, nullptr});
    out = npp_flat(out);
    if (by.grows)
        NPP(step, "nppist", out, nppiMaxEvery_8u_C1IR, ROWS(spare), AREA(out));
    else
        NPP(step, "nppist", out, nppiMinEvery_8u_C1IR, ROWS(spare), AREA(out));
}

static void rectangle(npp_step *step, tw_image in, tw_image out, bool grows, int radius) {
    const int reach = step->form == SQUARES_OF_3 ? 1 : 2;
    npp_require(step, step->form == LINES || (step->form != MASK && radius <= 64), "in another form");
    const tw_image spare = npp_scratch(step, in.shape);
    if (step->form == LINES) {
        pass(step, in, spare, (element){grows, {2 * radius + 1, 1}, nullptr});
        pass(step, spare, out, (element){grows, {1, 2 * radius + 1}, nullptr});
        return;
    }
    for (; radius > 0; radius -= reach) {
        const int side = 2 * (radius < reach ? radius : reach) + 1, later = (radius - 1) / reach;
        const tw_image next = later % 2 ? spare : out;
        pass(step, in, next, (element){grows, {side, side}, nullptr});
        in = next;
    }
}

static void morph(npp_step *step, tw_image in, tw_image out, bool grows) {
    const int size = (int)npp_number(step, "size"), iterations = (int)npp_number(step, "iterations");
    if (size == 1) {
        npp_copy(step, in, out);
        return;
    }
    if (npp_chose(step, "shape", "rect")) {
        rectangle(step, in, out, grows, size / 2 * iterations);
        return;
    }
    npp_require(step, step->form == MASK || (step->form == LINES && npp_chose(step, "shape", "cross")),
                "in another form");
    const element by = {grows, {size, size}, npp_constant(step, (size_t)size * size, fill_mask, &size)};
    const tw_image spare = iterations > 1 ? npp_scratch(step, in.shape) : out;
    const tw_image line = step->form == LINES ? npp_scratch(step, in.shape) : out;
    for (int later = iterations - 1; later >= 0; --later) {
        const tw_image next = later % 2 ? spare : out;
        if (step->form == LINES)
            cross_of_lines(step, in, next, line, by);
        else
            pass(step, in, next, by);
        in = next;
    }
}

static void there_and_back(npp_step *step, tw_image in, tw_image out, bool grows_first) {
    const tw_image half = npp_scratch(step, in.shape);
    morph(step, in, half, grows_first);
    morph(step, half, out, !grows_first);
}

static void erode(npp_step *step, tw_image in, tw_image *out) {
    morph(step, in, *out, false);
}

static void dilate(npp_step *step, tw_image in, tw_image *out) {
    morph(step, in, *out, true);
}

static void opening(npp_step *step, tw_image in, tw_image *out) {
    there_and_back(step, in, *out, false);
}

static void closing(npp_step *step, tw_image in, tw_image *out) {
    there_and_back(step, in, *out, true);
}

static void tophat(npp_step *step, tw_image in, tw_image *out) {
    opening(step, in, out);
    npp_subtract(step, in, *out, *out);
}

static void blackhat(npp_step *step, tw_image in, tw_image *out) {
    closing(step, in, out);
    npp_subtract(step, *out, in, *out);
}

const npp_operator npp_morphology_operators[] = {
    {"erode", erode, FORMS, nullptr},
    {"dilate", dilate, FORMS, nullptr},
    {"open", opening, FORMS, nullptr},
    {"close", closing, FORMS, nullptr},
    {"tophat", tophat, FORMS, nullptr},
    {"blackhat", blackhat, FORMS, nullptr},
    {nullptr},
};
