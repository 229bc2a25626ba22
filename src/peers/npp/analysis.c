/* Operators that need the whole frame. NPP cannot go from counts to a decision on the device, so these wait
 * for the host in between. */
#include "pieces.h"

static int level_count(tw_image image) {
    return (int)tw_type_full_scale(image.shape.type) + 1;
}

static void send(npp_step *step, void *device, const void *host, size_t size) {
    npp_check_cuda(step, cudaMemcpyAsync(device, host, size, cudaMemcpyHostToDevice, step->stream.hStream));
}

/* The counts of the lowest `levels`, in host memory; NULL after a failure. */
static const Npp32s *histogram(npp_step *step, tw_image in, int levels) {
    const int most = level_count(in);
    size_t bytes = 0;
    if (step->preparing)
        NPP(step, "nppist", in, nppiHistogramEvenGetBufferSize_8u_C1R, npp_size(in), most + 1, &bytes);
    Npp8u *scratch = npp_bytes(step, bytes, TW_DEVICE);
    Npp32s *device = npp_bytes(step, most * sizeof *device, TW_DEVICE);
    Npp32s *host = npp_bytes(step, most * sizeof *host, TW_HOST);
    NPP(step, "nppist", in, nppiHistogramEven_8u_C1R, AREA(in), device, levels + 1, 0, levels, scratch);
    if (npp_ok(step))
        npp_check_cuda(step, cudaMemcpyAsync(host, device, levels * sizeof *host, cudaMemcpyDeviceToHost,
                                             step->stream.hStream));
    npp_check_cuda(step, cudaStreamSynchronize(step->stream.hStream));
    return npp_ok(step) ? host : nullptr;
}

static int otsu_level(npp_step *step, tw_image in) {
    const Npp32s *counts = histogram(step, in, level_count(in));
    const int levels = counts ? level_count(in) : 0;
    const double pixels = (double)in.shape.width * in.shape.height;
    double total = 0, below = 0, total_below = 0, best_spread = 0;
    int best = 0;
    for (int level = 0; level < levels; ++level)
        total += (double)level * counts[level];
    for (int level = 0; level < levels; ++level) {
        below += counts[level];
        total_below += (double)level * counts[level];
        const double gap = total * below - total_below * pixels, weight = below * (pixels - below);
        if (weight > 0 && gap * gap / weight > best_spread) {
            best_spread = gap * gap / weight;
            best = level;
        }
    }
    return best;
}

static void threshold(npp_step *step, tw_image in, tw_image *out) {
    const double value = npp_chose(step, "mode", "otsu")
                             ? otsu_level(step, in)
                             : npp_number_or(step, "value", tw_type_full_scale(in.shape.type) / 2);
    npp_threshold(step, in, *out, value, npp_chose(step, "mode", "inverse"));
}

static void equalize(npp_step *step, tw_image in, tw_image *out) {
    const int levels = level_count(in);
    const size_t bytes = (size_t)levels * tw_type_size(in.shape.type);
    void *host = npp_bytes(step, bytes, TW_HOST), *device = npp_bytes(step, bytes, TW_DEVICE);
    const Npp32s *counts = histogram(step, in, levels);
    if (!counts)
        return;
    int darkest = 0;
    while (darkest < levels - 1 && counts[darkest] == 0)
        ++darkest;
    const double others = (double)in.shape.width * in.shape.height - counts[darkest];
    double passed = 0;
    for (int level = 0; level < levels; ++level) {
        passed += level > darkest ? counts[level] : 0;
        npp_store_level(in.shape.type, host, level, others > 0 ? passed * (levels - 1) / others : level);
    }
    send(step, device, host, bytes);
    npp_look_up(step, in, *out, device);
}

enum { MAX_REGIONS = 1 << 16 }; /* NPP's look-up takes at most 16 bits */

/* Numbers the regions, the background's too, and gives the highest number. The rows of `labels` must be
 * dense. */
static int label_regions(npp_step *step, tw_image mask, tw_image labels) {
    const int pixels = mask.shape.width * mask.shape.height;
    int label_bytes = 0, compress_bytes = 0, highest = 0;
    if (step->preparing) {
        NPP_HOST(step, "nppif", mask, nppiLabelMarkersUFGetBufferSize_32u_C1R, npp_size(mask), &label_bytes);
        NPP_HOST(step, "nppif", mask, nppiCompressMarkerLabelsGetBufferSize_32u_C1R, pixels, &compress_bytes);
    }
    Npp8u *scratch = npp_bytes(step, label_bytes > compress_bytes ? label_bytes : compress_bytes, TW_DEVICE);
    NPP(step, "nppif", mask, nppiLabelMarkersUF_8u32u_C1R, ROWS(mask), AREA(labels), nppiNormInf, scratch);
    NPP(step, "nppif", mask, nppiCompressMarkerLabelsUF_32u_C1IR, AREA(labels), pixels, &highest, scratch);
    if (highest >= MAX_REGIONS && npp_ok(step))
        tw_fail(&step->error, TW_ERROR_LIMIT, "NPP can filter at most %d regions", MAX_REGIONS - 1);
    return highest;
}

static void blobs(npp_step *step, tw_image in, tw_image *out) {
    const size_t stride = in.shape.width * sizeof(Npp32u);
    const tw_image mask = npp_non_zero(step, in),
                   short_labels = npp_scratch(step, npp_shape_as(in, TW_U16, TW_GRAY));
    const tw_image labels = {npp_bytes(step, stride * in.shape.height, TW_DEVICE), stride, mask.shape,
                             TW_DEVICE};
    Npp8u *kept = npp_bytes(step, MAX_REGIONS, TW_HOST),
          *device_kept = npp_bytes(step, MAX_REGIONS, TW_DEVICE);

    const int highest = label_regions(step, mask, labels);
    NPP(step, "nppidei", mask, nppiConvert_32u16u_C1RSfs, ROWS(labels), AREA(short_labels), NPP_RND_NEAR, 0);
    const Npp32s *areas = histogram(step, short_labels, highest + 1);
    if (!areas)
        return;
    const double min_area = npp_number(step, "min-area");
    for (int label = 0; label <= highest; ++label)
        kept[label] = areas[label] >= min_area ? 255 : 0;
    send(step, device_kept, kept, highest + 1);
    NPP(step, "nppicc", mask, nppiLUTPalette_16u8u_C1R, ROWS(short_labels), AREA(*out), device_kept, 16);
    NPP(step, "nppial", mask, nppiAnd_8u_C1IR, ROWS(mask), AREA(*out));
}

static void match(npp_step *step, tw_image in, tw_image *out) {
    const tw_image pattern = npp_operand(step, "template");
    const bool advanced = step->form == 1, floats = in.shape.type == TW_F32;
    size_t bytes = 0, more_bytes = 0;
    npp_require(step, npp_channels(in) == 1, "on gray");
    if (step->preparing && floats)
        NPP(step, "nppist", in, nppiValidNormLevelGetBufferHostSize_32f_C1R, npp_size(in), &bytes);
    else if (step->preparing)
        NPP(step, "nppist", in, nppiValidNormLevelGetBufferHostSize_8u32f_C1R, npp_size(in), &bytes);
    if (step->preparing && advanced)
        NPP_HOST(step, "nppist", in, nppiCrossCorrValid_NormLevel_GetAdvancedScratchBufferSize, npp_size(in),
                 npp_size(pattern), sizeof(Npp32f), 1, &more_bytes);
    Npp8u *scratch = npp_bytes(step, bytes, TW_DEVICE), *more = npp_bytes(step, more_bytes, TW_DEVICE);
#define MATCH AREA(in), AREA(pattern), ROWS(*out), scratch
    if (advanced && floats)
        NPP(step, "nppist", in, nppiCrossCorrValid_NormLevelAdvanced_32f_C1R, MATCH, more);
    else if (advanced)
        NPP(step, "nppist", in, nppiCrossCorrValid_NormLevelAdvanced_8u32f_C1R, MATCH, more);
    else if (floats)
        NPP(step, "nppist", in, nppiCrossCorrValid_NormLevel_32f_C1R, MATCH);
    else
        NPP(step, "nppist", in, nppiCrossCorrValid_NormLevel_8u32f_C1R, MATCH);
#undef MATCH
}

const npp_operator npp_analysis_operators[] = {
    {"threshold", threshold, 1, nullptr},
    {"equalize", equalize, 1, "the histogram goes through the host"},
    {"blobs", blobs, 1, "no table, boxes or centroids; the areas go through the host"},
    {"match", match, 2, "no table of peaks, and flat windows do not score 0"},
    {nullptr},
};
