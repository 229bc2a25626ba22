#include "pieces.h"

#include <math.h>

void npp_copy(npp_step *step, tw_image in, tw_image out) {
    if (npp_ok(step))
        npp_check_cuda(step, cudaMemcpy2DAsync(out.data, out.stride, in.data, in.stride,
                                               tw_shape_row_bytes(in.shape), tw_shape_rows(in.shape),
                                               cudaMemcpyDefault, step->stream.hStream));
}

void npp_clear(npp_step *step, tw_image out) {
    if (npp_ok(step))
        npp_check_cuda(step, cudaMemset2DAsync(out.data, out.stride, 0, tw_shape_row_bytes(out.shape),
                                               tw_shape_rows(out.shape), step->stream.hStream));
}

void npp_fill(npp_step *step, tw_image out, const double values[4], const tw_image *mask) {
    npp_pixel pixel = npp_pixel_of(out.shape.type, values);
    if (mask)
        NPP(step, "nppidei", out, nppiSet_8u_C3MR, pixel.u8, AREA(out), ROWS(*mask));
    else if (npp_channels(out) > 1)
        NPP(step, "nppidei", out, nppiSet_8u_C3R, pixel.u8, AREA(out));
    else
        NPP_TYPED(step, "nppidei", out, nppiSet, C1R, npp_saturate(out.shape.type, values[0]), AREA(out));
}

double npp_saturate(tw_type type, double value) {
    return type == TW_F32 ? value : fmin(fmax(rint(value), 0), tw_type_full_scale(type));
}

npp_pixel npp_pixel_of(tw_type type, const double values[4]) {
    npp_pixel pixel;
    for (int c = 0; c < 4; ++c) {
        const double value = npp_saturate(type, values[c]);
        if (type == TW_U8)
            pixel.u8[c] = (Npp8u)value;
        else if (type == TW_U16)
            pixel.u16[c] = (Npp16u)value;
        else
            pixel.f32[c] = (Npp32f)value;
    }
    return pixel;
}

void npp_keep_alpha(npp_step *step, tw_image in, tw_image out) {
    if (npp_channels(in) == 4)
        NPP(step, "nppidei", in, nppiCopy_8u_C4CR, ROWS(npp_from_channel(in, 3)),
            AREA(npp_from_channel(out, 3)));
}

void npp_twist(npp_step *step, tw_image in, tw_image out, const npp_matrix *matrix) {
    if (in.shape.type == TW_F32) {
        NPP(step, "nppicc", in, nppiColorTwist_32f_C1R, ROWS(in), AREA(out), matrix->rows);
    } else if (in.shape.type == TW_U16 && npp_channels(in) == 4) {
        NPP(step, "nppicc", in, nppiColorTwist32f_16u_AC4R, ROWS(in), AREA(out), matrix->rows);
        npp_keep_alpha(step, in, out);
    } else {
        NPP(step, "nppicc", in, nppiColorTwist32f_8u_C1R, ROWS(in), AREA(out), matrix->rows);
    }
}

static void change_type(npp_step *step, tw_image in, tw_image out) {
    if (out.shape.type == TW_F32)
        NPP(step, "nppidei", in, nppiConvert_8u32f_C1R, ROWS(in), AREA(out));
    else if (in.shape.type == TW_F32)
        NPP(step, "nppidei", out, nppiConvert_32f8u_C1R, ROWS(in), AREA(out), NPP_RND_NEAR);
    else if (in.shape.type == TW_U8)
        NPP(step, "nppidei", in, nppiConvert_8u16u_C1R, ROWS(in), AREA(out));
    else
        NPP(step, "nppidei", out, nppiConvert_16u8u_C1R, ROWS(in), AREA(out));
}

void npp_convert(npp_step *step, tw_image in, tw_image out, double scale, double offset) {
    const npp_matrix line = {{{(float)scale, 0, 0, (float)offset}}};
    const tw_type from = in.shape.type, to = out.shape.type;
    in = npp_flat(in);
    out = npp_flat(out);
    if (from == to) {
        npp_twist(step, in, out, &line);
    } else if (scale == 1 && offset == 0) {
        change_type(step, in, out);
    } else if (from == TW_U8 && to == TW_F32 && scale > 0) {
        NPP(step, "nppidei", in, nppiScale_8u32f_C1R, ROWS(in), AREA(out), offset, offset + 255 * scale);
    } else if (from == TW_F32 && to == TW_U8 && scale > 0) {
        NPP(step, "nppidei", out, nppiScale_32f8u_C1R, ROWS(in), AREA(out), -offset / scale,
            (255 - offset) / scale);
    } else if (from < to) { /* the arithmetic is done in the wider type */
        change_type(step, in, out);
        npp_twist(step, out, out, &line);
    } else {
        const tw_image scaled = npp_scratch(step, in.shape);
        npp_twist(step, in, scaled, &line);
        change_type(step, scaled, out);
    }
}

void npp_add(npp_step *step, tw_image a, tw_image b, tw_image out) {
    out = npp_flat(out);
    if (out.shape.type == TW_F32)
        NPP(step, "nppial", out, nppiAdd_32f_C1R, ROWS(a), ROWS(b), AREA(out));
    else
        NPP(step, "nppial", out, nppiAdd_8u_C1RSfs, ROWS(a), ROWS(b), AREA(out), 0);
}

/* NPP takes its first image from its second. */
void npp_subtract(npp_step *step, tw_image a, tw_image b, tw_image out) {
    out = npp_flat(out);
    if (out.shape.type == TW_F32)
        NPP(step, "nppial", out, nppiSub_32f_C1R, ROWS(b), ROWS(a), AREA(out));
    else
        NPP(step, "nppial", out, nppiSub_8u_C1RSfs, ROWS(b), ROWS(a), AREA(out), 0);
}

void npp_threshold(npp_step *step, tw_image in, tw_image out, double value, bool inverse) {
    const bool whole = in.shape.type != TW_F32;
    const double full = tw_type_full_scale(in.shape.type), below = inverse ? full : 0, above = full - below;
    const double last = whole ? floor(value) : (float)value;
    const double next = whole ? last + 1 : nextafterf((float)value, INFINITY);
    out = npp_flat(out);
    if (whole && (last < 0 || last >= full))
        npp_fill(step, out, (double[4]){last < 0 ? above : below}, nullptr);
    else
        NPP_TYPED(step, "nppitc", out, nppiThreshold_LTValGTVal, C1R, ROWS(in), AREA(out), next, below, last,
                  above);
}

tw_image npp_non_zero(npp_step *step, tw_image gray) {
    const tw_image mask = npp_scratch(step, npp_shape_as(gray, TW_U8, TW_GRAY));
    const bool is_signed = gray.shape.type == TW_F32;
    NPP_TYPED(step, "nppitc", gray, nppiCompareC, C1R, ROWS(gray), 0, AREA(mask),
              is_signed ? NPP_CMP_EQ : NPP_CMP_GREATER);
    if (is_signed)
        NPP(step, "nppial", mask, nppiNot_8u_C1IR, AREA(mask));
    return mask;
}

void npp_look_up(npp_step *step, tw_image in, tw_image out, const void *table) {
    out = npp_flat(out);
    NPP(step, "nppicc", out, nppiLUTPalette_8u_C1R, ROWS(in), AREA(out), table,
        8 * tw_type_size(in.shape.type));
}

void npp_store_level(tw_type type, void *table, int index, double level) {
    if (type == TW_U8)
        ((Npp8u *)table)[index] = (Npp8u)npp_saturate(type, level);
    else
        ((Npp16u *)table)[index] = (Npp16u)npp_saturate(type, level);
}
