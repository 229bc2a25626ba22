#pragma once

#include <QtGlobal>

#include <QByteArray>

namespace twinframe::test {

/// Chooses by TWINFRAME_TEST_DEPTH. "thin" is for compute-sanitizer and still runs every operator on every
/// type; "long" searches much further than CI has time for.
template <typename Value>
Value byDepth(Value thin, Value normal, Value deep) {
    const QByteArray depth = qgetenv("TWINFRAME_TEST_DEPTH");
    return depth == "thin" ? thin : depth == "long" ? deep : normal;
}

inline bool isThin() {
    return byDepth(true, false, false);
}

} // namespace twinframe::test
