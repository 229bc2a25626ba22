#include "gui/editor/operator_palette.h"

#include "gui/theme.h"
#include "jobs/operator_reference.h"
#include "ui_operator_palette.h"

#include <QKeyEvent>
#include <QPushButton>

#include <algorithm>
#include <map>

namespace twinframe {
namespace {

// Lower is better, and -1 is no match.
int rankOf(const tw_operator &op, const QString &typed) {
    const QString name = op.name;
    if (name.startsWith(typed, Qt::CaseInsensitive))
        return 0;
    if (name.contains(typed, Qt::CaseInsensitive))
        return 1;
    const QString about = QStringList{name, op.help, op.opencv}.join(' ');
    const QStringList words = typed.split(' ');
    return std::ranges::all_of(
               words, [&about](const QString &word) { return about.contains(word, Qt::CaseInsensitive); })
               ? 2
               : -1;
}

QString escaped(const QString &text) {
    return text.toHtmlEscaped();
}

QString helpPage(const tw_operator &op, const QColor &dim) {
    QString page = QString("<h3>%1</h3><p>%2</p>").arg(escaped(op.name), escaped(op.help));
    for (const tw_parameter *parameter = op.parameters; parameter->name; ++parameter) {
        QString values = describeValues(*parameter);
        if (parameter->default_text)
            values += OperatorPalette::tr("; default %1").arg(parameter->default_text);
        page += QString("<p><b>%1</b> <span style='color:%2'>%3</span><br>%4</p>")
                    .arg(escaped(parameter->name), dim.name(), escaped(values), escaped(parameter->help));
    }
    if (op.opencv)
        page += QString("<p style='color:%1'>%2</p>")
                    .arg(dim.name(), OperatorPalette::tr("In OpenCV: %1").arg(escaped(op.opencv)));
    return page;
}

} // namespace

OperatorPalette::OperatorPalette(const tw_context *context, QWidget *parent)
    : QDialog(parent), ui_(new Ui::OperatorPalette), context_(context) {
    ui_->setupUi(this);
    setAttribute(Qt::WA_DeleteOnClose);
    ui_->buttons->button(QDialogButtonBox::Ok)->setText(tr("&Add"));
    connect(ui_->searchEdit, &QLineEdit::textChanged, this, &OperatorPalette::search);
    connect(ui_->operatorList, &QListWidget::currentRowChanged, this, &OperatorPalette::showHelp);
    connect(ui_->operatorList, &QListWidget::itemDoubleClicked, this, &QDialog::accept);
    connect(ui_->buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(ui_->buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this] {
        if (const tw_operator *op = current())
            emit picked(*op);
    });
    search({});
}

OperatorPalette::~OperatorPalette() = default;

// The list follows the arrow keys while the search field has the focus.
void OperatorPalette::keyPressEvent(QKeyEvent *event) {
    const int step = int(event->key() == Qt::Key_Down) - int(event->key() == Qt::Key_Up);
    QListWidget *list = ui_->operatorList;
    if (step == 0 || list->count() == 0)
        QDialog::keyPressEvent(event);
    else
        list->setCurrentRow(std::clamp(list->currentRow() + step, 0, list->count() - 1));
}

void OperatorPalette::search(const QString &typed) {
    std::map<std::pair<int, QString>, int> found;
    for (int index = 0; index < tw_operator_count(context_); ++index) {
        const tw_operator &op = *tw_operator_at(context_, index);
        if (const int rank = rankOf(op, typed.simplified()); rank >= 0)
            found[{rank, op.name}] = index;
    }
    ui_->operatorList->clear();
    for (const auto &[order, index] : found)
        (new QListWidgetItem(order.second, ui_->operatorList))->setData(Qt::UserRole, index);
    ui_->operatorList->setCurrentRow(0);
    showHelp();
}

void OperatorPalette::showHelp() {
    const tw_operator *op = current();
    ui_->help->setHtml(op ? helpPage(*op, dimText(palette())) : tr("No operator matches."));
    ui_->buttons->button(QDialogButtonBox::Ok)->setEnabled(op != nullptr);
}

const tw_operator *OperatorPalette::current() const {
    const QListWidgetItem *item = ui_->operatorList->currentItem();
    return item ? tw_operator_at(context_, item->data(Qt::UserRole).toInt()) : nullptr;
}

} // namespace twinframe
