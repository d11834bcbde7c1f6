//! The report as one HTML page that needs no other file.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{
    plot,
    report::{EvaluationReport, LEGEND, ReportTable},
};

impl EvaluationReport {
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "betterstay evaluation, cut at " (self.split.cut) }
                    style { (PreEscaped(include_str!("report.css"))) }
                }
                body {
                    h1 { "betterstay evaluation" }
                    p.verdict { (self.conclusion()) }
                    p { (self.introduction()) }
                    p.note { (LEGEND) }
                    (self.comparison())
                    (self.experiments())
                }
            }
        };
        page.into_string()
    }

    fn comparison(&self) -> Markup {
        html! {
            h2 { "Methods and baselines" }
            (plot::bars("NDCG@10", self.methods.iter().map(|scores| (scores.method, scores.ndcg_at_10))))
            (table(&self.methods_table()))
            h2 { "By the length of the guest's history" }
            @for group in self.history_tables() { (table(&group)) }
        }
    }

    fn experiments(&self) -> Markup {
        html! {
            h2 { "Dong and Smyth's experiment" }
            p {
                "Their Figure 1: how often the loved hotel is in the top 20, as " var { "w" }
                " moves from similarity alone to sentiment alone. Bands are 95% intervals."
            }
            .pair { @for curve in &self.better_than_this { (plot::hit_rate_against_w(curve)) } }
            @for curve in &self.better_than_this {
                details { summary { "Figures for " (curve.guests) } (table(&curve.table())) }
            }
            h2 { "Dragovic and Pera's experiment" }
            p { "RUS reorders the hotels that FunkSVD predicts above three stars. Does that improve on FunkSVD's own order?" }
            (plot::bars("NDCG", self.rus.iter().map(|variant| (variant.method, variant.ndcg))))
            (table(&self.rus_table()))
        }
    }
}

fn table(table: &ReportTable) -> Markup {
    html! {
        .scrolls {
            table {
                caption { (table.title) }
                thead { tr { @for heading in &table.rows[0] { th scope="col" { (heading) } } } }
                tbody {
                    @for row in &table.rows[1..] {
                        tr { th scope="row" { (row[0]) } @for cell in &row[1..] { td { (cell) } } }
                    }
                }
            }
        }
    }
}
