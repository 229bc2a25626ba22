#include "jobs/sweep.h"

#include "jobs/formatting.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace twinframe {
namespace {

QSize withPixels(QSize proportions, double pixels) {
    const double scale = std::sqrt(pixels / pixelsOf(proportions));
    // Even, as cameras' frames and Bayer patterns are.
    const auto side = [scale](int length) { return 2 * std::max(1, int(std::lround(length * scale / 2))); };
    return {side(proportions.width()), side(proportions.height())};
}

tw_summary championTime(const Measurements &measurements, tw_memory side) {
    const tw_measurement *best = tw_champion(measurements.data(), int(measurements.size()), side);
    return best ? best->end_to_end_us : tw_summary{};
}

// The GPU against the fastest CPU engine at each size; without a GPU, the first two CPU engines.
struct Contest {
    QString first = "gpu", second = "cpu";
    std::vector<tw_duel> duels;
};

Contest contestOf(const Sweep &sweep) {
    Contest contest;
    const std::vector<size_t> rivals = sweep.hasGpu ? std::vector<size_t>() : sweep.enginesThatRan();
    const Measurements &engines = sweep.points.front().measurements;
    if (rivals.size() > 1)
        contest = {engines[rivals[0]].engine->name, engines[rivals[1]].engine->name, {}};
    for (const auto &[size, all] : sweep.points)
        contest.duels.push_back(
            rivals.size() > 1
                ? tw_duel{pixelsOf(size), all[rivals[0]].end_to_end_us, all[rivals[1]].end_to_end_us}
                : tw_duel{pixelsOf(size), championTime(all, TW_DEVICE), championTime(all, TW_HOST)});
    return contest;
}

// Neighbouring sizes with the same outcome.
struct Stretch {
    tw_lead lead;
    QSize from, to;
};

std::vector<Stretch> stretchesOf(const Sweep &sweep, const Contest &contest, bool withLevel) {
    std::vector<Stretch> stretches;
    for (size_t index = 0; index < sweep.points.size(); ++index) {
        const tw_lead lead = tw_lead_of(contest.duels[index].first, contest.duels[index].second);
        const QSize size = sweep.points[index].size;
        if (lead == TW_NO_CONTEST || (lead == TW_LEVEL && !withLevel))
            continue;
        if (stretches.empty() || stretches.back().lead != lead)
            stretches.push_back({lead, size, size});
        stretches.back().to = size;
    }
    return stretches;
}

QString whoLeadsWhere(const Sweep &sweep, const Contest &contest) {
    constexpr size_t mostClauses = 4;
    const bool withLevel = stretchesOf(sweep, contest, true).size() <= mostClauses;
    QStringList clauses;
    for (const auto &[lead, from, to] : stretchesOf(sweep, contest, withLevel)) {
        const QString name = lead == TW_FIRST_LEADS ? contest.first : contest.second;
        const QString who = lead == TW_LEVEL
                                ? "there is no clear lead"
                                : (sweep.hasGpu ? "the " + name.toUpper() : name) +
                                      (withLevel || from == to ? " is faster" : " is faster or level");
        clauses << (from == to ? QString("%1 at %2").arg(who, formatSize(from))
                               : QString("%1 from %2 to %3").arg(who, formatSize(from), formatSize(to)));
    }
    return listed(clauses);
}

QString summaryOf(const Sweep &sweep, const Contest &contest) {
    const QString leads = whoLeadsWhere(sweep, contest);
    if (!sweep.hasGpu)
        return "A break-even needs a GPU's figures" +
               (leads.isEmpty()
                    ? ""
                    : QString("; between %1 and %2, %3").arg(contest.first, contest.second, leads)) +
               '.';
    if (leads.isEmpty())
        return "No break-even was found: no size was measured on both the GPU and the CPU.";
    QStringList sizes;
    for (const Crossing &crossing : sweep.crossings)
        sizes << formatSize(crossing.size);
    const QString finding =
        sizes.isEmpty() ? "No break-even was found"
        : sizes.size() > 1
            ? QString("The lead changes %1 times, near %2").arg(sizes.size()).arg(listed(sizes))
        : sweep.breakEven ? "Break-even is near " + sizes.first()
                          : "The GPU loses its lead near " + sizes.first();
    return finding + ": " + leads + '.';
}

} // namespace

void Sweep::add(SweepPoint point) {
    hasGpu |= championTime(point.measurements, TW_DEVICE).count > 0;
    const auto larger = std::ranges::find_if(
        points, [&](const SweepPoint &other) { return pixelsOf(other.size) > pixelsOf(point.size); });
    points.insert(larger, std::move(point));

    const Contest contest = contestOf(*this);
    std::vector<tw_crossing> found(points.size());
    found.resize(size_t(tw_find_crossings(contest.duels.data(), int(points.size()), found.data())));
    crossings.clear();
    breakEven.reset();
    for (const tw_crossing &crossing : found) {
        const tw_duel &above = contest.duels[size_t(crossing.above)];
        const bool firstTakesOver = above.first.median < above.second.median;
        const QSize size = withPixels(points[size_t(crossing.above)].size, crossing.pixels);
        crossings.push_back(firstTakesOver ? Crossing{size, contest.second, contest.first}
                                           : Crossing{size, contest.first, contest.second});
        breakEven = hasGpu && firstTakesOver ? std::optional(size) : std::nullopt;
    }
    summary = summaryOf(*this, contest);
}

std::vector<size_t> Sweep::enginesThatRan() const {
    std::vector<size_t> engines;
    for (size_t engine = 0; !points.empty() && engine < points.front().measurements.size(); ++engine)
        if (std::ranges::any_of(
                points, [engine](const SweepPoint &point) { return ran(point.measurements[engine]); }))
            engines.push_back(engine);
    return engines;
}

QStringList Sweep::gaps() const {
    struct Gap {
        QString engines, reason;
        QStringList sizes;
    };
    std::vector<Gap> all;
    const auto note = [&all](const QString &engines, const QString &reason, QSize size) {
        const auto same = std::ranges::find_if(
            all, [&](const Gap &gap) { return gap.engines == engines && gap.reason == reason; });
        (same != all.end() ? *same : all.emplace_back(Gap{engines, reason, {}})).sizes << formatSize(size);
    };
    for (const auto &[size, measurements] : points) {
        std::map<QString, QStringList> enginesByReason;
        for (const size_t engine : enginesThatRan())
            if (!ran(measurements[engine]))
                enginesByReason[measurements[engine].failure.message] << measurements[engine].engine->name;
        for (const auto &[reason, engines] : enginesByReason)
            note(listed(engines), reason, size);
    }
    QStringList lines;
    for (const Gap &gap : all)
        lines << QString("%1 did not run at %2: %3").arg(gap.engines, listed(gap.sizes), gap.reason);
    return lines;
}

std::vector<QSize> sweepSizes(tw_shape frame) {
    const QSize own(frame.width, frame.height);
    constexpr double close = 1.3;
    std::vector<QSize> sizes;
    for (const double height : {45, 90, 180, 360, 720, 1080, 2160, 4320}) {
        const QSize size = withPixels(own, height * height * 16 / 9);
        const double ratio = pixelsOf(size) / pixelsOf(own);
        if ((ratio > close || ratio < 1 / close) && (sizes.empty() || sizes.back() != size))
            sizes.push_back(size);
    }
    return sizes;
}

} // namespace twinframe
