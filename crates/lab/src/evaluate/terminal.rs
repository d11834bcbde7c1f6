//! The report as plain text.

use std::{fmt, iter::once};

use itertools::Itertools;

use super::{
    papers::Curve,
    report::{EvaluationReport, LEGEND, ReportTable},
};

impl fmt::Display for EvaluationReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let experiments = self.better_than_this.iter().map(Curve::table).chain([self.rus_table()]);
        let tables = once(self.methods_table()).chain(self.history_tables()).chain(experiments);
        // The conclusion comes last, where it is still on the screen.
        write!(f, "{}\n\n{}\n{LEGEND}\n\n{}", self.introduction(), tables.format("\n"), self.conclusion())
    }
}

impl fmt::Display for ReportTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = |column: usize| self.rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
        writeln!(f, "{}", self.title)?;
        for row in &self.rows {
            let cells = row.iter().enumerate().map(|(column, cell)| format!("  {cell:<0$}", width(column)));
            writeln!(f, "{}", cells.collect::<String>().trim_end())?;
        }
        Ok(())
    }
}
