//! A study in words. The summary and the page say the same.

use gridtick_core::message;
use gridtick_core::message::{Message, counted};

use crate::estimate::Estimate;
use crate::figures::LimitKind;
use crate::size::Size;
use crate::study::{Study, Verdict};
use crate::table;
use crate::words::{Unit, percent, robots, time};

/// Batteries that end below this have given a run more than the chargers did.
const DRAINED: f64 = 0.8;

impl Study {
    /// The answer, in one sentence.
    pub fn headline(&self) -> String {
        let target = self.target_words.as_deref().unwrap_or_default();
        match (self.verdict, self.enough_robots.map(robots), self.most_per_hour) {
            (Verdict::Enough, Some(fleet), Some(most)) => {
                let (does, share) = (
                    if self.upper_bound { "at most" } else { "up to" },
                    percent(self.target.share),
                );
                format!(
                    "The site does {does} {most:.0} orders an hour, and it takes {fleet} to do {share} of that."
                )
            }
            (Verdict::Enough, Some(fleet), None) if self.upper_bound => {
                format!("It takes at least {fleet} to finish {target}.")
            }
            (Verdict::Enough, Some(fleet), None) => format!("It takes {fleet} to finish {target}."),
            (Verdict::Unreachable, ..) => format!("No fleet finishes {target}."),
            (Verdict::StillRising, ..) => {
                "More robots still pay at the most that were tried.".into()
            }
            (Verdict::Jammed, ..) => "A fleet jammed, so the study gives no size.".into(),
            (Verdict::Interrupted, ..) => {
                "The study was interrupted, so it draws no conclusion.".into()
            }
            _ => "The runs are too short to show a size of fleet.".into(),
        }
    }

    /// What a reader needs with the headline, as sentences.
    pub(crate) fn reasons(&self) -> Vec<Message> {
        let mut lines: Vec<Message> = Vec::new();
        let told = |size: &Size| Message::from(Self::service_of(size));
        match self.verdict {
            Verdict::Enough => {
                let enough = self.enough_robots.unwrap_or(0);
                lines.extend(self.size(enough).map(told));
                lines.extend(self.size(enough.saturating_sub(1)).map(told));
                let is_other =
                    |size: &&Size| ![enough, enough.saturating_sub(1)].contains(&size.robots);
                lines.extend(self.shown().filter(is_other).map(told));
                let share = self.size(enough).and_then(|size| size.share_on_time);
                let low = share.filter(|it| it.mean < 1.0).and_then(|it| Some(it.interval?[0]));
                if low.is_some_and(|low| low < self.target.share) {
                    lines.push("It is a close call, since that interval reaches below the target. More runs would settle it, and one more robot would give a margin.".into());
                }
            }
            Verdict::Unreachable => {
                lines.extend(self.what_prevents_it().into_iter().map(Message::from))
            }
            Verdict::StillRising => {
                lines.extend(self.shown().map(told));
                lines.push(message!("Give larger sizes to "[robots]", or none, to find the most that the site can do."));
            }
            Verdict::CutShort if self.is_endless() => {
                lines.push(message!("No order was finished. Give a longer "[duration]"."));
            }
            Verdict::CutShort => lines.push(message!(
                "Too many orders come in after their end. Give a longer "[duration]", or none."
            )),
            Verdict::Jammed => {
                let jammed = self.sizes.iter().filter(|size| size.runs_jammed > 0);
                lines.extend(jammed.map(|size| {
                    format!("With {}: {}", robots(size.robots), size.limit.words).into()
                }));
            }
            Verdict::Interrupted => {}
        }
        let battery = self.shown().and_then(|size| size.battery).filter(|_| self.is_endless());
        if let Some(left) = battery.filter(|it| it.at_end < DRAINED).map(|it| percent(it.at_end)) {
            lines.push(message!("The batteries start full and end at {left}, so a fleet that never rests would do less."));
        }
        if self.upper_bound {
            lines.push("These figures are an upper bound on what the site does. A grid's robots start and stop in no time, and are never late or charging, so real ones do less and you will need more.".into());
        }
        lines.extend(self.caveats.iter().map(|caveat| caveat.as_str().into()));
        lines
    }

    fn service_of(size: &Size) -> String {
        let fleet = robots(size.robots);
        let Some(share) = size.share_on_time else {
            let rate = size.tasks_per_hour.words(Unit::Number);
            return format!("With {fleet}, it does {rate} an hour.");
        };
        let runs = counted(size.runs as u64, "run");
        let met = match (size.runs, size.runs_met) {
            (1, 0) => "which misses the target".to_owned(),
            (1, _) => "which meets the target".to_owned(),
            (_, met) if size.meets == Some(true) => {
                format!("and the target is met in {met} of {runs}")
            }
            (_, 0) => format!("and the target is met in none of {runs}"),
            (_, met) => format!("but the target is met in only {met} of {runs}"),
        };
        let behind = match (size.runs, size.runs_behind) {
            (_, 0) => String::new(),
            (1, _) => {
                return format!(
                    "With {fleet}, {} are on time, and the fleet falls behind.",
                    percent(share.mean)
                );
            }
            (_, behind) => format!(" That fleet falls behind in {behind} of them."),
        };
        format!("With {fleet}, {} are on time, {met}.{behind}", share.words(Unit::Share))
    }

    fn what_prevents_it(&self) -> Vec<String> {
        let tried = self.sizes.iter().map(|size| size.robots);
        let tried = tried.chain(self.screened.iter().map(|size| size.robots)).max().unwrap_or(0);
        let mut lines = self.obstacles.clone();
        let all =
            if Some(tried) == self.most_robots { ", which is all that the site holds" } else { "" };
        lines.push(format!("Fleets of up to {} were tried{all}.", robots(tried)));
        lines.extend(self.shown().map(Self::service_of));
        if self.sizes.iter().any(|size| size.runs_met > 0) {
            lines.push("It is a close call, since some runs meet the target. More runs may find a fleet that does, but it would have no margin.".into());
        }
        lines
    }

    /// What holds the shown fleet back: by experiment if any was made, and else by its first run's figures.
    pub fn limit(&self) -> Option<String> {
        let shown = self
            .shown()
            .filter(|_| !matches!(self.verdict, Verdict::Jammed | Verdict::Interrupted))?;
        let fleet = robots(shown.robots);
        let Some((best, gain)) = self.experiments.first().and_then(|best| Some((best, best.gain?)))
        else {
            if shown.meets == Some(false) && shown.limit.kind == LimitKind::Orders {
                return Some(format!(
                    "With {fleet}, robots are often free, and yet orders are late. So the limit is in the busiest spells, or in the trips' own length. The experiments and the chart of the backlog show which."
                ));
            }
            return Some(format!("With {fleet}: {}", shown.limit.words));
        };
        let clear =
            self.experiments.iter().find(|it| it.gain.is_some_and(Estimate::is_clearly_positive));
        let (best, gain) = match clear.and_then(|clear| Some((clear, clear.gain?))) {
            Some(clear) => clear,
            None if gain.interval.is_none() && gain.mean > 0.0 => (best, gain),
            None => {
                return Some(format!(
                    "With {fleet}, nothing that was tried helps by more than chance could."
                ));
            }
        };
        let by = if self.is_endless() {
            format!("adds {} orders an hour", gain.words(Unit::Number))
        } else {
            let lead = time(shown.mean_lead_s.map_or(0.0, |lead| lead.mean));
            format!("takes {} off the mean lead time of {lead}", gain.words(Unit::Seconds))
        };
        Some(format!("What would help {fleet} most is {}. It {by}.", best.words))
    }

    /// The study in words and tables, with `beside` next to it.
    pub fn summary(&self, beside: Option<&Self>) -> Message {
        let mut lines: Vec<Message> = vec![self.headline().into()];
        lines.extend(self.reasons());
        lines.extend(self.limit().map(Message::from));
        let compared = beside.map(|other| table::comparison(self, other));
        for table in [table::sizes(self), table::experiments(self)].into_iter().chain(compared) {
            if !table.rows.is_empty() {
                lines.push(Message::default());
                lines.extend(table.lines().into_iter().map(Message::from));
            }
        }
        lines.push(Message::default());
        lines
            .extend(self.assumptions.iter().map(|it| format!("{}: {}", it.about, it.words).into()));
        Message::lines(lines.into_iter().map(Message::printable))
    }
}
