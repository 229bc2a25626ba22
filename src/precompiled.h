// Compiled once for each large part, since parsing these takes most of a C++ file's time. Sources still
// include what they use.
#ifdef __cplusplus
#include <QCoreApplication>
#include <QDir>
#include <QJsonDocument>
#include <QProcess>
#include <QRegularExpression>
#include <QTimer>
#include <QVariant>
#ifdef QT_WIDGETS_LIB
#include <QAbstractItemView>
#include <QAction>
#include <QApplication>
#include <QPainter>
#include <QWidget>
#endif
#ifdef QT_TESTLIB_LIB
#include <QTest>
#endif

#include <opencv2/core.hpp>

#include <algorithm>
#include <functional>
#include <future>
#endif
