//! What is left of a job that was stopped.

use gridtick_audit::Survey;
use gridtick_core::budget::Clock;
use gridtick_core::grid::{Action, Cell, Floor, Pose, RealCoverage, position_at};
use gridtick_core::{Error, Result};

use super::Job;
use super::fans::patches;

/// Dirt in a patch of less than this many square tools is not worth going back for.
const SMALLEST: f64 = 0.25;

/// The part of `route` up to `tick`.
pub fn driven_by(route: &[Pose], tick: f64) -> Vec<Pose> {
    let done = route.iter().copied().take_while(|pose| pose.tick <= tick);
    done.chain([Pose::new(position_at(route, tick), tick, Action::Wait)]).collect()
}

impl Job {
    /// Leaves out what robots have cleaned on the routes that they have `driven`, and starts them where
    /// those end, unless the job has starts. The specks that the `planned` routes would have left stay
    /// too. `None` if nothing is left.
    ///
    /// # Errors
    /// If the floor is too large to survey.
    pub fn after(mut self, planned: &[Vec<Pose>], driven: &[Vec<Pose>]) -> Result<Option<Self>> {
        if self.starts.is_empty() {
            self.starts = driven.iter().filter_map(|route| Some(route.last()?.position)).collect();
            self.has_rough_starts = true;
        }
        let places = self.starts.iter().chain(&self.docks);
        let routes = places.map(|&place| vec![Pose::new(place, 0.0, Action::Wait)]).collect();
        let standing = RealCoverage { routes, ..self.promise() };
        let survey = Survey::new(&self.pixels, self.frame, &standing, &Clock::default())
            .ok_or_else(|| Error::new("the floor is too large to survey"))?;
        let legs = driven.iter().flat_map(|route| route.windows(2));
        let cleaned: Vec<_> =
            legs.filter(|leg| leg[0].action == Action::Clean).map(<[Pose]>::to_vec).collect();
        let (mut missed, whole) =
            (survey.missed_pixels(&survey.sweep(&cleaned)), survey.sweep(planned));
        if whole.areas.is_swept() {
            missed = missed.without(&survey.missed_pixels(&whole));
        }
        let missed = patches(&missed, SMALLEST * (self.tool / self.frame.cell_size).powi(2));
        if missed.count() == 0 {
            return Ok(None);
        }
        // The pixels about those are partly missed.
        let is_beside = |cell: Cell| {
            (0..9).any(|way| {
                missed.is_floor(Cell::new(cell.row + way / 3 - 1, cell.col + way % 3 - 1))
            })
        };
        let wanted = self.zone.as_ref().unwrap_or(&self.pixels);
        self.zone = Some(Floor::from_fn(wanted.rows(), wanted.cols(), |cell| {
            wanted.is_floor(cell) && is_beside(cell)
        })?);
        Ok(Some(self))
    }
}
