#include "parity/random_pipeline.h"

#include "parity/cases.h"

#include <QRegularExpression>

namespace twinframe::test {
namespace {

class Maker {
public:
    explicit Maker(int seed) : m_random(0xD1B54A32D192ED03ULL * (seed + 1)) {}

    RandomPipeline make() {
        const std::vector<cv::Size> largest = {{12, 12},   {90, 90},   {90, 90},
                                               {1300, 70}, {150, 600}, {700, 260}};
        const cv::Size limit = pick(largest);
        const int width = upTo(limit.width), height = upTo(limit.height);
        m_made.input.width = chance(0.3) ? static_cast<int>(cv::alignSize(width, 16)) : width;
        m_made.input.height = height;
        m_made.input.type = chance(0.4) ? TW_U8 : pick(allTypes());
        m_made.input.channels = chance(0.3) ? TW_GRAY : pick(allChannels());
        m_shapes = {{"input", m_made.input}};
        m_last = m_made.input;
        for (int wanted = 1 + upTo(7), tries = 0; m_stages < wanted && !m_closed && tries < 200; ++tries)
            tryStage();
        return m_made;
    }

private:
    bool chance(double share) { return m_random.uniform(0.0, 1.0) < share; }
    int upTo(int most) { return m_random.uniform(1, most + 1); }

    template <typename List>
    typename List::value_type pick(const List &list) {
        return *std::next(list.begin(), upTo(static_cast<int>(list.size())) - 1);
    }

    QString number(const tw_parameter &parameter, tw_type type) {
        if (parameter.type == TW_INTEGER) {
            const int value = static_cast<int>(parameter.min) + upTo(chance(0.7) ? 6 : 40) - 1;
            return QString::number(std::min(value | int{parameter.odd}, static_cast<int>(parameter.max)));
        }
        const double usual = qstrcmp(parameter.unit, "levels") == 0    ? tw_type_full_scale(type)
                             : qstrcmp(parameter.unit, "degrees") == 0 ? 360
                                                                       : 2.5;
        return QString::number(std::clamp(m_random.uniform(0.0, usual), parameter.min, parameter.max), 'g',
                               4);
    }

    QString freeArguments(const tw_operator *op, tw_type type) {
        QString text = op->name;
        for (const tw_parameter *parameter = op->parameters; parameter->name; ++parameter) {
            QStringList values;
            for (const char *const *choice = parameter->choices; choice && *choice; ++choice)
                values << *choice;
            if (parameter->type == TW_IMAGE)
                values << pick(m_shapes).first;
            else if (parameter->type == TW_INTEGER || parameter->type == TW_REAL)
                values << number(*parameter, type);
            if (!values.isEmpty() && chance(0.8))
                text += QString(" %1=%2").arg(parameter->name, pick(values));
        }
        return text;
    }

    void tryStage() {
        const tw_operator *op = tw_operator_at(context(), upTo(tw_operator_count(context())) - 1);
        if (op->for_networks)
            return;
        const bool branches = chance(0.2);
        const auto [source, shape] =
            branches ? pick(m_shapes) : std::pair<const QString, tw_shape>("", m_last);
        QString stage = chance(0.5) ? pick(stageTexts(op, shape.type)) : freeArguments(op, shape.type);
        // Only a file is sure not to be a flat template.
        if (stage.startsWith("match") && !stage.contains("patch"))
            return;
        stage.replace(QRegularExpression("\"([^\"]+)\""), QString(R"("\1-%1")").arg(m_stages));
        Files files = filesFor(stage, shape);
        files.insert(m_made.files.begin(), m_made.files.end());
        const QString label = chance(0.6) ? QString("s%1").arg(m_stages) : QString();
        const QString text = m_made.text + (m_stages ? " | " : "") + stage +
                             (branches ? " in=" + source : "") + (label.isEmpty() ? "" : " as=" + label);
        const tw_error error = refusalOf([&] { accept(Planned(text, m_made.input, files), files, label); });
        if (error.status != TW_OK && error.status != TW_ERROR_PIPELINE && error.status != TW_ERROR_LIMIT)
            throw Refusal(text, error);
    }

    void accept(const Planned &planned, const Files &files, const QString &label) {
        const tw_shape output = planned.output();
        const double pixels = 1.0 * output.width * output.height;
        if (pixels > 420000 || pixels * workPerPixel(planned.lastStage()) > 2e7)
            return;
        m_made.text = planned.text();
        m_made.files = files;
        m_last = output;
        ++m_stages;
        if (!label.isEmpty() && !output.planar)
            m_shapes[label] = output;
        // Floats from these may differ in their last bits, which a later threshold would turn into full
        // scale.
        const QStringList inexact = {"levels", "bilateral", "nlmeans", "flat-field", "match", "tensor"};
        m_closed = output.type == TW_F32 && inexact.contains(planned.lastStage()->op->name);
    }

    cv::RNG m_random;
    RandomPipeline m_made{};
    std::map<QString, tw_shape> m_shapes; // of the named images
    tw_shape m_last{};
    int m_stages = 0;
    bool m_closed = false;
};

} // namespace

RandomPipeline randomPipeline(int seed) {
    return Maker(seed).make();
}

} // namespace twinframe::test
