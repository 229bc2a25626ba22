// The operators' descriptors, written out for people and for scripts.
#pragma once

#include <twinframe/context.h>

#include <QString>
#include <QStringList>

namespace twinframe {

QStringList toStringList(const char *const *nullTerminated);

// The values that a parameter takes, such as "odd integer, 1 to 255 pixels".
QString describeValues(const tw_parameter &parameter);

QString operatorsAsText(const tw_context *context);
QString operatorsAsJson(const tw_context *context);
QString operatorsAsMarkdown(const tw_context *context);

} // namespace twinframe
