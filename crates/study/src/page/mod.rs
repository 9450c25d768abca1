//! A study as one page that needs no other file and no network, and that prints well.
//!
//! It has no script of its own. Each table's CSV is a link to its own data, and the replay is a page in a
//! frame. All text passes through [`Page::element`] or `escaped`.

mod bars;
mod map;

use std::io::{self, Write};

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use html_escape::encode_quoted_attribute as escaped;

use crate::chart::Chart;
use crate::service::WARM_UP;
use crate::size::{Screened, Size};
use crate::study::{Study, Verdict};
use crate::table::{self, Table};
use crate::words::{Unit, percent, robots, time};

const STYLE: &str = include_str!("report.css");
/// The replay's frame inherits it, and needs its inline script.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:";
/// Longer tables show their first rows. Their CSV has all.
const MOST_ROWS: usize = 40;
const TOP_STATIONS: usize = 10;

struct Page<'a, W> {
    study: &'a Study,
    out: W,
}

impl Study {
    /// Writes the report, with `beside` next to it. `replay` is the page of the shown fleet's first run.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_page(
        &self,
        beside: Option<&Self>,
        replay: Option<&str>,
        out: impl Write,
    ) -> io::Result<()> {
        let mut page = Page { study: self, out };
        page.answer()?;
        if let Some(other) = beside {
            page.open("Beside the saved study")?;
            page.element("p", "Assumptions that are the same in both are left out.")?;
            page.table(&table::comparison(self, other), MOST_ROWS)?;
        }
        page.assumptions()?;
        if let Some(shown) = self.shown() {
            page.sizes()?;
            page.experiments(shown)?;
            page.day(shown)?;
            page.robots(shown)?;
            page.stations(shown)?;
            if let Some(replay) = replay {
                page.replay(shown, replay)?;
            }
        }
        page.method()?;
        writeln!(page.out, "</section></main></body></html>")
    }
}

impl<W: Write> Page<'_, W> {
    fn element(&mut self, tag: &str, text: &str) -> io::Result<()> {
        writeln!(self.out, "<{tag}>{}</{tag}>", escaped(text))
    }

    /// Ends a section, and begins the next.
    fn open(&mut self, heading: &str) -> io::Result<()> {
        writeln!(self.out, "</section><section>")?;
        self.element("h2", heading)
    }

    fn charts(&mut self, charts: impl IntoIterator<Item = Chart>) -> io::Result<()> {
        writeln!(self.out, r#"<div class="charts">"#)?;
        charts.into_iter().try_for_each(|chart| Chart::write_all(&[chart], &mut self.out))?;
        writeln!(self.out, "</div>")
    }

    fn table(&mut self, table: &Table, most_rows: usize) -> io::Result<()> {
        let class = |unit| if unit == Unit::Text { "text" } else { "number" };
        write!(self.out, r#"<div class="table"><table id="{}"><thead><tr>"#, table.name)?;
        for &(heading, _, unit) in &table.columns {
            write!(self.out, r#"<th scope="col" class="{}">{heading}</th>"#, class(unit))?;
        }
        writeln!(self.out, "</tr></thead><tbody>")?;
        for at in 0..table.rows.len().min(most_rows) {
            write!(
                self.out,
                "<tr{}>",
                if Some(at) == table.marked { r#" class="marked""# } else { "" }
            )?;
            for (column, &(_, _, unit)) in table.columns.iter().enumerate() {
                let (text, ends) = table.cell(at, column);
                let ends = ends.map_or(String::new(), |ends| format!(" <small>{ends}</small>"));
                write!(self.out, r#"<td class="{}">{}{ends}</td>"#, class(unit), escaped(&text))?;
            }
            writeln!(self.out, "</tr>")?;
        }
        writeln!(self.out, "</tbody></table></div>")?;
        let all = if table.rows.len() > most_rows {
            format!("all {} rows", table.rows.len())
        } else {
            "this table".to_owned()
        };
        self.link(table, &all)
    }

    fn link(&mut self, table: &Table, what: &str) -> io::Result<()> {
        // The mark tells a spreadsheet that the names are UTF-8.
        let mut csv = Vec::from("\u{feff}");
        table.write_csv(&mut csv)?;
        let (name, data) = (table.name, BASE64.encode(csv));
        writeln!(
            self.out,
            r#"<p class="save"><a download="{name}.csv" href="data:text/csv;base64,{data}">Save {what} as CSV</a></p>"#
        )
    }

    fn answer(&mut self) -> io::Result<()> {
        let (study, title) = (self.study, escaped(&self.study.title));
        let verdict = if study.verdict == Verdict::Enough { "good" } else { "bad" };
        writeln!(
            self.out,
            r#"<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<link rel="icon" href="data:,">
<title>Fleet study: {title}</title>
<style>{STYLE}</style></head><body><main>
<section id="answer" class="{verdict}"><p class="kicker">Fleet study: {title}</p>"#
        )?;
        self.element("h1", &study.headline())?;
        if let Some(shown) = study.shown() {
            let figures = [
                Some((
                    shown.robots.to_string(),
                    match (study.enough_robots == Some(shown.robots), shown.robots) {
                        (true, 1) => "robot",
                        (true, _) => "robots",
                        (false, _) => "is the fleet shown here, and not an answer",
                    },
                )),
                shown.share_on_time.map(|share| (percent(share.mean), "on time")),
                shown.mean_lead_s.map(|lead| (time(lead.mean), "mean lead time")),
                Some((format!("{:.0}", shown.tasks_per_hour.mean), "orders an hour")),
                Some((percent(shown.robots_busy), "of robots' time on orders")),
            ];
            write!(self.out, r#"<ul class="figures">"#)?;
            for (value, name) in figures.into_iter().flatten() {
                write!(self.out, "<li><b>{value}</b> {name}</li>")?;
            }
            writeln!(self.out, "</ul>")?;
        }
        let reasons = study.reasons().into_iter().map(|reason| reason.to_string());
        reasons.chain(study.limit()).try_for_each(|reason| self.element("p", &reason))
    }

    fn assumptions(&mut self) -> io::Result<()> {
        self.open("What this rests on")?;
        writeln!(self.out, "<dl>")?;
        for assumption in &self.study.assumptions {
            self.element("dt", &assumption.about)?;
            self.element("dd", &assumption.words)?;
        }
        writeln!(self.out, "</dl>")
    }

    fn sizes(&mut self) -> io::Result<()> {
        let study = self.study;
        self.open("Service against the size of the fleet")?;
        self.charts(study.size_charts().into_iter().take(2))?;
        self.table(&table::sizes(study), MOST_ROWS)?;
        let passed_by: Vec<_> = study.screened.iter().map(|size| self.passed_by(size)).collect();
        if !passed_by.is_empty() {
            self.element(
                "p",
                &format!(
                    "The search also tried these sizes, with fewer runs: {}.",
                    passed_by.join("; ")
                ),
            )?;
        }
        Ok(())
    }

    fn passed_by(&self, size: &Screened) -> String {
        let outcome = match (size.gave_up_s, size.tasks_per_hour) {
            _ if size.runs_jammed > 0 => "jammed".to_owned(),
            (Some(seconds), _) => format!("had too many late orders after {}", time(seconds)),
            (_, Some(rate)) if self.study.is_endless() => format!("did {rate:.0} an hour"),
            _ => format!("met the target in {} of {}", size.runs_met, size.runs),
        };
        format!("{} {outcome}", robots(size.robots))
    }

    fn experiments(&mut self, shown: &Size) -> io::Result<()> {
        if self.study.experiments.is_empty() {
            return Ok(());
        }
        self.open("What would help most")?;
        let fleet = robots(shown.robots);
        self.element("p", &format!("Each change was tried alone, on the fleet of {fleet}, with the same orders and mishaps as without it. If an interval includes 0, the gain may be chance."))?;
        self.table(&table::experiments(self.study), MOST_ROWS)
    }

    fn day(&mut self, shown: &Size) -> io::Result<()> {
        self.open(&format!("Through the day, with {}", robots(shown.robots)))?;
        self.charts(self.study.day_charts().into_iter().take(2).flatten())?;
        self.link(&table::day(self.study), "these charts")?;
        if !self.study.priorities.is_empty() {
            self.element("p", "By priority, where a lower number is more urgent. If the sheet has words, 1 is urgent, 2 high, 3 normal and 4 low. The longest is over all the runs.")?;
            self.table(&table::priorities(self.study), MOST_ROWS)?;
        }
        Ok(())
    }

    fn robots(&mut self, shown: &Size) -> io::Result<()> {
        self.open("Where the robots' time goes")?;
        bars::write(&self.study.sizes, &mut self.out)?;
        self.link(&table::time_use(self.study), "this chart")?;
        let Some(battery) = shown.battery else { return Ok(()) };
        self.open(&format!("Batteries, with {}", robots(shown.robots)))?;
        writeln!(self.out, r#"<div class="charts">"#)?;
        if let [.., Some(chart)] = self.study.day_charts() {
            Chart::write_all(&[chart], &mut self.out)?;
        }
        let [lowest, at_end, charging] =
            [battery.lowest, battery.at_end, shown.time.charging].map(percent);
        let visits = gridtick_core::message::counted(battery.charges, "visit");
        self.element("p", &format!("No battery fell below {lowest} in any run. A run has {visits} to a charger, which take {charging} of the robots' time. It ends with the batteries at {at_end} on average. The answer takes them to be full at the start, so they must be charged before the next such run."))?;
        writeln!(self.out, "</div>")
    }

    fn stations(&mut self, shown: &Size) -> io::Result<()> {
        let (study, fleet) = (self.study, robots(shown.robots));
        if !study.stations.is_empty() {
            self.open(&format!("The busiest stations, with {fleet}"))?;
            self.table(&table::stations(study), TOP_STATIONS)?;
        }
        self.open(&format!("Where robots wait, with {fleet}"))?;
        self.element("p", &map::caption(study))?;
        map::write(study, &mut self.out)
    }

    fn replay(&mut self, shown: &Size, replay: &str) -> io::Result<()> {
        writeln!(self.out, r#"</section><section id="replay">"#)?;
        self.element("h2", &format!("The first run with {}", robots(shown.robots)))?;
        let page = html_escape::encode_double_quoted_attribute(replay);
        writeln!(
            self.out,
            r#"<iframe title="Replay" loading="lazy" sandbox="allow-scripts" srcdoc="{page}"></iframe>"#
        )
    }

    fn method(&mut self) -> io::Result<()> {
        let study = self.study;
        self.open("How to read this")?;
        if study.is_endless() {
            let (warm_up, share) = (percent(WARM_UP), percent(study.target.share));
            self.element("p", &format!("Orders never run out, so each fleet does all that it can. The first {warm_up} of each run is a warm-up, and is left out of the orders an hour. A fleet is enough if it does {share} of what the best one does."))?;
        } else {
            self.element("p", "An order's lead time runs from its release to the end of its last stop. One that is not finished counts as late. A fleet meets the target if it does so in at least nine runs of ten, or with fewer runs in each one, and over all its runs together. A run in which the backlog keeps growing does not count, even if its orders are on time.")?;
        }
        if study.shown().is_some_and(|size| size.runs > 1) {
            self.element("p", "Figures are means over the runs. A range in brackets or small print, and a bar in a chart, is the 95% interval for that mean. It shows the chance in the simulation, and not how a real site or another day's orders may differ from what was given.")?;
        }
        let version = env!("CARGO_PKG_VERSION");
        self.element("p", &format!("Made by gridtick {version}. Every run passed a separate check that no two robots touch."))
    }
}
