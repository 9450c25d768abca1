//! One simulated vehicle, which does the steps that it is given as fast as it may.

use std::collections::VecDeque;
use std::sync::Arc;

use gridtick_core::layout::{Activity, Placement, Span, Vehicle};
use gridtick_roadmap::{Roadmap, Step};

/// In metres, and in metres a second. Less is rounding.
const HAIR: f64 = 1e-9;

/// A step that it has been given.
#[derive(Debug, Clone, Copy)]
struct Job {
    number: u64,
    step: Step,
    /// How long a stop takes.
    seconds: f64,
}

/// A simulated vehicle. It is always able to stop by the end of its last step.
///
/// Give it steps with [`push`](Self::push), and call [`advance`](Self::advance) at its
/// [`next_time`](Self::next_time) or any other. Times are seconds, and never run back.
#[derive(Debug, Clone)]
pub struct Chassis {
    roadmap: Arc<Roadmap>,
    kind: usize,
    jobs: VecDeque<Job>,
    /// What it does now. That ends at infinity if it stands and has no step.
    current: Span,
    /// Whether the first job ends with that.
    is_finishing: bool,
    /// Its speed at the end of the first job, as `current` was worked out for it.
    exit_speed: f64,
    /// What it does while it has no step, unless it charges.
    standing: Activity,
    charger: Option<usize>,
    /// Why it is to stand as soon as it can, and for how long.
    hold: Option<(Activity, f64)>,
    spans: Vec<Span>,
}

impl Chassis {
    /// A vehicle of one of the roadmap's kinds, which stands at `at`.
    pub fn new(roadmap: Arc<Roadmap>, kind: usize, at: Placement, battery: f64, now: f64) -> Self {
        let standing = Activity::Idle;
        let current =
            Span { start: now, end: now, from: at, battery: [battery; 2], activity: standing };
        let (jobs, charger, hold, spans) = Default::default();
        let mut chassis = Self {
            roadmap,
            kind,
            jobs,
            current,
            is_finishing: false,
            exit_speed: 0.0,
            standing,
            charger,
            hold,
            spans,
        };
        chassis.begin(now, at, battery, None, 0.0);
        chassis
    }

    /// Gives it a step, with the `seconds` that it takes if it is a pick or a drop. Advance it to `now` first.
    pub fn push(&mut self, now: f64, number: u64, step: Step, seconds: f64) {
        self.jobs.push_back(Job { number, step, seconds });
        self.reconsider(now);
    }

    /// Has it stop at the end of the first step at which it can, and stand for `seconds` as `activity`,
    /// which is [`Activity::Late`] or [`Activity::Broken`]. The time may be infinite.
    pub fn hold(&mut self, now: f64, activity: Activity, seconds: f64) {
        if self.is_held() {
            self.cut(now);
        }
        self.hold = Some((activity, seconds));
        self.reconsider(now);
    }

    /// Ends a hold.
    pub fn resume(&mut self, now: f64) {
        self.hold = None;
        if self.is_held() { self.cut(now) } else { self.reconsider(now) }
    }

    /// Drops the steps that it has not begun and does not need to brake in. Returns the number of the
    /// last that it keeps.
    pub fn cancel(&mut self, now: f64) -> Option<u64> {
        let is_working = !self.is_held() && !self.is_standing();
        self.jobs.truncate(if is_working { self.jobs_to_stop(now) } else { 0 });
        self.reconsider(now);
        self.jobs.back().map(|job| job.number)
    }

    /// Says what it is doing whenever it has no step: [`Activity::Idle`] or [`Activity::Wait`].
    pub fn stand_as(&mut self, now: f64, activity: Activity) {
        if std::mem::replace(&mut self.standing, activity) != activity
            && self.is_standing()
            && self.charger.is_none()
        {
            self.cut(now);
        }
    }

    /// When what it does next changes. That is infinite if only a step can change it.
    pub fn next_time(&self) -> f64 {
        self.current.end
    }

    /// Runs it until `now`, or until it finishes a step before that, whose number it then returns.
    /// So call it until it returns `None`.
    pub fn advance(&mut self, now: f64) -> Option<u64> {
        while self.current.end <= now {
            let (span, is_finishing) = (self.current, self.is_finishing);
            let (layout, mut at) =
                (self.roadmap.layout(), span.placement(self.roadmap.layout(), span.end));
            let (mut metres, mut speed) = (None, 0.0);
            match span.activity {
                Activity::Drive { edge, metres: [_, end], speeds: [_, last], is_backwards } => {
                    at = layout.along(&layout.edges[edge], end, is_backwards);
                    (metres, speed) = ((!is_finishing).then_some(end), last);
                }
                Activity::Transit { edge } if layout.edges[edge].is_ride => {
                    let node = &layout.nodes[layout.edges[edge].to];
                    at = Placement { level: node.level, position: node.position, ..at };
                }
                _ => {}
            }
            self.record(span);
            let finished = is_finishing.then(|| self.jobs.pop_front()).flatten();
            self.begin(span.end, at, span.battery[1], metres, speed);
            if let Some(job) = finished {
                return Some(job.number);
            }
        }
        None
    }

    /// Where it is at `now`.
    pub fn placement(&self, now: f64) -> Placement {
        self.current.placement(self.roadmap.layout(), now)
    }

    /// Its speed at `now`.
    pub fn speed(&self, now: f64) -> f64 {
        self.progress(now).map_or(0.0, |[_, speed]| speed)
    }

    /// Its battery at `now`, from 0 to 1.
    pub fn battery(&self, now: f64) -> f64 {
        let Span { start, battery: [level, _], activity, .. } = self.current;
        (level + self.rate(activity) * (now - start)).clamp(0.0, 1.0)
    }

    /// What it is doing. A [`Activity::Serve`] has the order's own number.
    pub fn activity(&self) -> Activity {
        self.current.activity
    }

    /// Whether it has no step, and is not held.
    pub fn is_standing(&self) -> bool {
        matches!(
            self.current.activity,
            Activity::Idle | Activity::Wait { .. } | Activity::Charge { .. }
        ) && !self.is_finishing
    }

    /// Whether it stands for a hold, or is about to.
    pub fn has_hold(&self) -> bool {
        self.hold.is_some() || self.is_held()
    }

    /// Takes what it has done up to `now`, since it was last asked. Advance it to `now` first.
    pub fn take_spans(&mut self, now: f64) -> Vec<Span> {
        let (mut spans, part) = (std::mem::take(&mut self.spans), self.until(now));
        spans.extend(Some(part).filter(|part| part.end > part.start || spans.is_empty()));
        let Span { activity, battery: [_, level], .. } = self.current;
        let activity = match (activity, part.activity) {
            (
                Activity::Drive { edge, metres, speeds, is_backwards },
                Activity::Drive { metres: so_far, speeds: now, .. },
            ) => Activity::Drive {
                edge,
                metres: [so_far[1], metres[1]],
                speeds: [now[1], speeds[1]],
                is_backwards,
            },
            (Activity::Turn { angle }, Activity::Turn { angle: so_far }) => {
                Activity::Turn { angle: angle - so_far }
            }
            _ => activity,
        };
        let (from, battery) = (self.placement(now), [part.battery[1], level]);
        self.current = Span { start: now, from, battery, activity, ..self.current };
        spans
    }

    fn vehicle(&self) -> &Vehicle {
        &self.roadmap.vehicles()[self.kind]
    }

    fn is_held(&self) -> bool {
        matches!(self.current.activity, Activity::Late | Activity::Broken)
    }

    /// How its battery changes in a second.
    fn rate(&self, activity: Activity) -> f64 {
        let Some(battery) = self.vehicle().battery else { return 0.0 };
        let hours = match activity {
            Activity::Drive { .. } | Activity::Turn { .. } | Activity::Serve { .. } => {
                Some(-battery.hours)
            }
            Activity::Charge { .. } => Some(battery.charge_hours),
            Activity::Broken => None,
            _ => battery.idle_hours.map(|hours| -hours),
        };
        hours.map_or(0.0, |hours| 1.0 / 3600.0 / hours)
    }

    /// How far along its edge it is at `now`, and its speed, if it drives.
    fn progress(&self, now: f64) -> Option<[f64; 2]> {
        let Span { start, end, activity, .. } = self.current;
        let Activity::Drive { metres, speeds: [first, last], .. } = activity else { return None };
        let share = if now < end { ((now - start) / (end - start)).max(0.0) } else { 1.0 };
        let speed = first + (last - first) * share;
        Some([
            (metres[0] + f64::midpoint(first, speed) * share * (end - start)).min(metres[1]),
            speed,
        ])
    }

    /// The part of what it does now that is done by `now`.
    fn until(&self, now: f64) -> Span {
        let mut span = Span {
            end: now,
            battery: [self.current.battery[0], self.battery(now)],
            ..self.current
        };
        match (&mut span.activity, self.progress(now)) {
            (Activity::Drive { metres, speeds, .. }, Some([so_far, speed])) => {
                (metres[1], speeds[1]) = (so_far, speed)
            }
            (Activity::Turn { angle }, _) => {
                *angle *= (now - span.start) / (self.current.end - span.start)
            }
            _ => {}
        }
        span
    }

    /// Works out again what it does, if a change of its steps or its hold makes that differ.
    fn reconsider(&mut self, now: f64) {
        let has_changed = match self.current.activity {
            Activity::Drive { .. } => (self.find_exit_speed(now) - self.exit_speed).abs() > HAIR,
            _ => self.is_standing(),
        };
        if has_changed {
            self.cut(now);
        }
    }

    fn cut(&mut self, now: f64) {
        let (span, progress, at) = (self.until(now), self.progress(now), self.placement(now));
        self.record(span);
        self.begin(
            now,
            at,
            span.battery[1],
            progress.map(|[metres, _]| metres),
            progress.map_or(0.0, |[_, speed]| speed),
        );
    }

    /// The pieces that it drives with no stop, from its first job on: each one's length and speed limit.
    fn stretch(&self) -> impl DoubleEndedIterator<Item = ([f64; 2], f64)> {
        let gear = |job: &Job| match job.step {
            Step::Drive { is_backwards, .. } => Some(is_backwards),
            _ => None,
        };
        let first = self.jobs.front().and_then(gear);
        let count =
            self.jobs.iter().take_while(|job| first.is_some() && gear(job) == first).count();
        self.jobs.range(..count).filter_map(|job| match job.step {
            Step::Drive { metres, speed, .. } => Some((metres, speed)),
            _ => None,
        })
    }

    /// How many of its jobs it needs to come to a stop.
    fn jobs_to_stop(&self, now: f64) -> usize {
        self.progress(now).map_or(1, |[metres, speed]| self.jobs_to_brake(metres, speed))
    }

    fn jobs_to_brake(&self, metres: f64, speed: f64) -> usize {
        let (mut left, mut count) = (speed * speed / 2.0 / self.vehicle().braking - HAIR, 0);
        for ([from, to], _) in self.stretch() {
            left -= to - if count == 0 { metres } else { from };
            count += 1;
            if left <= 0.0 {
                break;
            }
        }
        count
    }

    fn find_exit_speed(&self, now: f64) -> f64 {
        self.progress(now).map_or(0.0, |[metres, speed]| self.exit_speed_from(metres, speed))
    }

    /// The fastest that it may leave its first piece, and still keep to all that follow.
    fn exit_speed_from(&self, metres: f64, speed: f64) -> f64 {
        let all = self.stretch().count();
        let count = if self.hold.is_some() { self.jobs_to_brake(metres, speed) } else { all };
        let later = self.stretch().rev().skip(all - count).take(count.saturating_sub(1));
        let braking = self.vehicle().braking;
        later.fold(0.0, |exit: f64, ([from, to], limit)| {
            (exit * exit + 2.0 * braking * (to - from)).sqrt().min(limit)
        })
    }

    /// Starts the next thing that it does. `metres` is set if it is part of the way through its first job.
    fn begin(&mut self, now: f64, from: Placement, level: f64, metres: Option<f64>, speed: f64) {
        let hold = if metres.is_none() && speed <= HAIR { self.hold.take() } else { None };
        let job = self.jobs.front().copied().filter(|_| hold.is_none());
        self.is_finishing = job.is_some();
        if job.is_some() {
            self.charger = None;
        }
        let (activity, seconds) = match job.map(|job| (job.step, job.seconds)) {
            Some((Step::Drive { edge, metres: [start, end], speed: limit, is_backwards }, _)) => {
                let start = metres.unwrap_or(start);
                self.exit_speed = self.exit_speed_from(start, speed);
                let (length, last) = self.phase(end - start, speed, limit);
                self.is_finishing = length >= end - start - HAIR;
                let metres = [start, if self.is_finishing { end } else { start + length }];
                let seconds = if speed + last > 0.0 {
                    2.0 * (metres[1] - start) / (speed + last)
                } else {
                    0.0
                };
                (Activity::Drive { edge, metres, speeds: [speed, last], is_backwards }, seconds)
            }
            Some((Step::Turn { angle }, _)) => {
                (Activity::Turn { angle }, self.vehicle().turn_seconds(angle))
            }
            Some((Step::Transit { edge }, _)) => {
                (Activity::Transit { edge }, self.roadmap.layout().edges[edge].seconds)
            }
            Some((Step::Serve { order, stop, .. }, seconds)) => {
                (Activity::Serve { order: order as usize, stop }, seconds)
            }
            Some((Step::Charge { station }, _)) => {
                (Activity::Charge { station: *self.charger.insert(station) }, 0.0)
            }
            None => hold.unwrap_or_else(|| {
                match self.charger.map(|station| Activity::Charge { station }) {
                    Some(charge) if level < 1.0 - HAIR && self.rate(charge) > 0.0 => {
                        (charge, (1.0 - level) / self.rate(charge))
                    }
                    charge => (charge.unwrap_or(self.standing), f64::INFINITY),
                }
            }),
        };
        let from = match activity {
            Activity::Drive { edge, metres, is_backwards, .. } => self.roadmap.layout().along(
                &self.roadmap.layout().edges[edge],
                metres[0],
                is_backwards,
            ),
            _ => from,
        };
        let change = if seconds.is_finite() { self.rate(activity) * seconds } else { 0.0 };
        let battery = [level, (level + change).clamp(0.0, 1.0)];
        self.current = Span { start: now, end: now + seconds, from, battery, activity };
    }

    /// How far it goes at one rate of change of speed, of the `left` metres of its piece, and its speed then.
    fn phase(&self, left: f64, speed: f64, limit: f64) -> (f64, f64) {
        let Vehicle { acceleration, braking, .. } = *self.vehicle();
        let exit = self.exit_speed.min(limit);
        let to_brake = (speed * speed - exit * exit).max(0.0) / 2.0 / braking;
        if to_brake >= left - HAIR {
            return (left, exit.min(speed));
        }
        let squared = 2.0 * acceleration * braking * left
            + braking * speed * speed
            + acceleration * exit * exit;
        let peak = (squared / (acceleration + braking))
            .min(speed * speed + 2.0 * acceleration * left)
            .sqrt()
            .min(limit);
        if peak > speed + HAIR {
            ((peak * peak - speed * speed) / 2.0 / acceleration, peak)
        } else {
            (left - to_brake, speed)
        }
    }

    /// Adds a span, as part of the last if it only goes on with that.
    fn record(&mut self, span: Span) {
        let is_event = matches!(span.activity, Activity::Serve { .. } | Activity::Transit { .. });
        if span.end <= span.start && !is_event {
            return;
        }
        if let Some(last) = self.spans.last_mut() {
            let gain =
                |[first, last]: [f64; 2], span: &Span| (last - first) / (span.end - span.start);
            let whole = *last;
            let goes_on = match (&mut last.activity, span.activity) {
                (
                    Activity::Drive { edge, metres, speeds, is_backwards },
                    Activity::Drive {
                        edge: same,
                        metres: more,
                        speeds: next,
                        is_backwards: is_away,
                    },
                ) if (*edge, *is_backwards) == (same, is_away)
                    && (metres[1] - more[0]).abs() < HAIR
                    && (gain(*speeds, &whole) - gain(next, &span)).abs() < 1e-7 =>
                {
                    (metres[1], speeds[1]) = (more[1], next[1]);
                    true
                }
                (Activity::Idle | Activity::Wait { .. }, _) => whole.activity == span.activity,
                _ => false,
            };
            if goes_on {
                (last.end, last.battery[1]) = (span.end, span.battery[1]);
                return;
            }
        }
        self.spans.push(span);
    }
}
