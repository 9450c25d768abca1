//! What the work alone says of a fleet's size, before any run.

use gridtick_core::message::counted;

use crate::target::Target;
use crate::words::time;

/// One order, at its quickest.
#[derive(Debug, Clone, Copy)]
pub struct Job {
    /// When it becomes known.
    pub release: f64,
    /// When it must be finished.
    pub deadline: f64,
    /// The least time from arriving at its first stop to finishing its last.
    pub trip: f64,
    /// The least time to its first stop from where another order ends.
    pub approach: f64,
}

/// The work in a list of orders.
#[derive(Debug, Clone, Default)]
pub struct Workload {
    /// The robots that the work takes with no traffic, turning or charging.
    pub robots: f64,
    /// What the work shows to be out of any fleet's reach, as sentences.
    pub obstacles: Vec<String>,
}

impl Workload {
    /// `stations` has each one's name, and the seconds for which it must serve in all.
    pub fn of<'a>(
        mut jobs: Vec<Job>,
        stations: impl Iterator<Item = (&'a str, f64)>,
        target: &Target,
    ) -> Self {
        let (listed, mut obstacles) = (jobs.len() as u64, Vec::new());
        let first = jobs.iter().map(|job| job.release).fold(f64::MAX, f64::min);
        let day = jobs.iter().map(|job| job.deadline).fold(first, f64::max) - first;
        jobs.retain(|job| job.release + job.trip <= job.deadline);
        let (hopeless, allowance) = (listed - jobs.len() as u64, target.allowance(listed));
        if hopeless > allowance {
            obstacles.push(format!(
                "{hopeless} of the {} would be late even with the site to themselves: their stops and the driving between them take longer than they are given.",
                counted(listed, "order")
            ));
        }
        for (name, work) in stations.filter(|&(_, work)| work * target.share > day) {
            let [work, day] = [work, day].map(time);
            obstacles.push(format!("Station {name} has {work} of work to do in {day}."));
        }
        jobs.sort_by(|one, other| one.release.total_cmp(&other.release));
        Self { robots: peak(&jobs, allowance.saturating_sub(hopeless) as usize), obstacles }
    }
}

/// The most robots that any stretch of the `jobs` needs, if `allowance` of them may be late.
fn peak(jobs: &[Job], allowance: usize) -> f64 {
    let need = |stretch: &[Job]| {
        let work: f64 = stretch.iter().map(|job| job.trip + job.approach).sum();
        let end = stretch.iter().map(|job| job.deadline).fold(0.0, f64::max);
        let kept = 1.0 - allowance as f64 / stretch.len() as f64;
        (kept * work / (end - stretch[0].release).max(1.0)).min(stretch.len() as f64)
    };
    let lengths = std::iter::successors(Some(jobs.len()), |length| Some(length / 2));
    let stretches = lengths.take_while(|&length| length > allowance);
    stretches
        .flat_map(|length| jobs.windows(length).step_by(length.div_ceil(2)))
        .map(need)
        .fold(0.0, f64::max)
}
