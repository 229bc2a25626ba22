#include "gui/pipeline_files.h"

#include "gui/editor/pipeline_document.h"
#include "gui/file_dialogs.h"
#include "gui/live/session.h"
#include "jobs/outputs.h"
#include "jobs/presets.h"

#include <QFileInfo>
#include <QMessageBox>
#include <QPushButton>
#include <QSettings>

namespace twinframe {
namespace {

QString pipelineFilter() {
    return nameFilter(PipelineFiles::tr("Pipelines"), {"pipeline"});
}

bool holds(const QString &path, const QString &text) {
    try {
        return PipelineText::fromFile(path).text == text;
    } catch (const Error &) {
        return false;
    }
}

} // namespace

bool isPipelineFile(const QString &path) {
    return path.endsWith(".pipeline", Qt::CaseInsensitive);
}

PipelineFiles::PipelineFiles(QWidget *window, PipelineDocument &document, Session &session)
    : window_(window), document_(document), session_(session) {}

void PipelineFiles::askToOpen() {
    twinframe::askToOpen(window_, tr("Open Pipeline"), pipelineFilter(),
                         [this](const QString &path) { open(path); });
}

void PipelineFiles::open(const QString &path) {
    try {
        use(PipelineText::fromFile(QFileInfo(path).absoluteFilePath()));
    } catch (const Error &error) {
        emit failed(error.message());
    }
}

void PipelineFiles::use(const PipelineText &text) {
    const QString before = document_.savedText();
    confirmLosing(false, [this, text, before] {
        if (const QString suited = suitedInput(text.text, session_.sourceName());
            suited != session_.sourceName())
            session_.open({suited});
        // Saving the changes may just have rewritten the very file that is being opened.
        const bool isJustSaved = text.path == document_.text().path && document_.savedText() != before;
        if (!isJustSaved)
            document_.open(text);
        emit used(text.path);
    });
}

void PipelineFiles::save(const Task &done) {
    const QString path = document_.text().path;
    if (path.isEmpty()) {
        saveAs(done);
    } else if (QFileInfo::exists(path) && !holds(path, document_.savedText())) {
        confirmReplacing(window_, tr("%1 has been changed by another program. Replace it?"), path,
                         [this, done](const QString &confirmed) { write(confirmed, done); });
    } else {
        write(path, done);
    }
}

void PipelineFiles::saveAs(const Task &done) {
    const QString known = document_.text().path;
    const QString suggestion = known.isEmpty()         ? "untitled.pipeline"
                               : isPipelineFile(known) ? known
                                                       : known + ".pipeline";
    askToSave(window_, tr("Save Pipeline"), pipelineFilter(), suggestion,
              [this, done](const QString &path) { write(path, done); });
}

bool PipelineFiles::restore(const QSettings &settings) {
    if (!settings.contains("pipeline/text"))
        return false;
    const QString text = settings.value("pipeline/text").toString();
    PipelineText saved{settings.value("pipeline/savedText").toString(),
                       settings.value("pipeline/path").toString()};
    const bool wasModified = text != saved.text;
    bool isGone = false;
    try {
        if (!saved.path.isEmpty()) // it may have been edited elsewhere since
            saved = PipelineText::fromFile(saved.path);
    } catch (const Error &) {
        isGone = true;
        saved.text.clear();
    }
    document_.open(saved);
    if (wasModified || isGone)
        document_.replaceText(text, tr("Unsaved Changes"));
    return true;
}

void PipelineFiles::store(QSettings &settings) const {
    settings.setValue("pipeline/text", document_.text().text);
    settings.setValue("pipeline/savedText", document_.savedText());
    settings.setValue("pipeline/path", document_.text().path);
}

void PipelineFiles::confirmLosing(bool canKeep, const Task &proceed) {
    if (!document_.isModified()) {
        proceed();
        return;
    }
    QMessageBox *box =
        makeQuestion(window_, tr("Unsaved Pipeline"), tr("The pipeline has changes that are not saved."),
                     QMessageBox::Save | QMessageBox::Discard | QMessageBox::Cancel);
    box->button(QMessageBox::Discard)->setText(tr("&Discard"));
    const QPushButton *keep =
        canKeep ? box->addButton(tr("&Keep for Next Time"), QMessageBox::AcceptRole) : nullptr;
    box->setDefaultButton(QMessageBox::Save);
    // Queued, so that the question has closed before a dialog opens.
    const auto answer = [this, box, keep, proceed] {
        const auto button = box->standardButton(box->clickedButton());
        const bool keeps = keep && box->clickedButton() == keep;
        QMetaObject::invokeMethod(
            this,
            [this, button, keeps, proceed] {
                if (button == QMessageBox::Discard)
                    document_.replaceText(document_.savedText(), tr("Discard Changes"));
                if (button == QMessageBox::Save)
                    save(proceed);
                else if (button == QMessageBox::Discard || keeps)
                    proceed();
            },
            Qt::QueuedConnection);
    };
    connect(box, &QDialog::finished, this, answer);
    box->open();
}

void PipelineFiles::write(const QString &path, const Task &done) {
    try {
        OutputGuard(document_.pipeline().files() << session_.sourceName()).claim(path);
        document_.save(path);
    } catch (const std::exception &exception) {
        emit failed(Error::from(exception).message());
        return;
    }
    emit used(path);
    emit saved(path);
    if (done)
        done();
}

} // namespace twinframe
