// The copy that stages large frames for the GPU.
#include "cpu/cache.h"
#include "main/registry.h"

#include <QTest>

#include <algorithm>
#include <array>

namespace twinframe::test {

class CacheTest : public QObject {
    Q_OBJECT

private slots:
    void aCopyFillsItsRowsAndNothingElse() {
        // An odd stride, so that the rows start at every place in a cache line.
        constexpr size_t stride = 211, rows = CACHE_LINE + 2;
        std::array<uint8_t, stride * rows> source{};
        std::ranges::generate(source, [next = 0]() mutable { return 1 + next++ % 251; });
        for (int width = 1; width < 200; ++width) {
            decltype(source) copy{}, expected{};
            const tw_shape shape{.width = width, .height = rows, .type = TW_U8, .channels = TW_GRAY};
            const tw_image from{.data = source.data(), .stride = stride - 4, .shape = shape},
                to{.data = copy.data(), .stride = stride, .shape = shape};
            tw_copy_past_cache(&from, &to, 1, rows - 1);
            for (size_t y = 1; y < rows - 1; ++y)
                std::copy_n(&source[y * from.stride], width, &expected[y * stride]);
            QVERIFY2(copy == expected, qPrintable(QString::number(width)));
        }
    }
};

TWINFRAME_TEST(CacheTest)

} // namespace twinframe::test

#include "cache_test.moc"
