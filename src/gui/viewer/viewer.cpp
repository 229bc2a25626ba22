#include "gui/viewer/viewer.h"

#include "gui/live/session.h"
#include "gui/viewer/preview.h"
#include "gui/viewer/viewer_model.h"
#include "jobs/formatting.h"
#include "ui_viewer.h"

namespace twinframe {
namespace {

// A lane counts when a run ends. Of the frames since its last, it can still do the one that it is running and
// the newest.
qint64 droppedSoFar(const Session &session, int lane) {
    const LaneState &state = session.lane(lane);
    const qint64 since = state.shown ? session.playback().played - state.shown->played : 0;
    return state.framesDropped + std::max<qint64>(since - 2, 0);
}

bool showsClassified(const Exhibit &exhibit) {
    return exhibit.classified && exhibit.frame.get() == exhibit.classified.get();
}

} // namespace

Viewer::Pane::Pane(QComboBox *ownChooser, ElidedLabel *ownDevice, ElidedLabel *ownRate, PictureView *ownView,
                   ElidedLabel *ownCaption, Task presented)
    : chooser(ownChooser), device(ownDevice), rate(ownRate), view(ownView), caption(ownCaption),
      presenter(std::move(presented)) {}

Viewer::Viewer(QWidget *parent) : QWidget(parent), ui_(new Ui::Viewer) {
    ui_->setupUi(this);
}

Viewer::~Viewer() = default;

void Viewer::follow(ViewerModel &model) {
    model_ = &model;
    panes_.emplace_back(ui_->leftChooser, ui_->leftDevice, ui_->leftRate, ui_->leftPicture, ui_->leftCaption,
                        [this] { showLayers(ViewerModel::Left); });
    panes_.emplace_back(ui_->rightChooser, ui_->rightDevice, ui_->rightRate, ui_->rightPicture,
                        ui_->rightCaption, [this] { showLayers(ViewerModel::Right); });
    setUpPane(ViewerModel::Left);
    setUpPane(ViewerModel::Right);
    connect(&model, &ViewerModel::changed, this, &Viewer::refresh);
    connect(&viewport_, &Viewport::moved, this, &Viewer::present);
    connect(&viewport_, &Viewport::moved, this, &Viewer::readoutsChanged);
    connect(&viewport_, &Viewport::marksChanged, this, &Viewer::readoutsChanged);
    refresh();
}

void Viewer::setUpPane(int side) {
    const Pane &pane = panes_[side];
    for (int lane = ViewerModel::input; lane < model_->session().laneCount(); ++lane)
        pane.chooser->addItem(model_->nameOf(lane));
    connect(pane.chooser, qOverload<int>(&QComboBox::activated), this, [this, side](int index) {
        panes_[side].meter.reset();
        model_->choose(side, index + ViewerModel::input);
    });
    pane.rate->setAlignment(Qt::AlignRight);
    pane.view->setViewport(viewport_);
    connect(pane.view, &PictureView::resized, this, &Viewer::present);
    connect(pane.view, &PictureView::cropDragged, this, &Viewer::cropDragged);
    connect(pane.view, &PictureView::painted, this, [this, view = pane.view] { countPaint(view); });
}

void Viewer::setAutomaticRange(bool automatic) {
    automaticRange_ = automatic;
    present();
}

void Viewer::setBoxesShown(bool shown) {
    for (const Pane &pane : panes_)
        pane.view->setBoxesShown(shown);
}

void Viewer::setChosenBox(int row) {
    for (const Pane &pane : panes_)
        pane.view->setChosenBox(row);
}

void Viewer::setCropping(bool cropping) {
    for (const Pane &pane : panes_)
        pane.view->setCropping(cropping);
}

double Viewer::scale() const {
    return ui_->leftPicture->scale() > 0 ? ui_->leftPicture->scale() : viewOf(ViewerModel::Right)->scale();
}

void Viewer::zoomTo(double scale) {
    viewOf(ui_->leftPicture->scale() > 0 ? ViewerModel::Left : ViewerModel::Right)->zoomTo(scale);
}

QString Viewer::probeText() const {
    QStringList parts;
    std::optional<QPoint> named;
    const Layer &left = panes_.front().presenter.layer(), &right = panes_.back().presenter.layer();
    // While a source plays side by side they keep drifting apart, and the text should not flicker.
    const bool framesDiffer =
        left.exhibit.frame && right.exhibit.frame &&
        (left.exhibit.number != right.exhibit.number ||
         (model_->mode() == ViewerModel::SideBySide && model_->session().playback().playing));
    for (int side = 0; side < model_->sideCount(); ++side) {
        const Frame &frame = side == ViewerModel::Right && left.against
                                 ? left.against
                                 : panes_[side].presenter.layer().exhibit.frame;
        const std::optional<QPoint> pixel =
            frame ? viewport_.probedPixel({frame.shape().width, frame.shape().height}) : std::nullopt;
        if (!pixel || isPlaceholder(side) || showsClassified(panes_[side].presenter.layer().exhibit))
            continue;
        if (std::exchange(named, pixel) != pixel)
            parts << QString("x %1, y %2").arg(pixel->x()).arg(pixel->y());
        QString name = model_->nameOf(model_->choice(side));
        if (framesDiffer) // or two values would read as a disagreement
            name += tr(", frame %1").arg(panes_[side].presenter.layer().exhibit.number);
        parts << name + ": " + describePixel(frame.image(), *pixel);
    }
    return parts.join("     ");
}

void Viewer::refresh() {
    if (std::exchange(arrangedMode_, model_->mode()) != model_->mode())
        arrange();
    present();
    for (int side = 0; side < model_->sideCount(); ++side) {
        panes_[side].chooser->setCurrentIndex(model_->choice(side) - ViewerModel::input);
        showLabels(side);
    }
    const bool isApart = model_->mode() == ViewerModel::SideBySide;
    ui_->leftPicture->setNotice(isApart ? model_->notice(ViewerModel::Left) : sharedNotice());
    ui_->rightPicture->setNotice(model_->notice(ViewerModel::Right));
}

void Viewer::arrange() {
    ui_->rightPicture->setVisible(model_->mode() == ViewerModel::SideBySide);
    ui_->rightHeader->setVisible(model_->sideCount() > 1);
    ui_->rightCaption->setVisible(model_->sideCount() > 1);
    showLayers(ViewerModel::Left);
    showLayers(ViewerModel::Right);
}

void Viewer::present() {
    const bool subtracts = model_->mode() == ViewerModel::Difference;
    for (const int side : {ViewerModel::Left, ViewerModel::Right}) {
        Layer layer;
        layer.automaticRange = automaticRange_;
        if (subtracts ? side == ViewerModel::Left && canSubtract() : side < model_->sideCount()) {
            layer.exhibit = model_->exhibit(side).frame ? model_->exhibit(side) : model_->placeholder(side);
            if (subtracts)
                layer.against = model_->exhibit(ViewerModel::Right).frame;
            else if (layer.exhibit.classified)
                layer.exhibit.frame = layer.exhibit.classified;
            viewOf(side)->frame(layer);
        }
        panes_[side].presenter.present(layer);
    }
}

void Viewer::showLayers(int side) {
    const Layer &left = panes_.front().presenter.layer(), &right = panes_.back().presenter.layer();
    if (model_->mode() != ViewerModel::Wipe)
        panes_[side].view->setLayers({panes_[side].presenter.layer()});
    else
        ui_->leftPicture->setLayers({left, right});
    showLabels(side);
    if (model_->mode() == ViewerModel::Difference)
        showLabels(ViewerModel::Right);
    emit readoutsChanged();
}

void Viewer::showLabels(int side) {
    Pane &pane = panes_[side];
    const Session &session = model_->session();
    const int lane = model_->choice(side), wish = model_->wish(side);
    const bool isReady = lane != ViewerModel::input && session.lane(lane).availability == LaneState::Ready;
    const QString device = isReady ? session.lane(lane).device : QString();
    const QString standsIn = tr("in place of %1").arg(model_->nameOf(wish));
    pane.device->setText(lane == wish ? device : isReady ? tr("on the CPU, %1").arg(standsIn) : standsIn);
    pane.caption->setText(captionOf(side));

    const bool isPlaying = session.playback().playing && !session.isHeld() && model_->exhibit(side).frame;
    if (isPlaying)
        pane.meter.note(pane.paintedCount);
    else
        pane.meter.reset();
    QStringList rates;
    if (const std::optional<double> shown = pane.meter.perSecond())
        rates << tr("%1 fps").arg(formatRate(*shown));
    if (isPlaying && isReady && session.isFresh(lane))
        rates << tr("%1 dropped").arg(droppedSoFar(session, lane));
    pane.rate->setText(rates.join(", "));
}

void Viewer::countPaint(const PictureView *view) {
    for (int side = 0; side < model_->sideCount(); ++side) {
        if (viewOf(side) != view)
            continue;
        Pane &pane = panes_[side];
        const Exhibit &exhibit = view->layer(model_->mode() == ViewerModel::Wipe ? side : 0).exhibit;
        pane.paintedCount +=
            int(exhibit.frame && exhibit.number != pane.painted.number && !isPlaceholder(side));
        pane.painted = exhibit;
    }
    emit picturePainted();
}

PictureView *Viewer::viewOf(int side) const {
    return panes_[model_->mode() == ViewerModel::SideBySide ? side : 0].view;
}

// Only an engine's result has an edition.
bool Viewer::isPlaceholder(int side) const {
    const Exhibit &exhibit = panes_[side].presenter.layer().exhibit;
    return model_->choice(side) != ViewerModel::input && exhibit.frame && exhibit.edition.generation == 0;
}

bool Viewer::canSubtract() const {
    const Frame &left = model_->exhibit(ViewerModel::Left).frame;
    const Frame &right = model_->exhibit(ViewerModel::Right).frame;
    return left && right && tw_shape_equal(left.shape(), right.shape());
}

QString Viewer::sharedNotice() const {
    for (int side = 0; side < model_->sideCount(); ++side)
        if (!model_->notice(side).isEmpty())
            return model_->notice(side);
    const Frame &left = model_->exhibit(ViewerModel::Left).frame;
    const Frame &right = model_->exhibit(ViewerModel::Right).frame;
    if (model_->mode() != ViewerModel::Difference || !left || !right || canSubtract())
        return {};
    return tr("A difference needs two pictures of one size and format.\nThese are %1 and %2.")
        .arg(formatShape(left.shape()), formatShape(right.shape()));
}

QString Viewer::captionOf(int side) const {
    if (const std::optional<tw_difference> difference = panes_.front().presenter.layer().difference;
        difference && side == ViewerModel::Right)
        return difference->largest == 0 ? tr("Identical in every pixel")
                                        : tr("Largest difference %1; %2 of the pixels differ")
                                              .arg(difference->largest, 0, 'g', 5)
                                              .arg(formatShare(difference->share));
    const Layer &layer = panes_[side].presenter.layer();
    const Exhibit &exhibit = layer.exhibit;
    if (!exhibit.frame)
        return {};
    if (isPlaceholder(side))
        return tr("The input, until the first result comes");
    QStringList parts{showsClassified(exhibit) ? tr("The input, with its classes")
                                               : formatShape(exhibit.frame.shape())};
    if (!exhibit.stageName.isEmpty())
        parts.prepend(exhibit.stages == 0 ? tr("Before the first stage")
                                          : tr("After %1 %2").arg(exhibit.stages).arg(exhibit.stageName));
    if (exhibit.frame.shape().type != TW_U8)
        parts
            << tr("shown from %1 to %2").arg(layer.range.black, 0, 'g', 5).arg(layer.range.white, 0, 'g', 5);
    if (model_->session().playback().source.moving)
        parts << tr("frame %1").arg(exhibit.number);
    return parts.join(", ");
}

} // namespace twinframe
