#include "jobs/doctor/diagnosis.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>

namespace twinframe::doctor {
namespace {

const char *resultOf(const Findings &findings) {
    return passes(findings) ? "PASS" : "FAIL";
}

QJsonValue versionAsJson(int version) {
    return version == 0 ? QJsonValue() : formatVersion(version);
}

QJsonObject gpuAsJson(const tw_gpu_properties &properties) {
    return {{"name", properties.gpu.name},
            {"compute_capability", formatCapability(properties.gpu.compute_capability)},
            {"memory_bytes", qint64(properties.gpu.memory_bytes)},
            {"memory_bus_bits", properties.memory_bus_bits},
            {"l2_bytes", qint64(properties.gpu.cache_bytes)},
            {"multiprocessors", properties.multiprocessors},
            {"threads_per_block", properties.threads_per_block},
            {"shared_bytes_per_block", qint64(properties.shared_bytes)},
            {"copy_engines", properties.copy_engines},
            {"pci_address", properties.pci_address}};
}

QJsonValue bandwidthAsJson(const Facts &facts) {
    if (!facts.trials || facts.trials->copies.status != TW_OK)
        return {};
    const tw_bandwidth &speed = facts.trials->bandwidth;
    return QJsonObject{{"pinned_up", speed.pinned_up},
                       {"pinned_down", speed.pinned_down},
                       {"pageable_up", speed.pageable_up},
                       {"pageable_down", speed.pageable_down},
                       {"on_device", speed.on_device}};
}

QJsonValue onnxRuntimeAsJson(const OnnxRuntime &runtime) {
    if (runtime.load.status != TW_OK)
        return {};
    return QJsonObject{{"version", runtime.version},
                       {"providers", QJsonArray::fromStringList(runtime.providers)}};
}

} // namespace

QString levelName(Level level) {
    return QStringList{"ok", "note", "warning", "failure", "skipped"}.at(int(level));
}

QString countProblems(const Findings &findings) {
    QStringList counts;
    for (const Level level : {Level::Failure, Level::Warning})
        if (const auto count = std::ranges::count_if(
                findings, [level](const Finding &finding) { return finding.level == level; }))
            counts << QString("%1 %2%3").arg(count).arg(levelName(level), count == 1 ? "" : "s");
    return counts.join(", ");
}

QString asText(const Findings &findings) {
    constexpr int levelWidth = 9;
    int topicWidth = 0;
    for (const Finding &finding : findings)
        topicWidth = std::max(topicWidth, finding.topic.size() + 2);
    QString text;
    for (const Finding &finding : findings) {
        text += levelName(finding.level).leftJustified(levelWidth) + finding.topic.leftJustified(topicWidth) +
                finding.detail + '\n';
        if (!finding.advice.isEmpty())
            text += QString(levelWidth + topicWidth, ' ') + "-> " + finding.advice + '\n';
    }
    const QString problems = countProblems(findings);
    return text + '\n' + (problems.isEmpty() ? "" : problems + '\n') + resultOf(findings) + '\n';
}

QString asJson(const Facts &facts, const Findings &findings) {
    QJsonArray list;
    for (const Finding &finding : findings)
        list << QJsonObject{{"level", levelName(finding.level)},
                            {"topic", finding.topic},
                            {"detail", finding.detail},
                            {"advice", finding.advice}};
    QJsonArray gpus;
    for (const tw_gpu_properties &gpu : facts.gpus)
        gpus << gpuAsJson(gpu);
    return QJsonDocument(
               QJsonObject{{"result", resultOf(findings)},
                           {"findings", list},
                           {"cuda", QJsonObject{{"runtime", versionAsJson(facts.cuda.runtime_version)},
                                                {"driver", versionAsJson(facts.cuda.driver_version)},
                                                {"nvcc", versionAsJson(facts.toolkit.version)}}},
                           {"gpus", gpus},
                           {"device", facts.chosenGpu},
                           {"bandwidth_gb_per_s", bandwidthAsJson(facts)},
                           {"opencv_has_cuda", facts.opencvHasCuda},
                           {"onnx_runtime", onnxRuntimeAsJson(facts.onnxRuntime)}})
        .toJson();
}

} // namespace twinframe::doctor
