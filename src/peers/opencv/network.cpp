// infer, on OpenCV's dnn module.
#include "peers/peers.h"

#include "stage.h"

#include <opencv2/core/utils/logger.hpp>
#include <opencv2/dnn.hpp>

#include <mutex>
#include <set>
#include <sstream>

namespace twinframe::opencv {
namespace {

/// Its message is several lines, which name the node, places in OpenCV's source, and the cause.
Failure refusal(const cv::Exception &exception) {
    std::string text = exception.err;
    if (const size_t cause = text.rfind("error: ("); cause != std::string::npos) {
        const size_t nodeEnd = text.find(" parse error"), reason = text.find(") ", cause);
        text = (nodeEnd < cause ? text.substr(0, nodeEnd) + ": " : "") + text.substr(reason + 2);
    }
    if (const size_t function = text.find("in function '"); function != std::string::npos)
        text.erase(function, text.find('\n', function) - function);
    for (size_t line = 0; line != std::string::npos; line = text.find('\n', line + 1)) {
        const size_t start = line + (line > 0);
        text.erase(start, text.find_first_not_of("> ", start) - start);
    }
    std::istringstream words(text);
    std::string message = "OpenCV " + cv::getVersionString() + " cannot run this model:";
    for (std::string word; words >> word;)
        message += ' ' + word;
    return {TW_ERROR_UNSUPPORTED, message};
}

class Net {
public:
    Net(const tw_network &network, bool onGpu) : m_name(network.output.name), m_input(network.input) {
        if (network.has_external_weights)
            throw Failure(TW_ERROR_UNSUPPORTED,
                          "OpenCV cannot read a model that keeps its weights in other files");
        // It would print what it also throws.
        static std::once_flag quietened;
        std::call_once(quietened,
                       [] { cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_FATAL); });
        m_blob = cv::Mat(m_input.axes.count, m_input.axes.sizes, CV_32F, cv::Scalar(0));
        try {
            m_net = cv::dnn::readNetFromONNX(static_cast<const char *>(network.bytes), network.size);
            m_net.setPreferableBackend(onGpu ? cv::dnn::DNN_BACKEND_CUDA : cv::dnn::DNN_BACKEND_OPENCV);
            m_net.setPreferableTarget(onGpu ? cv::dnn::DNN_TARGET_CUDA : cv::dnn::DNN_TARGET_CPU);
            // Only a first run shows whether it has every layer.
            m_net.setInput(m_blob);
            m_output = m_net.forward(m_name);
        } catch (const cv::Exception &exception) {
            throw refusal(exception);
        }
    }

    const cv::Mat &output() const { return m_output; }

    /// `planes` is a tensor, with one plane below another.
    const cv::Mat &run(const cv::Mat &planes) {
        const int *sizes = m_input.axes.sizes;
        cv::Mat flat = m_blob.reshape(1, {int(m_blob.total()) / planes.cols, planes.cols});
        if (m_input.channels_last) {
            m_planes.resize(sizes[3]);
            for (int c = 0; c < sizes[3]; ++c)
                m_planes[c] = planes.rowRange(c * sizes[1], (c + 1) * sizes[1]);
            cv::merge(m_planes, cv::Mat(sizes[1], sizes[2], CV_32FC(sizes[3]), m_blob.data));
        } else {
            planes.copyTo(flat);
        }
        // dnn computes in floats, whatever the model's type.
        if (m_input.element == TW_ELEMENT_U8) {
            flat.convertTo(m_bytes, CV_8U);
            m_bytes.convertTo(flat, CV_32F);
        }
        m_net.setInput(m_blob);
        return m_output = m_net.forward(m_name);
    }

    /// The types of the layers that the CUDA back end leaves to the CPU.
    std::string layersOnCpu() {
        std::set<std::string> types;
        for (const std::string &name : m_net.getLayerNames())
            if (const auto layer = m_net.getLayer(m_net.getLayerId(name));
                !layer->supportBackend(cv::dnn::DNN_BACKEND_CUDA))
                types.insert(layer->type);
        std::string list;
        for (const std::string &type : types)
            list += (list.empty() ? "" : ", ") + type;
        return list;
    }

private:
    std::string m_name;
    tw_port m_input;
    cv::dnn::Net m_net;
    cv::Mat m_blob, m_bytes, m_output;
    std::vector<cv::Mat> m_planes;
};

tw_axes axesOf(const cv::Mat &blob) {
    tw_axes axes{std::min<int>(blob.dims, TW_MAX_AXES)};
    std::copy_n(blob.size.p, axes.count, axes.sizes);
    return axes;
}

/// dnn adds and drops axes of size 1.
std::vector<int> longAxes(const tw_axes &axes) {
    std::vector<int> sizes;
    std::copy_if(axes.sizes, axes.sizes + axes.count, std::back_inserter(sizes),
                 [](int size) { return size != 1; });
    return sizes;
}

/// The model keeps it for the next runner. One on a GPU is not kept, since that may be on another.
std::shared_ptr<Net> borrowNet(const tw_network &network, bool onGpu) {
    if (onGpu)
        return std::make_shared<Net>(network, true);
    auto *kept = static_cast<Net *>(tw_network_take(&network, tw_opencv_engine()));
    return {kept ? kept : new Net(network, false), [network](Net *net) {
                tw_network_keep(&network, tw_opencv_engine(), net,
                                [](void *own) { delete static_cast<Net *>(own); });
            }};
}

Step infer(const Stage &stage) {
    const tw_port &port = stage.network().output;
    const std::shared_ptr<Net> net = borrowNet(stage.network(), stage.target.isGpu);
    if (net->output().type() != CV_32F || longAxes(axesOf(net->output())) != longAxes(port.axes))
        throw Failure(TW_ERROR_UNSUPPORTED, std::string("OpenCV makes the model's output ") +
                                                tw_format_axes(axesOf(net->output())).text + ", not " +
                                                tw_format_axes(port.axes).text);
    if (stage.target.isGpu) {
        const std::string layers = net->layersOnCpu();
        stage.target.note = "every stage but infer ran on the CPU" +
                            (layers.empty() ? "" : ", and so did some layers (" + layers + ')');
    }
    const bool interleaves = stage.output.channels != TW_GRAY && !port.channels_last;
    return [net, interleaves](const cv::Mat &in, cv::Mat &out) {
        uchar *values = net->run(in).data;
        if (!interleaves) {
            cv::Mat(out.size(), out.type(), values).copyTo(out);
            return;
        }
        const cv::Mat all(3 * out.rows, out.cols, CV_32F, values);
        const cv::Mat planes[] = {all.rowRange(0, out.rows), all.rowRange(out.rows, 2 * out.rows),
                                  all.rowRange(2 * out.rows, all.rows)};
        cv::merge(planes, 3, out);
    };
}

} // namespace

Operators networkOperators() {
    return {{"infer", infer}};
}

} // namespace twinframe::opencv

tw_status tw_opencv_find_output_axes(const tw_network *network, tw_axes *axes, tw_error *error) try {
    namespace peer = twinframe::opencv;
    *axes = peer::axesOf(peer::Net(*network, false).output());
    return TW_OK;
} catch (const std::exception &exception) {
    return tw_fail(error, TW_ERROR_UNSUPPORTED, "%s", exception.what());
}
