#include "gui/editor/link_row.h"

#include "gui/editor/pipeline_document.h"
#include "gui/editor/undo_keys.h"

#include <QComboBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QLineEdit>

namespace twinframe {

LinkRow::LinkRow(QWidget *parent) : QWidget(parent), source_(new QComboBox), name_(new QLineEdit) {
    auto *row = new QHBoxLayout(this);
    row->setContentsMargins({});
    const auto add = [row](const char *key, QWidget *field, const QString &help) {
        field->setObjectName(key);
        field->setAccessibleName(key);
        field->setToolTip(help);
        row->addWidget(new QLabel(key));
        row->addWidget(field, 1);
    };
    add("in", source_, tr("The image that this stage works on"));
    add("as", name_, tr("A name by which later stages can use this result"));
    source_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    name_->setPlaceholderText(tr("no name"));
    name_->installEventFilter(this);
    connect(source_, qOverload<int>(&QComboBox::activated), this,
            [this](int index) { edit(Link::In, index == 0 ? QString() : source_->itemText(index)); });
    connect(name_, &QLineEdit::editingFinished, this, &LinkRow::commit);
}

void LinkRow::showStage(PipelineDocument &document, int stage) {
    document_ = &document;
    stage_ = stage;
    refresh();
    setVisible(stage >= 0);
}

void LinkRow::commit() {
    if (name_->isModified())
        edit(Link::As, name_->text().trimmed());
}

// The window's history is the only one, unless something has been typed and not yet entered.
bool LinkRow::eventFilter(QObject * /*field*/, QEvent *event) {
    return !name_->isModified() && isUndoKey(*event);
}

void LinkRow::edit(Link link, const QString &value) {
    if (stage_ >= 0 && document_->isValid())
        document_->setLink(stage_, link, value);
    refresh();
}

void LinkRow::refresh() {
    const Pipeline &pipeline = document_->pipeline();
    const auto written = [&](Link link) { return stage_ < 0 ? QString() : linkText(pipeline, stage_, link); };
    const QString source = written(Link::In);
    QStringList names{"input"};
    for (int stage = 0; stage < stage_; ++stage)
        if (const char *label = pipeline.stage(stage).label)
            names << label;
    if (!source.isEmpty() && !names.contains(source))
        names << source;
    source_->clear();
    source_->addItems(QStringList(tr("stage before")) + names);
    source_->setCurrentIndex(names.indexOf(source) + 1);
    name_->setText(written(Link::As));
}

} // namespace twinframe
