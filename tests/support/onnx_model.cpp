#include "support/onnx_model.h"

#include <opencv2/core.hpp>

namespace twinframe::test {
namespace {

QByteArray varint(uint64_t value) {
    QByteArray bytes;
    for (; value >= 128; value >>= 7)
        bytes += char(value | 128);
    return bytes + char(value);
}

// The numbers are those of onnx.proto.
QByteArray field(int number, int64_t value) {
    return varint(number << 3) + varint(value);
}

QByteArray field(int number, const QByteArray &inside) {
    return varint(number << 3 | 2) + varint(inside.size()) + inside;
}

QByteArray port(const QByteArray &name, const QByteArray &axes, tw_element element) {
    QByteArray sizes;
    for (const QByteArray &size : axes.split('x'))
        sizes += field(1, size.toInt() > 0 ? field(1, size.toInt()) : field(2, size));
    return field(1, name) + field(2, field(1, field(1, element) + field(2, sizes)));
}

template <typename Number>
QByteArray raw(const std::vector<Number> &numbers) {
    return field(
        9, QByteArray(reinterpret_cast<const char *>(numbers.data()), int(numbers.size() * sizeof(Number))));
}

} // namespace

OnnxModel::OnnxModel(const QByteArray &axes, tw_element element) {
    input("in", axes, element);
}

OnnxModel &OnnxModel::node(const QByteArray &type, const QByteArrayList &others,
                           const QMap<QByteArray, Numbers> &attributes) {
    QByteArray fields = field(4, type) + field(1, m_nodes.empty() ? "in" : m_nodes.back().result);
    for (const QByteArray &other : others)
        fields += field(1, other);
    for (auto attribute = attributes.begin(); attribute != attributes.end(); ++attribute) {
        const bool isList = attribute->size() > 1 || attribute.key() == "axes";
        QByteArray inside = field(1, attribute.key()) + field(20, isList ? 7 : 2);
        for (const int64_t number : *attribute)
            inside += field(isList ? 8 : 3, number);
        fields += field(5, inside);
    }
    m_nodes.push_back({fields, 'n' + QByteArray::number(int(m_nodes.size()))});
    return *this;
}

OnnxModel &OnnxModel::reshape(const QByteArray &axes) {
    Numbers sizes;
    for (const QByteArray &size : axes.split('x'))
        sizes.push_back(size.toInt());
    return node("Reshape", {addWeights({int64_t(sizes.size())}, TW_ELEMENT_I64, raw(sizes))});
}

OnnxModel &OnnxModel::convolve(int inputs, int outputs, int size) {
    std::vector<float> values(size_t(inputs) * outputs * size * size);
    const double bound = std::sqrt(3.0 / (inputs * size * size));
    cv::RNG(m_weightCount + 1).fill(values, cv::RNG::UNIFORM, -bound, bound);
    return node("Conv", {weights({outputs, inputs, size, size}, values)},
                {{"kernel_shape", {size, size}}, {"pads", Numbers(4, size / 2)}});
}

OnnxModel &OnnxModel::weighMeans(const std::vector<float> &matrix, const std::vector<float> &offsets) {
    const auto count = int64_t(offsets.size());
    return node("GlobalAveragePool")
        .node("Flatten")
        .node("Gemm", {weights({count, int64_t(matrix.size()) / count}, matrix), weights({count}, offsets)},
              {{"transB", {1}}});
}

OnnxModel &OnnxModel::input(const QByteArray &name, const QByteArray &axes, tw_element element) {
    m_graph += field(11, port(name, axes, element));
    return *this;
}

OnnxModel &OnnxModel::output(const QByteArray &axes, const QByteArray &name, tw_element element) {
    m_nodes.back().result = name;
    m_graph += field(12, port(name, axes, element));
    return *this;
}

QByteArray OnnxModel::addWeights(const Numbers &sizes, tw_element element, const QByteArray &contents) {
    QByteArray name = 'w' + QByteArray::number(m_weightCount++), fields;
    for (const int64_t size : sizes)
        fields += field(1, size);
    m_graph += field(5, fields + field(2, element) + field(8, name) + contents);
    return name;
}

QByteArray OnnxModel::weights(const Numbers &sizes, const std::vector<float> &values) {
    return addWeights(sizes, TW_ELEMENT_F32, raw(values));
}

QByteArray OnnxModel::weightsInFile(const Numbers &sizes, const QByteArray &path) {
    return addWeights(sizes, TW_ELEMENT_F32, field(13, field(1, "location") + field(2, path)) + field(14, 1));
}

QByteArray OnnxModel::bytes() const {
    constexpr int formatVersion = 7, operatorSet = 11;
    QByteArray nodes;
    for (const Node &each : m_nodes)
        nodes += field(1, each.fields + field(2, each.result));
    return field(1, formatVersion) + field(7, nodes + field(2, "test") + m_graph) +
           field(8, field(2, operatorSet));
}

QByteArray constantModel(const QByteArray &inputAxes, const QByteArray &axes,
                         const std::vector<float> &numbers) {
    return OnnxModel(inputAxes)
        .weighMeans(std::vector<float>(3 * numbers.size()), numbers)
        .reshape(axes)
        .output(axes)
        .bytes();
}

QByteArray colourClassifier() {
    return OnnxModel("1x3x8x8").weighMeans({4, 0, 0, 0, 4, 0, 0, 0, 4}, {0, 0, 0}).output("1x3").bytes();
}

QByteArray oneBoxDetector() {
    cv::Mat1f boxes(6, 8, 0.0F);
    cv::Mat1f({32, 32, 32, 16, 0.125F, 0.75F}).copyTo(boxes.col(2));
    cv::Mat1f({33, 32, 32, 16, 0.125F, 0.5F}).copyTo(boxes.col(5));
    return constantModel("1x3x64x64", "1x6x8", {boxes.begin(), boxes.end()});
}

} // namespace twinframe::test
