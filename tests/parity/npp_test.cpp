// NPP has no agreement contract, but a miscalled peer would make every speed-up against it meaningless.
#include "main/registry.h"
#include "parity/agreement.h"
#include "parity/cases.h"
#include "peers/peers.h"
#include "support/require_engine.h"

#include <opencv2/imgproc.hpp>

namespace twinframe::test {
namespace {

const cv::Size frameSize(256, 160);

/// The error that NPP may have, as a share of how much the result varies. These work differently there.
double allowedShare(const QString &text) {
    const std::pair<const char *, double> shares[] = {
        {"demosaic", 0.3}, {"adaptive", 0.25}, {"bilateral", 0.15}, {"resize", 0.15},
        {"rotate", 0.05},  {"warp", 0.05},     {"undistort", 0.05}};
    for (const auto &[word, share] : shares)
        if (text.contains(word))
            return share;
    return 0.02;
}

/// Keeps clear of what NPP leaves undefined or does its own way: flat windows in a match, and weak edges.
Picture frameFor(const QString &text, tw_shape shape, int seed) {
    const Content content = text.startsWith("match")   ? Content::Noise
                            : text.startsWith("blobs") ? Content::Mixed
                                                       : Content::Smooth;
    Picture frame = makePicture(shape, content, seed);
    const double full = tw_type_full_scale(shape.type);
    if (text.startsWith("blobs") || text.startsWith("overlay") || text.startsWith("canny"))
        cv::threshold(frame.mat, frame.mat, 0.6 * full, full, cv::THRESH_BINARY);
    return frame;
}

/// The share of the edges in `some` that have none in `others` beside them.
double strayShare(const Picture &some, const Picture &others) {
    cv::Mat near;
    cv::dilate(others.mat, near, {});
    return 1.0 * cv::countNonZero(some.mat & ~near) / cv::countNonZero(some.mat);
}

/// The middle of a picture as floats, since NPP's borders differ.
cv::Mat middleOf(const Picture &picture) {
    cv::Mat middle;
    picture.mat(cv::Rect(cv::Point(picture.mat.size() / 4), (picture.mat.size() + cv::Size(1, 1)) / 2))
        .convertTo(middle, CV_32F);
    return middle;
}

void expectResemblance(const Planned &planned, const Result &actual, const Result &expected) {
    if (planned.text().startsWith("canny")) {
        const double extra = strayShare(actual.picture, expected.picture),
                     missed = strayShare(expected.picture, actual.picture);
        if (!(extra < 0.1 && missed < 0.1))
            throw Failure(actual.subject +
                          QString(": %1 of its edges are extra, %2 of ours missed").arg(extra).arg(missed));
        return;
    }
    // Guard bytes read as huge floats.
    if (rangeOf(actual.picture) > 1e30)
        throw Failure(actual.subject + ": some pixels were not written");
    const cv::Mat wanted = middleOf(expected.picture);
    const auto samples = static_cast<double>(wanted.total() * wanted.channels());
    const double error = cv::norm(middleOf(actual.picture), wanted, cv::NORM_L1) / samples;
    const double variation = cv::norm(wanted - cv::mean(wanted), cv::NORM_L1) / samples;
    // NPP cuts fractions off where we round, once in each pass.
    const double rounding = expected.picture.shape.type == TW_F32 ? 1e-4 : 2;
    if (!(error <= allowedShare(planned.text()) * variation + rounding))
        throw Failure(actual.subject +
                      QString(": mean error %1 where the result varies by %2").arg(error).arg(variation));
}

/// False where the stage has no meaning or NPP lacks it.
bool checkIfPossible(const QString &text, tw_shape shape) {
    std::optional<Planned> planned;
    std::optional<Runner> npp;
    const tw_error error = refusalOf([&] {
        planned.emplace(text, shape, filesFor(text, shape));
        if (workPerPixel(planned->lastStage()) < 2000 && !text.contains("size=255"))
            npp.emplace(*planned, tw_npp_engine());
    });
    if (error.status != TW_OK && error.status != TW_ERROR_PIPELINE && error.status != TW_ERROR_UNSUPPORTED)
        throw Refusal(text + " on " + describe(shape), error);
    if (error.status == TW_ERROR_UNSUPPORTED && shape.channels == TW_GRAY)
        qInfo("%s", error.message);
    if (!npp)
        return false;
    Runner cpu(*planned, tw_cpu_engine(), withThreads(1));
    int seed = 0;
    for (const Placement placement :
         {Placement{Placement::Dense}, Placement{Placement::Aligned, TW_DEVICE}}) {
        const Picture frame = frameFor(text, shape, ++seed);
        Result expected = cpu.run(frame);
        // NPP's nearest pixel is the one at the centre, and ours the one at the corner.
        if (text.contains("nearest"))
            cv::resize(frame.mat, expected.picture.mat, expected.picture.mat.size(), 0, 0,
                       cv::INTER_NEAREST_EXACT);
        expectResemblance(*planned, npp->run(frame, placement), expected);
    }
    return true;
}

} // namespace

class NppTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase() { REQUIRE_ENGINE(context(), tw_npp_engine()); }
    void resemblesCpu_data() { addOperatorRows(); }
    void resemblesCpu();
    void everyFormResemblesCpu_data();
    void everyFormResemblesCpu();
    void runsAChainAndTimesItsStages();
};

void NppTest::resemblesCpu() try {
    QFETCH(int, operatorIndex);
    QFETCH(int, typeIndex);
    const tw_operator *op = tw_operator_at(context(), operatorIndex);
    const auto type = static_cast<tw_type>(typeIndex);
    Failures failures;
    bool ran = false;
    int turn = 0;
    for (const QString &text : stageTexts(op, type))
        for (const tw_channels channels : allChannels())
            if (op->name == QLatin1String("color") || channels == TW_GRAY ||
                channels == (turn++ % 2 ? TW_RGB : TW_BGR) || channels == TW_BGRA)
                failures.collect([&] { ran |= checkIfPossible(text, shapeOf(frameSize, type, channels)); });
    failures.raise();

    const QStringList lacking = {"flat-field", "nlmeans", "clahe", "canny/u16", "canny/f32", "demosaic/f32"};
    QCOMPARE(ran, !lacking.contains(op->name) && !lacking.contains(QTest::currentDataTag()));
}
OR_FAIL

void NppTest::everyFormResemblesCpu_data() {
    QTest::addColumn<QString>("text");
    QTest::addColumn<int>("forms");
    const std::map<QString, int> stages = {{"gaussian size=5", 7},
                                           {"box size=5", 7},
                                           {"box size=15", 7},
                                           {"adaptive-threshold size=5 offset={3}", 8},
                                           {"sobel", 2},
                                           {"erode size=7", 3},
                                           {"dilate size=7", 3},
                                           {"close size=5 shape=cross iterations=2", 4},
                                           {"rotate degrees=90", 2},
                                           {"rotate degrees=270", 2},
                                           {R"(match template="patch-7x5")", 2}};
    for (const auto &[text, forms] : stages)
        QTest::newRow(qPrintable(text)) << text << forms;
}

// Which form is fastest depends on the card and the size, so any of them may be the one that users get.
void NppTest::everyFormResemblesCpu() try {
    QFETCH(QString, text);
    QFETCH(int, forms);
    Failures failures;
    for (int form = 0; form < forms; ++form) {
        const Setting forced("TWINFRAME_NPP_FORM", QByteArray::number(form));
        for (const tw_type type : allTypes())
            failures.collect([&] {
                if (!checkIfPossible(inUnitsOf(type, text), shapeOf(frameSize, type)))
                    throw Failure(QString("form %1 did not run").arg(form));
                checkIfPossible(inUnitsOf(type, text), shapeOf(frameSize, type, TW_RGB));
            });
    }
    failures.raise();
}
OR_FAIL

void NppTest::runsAChainAndTimesItsStages() try {
    const Picture frame = makePicture(shapeOf({640, 480}, TW_U8, TW_RGB), Content::Mixed);
    const Planned planned(
        "crop x=3 y=1 as=part | gray | dilate size=5 | threshold | overlay on=part | crop y=2", frame.shape);
    tw_runner_options options{};
    options.time_stages = true;
    Runner runner(planned, tw_npp_engine(), options);
    const Result expected = runStageByStage(planned, frame);
    for (const Placement placement :
         {Placement{Placement::Pool}, Placement{Placement::Region, TW_DEVICE, 1}}) {
        const Result result = runner.run(frame, placement);
        expectResemblance(planned, result, expected);
        QCOMPARE(result.report.upload_us > 0, placement.memory == TW_HOST);
        QCOMPARE(result.report.download_us > 0, placement.memory == TW_HOST);
        QVERIFY(result.report.stages[2].compute_us > 0);
        QVERIFY(result.report.stages[2].compute_us < result.report.compute_us);
    }
}
OR_FAIL

TWINFRAME_TEST(NppTest)

} // namespace twinframe::test

#include "npp_test.moc"
