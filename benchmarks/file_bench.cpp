// Times whole runs of twinframe-cli, its start included: a batch of JPEGs against a plain OpenCV loop, and a
// video against its decoding alone and its encoding alone. The peers' start is not counted.
#include "jobs/error.h"
#include "jobs/first_frame.h"
#include "jobs/formatting.h"
#include "jobs/presets.h"
#include "jobs/processor.h"
#include "jobs/start_up.h"
#include "media/ffmpeg/frame_converter.h"
#include "media/ffmpeg/muxer.h"
#include "media/ffmpeg/video_decoder.h"
#include "media/ffmpeg/video_sink.h"
#include "media/folders.h"

#include <QCommandLineParser>
#include <QDir>
#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>

#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cstdio>
#include <future>

namespace twinframe {
namespace {

struct Contestant {
    QString name;
    std::function<void(const QString &folder)> run;
    std::vector<double> seconds{};

    double median() const { return seconds[seconds.size() / 2]; }
};

class Bench {
public:
    Bench(int rounds, const QString &engines) : rounds_(rounds), engines_(engines.split(',')) {
        if (!scratch_.isValid())
            throw Error("there is no temporary folder: " + scratch_.errorString());
    }

    void pictures(const QString &origin, int count);
    void video(const QString &origin, int frames, const QString &preset);

private:
    void addOurs(std::vector<Contestant> &contestants, const QStringList &arguments,
                 const QString &output) const;
    void race(std::vector<Contestant> &contestants) const;
    QString folderOf(const Contestant &contestant) const { return scratch_.filePath(contestant.name); }
    // Its frames over and over.
    std::function<Frame()> loop(const QString &origin) const;

    ContextHandle context_ = makeContext();
    QTemporaryDir scratch_;
    int rounds_;
    QStringList engines_;
};

std::function<Frame()> Bench::loop(const QString &origin) const {
    return [source = std::shared_ptr(Source::open(context_.get(), origin))] {
        if (std::optional<SourceFrame> next = source->next())
            return next->frame;
        source->seek(0);
        return requireFrame(*source).frame;
    };
}

void Bench::addOurs(std::vector<Contestant> &contestants, const QStringList &arguments,
                    const QString &output) const {
    for (const QString &engine : engines_)
        contestants.push_back(
            {"twinframe-cli on " + engine, [=](const QString &folder) {
                 QProcess process;
                 process.start(QCoreApplication::applicationDirPath() + "/twinframe-cli",
                               QStringList{"run", "--engine", engine, "-o", folder + '/' + output} +
                                   arguments);
                 if (!process.waitForFinished(-1) || process.exitStatus() != QProcess::NormalExit ||
                     process.exitCode() != 0)
                     throw Error("twinframe-cli failed: " + process.readAllStandardError());
             }});
}

// They take turns, so that a busy moment of the machine falls on all alike.
void Bench::race(std::vector<Contestant> &contestants) const {
    for (int round = 0; round < rounds_; ++round)
        for (Contestant &contestant : contestants) {
            QDir(folderOf(contestant)).removeRecursively();
            QDir().mkpath(folderOf(contestant));
            QElapsedTimer clock;
            clock.start();
            contestant.run(folderOf(contestant));
            contestant.seconds.push_back(double(clock.nsecsElapsed()) * 1e-9);
            std::ranges::sort(contestant.seconds);
        }
}

void printTable(const QString &title, const std::vector<Contestant> &contestants, const QString &measure,
                const std::function<double(double seconds)> &ratio) {
    std::vector<QStringList> rows{{title, "median", "fastest", "slowest", measure}};
    for (const Contestant &each : contestants)
        rows.push_back({each.name, formatDuration(1e6 * each.median()),
                        formatDuration(1e6 * each.seconds.front()), formatDuration(1e6 * each.seconds.back()),
                        QString::number(ratio(each.median()), 'f', 2)});
    std::puts(qPrintable(alignColumns(rows)));
    std::fflush(stdout);
}

void Bench::pictures(const QString &origin, int count) {
    const QString inputs = scratch_.filePath("pictures");
    QDir().mkpath(inputs);
    const auto next = loop(origin);
    double pixels = 0;
    for (int number = 0; number < count; ++number) {
        const Frame frame = next();
        const cv::Mat bgr(frame.shape().height, frame.shape().width, CV_8UC3);
        PixelConverter().convert(frame.image(), {bgr.data, bgr.step[0], {bgr.cols, bgr.rows, TW_U8, TW_BGR}});
        // As cameras save them: colour at half resolution.
        cv::imwrite(QString("%1/%2.jpg").arg(inputs).arg(number).toStdString(), bgr,
                    {cv::IMWRITE_JPEG_QUALITY, 90});
        pixels += double(bgr.total());
    }
    const QStringList files = filesInFolder(inputs);
    const auto inFolder = [](const QString &folder, const QString &file) {
        return (folder + '/' + QFileInfo(file).fileName()).toStdString();
    };

    std::vector<Contestant> contestants{{"OpenCV loop", [&](const QString &folder) {
                                             cv::Mat gray, smooth, edges;
                                             for (const QString &file : files) {
                                                 cv::cvtColor(cv::imread(file.toStdString()), gray,
                                                              cv::COLOR_BGR2GRAY);
                                                 cv::GaussianBlur(gray, smooth, {5, 5}, 0);
                                                 cv::Canny(smooth, edges, 50, 150);
                                                 cv::imwrite(inFolder(folder, file), edges);
                                             }
                                         }}};
    addOurs(contestants, {"--preset", "edges", "--format", "jpg", inputs}, "");
    race(contestants);
    for (const QString &file : files) {
        const cv::Mat expected =
            cv::imread(inFolder(folderOf(contestants.front()), file), cv::IMREAD_UNCHANGED);
        for (auto ours = contestants.begin() + 1; ours != contestants.end(); ++ours)
            if (cv::norm(expected, cv::imread(inFolder(folderOf(*ours), file), cv::IMREAD_UNCHANGED)) != 0)
                throw Error(ours->name + " and OpenCV differ on " + file);
    }
    printTable(QString("%1 JPEGs of %2 MP, edges").arg(count).arg(pixels / count / 1e6, 0, 'f', 2),
               contestants, "speed-up",
               [&](double seconds) { return contestants.front().median() / seconds; });
}

AvPointer<AVCodecContext> plainEncoder(const OutputFile &file, tw_shape shape, AVRational rate) {
    auto encoder = newEncoder("libx264", file);
    encoder->width = shape.width;
    encoder->height = shape.height;
    encoder->pix_fmt = AV_PIX_FMT_YUV420P;
    encoder->framerate = rate;
    encoder->time_base = av_inv_q(rate);
    encoder->thread_count = 0;
    checkAv(av_set_options_string(encoder->priv_data, h264Options, "=", ":"), file, "cannot be encoded");
    return encoder;
}

void Bench::video(const QString &origin, int frames, const QString &preset) {
    constexpr int rate = 30;
    const QString clip = scratch_.filePath("clip.mp4");
    if (!QFile::exists(clip)) {
        SourceInfo info;
        info.frameRate = rate;
        const std::unique_ptr<Sink> sink = Sink::open(clip, Overwrite::Refuse, info);
        const auto next = loop(origin);
        for (int number = 0; number < frames; ++number)
            sink->write(next().image(), double(number) / rate);
        sink->finish();
    }

    // The encoder alone gets the same results, ready in its own format.
    const PipelineText text{preset.isEmpty() ? QString() : findPreset(preset).text, {}};
    Processor processor(context_.get(), Pipeline::load(context_.get(), text), {tw_cpu_engine()}, {});
    const std::unique_ptr<Source> source = Source::open(context_.get(), clip);
    const tw_shape shape = source->info().shape;
    const auto format =
        plainEncoder(OutputFile(scratch_.filePath("none"), Overwrite::Allow, {}), shape, {rate, 1});
    FrameConverter converter(clip);
    std::vector<AvPointer<AVFrame>> results;
    while (const std::optional<SourceFrame> next = source->next()) {
        results.push_back(converter.toFrame(processor.run(next->frame).frame.image(), *format));
        results.back()->pts = next->number;
    }

    std::vector<Contestant> contestants{{"decoding alone",
                                         [&](const QString &) {
                                             for (VideoDecoder decoder({clip}); decoder.decode();) {
                                             }
                                         }},
                                        {"encoding alone", [&](const QString &folder) {
                                             OutputFile file(folder + "/out.mp4", Overwrite::Refuse, {});
                                             Muxer muxer(file, "mp4");
                                             const auto encoder = plainEncoder(file, shape, {rate, 1});
                                             const AVStream &stream = muxer.addEncodedStream(*encoder);
                                             muxer.start();
                                             for (const auto &result : results)
                                                 muxer.encode(*encoder, result.get(), stream);
                                             muxer.encode(*encoder, nullptr, stream);
                                             muxer.finish();
                                         }}};
    // Where either one fills all cores, no program can do with less than this.
    contestants.push_back(
        {"both at once", [decode = contestants[0].run, encode = contestants[1].run](const QString &folder) {
             std::future<void> decoding = std::async(std::launch::async, decode, folder);
             encode(folder);
             decoding.get();
         }});
    addOurs(contestants, preset.isEmpty() ? QStringList{clip} : QStringList{"--preset", preset, clip},
            "out.mp4");
    race(contestants);
    for (auto each = contestants.begin() + 1; each != contestants.end(); ++each)
        if (Source::open(context_.get(), folderOf(*each) + "/out.mp4")->info().frameCount != frames)
            throw Error(each->name + " has lost frames");
    const double slower = std::max(contestants[0].median(), contestants[1].median());
    printTable(QString("%1 frames of %2x%3 H.264, %4")
                   .arg(frames)
                   .arg(shape.width)
                   .arg(shape.height)
                   .arg(preset.isEmpty() ? "no stage" : preset),
               contestants, "of the slower", [slower](double seconds) { return seconds / slower; });
}

} // namespace
} // namespace twinframe

int main(int argc, char **argv) {
    using namespace twinframe;
    const QCoreApplication application(argc, argv);
    startUp();
    QCommandLineParser arguments;
    arguments.addHelpOption();
    arguments.addPositionalArgument(
        "INPUT", "What the files are made from: a folder, a video or the test scene.", "[INPUT]");
    arguments.addOptions(
        {{"pictures", "The number of JPEGs; 0 for none.", "N", "1000"},
         {"frames", "The length of the video; 0 for none. Its frames are held in memory.", "N", "900"},
         {"rounds", "How often each is timed.", "N", "3"},
         {"engines", "Such as cpu,cuda.", "LIST", "cpu"}});
    arguments.process(application);
    try {
        const QString origin = arguments.positionalArguments().value(0, "scene:1920x1080");
        Bench bench(std::max(arguments.value("rounds").toInt(), 1), arguments.value("engines"));
        if (const int count = arguments.value("pictures").toInt(); count > 0)
            bench.pictures(origin, count);
        if (const int frames = arguments.value("frames").toInt(); frames > 0)
            for (const char *preset : {"edges", ""})
                bench.video(origin, frames, preset);
    } catch (const std::exception &exception) {
        std::fprintf(stderr, "twinframe-file-bench: %s\n", exception.what());
        return 1;
    }
    return 0;
}
