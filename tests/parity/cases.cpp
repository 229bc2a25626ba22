#include "parity/cases.h"

#include "support/depth.h"

#include <QRegularExpression>

#include <cmath>

namespace twinframe::test {
namespace {

QString numbers(int count, double scale) {
    cv::RNG random(count);
    QStringList list;
    while (list.size() < count)
        list << QString::number(random.uniform(-6, 11) * scale);
    return list.join(',');
}

/// Many defaults leave the image as it is, and a descriptor cannot say which values are worth a try.
QStringList workingArguments(const QString &name) {
    static const QStringList second = {R"(with="other")", R"(with="reordered")"};
    static const QStringList shapes = {"size=5 shape=ellipse", "size=21 shape=ellipse",
                                       "size=41 shape=ellipse", "size=9 shape=cross iterations=2",
                                       "size=5 iterations=3"};
    static const std::map<QString, QStringList> arguments = {
        {"channel", {"index=1", "index=2", "index=3"}},
        {"convert",
         {"type=u8 scale=<1.3> offset=-20", "type=u16 scale=<300> offset=7.5",
          "type=f32 scale=<0.01> offset=-1"}},
        {"levels", {"black={20} white={220}", "black={10} white={240} gamma=2.2", "gamma=0.5"}},
        {"color-matrix",
         {"m=1.6,-0.4,-0.2,-0.3,1.5,-0.2,0.1,-0.6,1.5", "m=0,0.5,0.4,{9},1,0,0,{-20},0.2,0.3,0.1,{60}"}},
        {"threshold", {"value={40}", "value={200.5} mode=inverse", "value=0"}},
        {"in-range",
         {"low={60} high={200}", "low={10},{50},{90} high={180},{220},{255}",
          "low=0,0,0,{100} high={200},{255},{230},{250}"}},
        {"add", second},
        {"subtract", second},
        {"absdiff", second},
        {"mask", {R"(with="mask-u8")", R"(with="mask-u16")", R"(with="mask-f32")"}},
        {"blend", {R"(with="other" alpha=0.3)", R"(with="reordered" alpha=0.85)"}},
        {"flat-field", {R"(dark="dark" flat="other")", R"(dark="dark" flat="reordered")"}},
        {"overlay",
         {R"(on="other")", R"(on="u8-BGR" color=250,20,90)", R"(on="u16-RGBA")",
          R"(on="f32-BGRA" color=1,0.5,0.25)"}},
        {"gaussian",
         {"size=5 sigma=1.4", "size=3 sigma=0.6", "size=9", "size=13 sigma=5", "size=3 sigma=9",
          "size=37 sigma=20", "size=65 sigma=30", "size=113 sigma=60"}},
        {"box", {"size=9", "size=11", "size=13", "size=17"}},
        {"median", {"size=9", "size=17"}},
        {"bilateral", {"size=5 color={30} space=2", "size=9 color={80} space=4"}},
        {"nlmeans", {"strength={25} patch=3 search=7", "strength={60} patch=5 search=11"}},
        {"unsharp", {"sigma=0.6 amount=0.5", "sigma=2.5 amount=1.5", "sigma=8"}},
        {"convolve",
         {"kernel=0.5", "kernel=" + numbers(9, 0.05), "kernel=" + numbers(25, 0.016),
          "kernel=" + numbers(35 * 35, 0.0004)}},
        {"canny", {"low={50} high={150}", "low={10} high={400}", "low={90} high={90}"}},
        {"erode", shapes},
        {"dilate", shapes},
        {"open", shapes},
        {"close", shapes},
        {"tophat", shapes},
        {"blackhat", shapes},
        {"adaptive-threshold", {"size=5 offset={3}", "size=51 offset={-7.5}"}},
        {"clahe", {"clip=4 tiles=3", "clip=40 tiles=16", "tiles=1"}},
        {"resize",
         {"width=45 height=29", "width=301", "width=45 height=29 method=nearest",
          "width=333 height=77 method=nearest", "width=45 height=29 method=cubic",
          "width=333 height=77 method=cubic", "width=16 height=12 method=area",
          "width=64 height=24 method=area", "width=333 height=77 method=area", "width=1 height=1"}},
        {"letterbox", {"width=96 height=64 fill={114}", "width=51 height=90 fill={10},{120},{240}"}},
        {"crop", {"x=1 y=2", "x=13 y=5 width=17 height=11"}},
        {"rotate",
         {"degrees=180", "degrees=270", "degrees=-90", "degrees=0", "degrees=17", "degrees=-133.3"}},
        {"warp",
         {"matrix=1,0,3,0,1,-2", "matrix=0.91,0.13,2.3,-0.07,1.12,-1.6",
          // The strongest reductions whose source fits a GPU's two sizes of patch, and one beyond.
          "matrix=-0.579,0,290.3,0,-0.686,30.2", "matrix=0.819,0,-5.4,0,0.408,0.7",
          "matrix=0.31,0.1,2,-0.1,0.43,29", "matrix=1.03,0.11,-2.7,0.02,0.93,1.3,0.0003,0.0007,1"}},
        {"undistort",
         {"distortion=-0.21,0.07,0.003,-0.002",
          "camera=610,590,40.3,21.7 distortion=0.12,-0.03,0.001,0.002,0.004",
          "distortion=0.5,-2.6,0.001,-0.002,1.5,0.4,-2.4,1.45",
          "camera=700,3,33.1,0,720,17.4,0,0,1 distortion=0.1,0.02,0,0.001,0.01,0.2,0.01,0.003"}},
        {"blobs", {"min-area=4", "min-area=50"}},
        {"match",
         {R"(template="patch-7x5" threshold=0.3)", R"(template="patch-2x3" threshold=0.6)",
          R"(template="patch-32x18" threshold=0.1)"}},
        {"tensor",
         {"scale=<0.00392> mean=0.485,0.456,0.406 std=0.229,0.224,0.225",
          "scale=2 mean=1,2,3 std=4 order=bgr", "mean={100} std={50}", "scale=0 mean=0.5"}},
    };
    const auto found = arguments.find(name);
    return found == arguments.end() ? QStringList() : found->second;
}

QStringList valuesToTry(const tw_parameter &parameter) {
    QStringList values;
    for (const char *const *choice = parameter.choices; choice && *choice; ++choice)
        values << *choice;
    if (parameter.odd)
        for (const double size : {parameter.min, 3.0, 5.0, 7.0, 15.0, 33.0, parameter.max})
            if (size >= parameter.min && size <= parameter.max)
                values << QString::number(size);
    if (parameter.default_text)
        values.removeAll(parameter.default_text);
    return values;
}

/// Zero in about half of its pixels, in specks and in areas.
Picture sparse(Picture picture) {
    cv::Mat samples = picture.mat.reshape(1);
    samples.setTo(0, samples < 0.55 * tw_type_full_scale(picture.shape.type));
    return picture;
}

Picture pictureNamed(const QString &name, tw_shape shape) {
    const QStringList words = name.split(QRegularExpression("[-x]"));
    for (const tw_type type : allTypes())
        shape.type = words.contains(tw_type_name(type)) ? type : shape.type;
    for (const tw_channels channels : allChannels())
        shape.channels = words.contains(tw_channels_name(channels)) ? channels : shape.channels;
    if (words[0] == "mask")
        return sparse(makePicture(shapeOf({shape.width, shape.height}, shape.type), Content::Mixed, 11));
    if (words[0] == "patch")
        return makePicture(shapeOf({words[1].toInt(), words[2].toInt()}, shape.type, shape.channels),
                           Content::Noise, 12);
    if (words[0] == "reordered") {
        const std::map<tw_channels, tw_channels> opposite = {
            {TW_RGB, TW_BGR}, {TW_BGR, TW_RGB}, {TW_RGBA, TW_BGRA}, {TW_BGRA, TW_RGBA}};
        shape.channels = opposite.contains(shape.channels) ? opposite.at(shape.channels) : shape.channels;
    }
    Picture picture = makePicture(shape, Content::Mixed, 13 + name.size());
    if (words[0] == "dark")
        picture.mat /= 8;
    return picture;
}

/// Cuts rows, then columns, until the stage is quick enough.
cv::Size affordable(cv::Size size, double work) {
    const double pixels = byDepth(2e6, 3e6, 1e8) / work;
    size.height = std::clamp(static_cast<int>(pixels / size.width), std::min(size.height, 7), size.height);
    size.width = std::clamp(static_cast<int>(pixels / size.height), std::min(size.width, 9), size.width);
    return size;
}

/// The sizes take turns, since all of them with every text and channel order would take too long.
std::vector<cv::Size> sizesFor(int turn, tw_channels channels) {
    static const std::vector<cv::Size> tiny = {{1, 1}, {5, 4}, {1, 9},  {3, 3},
                                               {7, 1}, {2, 2}, {17, 3}, {4, 11}};
    static const std::vector<cv::Size> medium = {{67, 35}, {128, 48}, {33, 70}, {259, 19}, {48, 33}};
    static const std::vector<cv::Size> large = {{1100, 150}, {1280, 72}, {531, 203}, {2064, 41}};
    const auto pick = [turn](const std::vector<cv::Size> &sizes) { return sizes[turn % sizes.size()]; };
    if (isThin())
        return {pick(tiny), turn % 2 ? cv::Size(531, 37) : cv::Size(528, 40)};
    if (channels == TW_GRAY || channels == (turn % 3 ? TW_RGB : TW_BGR) ||
        channels == (turn % 3 ? TW_BGRA : TW_RGBA))
        return {pick(tiny), pick(medium), pick(large)};
    return {pick(tiny), pick(medium)};
}

bool isFlat(const Picture &picture) {
    return cv::norm(picture.mat,
                    cv::repeat(picture.mat(cv::Rect(0, 0, 1, 1)), picture.mat.rows, picture.mat.cols)) == 0;
}

std::vector<Picture> framesFor(const Planned &planned, int seed) {
    const tw_stage *stage = planned.lastStage();
    const tw_shape shape = planned.shape(0);
    std::vector<Picture> frames = {makePicture(shape, Content::Mixed, seed)};
    const int pixels = std::max(shape.width * shape.height, planned.output().width * planned.output().height);
    if (pixels * std::max(workPerPixel(stage), 100.0) < 1e6)
        for (const Content content : {Content::Noise, Content::Constant, Content::Smooth})
            frames.push_back(makePicture(shape, content, seed));
    if (QStringList{"blobs", "overlay", "mask"}.contains(stage->op->name))
        std::transform(frames.begin(), frames.end(), frames.begin(), sparse);
    // A flat template is an error, which has a test of its own.
    const auto hasFlatTemplate = [&](const Picture &frame) {
        return isFlat(stage->arguments[0].image ? planned.file(0) : frame);
    };
    if (qstrcmp(stage->op->name, "match") == 0)
        std::erase_if(frames, hasFlatTemplate);
    return frames;
}

/// Null where the stage has no meaning, as Otsu on colour or a crop outside the image.
std::unique_ptr<Planned> planIfValid(const QString &text, tw_shape shape) {
    std::unique_ptr<Planned> planned;
    const tw_error error =
        refusalOf([&] { planned = std::make_unique<Planned>(text, shape, filesFor(text, shape)); });
    const bool onlyDefaults =
        !text.contains(' ') && shape.channels == TW_GRAY && shape.width >= 3 && shape.height >= 3;
    if (error.status != TW_OK && (error.status != TW_ERROR_PIPELINE || onlyDefaults))
        throw Refusal(text + " on " + describe(shape), error);
    return planned;
}

} // namespace

QString inUnitsOf(tw_type type, QString text) {
    static const QRegularExpression marked("([{<])([^}>]+)[}>]");
    const double level = tw_type_full_scale(type) / 255;
    for (auto match = marked.match(text); match.hasMatch(); match = marked.match(text)) {
        const double value = match.captured(2).toDouble() * (match.captured(1) == "{" ? level : 1 / level);
        text.replace(match.capturedStart(), match.capturedLength(), QString::number(value, 'g', 7));
    }
    return text;
}

QStringList stageTexts(const tw_operator *op, tw_type type) {
    QStringList arguments = {"", op->example};
    for (const tw_parameter *parameter = op->parameters; parameter->name; ++parameter)
        for (const QString &value : valuesToTry(*parameter))
            arguments << parameter->name + ('=' + value);
    QStringList texts;
    for (const QString &argument : arguments + workingArguments(op->name))
        texts << inUnitsOf(type, op->name + (' ' + argument)).trimmed();
    texts.removeDuplicates();
    return texts;
}

Files filesFor(const QString &text, tw_shape input) {
    Files files;
    const QStringList parts = text.split('"');
    for (int i = 1; i < parts.size(); i += 2)
        files[parts[i]] = pictureNamed(parts[i], input);
    return files;
}

double workPerPixel(const tw_stage *stage) {
    const QString name = stage->op->name;
    const auto squared = [stage](const char *parameter) {
        return std::pow(tw_stage_number(stage, parameter), 2);
    };
    if (name == "nlmeans")
        return squared("search") * (8 + tw_stage_number(stage, "patch"));
    if (name == "median" || name == "bilateral")
        return 2 * squared("size");
    if (name == "convolve")
        return tw_stage_argument(stage, "kernel")->count;
    if (name == "match")
        return 200;
    return stage->op->parameters[0].odd ? tw_stage_number(stage, "size") : 1;
}

void addTexts(const QStringList &texts) {
    QTest::addColumn<QString>("text");
    for (const QString &text : texts)
        QTest::newRow(qPrintable(text.left(40))) << text;
}

void addOperatorRows() {
    QTest::addColumn<int>("operatorIndex");
    QTest::addColumn<int>("typeIndex");
    for (int index = 0; index < tw_operator_count(context()); ++index) {
        const tw_operator *op = tw_operator_at(context(), index);
        for (const tw_type type : allTypes())
            if (!op->for_networks && !(op->refused_types & (1U << type)))
                QTest::addRow("%s/%s", op->name, tw_type_name(type)) << index << static_cast<int>(type);
    }
}

void forEachCase(const std::function<void(const Case &)> &check) {
    QFETCH(int, operatorIndex);
    QFETCH(int, typeIndex);
    const tw_operator *op = tw_operator_at(context(), operatorIndex);
    const auto type = static_cast<tw_type>(typeIndex);
    const QStringList texts = stageTexts(op, type);
    std::vector<tw_channels> orders = allChannels();
    std::erase_if(orders, [&](tw_channels order) { return !tw_operator_accepts(op, type, order); });

    Failures failures;
    int cases = 0;
    const int rounds = byDepth(1, 1 + 7 / texts.size(), 8);
    for (int index = 0; index < texts.size(); ++index)
        failures.collect([&] {
            const double work = workPerPixel(tw_pipeline_stage(parse(texts[index].toUtf8()).get(), 0));
            for (int turn = index * rounds; turn < (index + 1) * rounds; ++turn)
                for (int order = 0, count = static_cast<int>(orders.size()); order < count; ++order) {
                    // The thin set takes the first order, which is gray where that is allowed, and one other.
                    if (isThin() && order != 0 && order != 1 + (turn + typeIndex) % 2)
                        continue;
                    for (const cv::Size size : sizesFor(turn + order, orders[order])) {
                        const tw_shape shape = shapeOf(affordable(size, work), type, orders[order]);
                        if (const auto planned = planIfValid(texts[index], shape))
                            check({*planned, framesFor(*planned, turn), cases++});
                    }
                }
        });
    failures.raise();
    if (cases == 0)
        throw Failure("every case was refused");
}

void Failures::collect(const std::function<void()> &check) {
    try {
        check();
    } catch (const Failure &failure) {
        m_messages << failure.what();
    }
}

void Failures::raise() const {
    for (const QString &message : m_messages.mid(1, 8))
        qWarning("%s", qPrintable(message));
    if (!m_messages.isEmpty())
        throw Failure(m_messages.first());
}

} // namespace twinframe::test
