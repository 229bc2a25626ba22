#include "support/placed.h"

#include "media/mat_view.h"
#include "support/rig.h"

#include <algorithm>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION ASAN_POISON_MEMORY_REGION
#endif

namespace twinframe::test {
namespace {

constexpr uchar guardByte = 0x7D; // as a float 2e37, which no sum can hide
constexpr int carrierWidth = 4096, alignment = 256;

} // namespace

QString describe(Placement placement) {
    const QString kinds[] = {"dense", "aligned", QString("region at %1").arg(placement.offset), "pool"};
    return (placement.memory == TW_HOST ? "host " : "device ") + kinds[placement.kind];
}

template <typename Visit>
void Placed::forEachGap(Visit visit) const {
    const tw_image image = onHost();
    uchar *from = m_carrier.mat.data;
    for (int y = 0, rows = tw_shape_rows(image.shape); y < rows; ++y) {
        auto *row = static_cast<uchar *>(tw_image_row(&image, y));
        visit(from, row - from);
        from = row + tw_shape_row_bytes(image.shape);
    }
    visit(from, m_carrier.mat.dataend - from);
}

Placed::Placed(tw_shape shape, Placement placement) {
    if (placement.kind == Placement::Pool) {
        must("a pool frame", tw_frame_acquire, context(), shape, &m_frame);
        m_view = *tw_frame_image(m_frame);
        matView(m_view) = cv::Scalar::all(guardByte);
        return;
    }
    const size_t sample = tw_type_size(shape.type), rowBytes = tw_shape_row_bytes(shape);
    const size_t stride = placement.kind == Placement::Dense     ? rowBytes
                          : placement.kind == Placement::Aligned ? cv::alignSize(rowBytes, alignment)
                                                                 : cv::alignSize(rowBytes, 16) + 16 + sample;
    m_start = carrierWidth + placement.offset / sample * sample;
    m_carrier =
        Picture(shapeOf({carrierWidth, static_cast<int>(stride * tw_shape_rows(shape) / carrierWidth) + 4}));
    m_carrier.mat = guardByte;
    uchar *base = m_carrier.mat.data;
    if (placement.memory == TW_DEVICE) {
        must("device memory", tw_image_allocate, m_carrier.shape, TW_DEVICE, &m_device);
        base = static_cast<uchar *>(m_device.data);
        transfer(TW_DEVICE);
    }
    m_view = {base + m_start, stride, shape, placement.memory};
    if (placement.memory == TW_HOST)
        forEachGap([](const uchar *gap, size_t size) { ASAN_POISON_MEMORY_REGION(gap, size); });
}

Placed::~Placed() {
    ASAN_UNPOISON_MEMORY_REGION(m_carrier.mat.data, m_carrier.mat.total());
    tw_image_free(&m_device);
    tw_frame_release(m_frame);
}

tw_image Placed::onHost() const {
    return m_frame ? m_view : tw_image{m_carrier.mat.data + m_start, m_view.stride, m_view.shape, TW_HOST};
}

void Placed::transfer(tw_memory to) {
    const tw_image host = m_carrier.view(), device = {m_device.data, carrierWidth, host.shape, TW_DEVICE};
    if (device.data)
        must("a transfer", tw_image_copy, to == TW_HOST ? &device : &host, to == TW_HOST ? &host : &device);
}

void Placed::write(const Picture &picture) {
    picture.mat.copyTo(matView(onHost()));
    transfer(TW_DEVICE);
}

Picture Placed::read(const QString &subject) {
    ASAN_UNPOISON_MEMORY_REGION(m_carrier.mat.data, m_carrier.mat.total());
    transfer(TW_HOST);
    if (!m_frame)
        forEachGap([&](uchar *gap, size_t size) {
            const uchar *changed =
                std::find_if(gap, gap + size, [](uchar byte) { return byte != guardByte; });
            if (changed != gap + size)
                throw Failure(
                    subject +
                    QString::asprintf(": wrote outside the image, %td bytes from its start at stride %zu",
                                      changed - m_carrier.mat.data - static_cast<ptrdiff_t>(m_start),
                                      m_view.stride));
        });
    Picture picture(m_view.shape);
    matView(onHost()).copyTo(picture.mat);
    return picture;
}

} // namespace twinframe::test
