#include "support/rig.h"

#include "media/mat_view.h"

#include <QCoreApplication>

#include <cmath>

namespace twinframe::test {
namespace {

QString quoted(const QString &text) {
    return '`' + QString(text).replace('\n', " | ").left(500) + '`';
}

QString rowText(const Table &table, size_t row) {
    QStringList cells;
    for (const double cell : row < table.size() ? table[row] : std::vector<double>())
        cells << QString::number(cell, 'g', 12);
    return '(' + cells.join(", ") + ')';
}

} // namespace

tw_context *context() {
    // It goes with the application, since the CUDA runtime is gone by the time that statics do.
    static tw_context *const shared =
        (qAddPostRoutine([] { tw_context_destroy(context()); }), tw_context_create());
    return shared;
}

PipelineHandle parse(const QByteArray &text) {
    tw_pipeline *pipeline = nullptr;
    must(quoted(text), tw_pipeline_parse, context(), text.constData(), static_cast<size_t>(text.size()),
         &pipeline);
    return PipelineHandle(pipeline);
}

Planned::Planned(const QString &text, tw_shape input, const Files &files, bool unfused,
                 const std::function<void(tw_pipeline *)> &attachOthers)
    : m_text(text), m_subject(quoted(text) + (unfused ? " unfused on " : " on ") + describe(input)),
      m_pipeline(parse(text.toUtf8())) {
    for (int index = 0; index < tw_pipeline_file_count(m_pipeline.get()); ++index) {
        const auto found = files.find(tw_pipeline_file_path(m_pipeline.get(), index));
        if (found == files.end())
            continue;
        const tw_image image = found->second.view();
        must(m_subject, tw_pipeline_attach, m_pipeline.get(), index, &image);
    }
    if (attachOthers)
        attachOthers(m_pipeline.get());
    const tw_plan_options options = {unfused};
    tw_plan *made = nullptr;
    must(m_subject, tw_plan_create, m_pipeline.get(), input, &options, &made);
    m_plan.reset(made);
}

Picture Planned::file(int index) const {
    const tw_image *image = tw_pipeline_file_image(m_pipeline.get(), index);
    return {matView(*image).clone(), image->shape.channels};
}

Runner::Runner(const Planned &planned, const tw_engine *engine, const tw_runner_options &options)
    : m_output(planned.output()), m_subject(planned.subject() + ", " + engine->name) {
    if (options.threads > 0)
        m_subject += QString(" threads=%1").arg(options.threads);
    for (const char *setting : {"TWINFRAME_CPU", "TWINFRAME_NPP_FORM"})
        if (qEnvironmentVariableIsSet(setting))
            m_subject += QString(" %1=%2").arg(setting, qEnvironmentVariable(setting));
    tw_runner *made = nullptr;
    must(m_subject, tw_runner_create, context(), engine, planned.plan(), &options, &made);
    m_runner.reset(made);
}

Result Runner::run(const Picture &frame, Placement input, Placement output) {
    Result result;
    result.subject = m_subject + ", " + describe(input) + " to " + describe(output);
    Placed source(frame.shape, input), target(m_output, output);
    source.write(frame);
    must(result.subject, tw_runner_run, handle(), source.view(), target.view(), &result.report);
    expectSame(source.read(result.subject), frame, {}, result.subject + " changed its input");
    result.picture = target.read(result.subject);
    const tw_table &table = result.report.table;
    for (int row = 0; row < table.row_count; ++row)
        result.table.emplace_back(table.cells + row * table.column_count,
                                  table.cells + (row + 1) * table.column_count);
    return result;
}

Result runOnce(const tw_engine *engine, const QString &text, const Picture &frame, const Files &files) {
    const Planned planned(text, frame.shape, files);
    return Runner(planned, engine).run(frame);
}

void expectSameTable(const Table &actual, const Table &expected, const QString &subject) {
    const auto sameRow = [](const std::vector<double> &a, const std::vector<double> &b) {
        return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                          [](double x, double y) { return std::abs(x - y) < 1e-9; });
    };
    const size_t row =
        std::mismatch(actual.begin(), actual.end(), expected.begin(), expected.end(), sameRow).first -
        actual.begin();
    if (row < std::max(actual.size(), expected.size()))
        throw Failure(subject + QString(": row %1 of %2 is %3, expected %4 of %5 rows")
                                    .arg(row)
                                    .arg(actual.size())
                                    .arg(rowText(actual, row), rowText(expected, row))
                                    .arg(expected.size()));
}

} // namespace twinframe::test
