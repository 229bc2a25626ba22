/* The operators that make something to see of a network's output. */
#include "arithmetic.h"
#include "ops/lowering.h"
#include "pipeline/stages.h"

#define LABELS {"labels", "A text file with each class's name on a line of its own.", TW_PATH}

static tw_status read_axes(const tw_builder *b, tw_axes *axes) {
    *axes = b->plan->buffers[b->current].shape.axes;
    const int source = b->stage->input - 1;
    return source >= 0 && source < b->stage_index && tw_plan_network(b->plan, source)
               ? TW_OK
               : tw_refuse(b, nullptr, "takes a network's output; put \"infer\" before it");
}

/* 0 without labels. */
static int label_count(const tw_builder *b) {
    return b->plan->pipeline->attachments[b->stage_index].label_count;
}

static tw_status check_labels(const tw_builder *b, int classes) {
    const char *path = tw_stage_argument(b->stage, "labels")->text;
    if (path && label_count(b) == 0)
        return tw_refuse(b, "labels", "\"%s\" has not been attached", path);
    return path && label_count(b) != classes
               ? tw_refuse(b, "labels", "the network has %d classes, and the labels file %d lines", classes,
                           label_count(b))
               : TW_OK;
}

static tw_status prepare_classify(tw_builder *b) {
    tw_axes axes;
    TW_TRY(read_axes(b, &axes));
    if (b->shape.height != 1 || !b->shape.planar)
        return tw_refuse(b, nullptr, "takes one score for each class, such as 1x1000, not %s",
                         tw_format_axes(axes).text);
    TW_TRY(check_labels(b, b->shape.width));
    if (!tw_tabulates(b))
        return TW_OK;
    const int scores = b->current;
    tw_classify_args args = {tw_min(tw_integer(b, "top"), b->shape.width),
                             (tw_softmax)tw_choice(b, "softmax")};
    /* The softmax of one score is always 1. */
    if (b->shape.width == 1 && args.softmax == TW_SOFTMAX_AUTO)
        args.softmax = TW_SOFTMAX_NO;
    b->plan->most_table_rows = args.top;
    TW_TRY(tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_classify, .tabulates = true, TW_ARGS(args)},
                      tw_with_size(b->shape, 1, 1)));
    tw_select(b, scores);
    return TW_OK;
}

const tw_operator tw_classify_operator = {
    .name = "classify",
    .help = "Gives a table of the classes that a network scores highest. The scores pass through unchanged.",
    .parameters = {LABELS,
                   {"top", "How many classes to list.", TW_INTEGER, "5", 1, 100},
                   {"softmax", "Turns scores into probabilities; auto leaves those that already are.",
                    TW_CHOICE, "auto", TW_CHOICES("auto", "yes", "no")}},
    .columns = (const char *const[]){"rank", "class", "score", nullptr},
    .opencv = "exp",
    .tolerance = {1e-3},
    .prepare = prepare_classify,
    .for_networks = true,
};

/* YOLOv5 has three boxes for each cell of its grids, whose strides double. */
static bool has_anchored_count(tw_shape input, int count) {
    for (int finest = 4; finest <= 16; finest *= 2)
        for (int stride = finest, cells = 0; stride <= 64; stride *= 2) {
            cells += ((input.width + stride - 1) / stride) * ((input.height + stride - 1) / stride);
            if (count == 3 * cells)
                return true;
        }
    return false;
}

static tw_status choose_layout(const tw_builder *b, tw_axes axes, tw_detect_args *args) {
    const int width = b->shape.width, height = b->shape.height;
    args->layout = (tw_box_layout)tw_choice(b, "layout");
    args->box_a_row = args->layout == TW_YOLOV10 || height < 5 || (width <= height && width >= 5);
    args->count = args->box_a_row ? height : width;
    const int numbers = args->box_a_row ? width : height;
    const bool is_matrix =
        axes.count >= 2 && height == axes.sizes[axes.count - 2] && width == axes.sizes[axes.count - 1];
    if (!is_matrix || b->shape.channels != TW_GRAY || numbers < 5)
        return tw_refuse(b, nullptr, "takes a YOLO network's boxes, such as 1x84x8400, not %s",
                         tw_format_axes(axes).text);
    if (args->layout == TW_LAYOUT_AUTO) {
        const tw_shape input = tw_plan_shape(b->plan, b->plan->pipeline->stages[b->stage->input - 1].input);
        if (args->box_a_row && !has_anchored_count(input, args->count))
            return tw_refuse(b, nullptr,
                             "%s can be read in several ways; give layout=yolov5, yolov8 or yolov10",
                             tw_format_axes(axes).text);
        args->layout = args->box_a_row ? TW_YOLOV5 : TW_YOLOV8;
    }
    if (args->layout == TW_YOLOV10 ? numbers != 6 : args->layout == TW_YOLOV5 && numbers < 6)
        return tw_refuse(b, "layout", "%s has %d numbers for a box, which does not suit this layout",
                         tw_format_axes(axes).text, numbers);
    args->classes = args->layout != TW_YOLOV10 ? numbers - (args->layout == TW_YOLOV5 ? 5 : 4)
                    : label_count(b)           ? label_count(b)
                                               : 1 << 24;
    return check_labels(b, args->classes);
}

static tw_status prepare_detect(tw_builder *b) {
    tw_axes axes;
    TW_TRY(read_axes(b, &axes));
    tw_detect_args args = {.threshold = (float)tw_real(b, "threshold"),
                           .overlap = (float)tw_real(b, "overlap")};
    TW_TRY(choose_layout(b, axes, &args));
    /* Positions count the pixels of the network's input, whatever its output looks like. */
    args.place = tw_plan_placement(b->plan, b->plan->pipeline->stages[b->stage->input - 1].input);
    const tw_shape frame = tw_plan_shape(b->plan, args.place.frame);
    args.line_width = tw_clamp(tw_max(frame.width, frame.height) / 480, 2, 16);
    if (tw_tabulates(b))
        b->plan->most_table_rows = tw_min(args.count, TW_MAX_DETECTIONS);
    return tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_detect, .tabulates = tw_tabulates(b), TW_ARGS(args)},
                      tw_with_format(frame, TW_U8, TW_GRAY));
}

const tw_operator tw_detect_operator = {
    .name = "detect",
    .help =
        "Reads a YOLO network's boxes, and of those of one class that overlap keeps the best. Gives a table "
        "of them in the frame's coordinates, and their outlines as a gray u8 mask of the frame's size.",
    .parameters = {LABELS,
                   {"threshold", "A box must score above this.", TW_REAL, "0.25", 0, 1},
                   {"overlap",
                    "Two boxes are one where their intersection is over this share of their union.", TW_REAL,
                    "0.45", 0, 1},
                   {"layout",
                    "A box is its centre, size and class scores in yolov8; yolov5 puts an object "
                    "score before those; yolov10 has corners, score and class.",
                    TW_CHOICE, "auto", TW_CHOICES("auto", "yolov5", "yolov8", "yolov10")}},
    .columns = (const char *const[]){"x", "y", "width", "height", "score", "class", nullptr},
    .opencv = "dnn::NMSBoxes",
    .prepare = prepare_detect,
    .for_networks = true,
};

static tw_status prepare_segment(tw_builder *b) {
    tw_axes axes;
    TW_TRY(read_axes(b, &axes));
    if (!b->shape.planar && b->shape.channels == TW_GRAY)
        return tw_refuse(b, nullptr, "%s has one number for each pixel; use \"threshold\" on it",
                         tw_format_axes(axes).text);
    const bool is_tensor = b->shape.planar,
               last = tw_plan_network(b->plan, b->stage->input - 1)->input.channels_last;
    const tw_segment_args args = {is_tensor ? axes.sizes[last ? 3 : 1] : 3, tw_integer(b, "class"),
                                  is_tensor && last};
    if (is_tensor && (axes.count != 4 || axes.sizes[0] != 1 || axes.sizes[3] == 1 || args.classes > 256))
        return tw_refuse(b, nullptr, "takes %s scores of up to 256 classes, not %s",
                         last ? "1xHxWxC" : "1xCxHxW", tw_format_axes(axes).text);
    if (args.chosen >= args.classes)
        return tw_refuse(b, "class", "the network's classes are 0 to %d", args.classes - 1);
    const tw_shape size =
        is_tensor ? tw_with_size(b->shape, axes.sizes[3 - last], axes.sizes[2 - last]) : b->shape;
    return tw_emit_as(b, (tw_step){.kernel = TW_KERNEL_segment, TW_ARGS(args)},
                      tw_with_format(size, TW_U8, TW_GRAY));
}

const tw_operator tw_segment_operator = {
    .name = "segment",
    .help = "Finds the class that a network scores highest at each pixel, and gives a gray u8 image.",
    .parameters = {{"class", "Gives a mask of this class; -1 gives each pixel's class as its level.",
                    TW_INTEGER, "-1", -1, 255}},
    .opencv = "compare",
    .prepare = prepare_segment,
    .for_networks = true,
};

/* Along one axis: the pixels of an image that show the frame, and those of the frame that they show. */
typedef struct overlap {
    int first, count, frame_first, frame_count;
} overlap;

static overlap overlap_of(int size, double origin, double scale, double from, double to) {
    const int first = tw_clamp((int)rint((from - origin) / scale), 0, size - 1);
    return (overlap){first, tw_clamp((int)rint((to - origin) / scale), first + 1, size) - first,
                     (int)rint(from), tw_max((int)rint(to) - (int)rint(from), 1)};
}

static bool follows_network(const tw_builder *b) {
    for (int image = b->stage->input; image > 0 && image <= b->stage_index;
         image = b->plan->pipeline->stages[image - 1].input)
        if (tw_plan_network(b->plan, image - 1))
            return true;
    return false;
}

static tw_status prepare_to_frame(tw_builder *b) {
    if (!follows_network(b) || b->shape.planar)
        return tw_refuse(b, nullptr, "takes a picture or a mask that comes from \"infer\"");
    const tw_placement place = tw_plan_placement(b->plan, b->stage->input);
    if (place.left >= place.right || place.top >= place.bottom)
        return tw_refuse(b, nullptr, "the picture shows no part of the frame");
    const tw_shape frame = tw_plan_shape(b->plan, place.frame);
    const overlap x = overlap_of(b->shape.width, place.x, place.scale_x, place.left, place.right),
                  y = overlap_of(b->shape.height, place.y, place.scale_y, place.top, place.bottom);
    const bool nearest = tw_stage_chose(b->stage, "method", "auto")
                             ? b->shape.type != TW_F32 && b->shape.channels == TW_GRAY
                             : tw_stage_chose(b->stage, "method", "nearest");
    if (x.count < b->shape.width || y.count < b->shape.height)
        TW_TRY(tw_emit_gather(b, (tw_axis_map){x.count, x.first, 1}, (tw_axis_map){y.count, y.first, 1},
                              false, nullptr));
    TW_TRY(tw_emit_resize(b, x.frame_count, y.frame_count, nearest));
    if (x.frame_count == frame.width && y.frame_count == frame.height)
        return TW_OK;
    return tw_emit_gather(b, (tw_axis_map){frame.width, -x.frame_first, 1},
                          (tw_axis_map){frame.height, -y.frame_first, 1}, false, (const double[4]){0});
}

const tw_operator tw_to_frame_operator = {
    .name = "to-frame",
    .help =
        "Brings a network's picture or mask back to the frame's size and place, undoing letterbox, resize "
        "and crop. What the network has not seen is 0.",
    .parameters = {{"method",
                    "auto is nearest for a gray integer image, so that masks and classes stay whole.",
                    TW_CHOICE, "auto", TW_CHOICES("auto", "linear", "nearest")}},
    .opencv = "resize",
    .tolerance = {1},
    .prepare = prepare_to_frame,
    .for_networks = true,
};
