//! Shares the window out, so that no card covers another.
//!
//! Each frame starts with the whole window free. A card goes to the free spot that is nearest to the place where it
//! belongs, and takes that spot from those after it. So what matters most is shown first.

use egui::{Align2, Context, Id, Rect, RichText, Ui, Vec2, WidgetText};

use super::style::frame;

/// From a card to the edge of the window, and to another card, in points.
pub(super) const MARGIN: f32 = 12.0;
const GAP: f32 = 6.0;
/// The longest line of a notice.
const LINE: f32 = 720.0;
/// The padding of a card that scrolls.
pub(super) const PADDING: i8 = 14;

/// The largest free rectangles, which overlap each other.
#[derive(Clone, Default)]
struct Free(Vec<Rect>);

fn with_free<T>(context: &Context, use_it: impl FnOnce(&mut Vec<Rect>) -> T) -> T {
    context.data_mut(|data| use_it(&mut data.get_temp_mut_or_default::<Free>(Id::NULL).0))
}

fn whole(context: &Context) -> Rect {
    context.content_rect().shrink(MARGIN)
}

pub(super) fn begin_frame(context: &Context) {
    let whole = whole(context);
    with_free(context, |free| *free = vec![whole]);
}

/// Keeps later cards off `rect`.
pub(super) fn take(context: &Context, rect: Rect) {
    let taken = rect.expand(GAP);
    let parts_of = |free: Rect| {
        if !free.intersects(taken) {
            vec![free]
        } else {
            vec![
                free.with_max_x(taken.min.x),
                free.with_min_x(taken.max.x),
                free.with_max_y(taken.min.y),
                free.with_min_y(taken.max.y),
            ]
        }
    };
    with_free(context, |free| {
        let parts: Vec<Rect> =
            free.drain(..).flat_map(parts_of).filter(|it| it.size().min_elem() > 2.0 * GAP).collect();
        let is_inside_another = |part: &Rect| parts.iter().any(|other| other != part && other.contains_rect(*part));
        free.extend(parts.iter().filter(|part| !is_inside_another(part)));
    });
}

/// The free rectangle for a card whose size depends on the room that it gets, and whether all of the card fits there.
fn find(context: &Context, place: Align2, size_in: impl Fn(Vec2) -> Vec2) -> Option<(Rect, bool)> {
    let home = place.pos_in_rect(&whole(context));
    let judged = with_free(context, |free| free.clone()).into_iter().map(|free| {
        let size = size_in(free.size());
        let lacking = (size - free.size()).max(Vec2::ZERO);
        let wanted = place.anchor_size(home, size - lacking).min;
        let shift = wanted.distance(wanted.min(free.max - size).max(free.min));
        // A panel can scroll, but it cannot be narrower. Of two spots that are as near, rows wrap less in the wider.
        (free, lacking.max_elem() < 1.0, shift + 3.0 * lacking.y + 100.0 * lacking.x - 0.01 * free.width())
    });
    let best = judged.min_by(|a, b| b.1.cmp(&a.1).then(a.2.total_cmp(&b.2)));
    best.map(|(free, fits, _)| (free, fits))
}

/// A card at an edge, a corner or the middle of the window, or as near to that as there is room.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    id: Id,
    place: Align2,
    takes_clicks: bool,
    is_optional: bool,
}

impl Spot {
    pub(super) fn new(name: &str, place: Align2) -> Self {
        Self { id: Id::unique(name), place, takes_clicks: true, is_optional: false }
    }

    /// Without them, clicks go through it to the world.
    pub(super) fn taking_clicks(self, takes_clicks: bool) -> Self {
        Self { takes_clicks, ..self }
    }

    /// Its lines are left out where they do not fit whole.
    pub(super) fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    /// A card of a size of its own, which is left out where that does not fit. Rows that wrap are held to the free width.
    pub(super) fn card(self, context: &Context, padding: i8, contents: impl FnOnce(&mut Ui)) {
        let last_size = context.memory(|memory| memory.area_rect(self.id)).map_or(Vec2::ZERO, |rect| rect.size());
        // After the window has shrunk, it has to be laid out once more to wrap.
        let size = last_size.min(whole(context).size());
        if let Some((free, true)) = find(context, self.place, |_| size) {
            self.show_in(context, free, padding, contents);
        }
    }

    /// Lines of text, which wrap to fit where they go.
    pub(super) fn lines(self, context: &Context, texts: impl IntoIterator<Item = RichText>) {
        const PADDING: i8 = 6;
        let texts: Vec<RichText> = texts.into_iter().collect();
        let style = context.global_style();
        let laid_out = |room: Vec2| {
            texts
                .iter()
                .map(|text| {
                    let job =
                        WidgetText::from(text.clone()).into_layout_job(&style, Default::default(), egui::Align::Min);
                    let mut job = (*job).clone();
                    job.wrap.max_width = (room.x - 2.0 * f32::from(PADDING) - 1.0).clamp(120.0, LINE);
                    context.fonts_mut(|fonts| fonts.layout_job(job))
                })
                .collect::<Vec<_>>()
        };
        let size_in = |room: Vec2| {
            let sizes = laid_out(room).into_iter().map(|it| it.size());
            let gap = style.spacing.item_spacing.y;
            let size = sizes.fold(-gap * Vec2::Y, |all, it| Vec2::new(all.x.max(it.x), all.y + gap + it.y));
            size + Vec2::splat(2.0 * f32::from(PADDING))
        };
        let found = find(context, self.place, size_in).filter(|&(_, fits)| fits || !self.is_optional);
        if let Some((free, _)) = found.filter(|_| !texts.is_empty()) {
            self.taking_clicks(false).show_in(context, free, PADDING, |ui| {
                for text in laid_out(free.size()) {
                    ui.label(text);
                }
            });
        }
    }

    /// A card that is as high as there is room, up to `share` of the window. `contents` get the height that they may have.
    pub(super) fn column(self, context: &Context, width: f32, share: f32, contents: impl FnOnce(&mut Ui, f32)) {
        let padding = 2.0 * f32::from(PADDING);
        let wanted = Vec2::new(width + padding, share * whole(context).height());
        let Some((free, _)) = find(context, self.place, |_| wanted) else { return };
        self.show_in(context, free, PADDING, |ui| {
            ui.set_width(width);
            contents(ui, (wanted.y.min(free.height()) - padding).max(0.0));
        });
    }

    /// A column whose contents scroll where it is too low for them.
    pub(super) fn panel(self, context: &Context, width: f32, share: f32, contents: impl FnOnce(&mut Ui)) {
        self.column(context, width, share, |ui, height| {
            egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, contents);
        });
    }

    fn show_in(self, context: &Context, free: Rect, padding: i8, contents: impl FnOnce(&mut Ui)) {
        let home = self.place.pos_in_rect(&whole(context));
        let area = egui::Area::new(self.id).pivot(self.place).fixed_pos(home).constrain_to(free).fade_in(false);
        let shown = area.interactable(self.takes_clicks).show(context, |ui| {
            ui.set_max_width(free.width());
            frame(padding).show(ui, contents);
        });
        take(context, shown.response.rect.intersect(free));
    }
}

/// As much of `wanted` as the contents of a panel have room for.
pub(super) fn fitted(context: &Context, wanted: f32) -> f32 {
    wanted.min(whole(context).width() - 2.0 * f32::from(PADDING))
}
