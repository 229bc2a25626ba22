// What the benchmark runs: every operator, the presets and some chains, in every format and at several sizes.
#pragma once

#include "jobs/pipeline.h"
#include "media/frame.h"

#include <QHash>
#include <QSize>

#include <vector>

namespace twinframe {

struct BenchCase {
    enum Kind { Operator, Chain, Preset };
    Kind kind = Operator;
    QString label; // the operator with its size, or the chain's or preset's name
    QString text;  // with levels as for u8
    tw_shape shape{};

    // "gaussian size=5, RGB u8, 3840x2160"
    QString name() const;
};

std::vector<BenchCase> benchCases(const tw_context *context);

// The cases' pictures and pipelines, made from one input.
class BenchMaterial {
public:
    // An empty `input` is the test scene, which is drawn anew at each size; a picture is resized.
    BenchMaterial(tw_context *context, QString input);

    Frame frame(const BenchCase &benchCase);
    // With its levels scaled to the case's type, and its second images attached.
    PipelineHandle pipeline(const BenchCase &benchCase);

private:
    Frame picture(tw_shape shape, const QString &stages);

    tw_context *context_;
    QString input_;
    QSize size_;
    Frame source_;
    QHash<QString, Frame> pictures_; // at that size, by the stages that make them
};

} // namespace twinframe
