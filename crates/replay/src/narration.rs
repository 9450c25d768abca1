//! Says what happens in a tick. page/narration.js puts the same sentences together.

use gridtick_core::Language;
use gridtick_core::grid::{AtEnd, World};
use gridtick_core::language::Values;

use super::Replay;
use super::depiction::Work;
use super::findings::{Finding, Findings};
use super::marks::{self, Kind};
use super::packed_track::Move;
use super::sweeping::Sweeping;
use super::words::{say, word};

/// This many of a followed robot's findings in one tick are told.
const TOLD_FINDINGS: usize = 4;
/// This many robots of a crowd or a ring are named.
const NAMED_ROBOTS: usize = 6;

/// What the narration attends to.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Attention {
    /// The robot that is followed.
    pub(super) robot: Option<usize>,
    /// The finding that was stepped to, by its place in the tick's list.
    pub(super) finding: Option<usize>,
}

impl Replay<'_> {
    /// One line on what happens at `time`.
    pub(super) fn narrate(&self, time: u32, attention: Attention, language: Language) -> String {
        let record = &self.record;
        if record.is_unsolved {
            return word(language, "unsolved").to_owned();
        }
        let robot = attention.robot.or(record.solo_robot());
        let mut sentences = Vec::new();
        if let Some(robot) = robot {
            sentences.extend(self.tell_of_robot(time, robot, language));
        }
        let count = self.finding_count(time);
        if let Some(place) = attention.finding {
            let values: &Values = &[("place", &(place + 1)), ("count", &count)];
            sentences.push(say(language, "found.place", values));
        }
        for finding in self.told_findings(time, attention) {
            sentences.push(self.tell_of_finding(&finding, time, robot, language));
        }
        if count > 1 && robot.is_none() && attention.finding.is_none() {
            sentences.push(say(language, "found.more", &[("count", &(count - 1))]));
        }
        if sentences.is_empty() && robot.is_none() {
            let errand = record.marks.at(time).iter().find(|group| group.kind >= Kind::Drop);
            sentences.extend(match errand.map(|group| record.marks.robots(group)[0]) {
                Some(robot) => self.tell_of_robot(time, robot as usize, language),
                None => self.tell_of_crowd(time, language),
            });
        }
        if record.clock.is_end(time) {
            sentences.extend(self.world.ending(record, language));
        }
        sentences.join(" ")
    }

    pub(super) fn finding_count(&self, time: u32) -> usize {
        marks::total(self.record.marks.at(time), Kind::is_finding) as usize
    }

    /// The finding that was stepped to; or a followed robot's own; or else the tick's first.
    pub(super) fn told_findings(&self, time: u32, attention: Attention) -> Vec<Finding> {
        let findings = Findings::at(&self.record, time);
        match (attention.finding, attention.robot.or(self.record.solo_robot())) {
            (None, Some(robot)) => {
                // A missing robot is everyone's concern.
                let missing = findings.all().take(1).filter(|first| first.kind == Kind::Missing);
                let mut own: Vec<_> = findings.of(robot).take(TOLD_FINDINGS).collect();
                if own.first().is_none_or(|first| first.kind != Kind::Missing) {
                    own.splice(..0, missing);
                }
                own
            }
            (place, _) => findings.all().nth(place.unwrap_or(0)).into_iter().collect(),
        }
    }

    fn tell_of_robot(&self, time: u32, robot: usize, language: Language) -> Vec<String> {
        let record = &self.record;
        let number = record.plan.origin.robot(robot);
        let Some(cell) = record.cell(robot, time).map(|cell| record.label(cell)) else {
            return vec![say(language, "robot.absent", &[("robot", &number)])];
        };
        let work = self.world.work(record, robot, time);
        let Some(step) = record.paths[robot].step(time).or(work.as_ref().map(|_| Move::WAIT))
        else {
            let tell = |key| say(language, key, &[("robot", &number), ("cell", &cell)]);
            return self.world.wording().parked.map(tell).into_iter().collect();
        };
        let (stops, route) = (record.stops(robot), record.routes.get(robot));
        let reached = |time| route.map_or(0, |route| route.reached(time));
        let (before, after) = (reached(time.saturating_sub(1)), reached(time));
        let goal = stops.get(before).map(|&stop| record.label(stop)).unwrap_or_default();
        let name = |heading| word(language, ["north", "east", "south", "west"][heading as usize]);
        let values: &Values = &[
            ("robot", &number),
            ("cell", &cell),
            ("way", &step.heading().map_or("", name)),
            ("facing", &name(step.facing())),
            ("tally", &record.tally_at(time)),
            ("goal", &goal),
            ("stop", &after),
            ("stops", &stops.len()),
            ("order", &work.as_ref().map_or("", |work| &work.order)),
            ("place", &work.as_ref().map_or("", |work| &work.place)),
        ];
        let [action, sequel] = self.world.phrases(record, step);
        let arrival = (after > before && step.changes_cell()).then_some("robot.stop");
        let keys = match work {
            Some(Work { standing, sequel, .. }) => {
                [action.filter(|&action| action != "robot.wait").or(Some(standing)), None, sequel]
            }
            None => [action, arrival, sequel],
        };
        keys.into_iter().flatten().map(|key| say(language, key, values)).collect()
    }

    /// Where several robots could be named as the other, it names the one that is `followed`.
    pub(super) fn tell_of_finding(
        &self,
        finding: &Finding,
        time: u32,
        followed: Option<usize>,
        language: Language,
    ) -> String {
        let (record, origin) = (&self.record, self.record.plan.origin);
        let Some((&first, others)) = finding.robots.split_first() else { return String::new() };
        let other = followed.filter(|robot| others.contains(robot)).or(others.first().copied());
        let named = finding.robots.iter().take(NAMED_ROBOTS + 1);
        let mut named: Vec<_> = named.map(|&robot| origin.robot(robot).to_string()).collect();
        if let Some(unnamed) = named.get_mut(NAMED_ROBOTS) {
            "…".clone_into(unnamed);
        }
        let cell = record.cell(first, time);
        let is_outside = cell.is_some_and(|cell| !record.plan.floor.contains(cell));
        let name =
            if finding.kind == Kind::Wall && is_outside { "outside" } else { finding.kind.name() };
        let values: &Values = &[
            ("robot", &origin.robot(first)),
            ("other", &origin.robot(other.unwrap_or(first))),
            ("robots", &named.join(", ")),
            ("count", &finding.robots.len()),
            ("cell", &cell.map(|cell| record.label(cell)).unwrap_or_default()),
        ];
        say(language, &format!("found.{name}"), values)
    }

    fn tell_of_crowd(&self, time: u32, language: Language) -> Vec<String> {
        let paths = &self.record.paths;
        let steps = || paths.iter().filter_map(|path| path.step(time));
        let present = match self.record.plan.at_end {
            AtEnd::Stay => paths.iter().filter(|path| !path.steps.is_empty()).count(),
            AtEnd::Leave => steps().count(),
        };
        let turning = steps().filter(|step| step.turn().is_some()).count();
        let values: &Values = &[
            ("present", &present),
            ("moving", &steps().filter(|step| step.changes_cell()).count()),
            ("turning", &turning),
            ("gained", &steps().filter(|step| step.gains()).count()),
        ];
        let keys = [Some(self.world.wording().crowd), (turning > 0).then_some("robots.turning")];
        keys.into_iter().flatten().map(|key| say(language, key, values)).collect()
    }

    /// The run in a few words. Findings are counted in the ticks that are drawn.
    pub(super) fn summary(&self, language: Language) -> String {
        let (record, wording) = (&self.record, self.world.wording());
        if record.is_unsolved {
            return word(language, "summary.unsolved").to_owned();
        }
        let (cleaned, target) =
            record.cleaning.as_ref().map_or((0, 0), |done| (done.total, done.target.count()));
        let [target, cleaned] = record
            .sweeping
            .as_ref()
            .map_or([target, cleaned].map(|count| count.to_string()), Sweeping::square_metres);
        let ticks = self.ticks();
        let risks = marks::total(&record.marks.groups, |kind| kind == Kind::Vertex);
        let faults = marks::total(&record.marks.groups, Kind::is_finding) - risks;
        let shift =
            if let World::Warehouse(shift) = &record.plan.world { Some(shift) } else { None };
        let (finished, rate) = shift.map_or((0, 0.0), |shift| {
            let finished = shift.tasks.iter().filter(|task| task.finished().is_some()).count();
            let hours = shift.ticks.max(1) as f64 * shift.seconds_per_tick / 3600.0;
            (finished, finished as f64 / hours)
        });
        let is_part = !record.clock.is_whole();
        let parts = [
            ("summary.robots", 0, wording.is_about_risks || record.solo_robot().is_none()),
            (wording.outcome, 0, true),
            ("summary.part", 0, is_part),
            ("summary.finishes", record.finishes.len() as u64, is_part && shift.is_some()),
            ("summary.risks", risks, wording.is_about_risks || risks > 0),
            ("summary.faults", faults, faults > 0),
            ("summary.mapless", 0, record.lacks_map),
        ];
        let said = parts.into_iter().filter(|&(.., is_said)| is_said).map(|(key, count, _)| {
            let values: &Values = &[
                ("robots", &record.paths.len()),
                ("end", &record.clock.end),
                ("cleaned", &cleaned),
                ("finished", &finished),
                ("rate", &format!("{rate:.0}")),
                ("target", &target),
                ("from", ticks.start()),
                ("to", ticks.end()),
                ("count", &count),
            ];
            say(language, key, values)
        });
        said.collect::<Vec<_>>().join(" · ")
    }

    /// What a viewer must be told so as not to be misled: that there is no plan, or no map.
    pub fn caveat(&self, language: Language) -> Option<&'static str> {
        let record = &self.record;
        let key =
            record.is_unsolved.then_some("unsolved").or(record.lacks_map.then_some("mapless"));
        key.map(|key| word(language, key))
    }

    /// The world's running count: length, cells cleaned or risks.
    pub(super) fn score(&self, time: u32, language: Language) -> String {
        let (record, groups) = (&self.record, &self.record.marks.groups);
        let so_far = &groups[..groups.partition_point(|group| group.time <= time)];
        let values: &Values = &[
            ("risks", &marks::total(so_far, |kind| kind == Kind::Vertex)),
            ("total", &marks::total(groups, |kind| kind == Kind::Vertex)),
            ("tally", &record.tally_at(time)),
            ("target", &record.cleaning.as_ref().map_or(0, |cleaning| cleaning.target.count())),
        ];
        say(language, self.world.wording().score, values)
    }
}
