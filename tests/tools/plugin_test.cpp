#include "jobs/error.h"
#include "jobs/pipeline.h"
#include "main/registry.h"
#include "support/check.h"
#include "support/picture.h"
#include "support/require_engine.h"

#include <twinframe/twinframe.h>

#include <thread>

namespace twinframe {
namespace {

using namespace test;

const uchar *inputRow(const tw_plugin_work *work, int y) {
    return static_cast<const uchar *>(
        tw_plugin_row(&work->input, std::clamp(y, 0, work->stage.input.height - 1)));
}

// The same as a "dilate" that is one pixel wide.
void columnMaximum(const tw_plugin_work *work) {
    const int radius = work->stage.radius;
    for (int y = work->top; y < work->bottom; ++y) {
        auto *out = static_cast<uchar *>(tw_plugin_row(&work->output, y));
        std::fill_n(out, work->stage.output.width, 0);
        for (int k = -radius; k <= radius; ++k)
            std::transform(out, out + work->stage.output.width, inputRow(work, y + k), out,
                           [](uchar a, uchar b) { return std::max(a, b); });
    }
}

tw_plugin_operator columnOperator() {
    tw_plugin_operator op{"column-max", "Help.", {{"radius", "Rows.", TW_PLUGIN_INTEGER, 2, 0, 200}}};
    op.types = 1U << TW_U8;
    op.channels = 1U << TW_GRAY;
    op.cpu = columnMaximum;
    op.prepare = [](tw_plugin_stage *stage) -> const char * {
        stage->radius = int(stage->values[0]);
        return stage->radius == 13 ? "not 13 (100%s)" : nullptr;
    };
    return op;
}

// Changes the size and the type.
tw_plugin_operator transposeOperator() {
    tw_plugin_operator op = columnOperator();
    op.name = "transpose";
    op.prepare = [](tw_plugin_stage *stage) -> const char * {
        std::swap(stage->output.width, stage->output.height);
        stage->output.type = TW_U16;
        stage->radius = TW_PLUGIN_ANY_ROW;
        return nullptr;
    };
    op.cpu = [](const tw_plugin_work *work) {
        for (int y = work->top; y < work->bottom; ++y)
            for (int x = 0; x < work->stage.output.width; ++x)
                static_cast<quint16 *>(tw_plugin_row(&work->output, y))[x] = inputRow(work, x)[y];
    };
    return op;
}

} // namespace

class PluginTest : public QObject {
    Q_OBJECT

    void add(const tw_plugin_operator *operators, int count) {
        const tw_plugin plugin{TW_PLUGIN_VERSION, count, operators};
        call(tw_context_add_plugin, context_.get(), &plugin);
    }

    Picture run(const QString &text, const Picture &input, int threads = 1,
                const tw_engine *engine = tw_cpu_engine()) {
        const Pipeline pipeline(context_.get(), {text, {}});
        const PlanHandle plan = pipeline.plan(input.shape);
        const tw_runner_options options{threads};
        tw_runner *made = nullptr;
        call(tw_runner_create, context_.get(), engine, plan.get(), &options, &made);
        const RunnerHandle runner(made);
        Picture output(tw_plan_output(plan.get()));
        const tw_image from = input.view(), to = output.view();
        call(tw_runner_run, runner.get(), &from, &to, nullptr);
        return output;
    }

    template <typename Work>
    static QString failureOf(Work work) {
        try {
            work();
            return "no failure";
        } catch (const Error &error) {
            return error.message();
        }
    }

    const tw_plugin_operator operators_[2] = {columnOperator(), transposeOperator()};
    const Picture noise_ = makePicture(shapeOf({701, 903}), Content::Noise);
    ContextHandle context_;

private slots:
    void init() { context_ = makeContext(); }

    void getsItsRowsInTheMiddleOfAChain() {
        try {
            add(operators_, 2);
            const Picture before = run("gaussian", noise_);
            for (const int radius : {0, 3, 127}) {
                Picture expected(noise_.shape);
                for (int y = 0; y < before.mat.rows; ++y)
                    cv::reduce(before.mat.rowRange(std::max(y - radius, 0),
                                                   std::min(y + radius + 1, before.mat.rows)),
                               expected.mat.row(y), 0, cv::REDUCE_MAX);
                const QString text = QString("gaussian | column-max radius=%1 | box").arg(radius);
                for (const int threads : {1, 5})
                    expectSame(run(text, noise_, threads), run("box", expected), {}, text);
            }
        }
        OR_FAIL
    }

    void mayChangeTheShape() {
        try {
            add(operators_, 2);
            cv::Mat expected;
            cv::Mat(run("invert", noise_).mat.t()).convertTo(expected, CV_16U);
            expectSame(run("invert | transpose", noise_, 3), Picture(expected), {}, "transpose");
        }
        OR_FAIL
    }

    void refusalsPointAtTheStage() {
        add(operators_, 2);
        VERIFY_MENTIONS(failureOf([&] { run("invert | column-max radius=13", noise_); }),
                        "line 1, column 10: column-max: not 13 (100%s)");
        VERIFY_MENTIONS(failureOf([&] { run("column-max radius=128", noise_); }), "from 0 to 127");
        VERIFY_MENTIONS(failureOf([&] { run("column-max radius=201", noise_); }), "from 0 to 200");
        VERIFY_MENTIONS(failureOf([&] { run("color to=rgb | column-max", noise_); }),
                        "put \"gray\" before it");
        VERIFY_MENTIONS(failureOf([&] { run("transpose | column-max", noise_); }), "cannot take u16");
    }

    void withoutAGpuFunctionTheCudaEngineSaysSo() {
        REQUIRE_GPU(context_.get());
        add(operators_, 2);
        VERIFY_MENTIONS(failureOf([&] { run("column-max", noise_, 1, tw_cuda_engine()); }),
                        "has no GPU function");
    }

    void aFaultyDescriptionAddsNothing() {
        static const char *const spaced[] = {"two words", nullptr};
        using Spoil = void (*)(tw_plugin_operator &);
        const std::pair<Spoil, const char *> faults[] = {
            {[](auto &op) { op.name = nullptr; }, "needs a name"},
            {[](auto &op) { op.name = "Two Words"; }, "needs a name"},
            {[](auto &op) { op.name = "gaussian"; }, "already is an operator named gaussian"},
            {[](auto &op) { op.name = "column-max"; }, "already is an operator named column-max"},
            {[](auto &op) { op.cpu = nullptr; }, "no cpu function"},
            {[](auto &op) { op.parameters[0].name = "as"; }, "already taken"},
            {[](auto &op) { op.parameters[1] = op.parameters[0]; }, "already taken"},
            {[](auto &op) { op.parameters[0].usual = 201; }, "outside its range"},
            {[](auto &op) { op.parameters[0].usual = 1.5; }, "is an integer"},
            {[](auto &op) { op.parameters[0].max = NAN; }, "needs a range"},
            {[](auto &op) { op.parameters[0].kind = TW_PLUGIN_CHOICE; }, "needs choices"},
            {[](auto &op) { op.parameters[0] = {"mode", "", TW_PLUGIN_CHOICE, 0, 0, 0, nullptr, spaced}; },
             "not a name"}};
        const int builtIn = tw_operator_count(context_.get());
        for (const auto &[spoil, message] : faults) {
            tw_plugin_operator pair[] = {columnOperator(), transposeOperator()};
            spoil(pair[1]);
            VERIFY_MENTIONS(failureOf([&] { add(pair, 2); }), message);
            QCOMPARE(tw_operator_count(context_.get()), builtIn);
        }
        VERIFY_MENTIONS(failureOf([&] { add(operators_, 0); }), "no operator");
        VERIFY_MENTIONS(failureOf([&] { add(operators_, TW_MAX_PLUGIN_OPERATORS + 1); }),
                        "256 operators in all");
    }

    void joinsOneContextOnceWhileOthersParse() {
        const int builtIn = tw_operator_count(context_.get());
        std::thread reader([&] {
            while (failureOf([&] { const Pipeline parsed(context_.get(), {"transpose", {}}); }) !=
                   "no failure")
                std::this_thread::yield();
        });
        add(operators_, 2);
        add(operators_, 2);
        reader.join();
        QCOMPARE(tw_operator_count(context_.get()), builtIn + 2);
        QVERIFY(tw_operator_is_from_plugin(tw_operator_at(context_.get(), builtIn)));
        QVERIFY(!tw_operator_is_from_plugin(tw_operator_at(context_.get(), builtIn - 1)));
        QCOMPARE(tw_operator_count(makeContext().get()), builtIn);
    }
};

TWINFRAME_TEST(PluginTest)

} // namespace twinframe

#include "plugin_test.moc"
