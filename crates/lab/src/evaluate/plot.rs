//! The report's plots, as inline SVG styled by `report.css`.

use itertools::Itertools;
use maud::{Markup, html};

use super::{
    bootstrap::Interval,
    methods::DEFAULT,
    papers::{Curve, Point},
};

/// A linear map from a round range of values to pixels.
struct Axis {
    step: f64,
    /// The first and last ticks, in steps.
    ticks: [i32; 2],
    pixels: [f64; 2],
}

impl Axis {
    fn spanning(low: f64, high: f64, pixels: [f64; 2]) -> Self {
        let step = [0.01, 0.02, 0.05, 0.1].into_iter().find(|step| high - low <= 7.0 * step).unwrap_or(0.2);
        let first = (low / step).floor() as i32;
        Self { step, ticks: [first, ((high / step).ceil() as i32).max(first + 1)], pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let ([first, last], [start, end]) = (self.ticks.map(f64::from), self.pixels);
        (start + (value / self.step - first) / (last - first) * (end - start)).round()
    }

    /// Each tick's pixel and text.
    fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = if self.step < 0.1 { 2 } else { 1 };
        let values = (self.ticks[0]..=self.ticks[1]).map(|tick| f64::from(tick) * self.step);
        values.map(move |value| (self.at(value), format!("{value:.decimals$}")))
    }
}

/// A bar for each method, with a whisker for its interval.
pub(super) fn bars<'a>(measure: &str, methods: impl Iterator<Item = (&'a str, Interval)>) -> Markup {
    const ROW: usize = 28;
    let methods = methods.collect_vec();
    let x = Axis::spanning(0.0, methods.iter().map(|(_, it)| it.high).fold(0.0, f64::max), [210.0, 860.0]);
    let bottom = methods.len() * ROW + 4;
    html! {
        svg viewBox={ "0 0 920 " (bottom + 44) } role="img" aria-label={ (measure) " of each method" } {
            @for (at, tick) in x.ticks() {
                line.grid x1=(at) x2=(at) y1="0" y2=(bottom) {}
                text.middle x=(at) y=(bottom + 16) { (tick) }
            }
            text.middle x="535" y=(bottom + 38) { (measure) }
            @for ((name, it), y) in methods.iter().zip((ROW / 2..).step_by(ROW)) {
                text.end x="200" y=(y + 4) { (name) }
                rect.bar.default[*name == DEFAULT] x=(x.at(0.0)) y=(y - 9) width=(x.at(it.value) - x.at(0.0)) height="18" {}
                path.whisker d={ "M" (x.at(it.low)) " " (y - 4) "v8v-4H" (x.at(it.high)) "v4v-8" } {}
                text x=(x.at(it.high) + 8.0) y=(y + 4) { (format!("{:.3}", it.value)) }
            }
        }
    }
}

/// Dong and Smyth's Figure 1.
pub(super) fn hit_rate_against_w(curve: &Curve) -> Markup {
    let estimates = || curve.points.iter().flat_map(|point| [point.personalised, point.non_personalised]);
    let low = estimates().map(|it| it.low).fold(curve.chance, f64::min);
    let high = estimates().map(|it| it.high).fold(curve.chance, f64::max);
    let (x, y) = (Axis::spanning(0.0, 1.0, [60.0, 440.0]), Axis::spanning(low, high, [290.0, 56.0]));
    let title = format!("{} ({} cases)", curve.guests, curve.cases);
    let series = |of: fn(&Point) -> Interval| {
        let trace = |level: fn(Interval) -> f64| {
            curve.points.iter().map(|point| format!("{},{}", x.at(point.w), y.at(level(of(point))))).collect_vec()
        };
        html! {
            polygon points=(trace(|it| it.low).iter().chain(trace(|it| it.high).iter().rev()).join(" ")) {}
            polyline points=(trace(|it| it.value).join(" ")) {}
            @for point in &curve.points { circle cx=(x.at(point.w)) cy=(y.at(of(point).value)) r="3" {} }
        }
    };
    let legend = |left: u32, name: &str| html! { polyline points={ (left) ",38 " (left + 22) ",38" } {} text x=(left + 28) y="42" { (name) } };
    html! {
        svg viewBox="0 0 450 334" role="img" aria-label={ "Hit rate at 20 against w for " (title) } {
            text.middle.title x="250" y="16" { (title) }
            @for (at, tick) in y.ticks() {
                line.grid x1="60" x2="440" y1=(at) y2=(at) {}
                text.end x="52" y=(at + 4.0) { (tick) }
            }
            @for (at, tick) in x.ticks() { text.middle x=(at) y="308" { (tick) } }
            text.middle x="250" y="328" { "w" }
            text.middle transform="translate(14 173) rotate(-90)" { "hit rate at 20" }
            g.chance { polyline points={ "60," (y.at(curve.chance)) " 440," (y.at(curve.chance)) } {} (legend(358, "chance")) }
            g.plain { (series(|point| point.non_personalised)) (legend(196, "not personalised")) }
            g.personalised { (series(|point| point.personalised)) (legend(60, "personalised")) }
        }
    }
}
