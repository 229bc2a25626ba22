// Tiny ONNX models, written field by field.
#pragma once

#include <twinframe/network.h>

#include <QByteArray>
#include <QMap>
#include <QTest>

#include <vector>

namespace twinframe::test {

/// Each node reads the one before it, and then its own weights.
class OnnxModel {
public:
    using Numbers = std::vector<int64_t>;

    /// Axes are written "1x3x8x8", with a name for a size that is open.
    explicit OnnxModel(const QByteArray &axes, tw_element element = TW_ELEMENT_F32);

    /// An attribute of one number is an integer, unless it is "axes".
    OnnxModel &node(const QByteArray &type, const QByteArrayList &others = {},
                    const QMap<QByteArray, Numbers> &attributes = {});
    OnnxModel &reshape(const QByteArray &axes);
    OnnxModel &cast(tw_element element) { return node("Cast", {}, {{"to", {element}}}); }
    /// A `size` x `size` convolution that keeps the picture's size, with random weights.
    OnnxModel &convolve(int inputs, int outputs, int size);
    /// From the mean of each channel. `matrix` has a row for each result.
    OnnxModel &weighMeans(const std::vector<float> &matrix, const std::vector<float> &offsets);
    OnnxModel &input(const QByteArray &name, const QByteArray &axes, tw_element element = TW_ELEMENT_F32);
    /// Makes the latest node's result an output.
    OnnxModel &output(const QByteArray &axes, const QByteArray &name = "out",
                      tw_element element = TW_ELEMENT_F32);

    /// These give the weights' name.
    QByteArray weights(const Numbers &sizes, const std::vector<float> &values);
    QByteArray weightsInFile(const Numbers &sizes, const QByteArray &path);

    QByteArray bytes() const;

private:
    QByteArray addWeights(const Numbers &sizes, tw_element element, const QByteArray &contents);

    struct Node {
        QByteArray fields, result;
    };
    std::vector<Node> m_nodes;
    QByteArray m_graph;
    int m_weightCount = 0;
};

/// Gives `numbers` for any RGB picture of `inputAxes`.
QByteArray constantModel(const QByteArray &inputAxes, const QByteArray &axes,
                         const std::vector<float> &numbers);
/// Three classes for 8x8 pictures: red, green and blue. Their logits are 4 times those channels' means.
QByteArray colourClassifier();
/// For 64x64, in YOLOv8's layout with two classes: a box of class 1 that scores 0.75 at 16,24 with a size of
/// 32x16, a weaker twin of it, and nothing else.
QByteArray oneBoxDetector();

} // namespace twinframe::test

/// Skips a test where ONNX Runtime is missing, or fails it under TWINFRAME_REQUIRE_ONNXRUNTIME=1.
#define REQUIRE_ONNX_RUNTIME()                                                                               \
    do {                                                                                                     \
        tw_onnx_runtime runtime;                                                                             \
        tw_error missing;                                                                                    \
        if (tw_onnx_runtime_describe(&runtime, &missing) != TW_OK) {                                         \
            if (qEnvironmentVariableIntValue("TWINFRAME_REQUIRE_ONNXRUNTIME") == 1)                          \
                QFAIL(missing.message);                                                                      \
            QSKIP(missing.message);                                                                          \
        }                                                                                                    \
    } while (false)
